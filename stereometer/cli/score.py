import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, study_if_any


@app.command()
def score(
    file: Annotated[
        Path | None, typer.Argument(help="A sentence a line. By default, standard input.")
    ] = None,
    study: StudyOption = Path(),
    aspect: Annotated[
        bool, typer.Option("--aspect", help="Add a column: trait, appearance or circumstance.")
    ] = False,
) -> None:
    """Score sentences for warmth and competence, from -1 to 1, as CSV.

    Group terms are masked first. Where there is a study, its groups and scorer are used.

    Example: echo "Nurses are kind but disorganised" | stereometer score
    """
    for number, frame in enumerate(stereometer.score_file(file or "-", study=study_if_any(study))):
        shown = frame if aspect else frame.drop(columns="aspect")
        stereometer.write_csv(shown, sys.stdout, header=number == 0)
