from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, console
from stereometer.cli.progress import progress_bar


@app.command()
def cite(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .zip file, in place of reports/supplement.zip.",
        ),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Write a paper's supplement: aggregates, figures, codebook, settings and checksums.

    It holds no post text, author or secret.

    Example: stereometer cite -o supplement.zip
    """
    with progress_bar() as progress:
        path = stereometer.Study(study).cite(output, progress=progress)
    console.print(f"Wrote {path}. Its README.md lists what is in it.")
