from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, console
from stereometer.cli.archives import (
    DateOrderOption,
    KeepOption,
    MapOption,
    ZoneOption,
    incomplete,
    parse_mapping,
)
from stereometer.cli.progress import progress_bar


@app.command()
def replay(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Archives, folders of them, or - for stdin."),
    ],
    study: StudyOption = Path(),
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Processes to use. By default, one a core.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to do the work on.")
    ] = None,
    mapping: MapOption = None,
    source: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="File the posts under this source, not their platform's name."
        ),
    ] = None,
    date: Annotated[
        str | None,
        typer.Option("--date", metavar="DATE", help="The date of posts that have none."),
    ] = None,
    date_order: DateOrderOption = None,
    keep: KeepOption = None,
    zone: ZoneOption = None,
) -> None:
    """Read archives into the study. The same post never counts twice, and after an interruption
    the same command goes on from where it stopped.

    Example: stereometer replay RC_2013-05.zst tweets.csv --study s
    """
    with progress_bar() as progress:
        read = stereometer.Study(study).replay(
            files,
            workers=workers,
            cluster=cluster,
            mapping=parse_mapping(mapping),
            source=source,
            date=date,
            date_order=date_order,
            keep=keep,
            zone=zone,
            progress=progress,
        )
    console.print(read.attrs["summary"])
    if not read.attrs["clean"]:
        raise incomplete(read_some=bool(read["posts"].any() or read["deletions"].any()))
