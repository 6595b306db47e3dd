from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import StudyOption, app, console


@app.command()
def forget(
    post: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A post's id, from its platform or an export. Repeatable."),
    ] = None,
    author: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="An author as the source gives it: a Bluesky DID, an X user id, a Mastodon "
            "user@server, a Reddit name. Repeatable.",
        ),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Erase a post or an author, also from the file's bytes, and keep them out for good.

    Example: stereometer forget --post t1_c0ffee
    """
    from stereometer.study import Study

    erased = Study(study).forget(posts=post or [], authors=author or [])
    if erased:
        console.print(f"Posts erased: {erased:,}. To update the pages: stereometer report --all")
    else:
        console.print(
            "No stored post matched; check the spelling if you expected one. Any that arrives "
            "later will be kept out."
        )
