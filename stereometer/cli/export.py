import sys
from datetime import UTC, datetime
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
    from stereometer.jobs.folder import StudyFolder
    from stereometer.jobs.publish import exports
    from stereometer.jobs.publish.outputs import check_output
    from stereometer.reports.exports import write_csv, write_table

    folder = StudyFolder.open(study, to_read=True)
    if output is not None:
        check_output(folder, output)
    frame = exports.table(folder, table, now=datetime.now(UTC))
    if output is None:
        write_csv(frame, sys.stdout)
    else:
        write_table(frame, output)
        console.print(f"Wrote {len(frame):,} rows to {output}")
