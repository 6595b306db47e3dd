from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import StudyOption, app, console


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
    from stereometer.jobs.folder import StudyFolder
    from stereometer.validation import citing

    path = citing.cite(StudyFolder.open(study, to_read=True), output, now=datetime.now(UTC))
    console.print(f"Wrote {path}. Its README.md lists what is in it.")
