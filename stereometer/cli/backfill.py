from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, console
from stereometer.cli.progress import log_to_stderr


@app.command()
def backfill(
    first: Annotated[
        datetime, typer.Argument(metavar="FIRST_DAY", formats=["%Y-%m-%d"], help="In UTC.")
    ],
    last: Annotated[
        datetime, typer.Argument(metavar="LAST_DAY", formats=["%Y-%m-%d"], help="Included.")
    ],
    study: StudyOption = Path(),
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which X source, if there are several.")
    ] = None,
) -> None:
    """Fetch past days from X's full archive. It is paid for, within the source's caps.

    Run it again to go on from where it stopped.

    Example: stereometer backfill 2024-03-01 2024-03-31 --study s
    """
    log_to_stderr()
    with console.status("Searching") as line:
        added = stereometer.Study(study).backfill(
            first.date(),
            last.date(),
            source=source,
            progress=lambda now: line.update(f"Stored {now.posts:,} posts"),
        )
    console.print(f"Stored {added.posts:,} new posts, with {added.statements:,} statements.")
