import json
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

import stereometer
from stereometer.cli.app import app
from stereometer.cli.archives import (
    DateOrderOption,
    KeepOption,
    MapOption,
    ZoneOption,
    incomplete,
    parse_mapping,
)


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
    keep: KeepOption = None,
    zone: ZoneOption = None,
) -> None:
    """Say what an archive holds, as JSON. It needs no study.

    Example: stereometer inspect RC_2013-05.zst
    """
    found = stereometer.inspect(
        file,
        mapping=parse_mapping(mapping),
        date_order=date_order,
        keep=keep,
        zone=zone,
        each_post=_write_json if posts else None,
    )
    if not posts:
        _write_json(asdict(found))
    if found.bad_lines or found.partial:
        raise incomplete(read_some=bool(found.posts or found.deletions))


def _write_json(record: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps(record, default=_stamp, ensure_ascii=False) + "\n")


def _stamp(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")
