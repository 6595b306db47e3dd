"""Records as Arrow tables, which DuckDB inserts far faster than rows."""

import hashlib
from collections import Counter
from typing import Any

import pyarrow as pa

from stereometer.periods import Period, PeriodKind
from stereometer.records import AXES, Batch, Deletion, Post

# A deletion from this source applies to every source.
ANY_SOURCE = ""

_SUBJECTS = {"post": "post", "author": "author", "return": "author", "resync": "author"}
_TIME = pa.timestamp("us", tz="UTC")
_POSTS = pa.schema(
    {
        "serial": pa.int64(),
        "source": pa.string(),
        "id": pa.string(),
        "created_at": _TIME,
        "period": pa.string(),
        "author": pa.string(),
        "lang": pa.string(),
        "text": pa.large_string(),
        "truncated": pa.bool_(),
        "edited_at": _TIME,
        "digest": pa.uint64(),
        "instruments": pa.list_(pa.string()),
        "tombstones": pa.list_(pa.uint64()),
        "fingerprint": pa.binary(),
    }
)
_CANDIDATES = pa.schema(
    {
        "serial": pa.int64(),
        "position": pa.int32(),
        "instrument": pa.string(),
        "group": pa.string(),
        "term": pa.string(),
        "sentence": pa.string(),
        "masked": pa.string(),
        "stance": pa.string(),
        "reason": pa.string(),
        "is_statement": pa.bool_(),
        "counted": pa.bool_(),
        **dict.fromkeys(AXES, pa.float64()),
        "aspect": pa.string(),
    }
)
_DELETIONS = pa.schema(
    {
        "source": pa.string(),
        "kind": pa.string(),
        "id": pa.string(),
        "until": _TIME,
        "digest": pa.uint64(),
    }
)
_EDITS = pa.schema({"digest": pa.uint64(), "source": pa.string(), "id": pa.string()})


def post_rows(batch: Batch, kind: PeriodKind) -> pa.Table:
    rows = []
    for serial, measured in enumerate(batch.posts):
        post = measured.post
        rows.append(
            (
                serial,
                post.source,
                post.id,
                post.created_at,
                Period.containing(post.created_at, kind).id,
                post.author,
                post.lang,
                post.text,
                post.truncated,
                post.edited_at,
                _digest(post.text, post.author or "", post.lang or ""),
                sorted(batch.instruments[group] for group in measured.groups),
                _tombstones_of(post),
                measured.fingerprint,
            )
        )
    return _table(rows, _POSTS)


def candidate_rows(batch: Batch) -> pa.Table:
    rows = []
    for serial, measured in enumerate(batch.posts):
        seen: Counter[str] = Counter()
        for finding in measured.findings:
            found = finding.candidate
            rows.append(
                (
                    serial,
                    seen[found.group],
                    batch.instruments[found.group],
                    found.group,
                    found.term,
                    found.sentence,
                    found.masked,
                    found.stance,
                    found.reason,
                    found.is_statement,
                    finding.counted,
                    *(finding.score.place if finding.score else [None] * len(AXES)),
                    finding.score and finding.score.aspect,
                )
            )
            seen[found.group] += 1
    return _table(rows, _CANDIDATES)


def deletion_rows(deletions: list[Deletion]) -> pa.Table:
    rows = [
        (d.source, d.kind, d.id, d.until, _digest(d.source, _SUBJECTS[d.kind], d.id))
        for d in deletions
    ]
    return _table(rows, _DELETIONS)


def edit_rows(batch: Batch) -> pa.Table:
    rows = [
        (_digest(source, "post", post.edit_id), post.source, post.id)
        for post in (measured.post for measured in batch.posts)
        if post.edit_id
        for source in (post.source, ANY_SOURCE)
    ]
    return _table(rows, _EDITS)


def _tombstones_of(post: Post) -> list[int]:
    """The digests of every deletion that would remove this post."""
    ids = {"post": post.id} if post.author is None else {"post": post.id, "author": post.author}
    return [
        _digest(source, kind, id)
        for source in (post.source, ANY_SOURCE)
        for kind, id in ids.items()
    ]


def _digest(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest())


def _table(rows: list[Any], schema: pa.Schema) -> pa.Table:
    if not rows:
        return schema.empty_table()
    return pa.table(list(zip(*rows, strict=True)), schema=schema)
