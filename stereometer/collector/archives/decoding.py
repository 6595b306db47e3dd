"""A chunk's lines to posts and deletions, with a count of everything and the bad lines' places."""

import codecs
import io
import re
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from itertools import compress
from operator import itemgetter, or_
from typing import Any

import orjson

from stereometer.collector.archives import formats
from stereometer.collector.archives.attributes import Keeper
from stereometer.collector.archives.chunks import SAMPLE, TOO_DEEP, Chunk, loads_leniently
from stereometer.collector.archives.columns import SOURCE, Columns, NoDate
from stereometer.collector.archives.dates import is_date
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape, collections, unknown_shape
from stereometer.collector.platforms import mastodon
from stereometer.collector.platforms.fields import BadRecord, Json
from stereometer.collector.platforms.format import Format, Part
from stereometer.collector.platforms.markup import without_tags
from stereometer.collector.platforms.times import BadDate
from stereometer.records import NO_ID, Deletion, Post
from stereometer.records.archives import MAX_PROBLEMS, Tally

# A listing of Reddit's API, the deepest that is known, has four wrappers.
_WRAPPERS = 8
_PLAIN = "plain"
_AS_PLAIN = "; with --map text=PATH it is read as plain JSON, where --date and more spellings work"

# Says of each text whether its post is wanted.
Screen = Callable[[list[str]], list[bool]]


class Decoded:
    """What one chunk holds.

    With a `screen`, `posts` has only edits and the posts that pass it, in no particular order.
    The tally is the same either way.
    """

    def __init__(
        self,
        chunk: Chunk,
        options: ReadOptions,
        screen: Screen | None = None,
        keeper: Keeper | None = None,
    ) -> None:
        self.posts: list[Post] = []
        self.deletions: list[Deletion] = []
        self.dates = options.dates()
        self.undated = 0
        self._chunk = chunk
        self._options = options
        self._keeper = keeper or (Keeper(options.keep) if options.keep else None)
        self._formats: set[str] = set()
        self._layouts: dict[tuple[str, ...], Format | Columns] = {}
        self._columns = cache(
            partial(
                Columns,
                options=options,
                dates=self.dates,
                in_table=bool(chunk.table),
                unused=chunk.unused,
            )
        )
        self._bad = list(chunk.rejects)
        # The first records that were read by their columns, and the first that were not understood.
        self.rows: list[Json] = []
        self._strange: list[Json] = []
        # The `--map` fields that no record has had. An archive may well have no repost.
        self._unmatched = {field: path for field, path in options.mapping if field != "repost"}
        if screen is None or chunk.repeats or not self._skim(screen):
            self._read_lines()
            self.tally = self._tally([post.created_at for post in self.posts])
            if screen:
                passed = zip(self.posts, screen([post.text for post in self.posts]), strict=True)
                self.posts = [post for post, wanted in passed if wanted or post.edited_at]
        if source := options.source:
            self.posts = [replace(post, source=source) for post in self.posts]
            self.deletions = [replace(deletion, source=source) for deletion in self.deletions]
            self.tally.sources = {source} if self.tally.sources else set()

    def unknown_shape(self) -> UnknownShape | None:
        """The complaint to make, if the chunk has objects and none of them is understood."""
        unmatched = [f"{field}={path}" for field, path in self._unmatched.items()]
        examples = self._strange or self.rows
        if not examples or (self.tally.formats and not unmatched):
            return None
        return unknown_shape(examples, unmatched, self._options)

    def _skim(self, screen: Screen) -> bool:
        """Read a flawless chunk of one plain layout by columns, and build only the wanted posts.

        Such lines are so short that building a post from each would take most of the time.
        """
        try:
            first = orjson.loads(io.BytesIO(self._chunk.lines).readline())
            layout = self._layout(tuple(first)) if type(first) is dict else None
            if not isinstance(layout, Columns) or not layout.can_skim:
                return False
            # One array is read quicker than its lines are.
            rows = orjson.loads(b"[%b]" % self._chunk.lines.rstrip().replace(b"\n", b","))
            if len(rows) != len(self._chunk.numbers) or set(map(len, rows)) != {len(first)}:
                return False
            # Each is an object with the same keys, or this raises.
            deque(map(itemgetter(*first), rows), maxlen=0)
            texts, times, reposts = layout.skim(rows)
            # Reposts are built too, to be counted.
            wanted = map(or_, screen(texts), reposts)
            self.posts = [self._finished(layout.read(row), row) for row in compress(rows, wanted)]
        except (orjson.JSONDecodeError, BadRecord, KeyError, TypeError):
            return False
        self._formats.add(self._chunk.table or _PLAIN)
        self.tally = self._tally(times)
        self.tally.sources = {SOURCE}
        return True

    def _read_lines(self) -> None:
        for number, line in zip(self._chunk.numbers, io.BytesIO(self._chunk.lines), strict=False):
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError:
                if not (line := line.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8).strip()):
                    continue
                value = loads_leniently(line)
            self._take(value, number)

    def _take(self, value: Any, number: int, depth: int = 0) -> None:
        try:
            is_part = type(value) is Part
            record = value.record if is_part else value
            for inner in [value.read(record)] if is_part else self._contents(value, depth):
                if isinstance(inner, Post):
                    self.posts.append(self._finished(inner, record, number))
                elif isinstance(inner, Deletion):
                    self.deletions.append(inner)
                elif not is_part:
                    self._take(inner, number, depth + 1)
        except BadRecord as error:
            self.undated += isinstance(error, NoDate)
            self._bad.append((number, f"{error}{_AS_PLAIN if type(error) is BadDate else ''}"))
        except RecursionError:
            self._bad.append((number, TOO_DEEP))

    def _finished(self, post: Post, record: Json, number: int = 0) -> Post:
        if (repeat := self._chunk.repeats.get(number)) and post.id.startswith(NO_ID):
            post = replace(post, id=f"{post.id}-{repeat}")
        # A status's tags are gone, and any that are left were typed.
        is_raw = "<" in post.text and post.source not in (SOURCE, mastodon.SOURCE)
        if is_raw and not self._options.first_rules:
            post = replace(post, text=without_tags(post.text))
        return self._keeper.added_to(post, record) if self._keeper else post

    def _contents(self, value: Any, depth: int) -> Iterable[Any]:
        if isinstance(value, BadRecord):
            raise value
        if depth > _WRAPPERS:
            raise BadRecord(f"its posts are inside more than {_WRAPPERS} wrappers")
        if isinstance(value, list) and depth == 0 and (not value or isinstance(value[0], dict)):
            return value
        if not isinstance(value, dict):
            raise BadRecord("it is not a JSON object")
        layout = self._layout(tuple(value))
        if not isinstance(layout, Columns) and layout.only_if and not layout.only_if(value):
            layout = self._columns(tuple(value))
        if isinstance(layout, Columns):
            if layout.fits(value):
                if self._unmatched:
                    self._note_mapped(value, layout)
                if len(self.rows) < SAMPLE:
                    self.rows.append(value)
                self._formats.add(self._chunk.table or _PLAIN)
                return [layout.read(value)]
            found = formats.unwrap(value)
            if found is None and not layout.has_text and (records := self._records_in(value)):
                return records
            if found is None or (found.name and self._options.mapping):
                self._note_mapped(value, layout)
                if len(self._strange) < SAMPLE:
                    self._strange.append(value)
                raise BadRecord("it has no text")
            layout = found
        self._formats.add(layout.name)
        held = layout.read(value)
        return held if isinstance(held, list) else [] if held is None else [held]

    def _records_in(self, wrapper: Json) -> list[Json]:
        """The posts in a wrapper that no format knows, such as a chat's `messages`."""
        records: list[Json] = []
        if not self._options.mapping and any(map(_dates_it, wrapper.items())):
            # It may be a post of unknown shape, with its replies inside.
            return records
        for collection in collections(wrapper):
            layout = self._layout(tuple(collection[0]))
            if not isinstance(layout, Columns) or (layout.has_time and layout.fits(collection[0])):
                records += collection
        return records

    def _note_mapped(self, item: Json, layout: Columns) -> None:
        for field, get in layout.mapped.items():
            # A null in a table or at the top of a record shows that the name is right.
            if get(item) is not None or self._unmatched.get(field) in item:
                self._unmatched.pop(field, None)

    def _layout(self, keys: tuple[str, ...]) -> Format | Columns:
        if (layout := self._layouts.get(keys)) is None:
            is_plain = self._chunk.table or self._options.mapping
            found = formats.recognise(set(keys), first_rules=self._options.first_rules)
            layout = (None if is_plain else found) or self._columns(keys)
            self._layouts[keys] = layout
        return layout

    def _tally(self, times: list[datetime]) -> Tally:
        chunk = self._chunk
        inside = f"{chunk.member}, " if chunk.member else ""
        return Tally(
            formats=self._formats - {""},
            sources={post.source for post in self.posts} | {gone.source for gone in self.deletions},
            posts=len(times),
            reposts=sum([post.repost for post in self.posts]),
            deletions=sum(type(gone) is Deletion for gone in self.deletions),
            bad_lines=len(self._bad),
            first=min(times, default=None),
            last=max(times, default=None),
            problems=[
                f"{inside}{chunk.unit} {number}: {cause}"
                for number, cause in sorted(self._bad)[:MAX_PROBLEMS]
            ],
            faults=list(chunk.faults),
        )


def _dates_it(item: tuple[str, Any]) -> bool:
    """An id may pass for a Unix time, and a wrapper may say when it was saved."""
    return not re.search("(?i)id$|export|collect|scrape|retriev", item[0]) and is_date(item[1])
