from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import FromOption, StudyOption, ToOption, WhereOption, app
from stereometer.cli.progress import progress_bar


@app.command()
def report(
    period: Annotated[
        str | None, typer.Option(metavar="ID", help="A period, such as 2013-W20 or 2013-Q2.")
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="A page for every period with posts.")] = False,
    start: FromOption = None,
    end: ToOption = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="A B",
            help="Two groups or terms. Each may have dates of its own: women@2012, or "
            "women@2012-01..2012-06. Or an attribute: women[community=AskReddit].",
        ),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Set an attribute's values side by side. With --compare, hold their mix constant.",
        ),
    ] = None,
    where: WhereOption = None,
    private: Annotated[
        bool, typer.Option("--private", help="Quote posts, on a page that is not for publishing.")
    ] = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="One A4 page in plain words, to hand to a newcomer.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the page to this .html file."),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Write an HTML report, by default on the latest period, and refresh reports/index.html.

    Example: stereometer report --from 2013-01 --to 2013-06 --compare women men
    """
    with progress_bar() as progress:
        paths = stereometer.Study(study).report(
            period=period,
            all=all,
            start=start,
            end=end,
            compare=compare,
            by=by,
            where=where,
            private=private,
            brief=brief,
            output=output,
            progress=progress,
        )
    for path in paths:
        typer.echo(path)
