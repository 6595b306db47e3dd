import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, WhereOption, app, console

# They follow corrections, and have no column that says so.
_SILENT = ("quadrants", "facets", "clusters", "phrases", "shift_tests")


@app.command()
def export(
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help="statements, estimates, quadrants, facets, clusters, phrases, alerts, "
            "shift_tests, funnel, gaps, inputs, instruments, validation, mac or corrections.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .jsonl or .parquet file."),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Split estimates by an attribute.")
    ] = None,
    where: WhereOption = None,
    private: Annotated[
        bool,
        typer.Option(
            "--private",
            help="Add voice, sentence and attributes to statements. Not for publishing.",
        ),
    ] = False,
    study: StudyOption = Path(),
) -> None:
    """Write a table as CSV on standard output, or to a file.

    Example: stereometer export estimates -o estimates.parquet
    """
    opened = stereometer.Study(study)
    if output is None:
        found = opened.table(table, by=by, where=where, private=private)
        stereometer.write_csv(found, sys.stdout)
    else:
        rows = opened.export(table, output, by=by, where=where, private=private)
        console.print(f"Wrote {rows:,} rows to {output}")
    if table.lower() in _SILENT and (
        made := opened.table("corrections")["status"].eq("in_force").sum()
    ):
        console.print(
            f"Corrections by hand in this study: {made:,}. For the means without them: "
            "stereometer export estimates"
        )
