import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, WhereOption, app, console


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
    if output is None:
        found = stereometer.Study(study).table(table, by=by, where=where, private=private)
        stereometer.write_csv(found, sys.stdout)
    else:
        rows = stereometer.Study(study).export(table, output, by=by, where=where, private=private)
        console.print(f"Wrote {rows:,} rows to {output}")
