"""Posts from plain JSON and from tables, by the usual column names or by `--map`."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial
from itertools import chain
from operator import itemgetter

from stereometer.collector.archives import values
from stereometer.collector.archives.dates import DateReader
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.paths import Getter, Keys, first
from stereometer.collector.archives.values import ABSENT
from stereometer.collector.platforms.fields import BadRecord, Json, first_text, setting, unescape
from stereometer.collector.platforms.reddit import PLACEHOLDERS, community
from stereometer.collector.platforms.twitter import REPOST_PREFIX
from stereometer.records import Post
from stereometer.tables.delimited import column_key

SOURCE = "archive"

# For each field, its usual names. The first that a record has is used.
_NAMES = {
    "id": "id_str id comment_id tweet_id status_id message_id post_id uri",
    "created_at": "created_at created_utc timestamp_utc unix_timestamp created timestamp datetime "
    "date created_time creation_time creation_date date_created post_created_date published_at "
    "publish_date published posted_at post_date tweet_time local_time time",
    "text": "text body raw_content content tweet_text post_text selftext message tweet post "
    "comment sentence",
    "author": "author_id user_id user_id_str author user_did user user_screen_name screen_name "
    "username author_name handle account",
    "lang": "lang language language_guess",
    "repost": "repost is_repost is_retweet",
    "repost_of": "referenced_tweets.retweeted.id retweeted_id retweeted_status.id "
    "retweeted_status.id_str retweet_id repost_by_user_did crosspost_parent",
    "full_text": "note_tweet.text extended_tweet.full_text full_text",
    "title": "title",
    "clock": "time",
    "edited_at": "edited_at",
    "truncated": "truncated",
    "community": "community attributes.community subreddit meta.subreddit",
    "thread": "thread attributes.thread thread_id link_id conversation_id",
}
_PATHS = {field: names.split() for field, names in _NAMES.items()}
# Where an API's answer has its posts. A `message` beside one of these is a status, like "ok".
_PAYLOADS = frozenset(["data", "result", "results", "items", "posts", "messages"])
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00(\.0+)?)?$")


class NoDate(BadRecord):
    def __init__(self) -> None:
        super().__init__("it has no date; --date gives one to such posts")


def known_names(options: ReadOptions) -> set[str]:
    """The names that matter in a table. A nested column of Parquet is named by its first step."""
    paths = [*chain(*_PATHS.values()), *(path for _, path in options.mapping + options.keep)]
    return {column_key(name) for path in paths for name in (path, path.partition(".")[0])}


class Columns:
    """Reads records that all have these keys."""

    def __init__(
        self, names: Sequence[str], options: ReadOptions, dates: DateReader, *, in_table: bool
    ) -> None:
        keys = Keys(names)
        by_key = keys.by_key
        if not in_table and _is_answer(by_key, options):
            by_key.pop("message", None)
        found: dict[str, list[Getter]] = {
            field: list(keys.find(paths).values()) for field, paths in _PATHS.items()
        }
        mapping = dict(options.mapping)
        for field, path in mapping.items():
            found[field] = list(keys.find([path]).values())
        # The `--map` fields whose path starts with one of these keys.
        self.mapped = {field: found[field][0] for field in mapping if found[field]}
        if "text" in mapping:
            found["full_text"] = []
        if "repost" in mapping:
            found["repost"], found["repost_of"] = [], found["repost"]
        is_submission = "selftext" in by_key and "text" not in mapping
        # A fuller text may be empty in most rows. Other names may mean something else.
        self._full_texts = found["full_text"]
        self._texts = found["full_text"] + found["text"][:1]
        if is_submission:
            # A table of both comments and submissions fills one of the two in each row.
            self._texts.append(itemgetter(by_key["selftext"]))
        self._titles = found["title"] if is_submission or "title" in mapping else []
        self._ids, self._authors = found["id"][:1], found["author"]
        self._flags, self._originals = found["repost"], found["repost_of"]
        self._times, self._langs = found["created_at"][:1], found["lang"][:1]
        self._clocks = found["clock"] if "created_at" not in mapping else []
        self._edits = found["edited_at"]
        self._cuts = found["truncated"]
        self._communities, self._threads = found["community"], found["thread"]
        self._is_twarc = "referencedtweetsretweetedid" in by_key
        self._is_escaped = self._is_twarc or "createdutc" in by_key
        self._in_table = in_table
        self._options = options
        self._dates = dates
        self.has_text, self.has_time = bool(self._texts), bool(self._times)
        extras = self._titles + self._clocks + self._edits + self._flags + self._originals
        is_plain = not extras and not self._is_escaped
        self.is_simple = is_plain and len(self._texts) == len(self._times) == 1

    def fits(self, row: Json) -> bool:
        """Whether text is where it should be. `post` or `content` may hold an object instead."""
        return self.has_text and (
            self._in_table or any(type(get(row)) is str for get in self._texts)
        )

    def skim(self, rows: list[Json]) -> tuple[list[str], list[datetime]]:
        """The texts and times that `read` would give, if `is_simple`. Raises on any flaw."""
        texts = list(map(self._texts[0], rows))
        if set(map(type, texts)) != {str}:
            raise BadRecord("it has no text")
        times = self._dates.read_all(list(map(self._times[0], rows)))
        return list(map(partial(unicodedata.normalize, "NFC"), texts)), times

    def read(self, row: Json) -> Post:
        text = self._text(row)
        created_at = self._created_at(row)
        author = self._author(row) if self._authors else None
        post_id, is_sound = values.post_id(first(self._ids, row), in_table=self._in_table)
        if not is_sound:
            content = "\0".join([post_id, str(created_at), author or "", text])
            post_id += "#" + hashlib.blake2b(content.encode(), digest_size=12).hexdigest()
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
            text.startswith(REPOST_PREFIX) or self._is_repost(row),
            self._dates.read(edited) if edited and values.flag(edited) is None else None,
            bool(is_cut and not first(self._full_texts, row)),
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
        return False

    def _text(self, row: Json) -> str:
        for get in self._texts:
            if (value := get(row)) and not (type(value) is str and value in ABSENT):
                break
        else:
            # A post may say just "None". Beside another text, that is a missing value.
            value = value if len(self._texts) == 1 else ""
        text = first_text(value, "" if self._in_table and value is None else None)
        if self._titles:
            parts = [first_text(first(self._titles, row), ""), text]
            text = "\n\n".join(part for part in parts if part and part not in PLACEHOLDERS)
        if self._is_twarc:
            text = text.replace("\\n", "\n")
        return unescape(text) if self._is_escaped else text

    def _created_at(self, row: Json) -> datetime | None:
        if (value := first(self._times, row)) is None:
            return None
        clock = first(self._clocks, row)
        if isinstance(value, str) and isinstance(clock, str) and re.match(r"\d\d?:\d\d", clock):
            # pandas and Excel write a bare date as its midnight.
            day = _MIDNIGHT.sub("", value.strip())
            if ":" not in day and not day.isdigit():
                value = f"{day} {clock}"
        return self._dates.read(value)

    def _author(self, row: Json) -> str | None:
        for get in self._authors:
            if name := values.author(get(row)):
                return name
        return None


def _is_answer(keys: Collection[str], options: ReadOptions) -> bool:
    """Whether an object wraps posts. A post may have `data` too, but then has an id or author."""
    return (
        not _PAYLOADS.isdisjoint(keys)
        and not any(column_key(name) in keys for name in _PATHS["id"] + _PATHS["author"])
        and not any(column_key(path) == "message" for _, path in options.mapping)
    )
