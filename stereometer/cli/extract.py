import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, study_if_any


@app.command()
def extract(
    file: Annotated[
        Path | None, typer.Argument(help="Text with a post a line. Standard input if left out.")
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(help="adjective, copula, subject or general, for every group.")
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Show what the filter keeps and drops, and why, as CSV.

    Uses the study's groups, or the default groups where there is no study.

    Example: echo "He says women are weak" | stereometer extract
    """
    frames = stereometer.extract_file(file or "-", study=study_if_any(study), pattern=pattern)
    for number, frame in enumerate(frames):
        stereometer.write_csv(frame, sys.stdout, header=number == 0)
