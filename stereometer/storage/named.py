"""What a study holds, or has deleted, under an id."""

from stereometer.records import Deletion
from stereometer.storage import rows
from stereometer.storage.queries import column
from stereometer.storage.store import Db


def sources(db: Db) -> set[str]:
    return set(column(db, "SELECT source FROM posts UNION SELECT source FROM revisions"))


def held(db: Db, deletions: list[Deletion]) -> set[Deletion]:
    """These deletions from any source, narrowed to each source in which they would find a post."""
    db.register("named", rows.deletion_rows(deletions))
    query = """
        SELECT p.source, kind, n.id FROM posts p JOIN named n ON n.id = p.id WHERE kind = 'post'
        UNION
        SELECT p.source, kind, n.id FROM posts p JOIN named n ON n.id = author WHERE kind = 'author'
        UNION
        SELECT e.source, kind, n.id FROM edits e JOIN named n USING (digest)
    """
    return {Deletion(*row) for row in db.execute(query).fetchall()}


def already_made(db: Db, deletions: list[Deletion]) -> set[Deletion]:
    """Those that have a lasting tombstone. One that will lapse never found a post."""
    db.register("named", rows.deletion_rows(deletions))
    query = """
        SELECT source, kind, id FROM named
        SEMI JOIN (FROM tombstones WHERE lapses_at IS NULL) USING (digest)
    """
    return {Deletion(*row) for row in db.execute(query).fetchall()}


def by_local_id(db: Db, server: str, local_id: str) -> list[str]:
    """The stored id of a post that a Mastodon server gave us under a number of its own."""
    query = "SELECT DISTINCT post_id FROM local_ids WHERE lower(server) = ? AND local_id = ?"
    return column(db, query, [server, local_id])
