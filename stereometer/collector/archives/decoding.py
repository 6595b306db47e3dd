"""A chunk's lines to posts and deletions, with a count of everything and the bad lines' places."""

import codecs
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import orjson

from stereometer.archive_records import MAX_PROBLEMS, Tally
from stereometer.collector.archives import formats
from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.columns import Columns, NoDate
from stereometer.collector.archives.dates import DateReader
from stereometer.collector.archives.limits import TOO_DEEP
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape, unknown_shape
from stereometer.collector.platforms.fields import BadRecord, Json
from stereometer.records import Deletion, Post

# A listing of Reddit's API, the deepest that is known, has four wrappers.
_WRAPPERS = 8


class Decoded:
    """What one chunk holds."""

    def __init__(self, chunk: Chunk, options: ReadOptions) -> None:
        self.posts: list[Post] = []
        self.deletions: list[Deletion] = []
        self.dates = DateReader(options.date_order)
        self.undated = 0
        self._chunk = chunk
        self._options = options
        self._formats: set[str] = set()
        self._layouts: dict[tuple[str, ...], formats.Format | Columns] = {}
        self._bad = list(chunk.rejects)
        self._unknown: Json | None = None
        self._number = 0
        self._read_lines()
        if source := options.source:
            self.posts = [replace(post, source=source) for post in self.posts]
            self.deletions = [replace(deletion, source=source) for deletion in self.deletions]

    def tally(self) -> Tally:
        chunk = self._chunk
        times = [post.created_at for post in self.posts]
        inside = f"{chunk.member}, " if chunk.member else ""
        return Tally(
            formats=self._formats - {""},
            sources={post.source for post in self.posts} | {gone.source for gone in self.deletions},
            posts=len(self.posts),
            reposts=sum([post.repost for post in self.posts]),
            deletions=sum(type(gone) is Deletion for gone in self.deletions),
            bad_lines=len(self._bad),
            first=min(times, default=None),
            last=max(times, default=None),
            problems=[
                f"{inside}{chunk.unit} {number}: {cause}"
                for number, cause in sorted(self._bad)[:MAX_PROBLEMS]
            ],
            faults=[f"{name}: {cause}" if name else cause for name, cause in chunk.faults],
        )

    def unknown_shape(self) -> UnknownShape | None:
        """The complaint to make, if the chunk has objects and none of them is understood."""
        if self._unknown is None or self._formats - {""}:
            return None
        columns = Columns(list(self._unknown), self._options, self.dates, in_table=False)
        return unknown_shape(self._unknown, columns.unmatched)

    def _read_lines(self) -> None:
        lines = self._chunk.lines.split(b"\n")
        for number, line in zip(self._chunk.numbers, lines, strict=False):
            self._number = number
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError:
                if not (line := line.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8).strip()):
                    continue
                value = _loads_leniently(line)
            self._take(value)

    def _take(self, value: Any, depth: int = 0) -> None:
        kind = type(value)
        try:
            if kind is dict:
                self._read_object(value, depth)
            elif kind is Post:
                self.posts.append(value)
            elif isinstance(value, Deletion):
                self.deletions.append(value)
            elif kind is list and depth == 0 and (not value or type(value[0]) is dict):
                self._take_all(value, depth)
            else:
                raise (
                    value if isinstance(value, BadRecord) else BadRecord("it is not a JSON object")
                )
        except BadRecord as error:
            self.undated += isinstance(error, NoDate)
            self._bad.append((self._number, str(error)))

    def _take_all(self, values: Iterable[Any], depth: int) -> None:
        if depth > _WRAPPERS:
            raise BadRecord(f"its posts are inside more than {_WRAPPERS} wrappers")
        for value in values:
            self._take(value, depth + 1)

    def _read_object(self, item: Json, depth: int) -> None:
        keys = tuple(item)
        layout = self._layouts.get(keys) or self._layouts.setdefault(keys, self._layout(keys))
        if type(layout) is Columns:
            if layout.fits(item):
                self._formats.add(self._chunk.table or "plain")
                self.posts.append(layout.read(item))
                return
            found = formats.unwrap(item)
            if found is None or (found.name and self._options.mapping):
                self._unknown = self._unknown or item
                raise BadRecord("it has no text")
            layout = found
        assert isinstance(layout, formats.Format)
        self._formats.add(layout.name)
        self._take_all(layout.read(item), depth)

    def _layout(self, keys: tuple[str, ...]) -> formats.Format | Columns:
        in_table = self._chunk.table is not None
        known = None if in_table or self._options.mapping else formats.recognise(set(keys))
        return known or Columns(keys, self._options, self.dates, in_table=in_table)


def _loads_leniently(line: bytes) -> Any:
    """Collectors write lone surrogates, NaN and raw control characters, which orjson refuses."""
    try:
        return json.loads(line.decode(), strict=False)
    except UnicodeDecodeError:
        return BadRecord("it is not UTF-8")
    except RecursionError:
        return BadRecord(TOO_DEEP)
    except ValueError:
        return BadRecord("it is not valid JSON")
