"""Posts in and out. The result is the same in any order of arrival, however often each comes."""

from dataclasses import dataclass
from typing import cast
from uuid import uuid4

from stereometer.periods import PeriodKind
from stereometer.records import Batch, Deletion, Post
from stereometer.storage import instruments, meta, rows
from stereometer.storage.store import Db

# Set while the file's bytes may still hold text that was deleted, to a new value each time.
UNERASED = "unerased"


@dataclass(frozen=True, slots=True)
class Added:
    """What a batch changed."""

    posts: int = 0
    statements: int = 0  # counted ones
    removed: int = 0  # stored posts that a deletion took out
    conflicts: int = 0  # posts that share an id with a different post; one of the two is kept
    expired: int = 0  # posts left out because their period is frozen

    def __add__(self, other: "Added") -> "Added":
        return Added(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))


def add(db: Db, batch: Batch) -> Added:
    removed = delete(db, batch.deletions) if batch.deletions else 0
    if not batch.posts:
        return Added(removed=removed)
    instruments.require(db, batch.instruments)
    if edits := rows.edit_rows(batch):
        db.register("edit_rows", edits)
        db.execute("INSERT INTO edits FROM edit_rows EXCEPT FROM edits")
        removed += _delete_by_edits(db)
    _stage(db, batch)
    db.execute(
        """
        DELETE FROM incoming WHERE serial IN (
            SELECT serial FROM (SELECT serial, unnest(tombstones) AS digest FROM incoming)
            SEMI JOIN tombstones USING (digest)
        )
        """
    )
    expired = _count(db, "DELETE FROM incoming WHERE (source, period) IN (FROM frozen)")
    conflicts = _choose_versions(db)
    _remove_doomed(db)
    posts = _count(
        db, "SELECT count(*) FROM incoming WHERE NOT was_stored AND len(instruments) > 0"
    )
    return Added(posts, _insert_incoming(db), removed, conflicts, expired)


def delete(db: Db, deletions: list[Deletion]) -> int:
    """Remove posts now, and keep them out later. Returns how many were stored."""
    db.register("deletions", rows.deletion_rows(deletions))
    db.execute(
        """
        INSERT INTO tombstones
        SELECT DISTINCT digest FROM deletions ANTI JOIN tombstones USING (digest)
        """
    )
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE doomed AS
        SELECT p.source, p.id FROM posts p JOIN deletions d ON d.id = p.id
        WHERE d.kind = 'post' AND d.source IN (p.source, $any)
        UNION
        SELECT p.source, p.id FROM posts p JOIN deletions d ON d.id = p.author
        WHERE d.kind = 'author' AND d.source IN (p.source, $any)
        """,
        {"any": rows.ANY_SOURCE},
    )
    return _remove_doomed(db) + _delete_by_edits(db)


def prune_edits(db: Db) -> None:
    """A post that is gone leaves no id behind."""
    db.execute("DELETE FROM edits WHERE (source, id) NOT IN (SELECT source, id FROM posts)")


def mark_unerased(db: Db) -> None:
    meta.put(db, UNERASED, uuid4().hex)


def measured_with(db: Db, instrument_ids: list[str], *, limit: int) -> list[Post]:
    """Some of the stored posts that any of these instruments measured."""
    found = db.sql(
        """
        SELECT source, id, created_at, text, author, lang, edited_at, truncated FROM posts
        WHERE list_has_any(instruments, ?::VARCHAR[]) LIMIT ?
        """,
        params=[instrument_ids, limit],
    )
    return [Post(**row) for row in found.to_arrow_table().to_pylist()]


def count_measured_with(db: Db, instrument_ids: list[str]) -> int:
    query = "SELECT count(*) FROM posts WHERE list_has_any(instruments, ?::VARCHAR[])"
    return int(db.execute(query, [instrument_ids]).fetchall()[0][0])


def replace_scores(db: Db, batch: Batch, successors: dict[str, str]) -> None:
    """Swap these stored posts' results from each outdated instrument for its successor's."""
    _stage(db, batch)
    outdated = {"old": list(successors)}
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE incoming AS
        SELECT i.* REPLACE (
                   -- Only the groups it had: a group added since would get a biased sample.
                   list_intersect(i.instruments, (
                       SELECT list(new) FROM (SELECT unnest($old) AS old, unnest($new) AS new)
                       WHERE list_contains(p.instruments, old)
                   )) AS instruments
               ),
               list_filter(p.instruments, lambda id: NOT list_contains($old, id)) AS already
        FROM incoming i JOIN posts p USING (source, id)
        WHERE list_has_any(p.instruments, $old)
        """,
        outdated | {"new": list(successors.values())},
    )
    stale = "(source, post_id) IN (SELECT source, id FROM incoming) AND instrument IN $old"
    _revise(db, f"(FROM candidates WHERE {stale})", outdated)
    db.execute(f"DELETE FROM candidates WHERE {stale}", outdated)
    _insert_incoming(db)


def _delete_by_edits(db: Db) -> int:
    """Deleting any version of a post deletes the post."""
    query = "DELETE FROM edits WHERE digest IN (FROM tombstones) RETURNING source, id"
    named = db.execute(query).fetchall()
    return delete(db, [Deletion(source, "post", id) for source, id in named]) if named else 0


def _stage(db: Db, batch: Batch) -> None:
    db.register("post_rows", rows.post_rows(batch, cast(PeriodKind, meta.get(db, "period"))))
    db.register("candidate_rows", rows.candidate_rows(batch))
    db.execute("CREATE OR REPLACE TEMP TABLE incoming AS FROM post_rows")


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
                   []::VARCHAR[] AS instruments
            FROM incoming
            UNION ALL
            SELECT NULL, source, id, edited_at, truncated, created_at, digest, instruments
            FROM posts SEMI JOIN incoming USING (source, id)
        );
        CREATE OR REPLACE TEMP TABLE doomed AS
        SELECT source, id FROM versions WHERE serial IS NULL AND place > 1;
        CREATE OR REPLACE TEMP TABLE incoming AS
        SELECT incoming.*, already, was_stored FROM incoming JOIN (
            SELECT min(serial) FILTER (place = 1) AS serial,
                   flatten(list(instruments) FILTER (place = 1)) AS already,
                   bool_or(serial IS NULL) AS was_stored
            FROM versions GROUP BY source, id
        ) USING (serial)
        WHERE len(already) = 0 OR NOT list_has_all(already, instruments);
        """
    )
    return _count(
        db,
        """
        SELECT coalesce(sum(texts - 1), 0) FROM (
            SELECT count(DISTINCT digest) AS texts FROM versions
            WHERE NOT truncated GROUP BY source, id, edited_at
        )
        """,
    )


def _insert_incoming(db: Db) -> int:
    """Store `incoming`, with the candidates of instruments that have not `already` seen it."""
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE found AS
        SELECT c.* EXCLUDE (serial), source, id AS post_id, created_at, period, author,
               if(is_statement, fingerprint, NULL) AS fingerprint
        FROM candidate_rows c JOIN incoming USING (serial)
        WHERE list_contains(instruments, instrument) AND NOT list_contains(already, instrument);
        INSERT INTO candidates BY NAME FROM found ORDER BY created_at;
        DELETE FROM posts WHERE (source, id) IN (SELECT source, id FROM incoming);
        INSERT INTO posts BY NAME
        SELECT source, id, created_at, period, author, lang, truncated, edited_at, digest,
               list_sort(list_distinct(already || instruments)) AS instruments,
               if(len(already || instruments) > 0, text, '') AS text
        FROM incoming ORDER BY created_at;
        """
    )
    _revise(db, "found")
    return _count(db, "SELECT count(*) FROM found WHERE counted")


def _remove_doomed(db: Db) -> int:
    if not _count(db, "SELECT count(*) FROM doomed"):
        return 0
    _revise(db, "(FROM candidates WHERE (source, post_id) IN (FROM doomed))")
    db.execute("DELETE FROM candidates WHERE (source, post_id) IN (FROM doomed)")
    mark_unerased(db)
    return _count(db, "DELETE FROM posts WHERE (source, id) IN (FROM doomed)")


def _revise(db: Db, candidates: str, parameters: dict[str, list[str]] | None = None) -> None:
    """Mark the aggregates that rest on these candidates as out of date."""
    db.execute(
        f"""
        MERGE INTO revisions
        USING (SELECT DISTINCT source, period, "group" FROM {candidates} WHERE is_statement)
        USING (source, period, "group")
        WHEN MATCHED THEN UPDATE SET revision = revision + 1
        WHEN NOT MATCHED THEN INSERT VALUES (source, period, "group", 1)
        """,
        parameters,
    )


def _count(db: Db, query: str) -> int:
    return int(db.execute(query).fetchall()[0][0])
