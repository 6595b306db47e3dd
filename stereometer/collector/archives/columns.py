"""Posts from plain JSON and from tables, by the usual column names or by `--map`."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain, repeat
from unicodedata import normalize

from stereometer.collector.archives import timing, values
from stereometer.collector.archives.dates import DateReader
from stereometer.collector.archives.names import (
    CROWDTANGLE,
    DATE_PARTS,
    FIRST_NAMES,
    HALF_OF_DAY,
    NAMES,
    OTHERS,
)
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.paths import Getter, Keys, first
from stereometer.collector.archives.values import ABSENT
from stereometer.collector.platforms.escapes import as_typed
from stereometer.collector.platforms.fields import BadRecord, Json, first_text, setting, unescape
from stereometer.collector.platforms.reddit import PLACEHOLDERS, community
from stereometer.collector.platforms.telegram import joined
from stereometer.collector.platforms.twitter import REPOST_PREFIX, looks_cut, looks_shortened
from stereometer.records import NO_ID, Post
from stereometer.tables.delimited import column_key

SOURCE = "archive"

# Where an API's answer has its posts. A `message` beside one of these is a status, like "ok".
_PAYLOADS = frozenset(["data", "result", "results", "items", "posts", "messages"])
# What scripts write where a comment has no title.
NO_TITLE = ("Comment", "comment", "No title", "Untitled", *PLACEHOLDERS)
# The fields of which one column is read. The others take the first that has a value.
_SINGLE = ("id", "text", "lang", "title")

Found = dict[str, dict[str, Getter]]


class NoDate(BadRecord):
    def __init__(self) -> None:
        super().__init__("it has no date; --date gives one to such posts")


def known_names(options: ReadOptions) -> set[str]:
    """The names that matter in a table. A nested column of Parquet is named by its first step."""
    paths = [*chain(*NAMES.values()), *OTHERS]
    paths += [path for _, path in options.mapping + options.keep]
    paths += map(_clock_of, [*NAMES["created_at"], dict(options.mapping).get("created_at", "date")])
    return {column_key(name) for path in paths for name in (path, path.partition(".")[0])}


class Columns:
    """Reads records that all have these keys, but for those that proved to be `unused`."""

    def __init__(
        self,
        names: Sequence[str],
        options: ReadOptions,
        dates: DateReader,
        *,
        in_table: bool,
        unused: Collection[str] = (),
    ) -> None:
        keys = Keys([name for name in names if name not in unused])
        if not in_table and _is_answer(keys, options):
            keys.by_key.pop("message", None)
        mapping = dict(options.mapping)
        # For each field, a getter of each column that is read for it.
        self.found = found = _find(keys, mapping, first_rules=options.first_rules)
        # The `--map` fields whose path starts with one of these keys.
        self.mapped = {
            field: get for field, path in mapping.items() for get in keys.find([path]).values()
        }
        get = {field: list(getters.values()) for field, getters in found.items()}
        # A fuller text may be empty in most rows.
        self._full_texts, self._texts = get["full_text"], get["full_text"] + get["text"]
        self._titles, self._ids, self._authors = get["title"], get["id"], get["author"]
        self._flags, self._originals = get["repost"], get["repost_of"]
        self._kinds, self._shares = get["kind"], get["shared"]
        self._langs, self._edits, self._cuts = get["lang"], get["edited_at"], get["truncated"]
        self._communities, self._threads = get["community"], get["thread"]
        self._marks_reposts = bool(self._flags or self._originals or self._kinds or self._shares)
        times = found["created_at"]
        is_dated = bool(times) and not options.timeless
        self.timing = timing.Timing(times, get["clock"], get["zone"], dates) if is_dated else None
        self._mends = not options.first_rules
        self._is_twarc = "referenced_tweets.retweeted.id" in keys
        self._is_escaped = self._is_twarc or "created_utc" in keys
        of_x = ("raw_content", "rendered_content", "tweet", "tweet_id", "public_metrics.like_count")
        self._is_of_x = self._mends and any(name in keys for name in of_x)
        self._is_crowdtangle = self._mends and any(name in keys for name in CROWDTANGLE)
        self._is_telegram = self._mends and in_table and "from_id" in keys
        self._in_table = in_table
        self._options = options
        self._dates = dates
        self.has_text, self.has_time = bool(self._texts), bool(times)
        is_altered = self._titles or self._is_escaped or self._is_crowdtangle or self._is_telegram
        self._is_bare = len(self._texts) == 1 and not is_altered
        self.can_skim = self.has_text and is_dated and not self._edits

    def fits(self, row: Json) -> bool:
        """Whether text is where it should be. `post` or `content` may hold an object instead."""
        return self.has_text and (
            self._in_table
            or any(_is_text(get(row), row) for get in self._texts)
            or self._is_title_alone(row)
        )

    def _is_title_alone(self, row: Json) -> bool:
        is_titled = self._mends and type(first(self._titles, row)) is str
        return is_titled and first(self._texts, row) is None

    def skim(self, rows: list[Json]) -> tuple[list[str], list[datetime], Iterable[bool]]:
        """Each row's text, time and `repost`, as `read` gives them. Raises on any flaw."""
        assert self.timing is not None
        if self._is_bare:
            texts = [normalize("NFC", text) for text in map(self._texts[0], rows)]
        elif all(map(self.fits, rows)):
            texts = list(map(self._text, rows))
        else:
            raise BadRecord("it has no text")
        if self._mends:
            texts = list(map(as_typed, texts))
        reposts: Iterable[bool] = map(str.startswith, texts, repeat(REPOST_PREFIX))
        if self._marks_reposts:
            reposts = [is_rt or self._is_repost(r) for is_rt, r in zip(reposts, rows, strict=True)]
        return texts, self.timing.read_all(rows), reposts

    def read(self, row: Json) -> Post:
        written = self._text(row)
        text = as_typed(written) if self._mends else written
        created_at = self.timing.read(row) if self.timing else None
        author = self._author(row) if self._authors else None
        post_id, is_sound = values.post_id(first(self._ids, row), in_table=self._in_table)
        if not is_sound:
            content = "\0".join([post_id, str(created_at), author or "", written])
            post_id += NO_ID + hashlib.blake2b(content.encode(), digest_size=12).hexdigest()
        if created_at is None and (created_at := self._options.date) is None:
            raise NoDate
        edited = first(self._edits, row) if self._edits else None
        is_cut = self._cuts and values.flag(first(self._cuts, row))
        return Post(
            SOURCE,
            post_id,
            created_at,
            text,
            author,
            values.language(str(first(self._langs, row))[:80]) if self._langs else None,
            text.startswith(REPOST_PREFIX) or (self._marks_reposts and self._is_repost(row)),
            self._dates.read(edited) if edited and values.flag(edited) is None else None,
            bool(is_cut and not first(self._full_texts, row))
            or ((self._is_of_x or (self._mends and "//t.co/" in text)) and looks_cut(text))
            or (self._mends and not self._cuts and looks_shortened(text)),
            attributes=self._setting(row, author) if self._communities or self._threads else {},
        )

    def _setting(self, row: Json, author: str | None) -> dict[str, str]:
        place = values.attribute(first(self._communities, row))
        if place and values.names_author(place, author):
            place = None
        return setting(community(place), values.attribute(first(self._threads, row)))

    def _is_repost(self, row: Json) -> bool:
        """By a flag, or by the id of the original. A count of reposts is neither."""
        for getters in (self._flags, self._originals):
            if not getters or not (value := first(getters, row)) or values.flag(value) is False:
                continue
            is_count = getters is self._flags and re.fullmatch(r"\d{1,6}(\.0)?", str(value))
            if not values.flag(value) and (is_count or str(value).isalpha()):
                raise BadRecord(
                    "its repost field is not true, false or an id; rename it, or name another "
                    "with --map repost=PATH"
                )
            return True
        kinds = (str(get(row)) for get in self._kinds)
        if any(kind.isalpha() and values.flag(kind) for kind in kinds):
            return True
        shared = first(self._shares, row)
        return bool(shared) and values.flag(shared) is not False

    def _text(self, row: Json) -> str:
        for get in self._texts:
            if (value := get(row)) and not (type(value) is str and value in ABSENT):
                break
        else:
            # A post may say just "None". Beside another text, that is a missing value.
            value = value if len(self._texts) == 1 else ""
        if self._is_telegram and type(pieces := values.unflattened(value)) is list:
            value = pieces
        value = joined(value) if type(value) is list else value
        may_lack = value is None and (self._in_table or self._is_title_alone(row))
        text = first_text(value, "" if may_lack else None)
        if self._titles:
            text = self._titled(first_text(first(self._titles, row), ""), text)
        if self._is_twarc:
            text = text.replace("\\n", "\n")
        if self._is_crowdtangle:
            # It joins the captions of an album so.
            text = text.replace(":=:", "\n")
        return unescape(text) if self._is_escaped else text

    def _titled(self, title: str, text: str) -> str:
        if self._mends:
            # Blogs and review sites make a title of a text's start.
            is_echo = text.startswith(title.rstrip(".… "))
            title = "" if title in NO_TITLE or (text and is_echo) else title
            text = "" if text in ABSENT else text
        return "\n\n".join(part for part in (title, text) if part and part not in PLACEHOLDERS)

    def _author(self, row: Json) -> str | None:
        for get in self._authors:
            if name := values.author(values.account(get(row)) if self._mends else get(row)):
                return name
        return None


def _find(keys: Keys, mapping: dict[str, str], *, first_rules: bool) -> Found:
    names = {**(FIRST_NAMES if first_rules else NAMES)}
    names |= {field: [path] for field, path in mapping.items()}
    if not first_rules and any(name in keys for name in CROWDTANGLE):
        # CrowdTangle. For Instagram it calls the text a description, and a group is no author.
        names["text"] = [*names["text"], "description"]
        if "group_name" in keys and "author" not in mapping:
            names["author"] = []
    found = {field: keys.find(paths) for field, paths in names.items()}
    for field in (*_SINGLE, "created_at") if first_rules else _SINGLE:
        found[field] = dict(list(found[field].items())[:1])
    is_submission = "selftext" in keys and "text" not in mapping
    if "text" in mapping:
        found["full_text"] = {}
    elif is_submission:
        # A table of both comments and submissions fills one of the two in each row.
        found["text"] |= keys.find(["selftext"])
    # A comment is often given the title of what it is under.
    is_comment = any(name in keys for name in ("parent_id", "comment_id", "link_id"))
    # In CrowdTangle's JSON it is the headline of a link that was shared.
    may_have_title = not (first_rules or is_comment or "platform_id" in keys or "text" in mapping)
    if not (is_submission or may_have_title or "title" in mapping):
        found["title"] = {}
    if "repost" in mapping:
        found |= {"repost_of": found["repost"], "repost": {}, "kind": {}, "shared": {}}
    if not first_rules:
        _find_times(found, keys, mapping)
    elif "created_at" in mapping:
        found["clock"] = {}
    return found


def _find_times(found: Found, keys: Keys, mapping: dict[str, str]) -> None:
    times, parts = found["created_at"], keys.find(DATE_PARTS)
    if "created_at" not in mapping:
        if len(parts) == len(DATE_PARTS) and set(times) <= set(found["clock"]):
            found["created_at"] = times = {", ".join(parts): timing.from_parts(*parts.values())}
        elif times:
            times |= keys.find(["ts"])
    date = next(iter(times), "")
    if "clock" not in mapping:
        clocks = keys.find([_clock_of(date)]) | found["clock"]
        found["clock"] = {name: get for name, get in clocks.items() if name != date}
    minute = next(iter(keys.find(["minute"]).values()), None)
    for name, get in keys.find(["hour"]).items():
        if name in found["clock"]:
            found["clock"][name] = timing.from_hour(get, minute)
    half = next(iter(keys.find(HALF_OF_DAY).values()), None)
    for name, get in found["clock"].items():
        found["clock"][name] = timing.as_clock(get, half, is_named="clock" in mapping)


def _clock_of(date: str) -> str:
    return re.sub("(?i)date|day", "time", date)


def _is_text(value: object, row: Json) -> bool:
    """Only Telegram's lists are pieces of one text. Another may be a list of posts."""
    return type(value) is str or (type(value) is list and "from_id" in row)


def _is_answer(keys: Keys, options: ReadOptions) -> bool:
    """Whether an object wraps posts. A post may have `data` too, but then has an id or author."""
    return (
        not _PAYLOADS.isdisjoint(keys.by_key)
        and not any(name in keys for name in FIRST_NAMES["id"] + FIRST_NAMES["author"])
        and not any(column_key(path) == "message" for _, path in options.mapping)
    )
