from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import EXIT_PARTIAL, StudyOption, app, console


@app.command()
def forget(
    post: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID",
            help="A post's link, or its id from its platform or an export. Repeatable.",
        ),
    ] = None,
    author: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="An author's name or profile link. Bluesky needs the DID, and X the numeric user "
            "id. Repeatable.",
        ),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Erase a post or an author, also from the file's bytes, and keep them out for good.

    Exits with 3 if anything named matched nothing.

    Example: stereometer forget --post t1_c0ffee
    """
    from stereometer.jobs.folder import StudyFolder
    from stereometer.jobs.ingest import forgetting

    problems: list[str] = []
    erased = forgetting.forget(
        StudyFolder.open(study),
        post_ids=post or [],
        authors=author or [],
        now=datetime.now(UTC),
        warn=problems.append,
    )
    if erased:
        console.print(f"Posts erased: {erased:,}. To update the pages: stereometer report --all")
    elif not problems:
        console.print("All that you named was erased before, and stays out.")
    for problem in problems:
        console.print(problem)
    if problems:
        raise typer.Exit(EXIT_PARTIAL)
