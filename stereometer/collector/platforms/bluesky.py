"""Bluesky: Jetstream events of both versions, and the post views that its API returns."""

import re
from datetime import datetime, timedelta
from typing import Any

from stereometer.collector.platforms.fields import (
    BadRecord,
    Json,
    at,
    first_text,
    label,
    listed,
    required_id,
    setting,
)
from stereometer.collector.platforms.format import Format
from stereometer.collector.platforms.times import EPOCH, moment
from stereometer.records import Deletion, Post

SOURCE = "bluesky"
COLLECTION = "app.bsky.feed.post"

# Deactivation and suspension can be undone, and an erasure can't.
_GONE = ("deleted", "takendown")
# A record key is normally a timestamp id: microseconds above 10 other bits, in this base 32.
_KEY = re.compile("[2-7ab][2-7a-z]{12}")
_KEY_DIGITS = str.maketrans("234567abcdefghijklmnopqrstuvwxyz", "0123456789abcdefghijklmnopqrstuv")
_DAY = timedelta(days=1)


def jetstream_record(event: Json, *, source: str = SOURCE) -> Post | Deletion | None:
    """What a v1 or v2 event means for posts; None for a like, a notice and the like.

    A post is dated by the server's clock, since `createdAt` is whatever its client said.
    Raises BadRecord.
    """
    body = at(event, "payload") or event
    if account := at(body, "account"):
        if at(account, "active") is False and at(account, "status") in _GONE:
            author = required_id(body.get("did") or account.get("did"))
            # The account may be reinstated, and what it posts then is not deleted.
            until = _time(body.get("time_us") or body.get("time"))
            return Deletion(source, "author", author, until)
        return None
    commit = at(body, "commit") or body
    if at(commit, "collection") != COLLECTION:
        return None
    author, key = required_id(body.get("did")), required_id(commit.get("rkey"))
    uri = f"at://{author}/{COLLECTION}/{key}"
    if commit.get("operation") == "delete":
        return Deletion(source, "post", uri)
    record = commit.get("record")
    seen = moment(body.get("time_us") or body.get("time") or at(record, "createdAt"))
    edited = commit.get("operation") == "update"
    written = _written(record, key)
    # After a resync the server sends old posts again. They stay in the period they were made in.
    is_old = written is not None and seen - written > (timedelta(0) if edited else _DAY)
    return Post(
        source=source,
        id=uri,
        created_at=written if written and is_old else seen,
        text=first_text(at(record, "text")),
        author=author,
        lang=_language(record),
        edited_at=seen if edited else None,
        attributes=_thread(record, uri),
    )


def view_post(item: Json) -> Post:
    """A post view, bare or in a feed item. 4CAT writes its keys in snake case."""
    view = item.get("post") or item
    uri, record, reason = required_id(at(view, "uri")), at(view, "record"), item.get("reason")
    # `indexedAt` copies an earlier `createdAt`, even one from the year 0.
    created_at = (
        _time(view.get("indexedAt") or view.get("indexed_at"))
        or _time(at(record, "createdAt") or at(record, "created_at"))
        or moment(_key_time(uri.rpartition("/")[2]))
    )
    return Post(
        source=SOURCE,
        id=uri,
        created_at=created_at,
        text=first_text(at(record, "text")),
        author=label(at(view, "author", "did")),
        lang=_language(record),
        repost=bool(reason) and not str(at(reason, "$type")).endswith("reasonPin"),
        attributes=_thread(record, uri),
    )


def _thread(record: Any, uri: str) -> dict[str, str]:
    return setting(thread=at(record, "reply", "root", "uri") or uri)


def _written(record: Any, key: str) -> datetime | None:
    """The time that the record claims, if its key bears that out."""
    claimed, keyed = _time(at(record, "createdAt")), _key_time(key)
    return claimed if claimed and keyed and abs(claimed - keyed) < _DAY else None


def _time(value: Any) -> datetime | None:
    try:
        return moment(value)
    except BadRecord:
        return None


def _key_time(key: str) -> datetime | None:
    if not _KEY.fullmatch(key):
        return None
    return EPOCH + timedelta(microseconds=int(key.translate(_KEY_DIGITS), 32) >> 10)


def _language(record: Any) -> str | None:
    """English if it is among the languages that the author named, or else the first."""
    tags = [tag for tag in map(label, listed(at(record, "langs"))) if tag]
    english = [tag for tag in tags if tag.lower().partition("-")[0] == "en"]
    return next(iter(english or tags), None)


_EVENT_KEYS = ["did time_us", "$type payload", "$type did seq", "$type error"]
FORMATS = [
    Format("jetstream", jetstream_record, _EVENT_KEYS),
    Format("bluesky-postview", view_post, ["uri record author"]),
    Format(
        "bluesky-postview", view_post, only_if=lambda item: at(item, "post", "record") is not None
    ),
]
