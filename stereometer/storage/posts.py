"""Posts in and out. The result is the same in any order of arrival, however often each comes.

A batch passes through temporary tables: `incoming` and `deletions` are the batch, `held` and
`struck` the stored posts and tombstones that it touches, and `doomed` the posts to remove.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import cast
from uuid import uuid4

from stereometer.periods import PeriodKind
from stereometer.records import NO_ID, Batch, Deletion
from stereometer.storage import (
    attributes,
    corrections,
    instruments,
    lookups,
    meta,
    resyncs,
    rows,
    summaries,
    tombstones,
)
from stereometer.storage.queries import number
from stereometer.storage.store import Db

# Set while the file's bytes may still hold text that was deleted, to a new value each time.
UNERASED = "unerased"
# The posts of a batch that the study holds, once it is added.
_STORED = """(
    SELECT source, id, digest, created_at, period, instruments, dormant FROM held
    UNION ALL SELECT source, id, digest, created_at, period, instruments, [] FROM incoming
)"""


@dataclass(frozen=True, slots=True)
class Added:
    """What a batch changed."""

    posts: int = 0
    statements: int = 0  # counted ones
    removed: int = 0  # stored posts that a deletion took out
    conflicts: int = 0  # posts that share an id with a different post; one of the two is kept
    expired: int = 0  # posts left out because their period is frozen
    repeats: int = 0  # posts with no id, left out for being the same as another
    clashes: int = 0  # times that a post had two values for one attribute; one is kept

    def __add__(self, other: "Added") -> "Added":
        return Added(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))


def add(
    db: Db, batch: Batch, *, index: lookups.Index | None = None, heard_at: datetime | None = None
) -> Added:
    """Store a batch's posts, and apply its deletions.

    A writer of many small batches passes its `index`. With `heard_at`, the batch is from a live
    source, and its deletions of posts that were never held lapse.
    """
    clashes = attributes.add(db, batch.known)
    if not batch.posts and not batch.deletions:
        return Added(clashes=clashes)
    if batch.posts:
        instruments.require(db, batch.instruments)
    index = index or lookups.Index()
    index.prepare(db)
    stage(db, batch)
    withdrawn = _erase(db, "withdrawing") if resyncs.withdraw(db, batch, index) else 0
    resyncs.take_back(db)
    batch = replace(batch, deletions=[each for each in batch.deletions if each.kind != "resync"])
    _look_up(db, batch, index)
    reopened = tombstones.reopen_accounts(db)
    removed = _apply_deletions(db, lapses_at=heard_at and heard_at + tombstones.LAPSE)
    added = Added(removed=withdrawn + removed) + (_add_incoming(db) if batch.posts else Added())
    clashes += attributes.add(db, [each.post for each in batch.posts], stored=_STORED)
    index.note(db, posts="incoming", tombstones="buried")
    if reopened:
        lookups.outdate(db)
    return added + Added(clashes=clashes)


def delete(db: Db, deletions: list[Deletion]) -> int:
    """Remove posts now, and keep them out for ever. Returns how many were stored."""
    return add(db, Batch(deletions=deletions)).removed


def prune_edits(db: Db) -> None:
    """A post that is gone leaves no id behind."""
    db.execute("DELETE FROM edits WHERE (source, id) NOT IN (SELECT source, id FROM posts)")


def mark_unerased(db: Db) -> None:
    meta.put(db, UNERASED, uuid4().hex)


def stage(db: Db, batch: Batch) -> None:
    db.register("post_rows", rows.post_rows(batch, cast(PeriodKind, meta.get(db, "period"))))
    db.register("candidate_rows", rows.candidate_rows(batch))
    db.execute("CREATE OR REPLACE TEMP TABLE incoming AS FROM post_rows")


def insert_incoming(db: Db) -> int:
    """Store `incoming`, with the candidates of instruments that have not `already` seen it.

    Returns the statements counted. Only an edit that never named a group is stored without text.
    """
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE found AS
        SELECT c.* EXCLUDE (serial), source, id AS post_id, created_at, period, author,
               if(is_statement, fingerprint, NULL) AS fingerprint
        FROM candidate_rows c JOIN incoming USING (serial)
        WHERE list_contains(instruments, instrument) AND NOT list_contains(already, instrument);
        INSERT INTO candidates BY NAME FROM found ORDER BY created_at;
        INSERT INTO posts BY NAME
        SELECT source, id, created_at, period, author, lang, truncated, edited_at, digest, stale,
               list_sort(list_distinct(already || instruments)) AS instruments,
               list_sort(list_distinct(list_filter(
                   dormant, lambda id: NOT list_contains(already || instruments, id)
               ))) AS dormant,
               if(len(already || instruments || dormant) > 0, text, '') AS text
        FROM incoming ORDER BY created_at;
        """
    )
    summaries.revise(db, "found WHERE is_statement")
    corrections.follow(db, "incoming")
    return number(db, "SELECT count(*) FROM found WHERE counted")


def remove(db: Db, table: str, *, candidates: str = "true") -> int:
    """Remove the stored posts that a table lists, and those of their candidates that pass."""
    days = lookups.days_of(db, table)
    if days == "false":
        return 0
    listed = f"IN (SELECT source, id FROM {table})"
    theirs = f"FROM candidates WHERE ({days}) AND (source, post_id) {listed} AND {candidates}"
    summaries.revise(db, f"({theirs}) WHERE is_statement")
    db.execute(f"DELETE {theirs}")
    return number(db, f"DELETE FROM posts WHERE ({days}) AND (source, id) {listed}")


def _look_up(db: Db, batch: Batch, index: lookups.Index) -> None:
    db.register("edit_rows", edits := rows.edit_rows(batch))
    db.register("deletions", rows.deletion_rows(batch.deletions))
    if len(edits):
        db.execute("INSERT INTO edits FROM edit_rows EXCEPT FROM edits")
    index.find_tombstones(
        db,
        """
        SELECT unnest(tombstones) FROM incoming
        UNION ALL SELECT digest FROM deletions UNION ALL SELECT digest FROM edit_rows
        """,
    )
    # Deleting any version of a post deletes the post.
    query = """
        DELETE FROM edits
        WHERE digest IN (SELECT digest FROM struck UNION ALL SELECT digest FROM deletions)
        RETURNING source, id
    """
    if named := [Deletion(source, "post", id) for source, id in db.execute(query).fetchall()]:
        db.register("deletions", rows.deletion_rows([*batch.deletions, *named]))
    index.find_posts(
        db, "SELECT id FROM incoming UNION ALL SELECT id FROM deletions WHERE kind <> 'return'"
    )


def _apply_deletions(db: Db, *, lapses_at: datetime | None) -> int:
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE hits AS
        SELECT p.source, p.id, p.created_at, d.digest
        FROM (
            SELECT source, id, created_at, unnest(['post', 'author']) AS kind,
                   unnest([id, author]) AS name
            FROM held
        ) p JOIN deletions d ON d.kind = p.kind AND d.id = p.name
        WHERE d.source IN (p.source, ?) AND (until IS NULL OR created_at <= until)
        """,
        [rows.ANY_SOURCE],
    )
    tombstones.add(db, lapses_at=lapses_at)
    return _erase(db, "hits")


def _add_incoming(db: Db) -> Added:
    tombstones.keep_out(db)
    expired = number(db, "DELETE FROM incoming WHERE (source, period) IN (FROM frozen)")
    conflicts = _choose_versions(db)
    query = "SELECT count(*) - count(DISTINCT (source, id)) FROM versions WHERE starts_with(id, ?)"
    repeats = number(db, query, [NO_ID])
    # An earlier sighting of the same text takes a post's place, and so takes over its values.
    with attributes.handed_over(db, "doomed", to="incoming"):
        _erase(db, "doomed", replaced=True)
    # A stored version that has won is written again, with the groups that it has gained.
    remove(db, "(FROM held SEMI JOIN incoming USING (source, id))", candidates="false")
    posts = number(db, "SELECT count(*) FROM incoming WHERE is_new AND len(instruments) > 0")
    return Added(posts, insert_incoming(db), conflicts=conflicts, expired=expired, repeats=repeats)


def _choose_versions(db: Db) -> int:
    """Leave in `incoming` each post's best version, and in `doomed` the stored ones it beats.

    The latest edit wins, then a whole text over a cut one, then the earliest sighting; the
    digest settles the rest. Returns how many different posts lost for having another's id.
    """
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE versions AS
        SELECT *, dense_rank() OVER (
                   PARTITION BY source, id
                   ORDER BY edited_at DESC NULLS LAST, truncated, created_at, digest
               ) AS place
        FROM (
            SELECT serial, source, id, edited_at, truncated, created_at, digest,
                   []::VARCHAR[] AS instruments, []::VARCHAR[] AS dormant, false AS stale
            FROM incoming
            UNION ALL
            SELECT NULL, source, id, edited_at, truncated, created_at, digest,
                   instruments, dormant, stale
            FROM held SEMI JOIN incoming USING (source, id)
        );
        CREATE OR REPLACE TEMP TABLE doomed AS
        SELECT source, id, created_at, digest FROM versions WHERE serial IS NULL AND place > 1;
        CREATE OR REPLACE TEMP TABLE incoming AS
        SELECT * FROM incoming JOIN (
            SELECT min(serial) FILTER (place = 1) AS serial,
                   flatten(list(instruments) FILTER (place = 1)) AS already,
                   flatten(list(dormant)) AS dormant,
                   bool_or(stale) FILTER (place = 1) AS stale,
                   bool_and(serial IS NOT NULL OR (edited_at IS NULL AND len(instruments) = 0))
                       AS is_new
            FROM versions GROUP BY source, id
        ) USING (serial)
        WHERE len(already) = 0 OR NOT list_has_all(already, instruments);
        """
    )
    return number(
        db,
        """
        SELECT coalesce(sum(texts - 1), 0) FROM (
            SELECT count(DISTINCT digest) AS texts FROM versions
            WHERE NOT truncated GROUP BY source, id, edited_at
        )
        """,
    )


def _erase(db: Db, table: str, *, replaced: bool = False) -> int:
    if removed := remove(db, table):
        attributes.remove(db, table)
        # Otherwise they wait for the new version, which keeps them if it has the same words.
        if not replaced:
            corrections.follow(db, table)
        mark_unerased(db)
        db.execute(f"DELETE FROM held WHERE (source, id) IN (SELECT source, id FROM {table})")
    return removed
