import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import app, console
from stereometer.cli.replay import DateOrderOption, MapOption, incomplete, show_problems


@app.command()
def inspect(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="An archive, a folder of them, or - for stdin.")
    ],
    posts: Annotated[
        bool, typer.Option("--posts", help="Write the posts as plain JSONL, with their authors.")
    ] = False,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
) -> None:
    """Say what an archive holds, as JSON. It needs no study.

    Example: stereometer inspect RC_2013-05.zst
    """
    from dataclasses import asdict

    from stereometer.collector.archives.archive import Archive, read_posts
    from stereometer.collector.archives.first_look import UNDATED
    from stereometer.collector.archives.options import ReadOptions, parse_mapping
    from stereometer.records.archives import Tally

    def stamp(moment: datetime | None) -> str | None:
        dated = moment is not None and moment != UNDATED
        return moment.isoformat().replace("+00:00", "Z") if moment and dated else None

    options = ReadOptions.checked(mapping=parse_mapping(mapping or []), date_order=date_order)
    tally = Tally()
    for post in read_posts([file], options, tally=tally, allow_undated=True):
        if posts:
            sys.stdout.write(json.dumps(asdict(post), default=stamp, ensure_ascii=False) + "\n")
    if not posts:
        summary = {
            "format": ", ".join(sorted(tally.formats)) or None,
            "posts": tally.posts,
            "reposts": tally.reposts,
            "deletions": tally.deletions,
            "bad_lines": tally.bad_lines,
            "partial": tally.partial,
            "first": stamp(tally.first),
            "last": stamp(tally.last),
        }
        typer.echo(json.dumps(summary))
    name = Archive(file).name
    show_problems(name, tally)
    if tally.first == UNDATED:
        console.print(f"{name} has posts with no dates. To replay it, give them one with --date.")
    if not tally.clean:
        raise incomplete([tally])
