import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, console


@app.command()
def export(
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help="statements, estimates, quadrants, facets, clusters, phrases, alerts, "
            "shift_tests, funnel, gaps, inputs, instruments, validation or mac.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .jsonl or .parquet file."),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Write a table as CSV on standard output, or to a file.

    Example: stereometer export estimates -o estimates.parquet
    """
    if output is None:
        stereometer.write_csv(stereometer.Study(study).table(table), sys.stdout)
    else:
        rows = stereometer.Study(study).export(table, output)
        console.print(f"Wrote {rows:,} rows to {output}")
