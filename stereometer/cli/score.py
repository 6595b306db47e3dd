import sys
from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import StudyOption, app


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
    from stereometer.cli.lines import line_chunks
    from stereometer.config.reading import config_or_defaults
    from stereometer.jobs.scoring import score_chunks
    from stereometer.reports.exports import write_csv

    config = config_or_defaults(study)
    for number, frame in enumerate(score_chunks(line_chunks(file), config=config, folder=study)):
        write_csv(frame if aspect else frame.drop(columns="aspect"), sys.stdout, header=number == 0)
