from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import EXIT_PARTIAL, StudyOption, app, console


@app.command()
def forget(
    context: typer.Context,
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
    erased = stereometer.Study(study).forget(posts=post or [], authors=author or [])
    warnings: list[str] = context.obj
    if erased:
        console.print(f"Posts erased: {erased:,}. To update the pages: stereometer report --all")
    elif not warnings:
        console.print("All that you named was erased before, and stays out.")
    if warnings:
        raise typer.Exit(EXIT_PARTIAL)
