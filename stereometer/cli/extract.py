import sys
from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import StudyOption, app
from stereometer.cli.lines import line_chunks
from stereometer.records import Pattern


@app.command()
def extract(
    file: Annotated[
        Path | None, typer.Argument(help="Text with a post a line. Standard input if left out.")
    ] = None,
    pattern: Annotated[
        Pattern | None,
        typer.Option(case_sensitive=False, help="Use this pattern for every group."),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Show what the filter keeps and drops, and why, as CSV.

    Uses the study's groups, or the default groups where there is no study.

    Example: echo "He says women are weak" | stereometer extract
    """
    from stereometer.config.reading import config_or_defaults
    from stereometer.jobs import extracting
    from stereometer.reports.exports import write_csv

    config = config_or_defaults(study)
    if pattern:
        groups = {n: g.model_copy(update={"pattern": pattern}) for n, g in config.groups.items()}
        config = config.model_copy(update={"groups": groups})
    lines_read = 0
    for texts in line_chunks(file):
        frame = extracting.extract(texts, config=config)
        frame["line"] += lines_read
        write_csv(frame, sys.stdout, header=not lines_read)
        lines_read += len(texts)
    if not lines_read:
        write_csv(extracting.extract([], config=config), sys.stdout)
