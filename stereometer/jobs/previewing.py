"""Show how the start of an archive is read, or why it cannot be. It is quick at any size."""

import json
import re
import shlex
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import orjson

from stereometer.collector.archives.archive import Archive, UnreadableArchive
from stereometer.collector.archives.attributes import checked_keep
from stereometer.collector.archives.chunks import SAMPLE, Chunk
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.filetypes import member_chunks
from stereometer.collector.archives.first_look import UNDATED, check_kept, recognised, settle
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.paths import leaves
from stereometer.collector.archives.shapes import UnknownShape, suggestion
from stereometer.collector.archives.unpacking import HEAD_BYTES, Unpacker
from stereometer.collector.platforms.fields import Json
from stereometer.errors import StereometerError, UsageError
from stereometer.records.archives import Tally
from stereometer.text import NotText

_ROWS, _COLUMNS, _CELL = 8, 300, 300
# Looked through for a date that settles the order of day and month, and for a file with records.
_CHUNKS, _MEMBERS = 4, 50


@dataclass(frozen=True)
class Preview:
    """Both `records` and `posts` have the authors' names."""

    # The first records as they are written, by column or dotted path.
    records: list[dict[str, str]]
    # The columns that `keep` may name.
    keepable: list[str]
    # Why it cannot be read with these options, and a `mapping` that reads its first records.
    problem: str | None = None
    suggested: dict[str, str] = field(default_factory=dict)
    format: str | None = None
    # For tables and plain JSON: the columns taken for each field.
    columns: dict[str, list[str]] = field(default_factory=dict)
    posts: list[dict[str, Any]] = field(default_factory=list)
    # In the part that was looked at.
    read: int = 0
    bad_lines: int = 0
    dated: bool = False
    warnings: list[str] = field(default_factory=list)


def preview(path: Path, options: ReadOptions) -> Preview:
    if not path.is_file():
        raise StereometerError(f"There is no file {path}. Check the path.")
    rows = _first_records(path, options)
    records = _as_text(rows)
    seen = Preview(records, [name for name in next(iter(records), ()) if _may_keep(name, options)])
    try:
        return _with_posts(seen, Archive(path), options)
    except UnreadableArchive as error:
        return replace(seen, problem=error.cause)
    except UsageError as error:
        return replace(seen, problem=str(error))
    except UnknownShape as error:
        words = shlex.split(suggestion(rows, replace(options, mapping=()))) if rows else []
        suggested = dict(word.split("=", 1) for word in words[1::2])
        return replace(seen, problem=str(error), suggested=suggested)


def _with_posts(seen: Preview, archive: Archive, options: ReadOptions) -> Preview:
    with closing(archive.chunks(options)) as rest, closing(archive.chunks(options)) as again:
        settled, taken = settle(rest, islice(again, _CHUNKS), options, allow_undated=True)
    if options.keep:
        check_kept([Archive(archive.path).chunks(options)], options)
    tally, posts = Tally(), []
    for chunk in taken:
        decoded = Decoded(chunk, settled)
        tally.add(decoded.tally)
        posts += decoded.posts[:_ROWS]
    dated = not options.timeless and settled.date != UNDATED
    names = ("id", "author", "text", "lang", "repost", "attributes")
    warnings = [*dict.fromkeys(archive.cautions), *tally.problems, *tally.faults]
    is_empty = not (tally.posts or tally.deletions)
    return replace(
        seen,
        problem=next(iter(tally.problems), "it holds no posts") if is_empty else None,
        format=", ".join(sorted(tally.formats)) or None,
        columns=archive.columns,
        posts=[
            {"created_at": post.created_at if dated else None}
            | {name: getattr(post, name) for name in names}
            for post in posts[:_ROWS]
        ],
        read=tally.posts,
        bad_lines=tally.bad_lines,
        dated=dated,
        warnings=warnings,
    )


def _first_records(path: Path, options: ReadOptions) -> Sequence[Json]:
    """Of the first file inside that is understood or, if none is, of the first with records."""
    strange: Sequence[Json] = []
    with suppress(PermissionError), path.open("rb", buffering=HEAD_BYTES) as stream:
        for member in islice(Unpacker().members(stream), _MEMBERS):  # type: ignore[arg-type]
            try:
                for chunk in islice(recognised(member_chunks(member, options), options), 1):
                    return chunk.sample or Decoded(chunk, options).rows or _objects(chunk)
            except UnknownShape as error:
                strange = strange or error.rows
            except NotText:
                continue
    return strange


def _objects(chunk: Chunk) -> list[Json]:
    found = []
    for line in chunk.lines.split(b"\n", SAMPLE)[:SAMPLE]:
        with suppress(orjson.JSONDecodeError):
            found.append(orjson.loads(line))
    return [each for each in found if isinstance(each, dict)]


def _as_text(rows: Sequence[Json]) -> list[dict[str, str]]:
    flat = [dict(leaves(row, width=_COLUMNS)) for row in rows]
    names = [name for name in dict.fromkeys(chain(*flat)) if name][:_COLUMNS]
    return [{name: _cell(row.get(name)) for name in names} for row in flat[:_ROWS]]


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return re.sub("[\ud800-\udfff]", "?", text[:_CELL]) + "…" * (len(text) > _CELL)


def _may_keep(name: str, options: ReadOptions) -> bool:
    try:
        return bool(checked_keep([("kept", name)], options.mapping))
    except UsageError:
        return False
