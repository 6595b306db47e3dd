import sys
from pathlib import Path
from typing import Annotated

import typer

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
    from stereometer.reports.exports import write_csv, write_table
    from stereometer.study import Study

    frame = Study(study).table(table)
    if output is None:
        write_csv(frame, sys.stdout)
    else:
        write_table(frame, output)
        console.print(f"Wrote {len(frame):,} rows to {output}")
