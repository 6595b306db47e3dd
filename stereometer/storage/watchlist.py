"""Stored posts whose platform has to be asked whether they still exist."""

from collections.abc import Mapping
from datetime import datetime

from stereometer.storage.queries import column
from stereometer.storage.store import Db


def numeric_ids(db: Db, source: str, *, after: str, limit: int) -> list[str]:
    """The first of those past `after`, in their order as text."""
    query = """
        SELECT id FROM posts WHERE source = ? AND regexp_full_match(id, '[0-9]{1,19}') AND id > ?
        ORDER BY id LIMIT ?
    """
    return column(db, query, [source, after, limit])


def add_local_ids(db: Db, source: str, server: str, post_ids: Mapping[str, str]) -> None:
    """`post_ids` gives the stored id for each of a server's own ids."""
    query = """
        INSERT INTO local_ids SELECT ?, ?, unnest(?::VARCHAR[]), unnest(?::VARCHAR[])
        EXCEPT FROM local_ids
    """
    db.execute(query, [source, server, list(post_ids), list(post_ids.values())])


def local_ids(db: Db, source: str, server: str, *, since: datetime, after: str) -> dict[str, str]:
    """Those past `after`, in order, of posts made since a time that have statements or may have.

    A rescore can give a post its first statement, and a dormant one's may come back.
    """
    query = """
        SELECT local_id, post_id FROM local_ids l
        JOIN posts p ON p.source = l.source AND p.id = l.post_id
        WHERE l.source = ? AND server = ? AND created_at >= ? AND local_id > ?
          AND (len(dormant) > 0 OR (p.source, p.id) IN (SELECT source, post_id FROM statements))
        ORDER BY local_id
    """
    return dict(db.execute(query, [source, server, since, after]).fetchall())


def prune(db: Db) -> None:
    """An id leads to its post, so it goes when the post does."""
    db.execute(
        "DELETE FROM local_ids WHERE (source, post_id) NOT IN (SELECT source, id FROM posts)"
    )
