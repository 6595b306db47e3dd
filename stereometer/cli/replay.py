from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stereometer.cli.app import EXIT_FAILURE, EXIT_PARTIAL, StudyOption, app, console

if TYPE_CHECKING:
    from stereometer.jobs.ingest.replaying import ReplayResult
    from stereometer.records.archives import Tally

MapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="FIELD=PATH",
        help="The column or dotted JSON path that holds id, created_at, text, author, lang, "
        "repost or title. Repeatable.",
    ),
]
DateOrderOption = Annotated[
    str | None,
    typer.Option(metavar="dmy|mdy|ymd", help="Whether 01/02/03 has the day, month or year first."),
]

_INPUTS_LISTED = 20
_STATES = {"read": "", "resumed": " (resumed)", "skipped": " (already replayed, so skipped)"}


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
) -> None:
    """Read archives into the study. The same post never counts twice, and after an interruption
    the same command goes on from where it stopped.

    Example: stereometer replay RC_2013-05.zst tweets.csv --study s
    """
    from rich import progress as bars

    from stereometer.collector.archives.options import parse_mapping
    from stereometer.jobs.folder import StudyFolder
    from stereometer.jobs.ingest import replaying

    bar = bars.Progress(
        bars.BarColumn(),
        bars.DownloadColumn(),
        bars.TextColumn("{task.fields[posts]:,} posts"),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=None, posts=0)
    with bar:
        result = replaying.replay(
            StudyFolder.open(study),
            files,
            workers=workers,
            cluster=cluster,
            mapping=parse_mapping(mapping or []),
            source=source,
            date=date,
            date_order=date_order,
            tell=console.print,
            progress=lambda now: bar.update(
                task, completed=now.bytes_done, total=now.bytes_total, posts=now.posts
            ),
        )
    _describe(result)
    if not result.clean:
        raise incomplete([each.tally for each in result.inputs])


def incomplete(tallies: "list[Tally]") -> typer.Exit:
    read = any(tally.posts or tally.deletions for tally in tallies)
    return typer.Exit(EXIT_PARTIAL if read else EXIT_FAILURE)


def show_problems(name: str, tally: "Tally") -> None:
    for warning in tally.warnings(name):
        console.print(warning)


def _describe(result: "ReplayResult") -> None:
    read = [each for each in result.inputs if each.state != "refused"]
    if len(read) > _INPUTS_LISTED:
        skipped = sum(each.state == "skipped" for each in read)
        name = f"{len(read):,} files" + (f" ({skipped:,} already replayed)" if skipped else "")
        console.print(f"{name}: {_counts([each.tally for each in read])}")
    else:
        for each in read:
            console.print(f"{each.name}{_STATES[each.state]}: {_counts([each.tally])}")
    for warning in result.warnings():
        console.print(warning)
    added = result.added
    removed = f" Deletions removed {_count(added.removed, 'post')}." if added.removed else ""
    console.print(
        f"Stored {_count(added.posts, 'new post')} naming a group, with "
        f"{_count(added.statements, 'counted statement')}.{removed}"
    )


def _counts(tallies: "list[Tally]") -> str:
    counts = {
        "post": sum(tally.posts for tally in tallies),
        "repost": sum(tally.reposts for tally in tallies),
        "deletion": sum(tally.deletions for tally in tallies),
        "bad line": sum(tally.bad_lines for tally in tallies),
    }
    return ", ".join(
        _count(count, noun) for noun, count in counts.items() if count or noun == "post"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
