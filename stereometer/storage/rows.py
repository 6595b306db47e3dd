"""Records as Arrow tables, which DuckDB inserts far faster than rows."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import pyarrow as pa

from stereometer.periods import Period, PeriodKind
from stereometer.records import AXES, Batch, Deletion, Post

# A deletion from this source applies to every source.
ANY_SOURCE = ""

_SUBJECTS = {"post": "post", "author": "author", "return": "author", "resync": "author"}
# Any other column is text.
_TYPES = {
    **dict.fromkeys(("serial", "position"), pa.int64()),
    **dict.fromkeys(
        ("created_at", "edited_at", "resent_at", "until"), pa.timestamp("us", tz="UTC")
    ),
    **dict.fromkeys(("truncated", "is_statement", "counted"), pa.bool_()),
    **dict.fromkeys((*AXES, "confidence"), pa.float64()),
    "text": pa.large_string(),
    "digest": pa.uint64(),
    "fingerprint": pa.binary(),
    "instruments": pa.list_(pa.string()),
    "tombstones": pa.list_(pa.uint64()),
}


def post_rows(batch: Batch, kind: PeriodKind) -> pa.Table:
    posts = [measured.post for measured in batch.posts]
    return _table(
        serial=range(len(posts)),
        **_fields(posts, "source", "id", "created_at", "author", "lang", "text"),
        **_fields(posts, "truncated", "edited_at", "resent_at"),
        period=[Period.containing(post.created_at, kind).id for post in posts],
        digest=[_content_digest(post) for post in posts],
        instruments=[sorted(batch.instruments[g] for g in each.groups) for each in batch.posts],
        tombstones=[_tombstones_of(post) for post in posts],
        fingerprint=[measured.fingerprint for measured in batch.posts],
    )


def candidate_rows(batch: Batch) -> pa.Table:
    serials, positions, findings = [], [], []
    for serial, measured in enumerate(batch.posts):
        seen: Counter[str] = Counter()
        for finding in measured.findings:
            serials.append(serial)
            positions.append(seen[finding.candidate.group])
            findings.append(finding)
            seen[finding.candidate.group] += 1
    found, scores = [each.candidate for each in findings], [each.score for each in findings]
    return _table(
        serial=serials,
        position=positions,
        instrument=[batch.instruments[each.group] for each in found],
        **_fields(found, "group", "term", "sentence", "masked", "stance", "reason", "is_statement"),
        **_fields(found, "confidence"),
        counted=[each.counted for each in findings],
        aspect=[score and score.aspect for score in scores],
        **{axis: [score and score.place[at] for score in scores] for at, axis in enumerate(AXES)},
    )


def attribute_rows(posts: Sequence[Post]) -> pa.Table:
    owners = [post for post in posts for _ in post.attributes]
    digests = map(_content_digest, posts)
    return _table(
        **_fields(owners, "source", "id"),
        digest=[each for post, each in zip(posts, digests, strict=True) for _ in post.attributes],
        name=[name for post in posts for name in post.attributes],
        value=[value for post in posts for value in post.attributes.values()],
    )


def deletion_rows(deletions: list[Deletion]) -> pa.Table:
    return _table(
        **_fields(deletions, "source", "kind", "id", "until"),
        digest=[_digest(each.source, _SUBJECTS[each.kind], each.id) for each in deletions],
    )


def edit_rows(batch: Batch) -> pa.Table:
    digests = [
        (_digest(source, "post", post.edit_id), post)
        for post in (measured.post for measured in batch.posts)
        if post.edit_id
        for source in (post.source, ANY_SOURCE)
    ]
    posts = [post for _, post in digests]
    return _table(digest=[digest for digest, _ in digests], **_fields(posts, "source", "id"))


def _tombstones_of(post: Post) -> list[int]:
    """The digests of every deletion that would remove this post."""
    ids = {"post": post.id} if post.author is None else {"post": post.id, "author": post.author}
    return [
        _digest(source, kind, id)
        for source in (post.source, ANY_SOURCE)
        for kind, id in ids.items()
    ]


def _content_digest(post: Post) -> int:
    return _digest(post.text, post.author or "", post.lang or "")


def _digest(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest())


def _fields(records: Sequence[object], *names: str) -> dict[str, list[object]]:
    return {name: [getattr(record, name) for record in records] for name in names}


def _table(**columns: Sequence[object]) -> pa.Table:
    schema = pa.schema({name: _TYPES.get(name, pa.string()) for name in columns})
    return pa.table(columns, schema=schema)
