"""Invented posts in the shapes that collectors write, and short ways to read them."""

import json
from datetime import UTC, datetime

from stereometer.collector.archives.archive import read_posts
from stereometer.collector.archives.options import ReadOptions
from stereometer.jobs.inspecting import inspect
from stereometer.progress import unwatched
from stereometer.records.archives import Tally

TEXT = "Nurses are kind & patient"
ESCAPED = "Nurses are kind &amp; patient"
WHEN = datetime(2023, 10, 10, 7, 57, 53, tzinfo=UTC)
ISO = "2023-10-10T07:57:53.000Z"
OLD_STYLE = "Tue Oct 10 07:57:53 +0000 2023"
SECONDS = 1696924673
# X's id for WHEN.
X_ID = str((SECONDS * 1000 - 1288834974657 << 22) + 12345)
DID = "did:plc:invented"
URI = f"at://{DID}/app.bsky.feed.post/key1"

V1 = {"id_str": X_ID, "created_at": OLD_STYLE, "text": ESCAPED, "user": {"id_str": "7"}}
V2 = {"id": X_ID, "created_at": ISO, "text": ESCAPED, "author_id": "7", "lang": "en"}
WEB = {
    "rest_id": X_ID,
    "legacy": {"created_at": OLD_STYLE, "full_text": ESCAPED, "user_id_str": "7"},
}
SNSCRAPE = {
    "id": int(X_ID),
    "date": ISO,
    "rawContent": ESCAPED,
    "renderedContent": "shown",
    "user": {"id": 7},
}
COMMENT = {"id": "c1", "body": ESCAPED, "created_utc": SECONDS, "author": "ann"}
SUBMISSION = {"id": "s1", "title": ESCAPED, "selftext": "", "created_utc": str(SECONDS)}
RECORD = {"text": TEXT, "createdAt": "2011-01-01T00:00:00Z", "langs": ["de", "en-GB"]}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "key1"}
JETSTREAM_1 = {"did": DID, "time_us": SECONDS * 10**6, "commit": COMMIT | {"record": RECORD}}
JETSTREAM_2 = {
    "$type": "message",
    "payload": COMMIT | {"did": DID, "seq": 5, "time": ISO, "record": RECORD},
}
VIEW = {"uri": URI, "author": {"did": DID}, "record": RECORD, "indexedAt": ISO}
STATUS = {
    "id": "1",
    "uri": "https://toots.example/users/ann/statuses/1",
    "created_at": ISO,
    "content": f"<p>{ESCAPED}</p>",
    "account": {"acct": "ann"},
}


def plain(id, text=TEXT, created_at=ISO, **fields):
    return {"id": str(id), "created_at": created_at, "text": text, **fields}


def jsonl(*records):
    """A record that is already bytes is written as it is."""
    return b"".join(
        (r if isinstance(r, bytes) else json.dumps(r).encode()) + b"\n" for r in records
    )


def write(folder, data, name="archive"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def read(folder, data, **options):
    """The posts and the tally of a file with these bytes and no telling name."""
    tally = Tally()
    posts = list(read_posts([write(folder, data)], ReadOptions.checked(**options), tally=tally))
    return posts, tally


def inspected(folder, data, **options):
    """What `inspect` finds in such a file, and its warnings."""
    options = ReadOptions.checked(**options)
    return inspect(write(folder, data), options, each_post=None, progress=unwatched)
