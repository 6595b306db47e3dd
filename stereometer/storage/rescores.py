"""Stored posts that are due to be measured again. No rescore removes a post or its text."""

from collections.abc import Callable, Mapping

import pyarrow as pa

from stereometer.records import Batch, Post
from stereometer.storage import posts
from stereometer.storage.queries import number
from stereometer.storage.store import Db

_DUE = "(list_has_any(instruments || dormant, $outdated::VARCHAR[]) OR ($stale AND stale))"


def count_due(db: Db, outdated: list[str], *, stale: bool) -> int:
    """Posts that these instruments measured and, if asked, the stale ones."""
    query = f"SELECT count(*) FROM posts WHERE {_DUE}"
    return number(db, query, {"outdated": outdated, "stale": stale})


def due(db: Db, outdated: list[str], *, stale: bool, limit: int) -> list[Post]:
    found = db.sql(
        f"""
        SELECT source, id, created_at, text, author, lang, edited_at, truncated FROM posts
        WHERE {_DUE} LIMIT {limit}
        """,
        params={"outdated": outdated, "stale": stale},
    )
    return [Post(**row) for row in found.to_arrow_table().to_pylist()]


def mark_stale(db: Db, is_stale: Callable[[str], bool]) -> None:
    """Ask it of each stored text."""
    query = "SELECT rowid, text FROM posts WHERE NOT stale AND text <> ''"
    marked = [
        row
        for part in db.sql(query).to_arrow_reader(10_000)
        for row, text in zip(part[0].to_pylist(), part[1].to_pylist(), strict=True)
        if is_stale(text)
    ]
    db.register("marked", pa.table({"row": pa.array(marked, pa.int64())}))
    db.execute("UPDATE posts SET stale = true WHERE rowid IN (FROM marked)")


def replace_scores(db: Db, batch: Batch, successors: Mapping[str, str]) -> None:
    """Swap these stored posts' results from each of these instruments for its successor's.

    A post stays with the groups that it has had. A group added since would get a biased sample:
    only the posts that also name another.
    """
    posts.stage(db, batch)
    db.register("successors", pa.table({"old": [*successors], "new": [*successors.values()]}))
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE incoming AS
        WITH stored AS (
            SELECT source, id, instruments, dormant, stale
            FROM posts SEMI JOIN incoming USING (source, id, digest, created_at)
        ), moves AS (
            SELECT source, id, list(old) AS old, list(new) AS new
            FROM (SELECT source, id, unnest(instruments || dormant) AS old FROM stored)
            JOIN successors USING (old) GROUP BY ALL
        )
        SELECT i.* REPLACE (list_intersect(i.instruments, new) AS instruments),
               list_filter(p.instruments, lambda each: NOT list_contains(old, each)) AS already,
               list_filter(p.dormant, lambda each: NOT list_contains(old, each)) || new AS dormant,
               p.stale AND len(already) > 0 AS stale
        FROM incoming i JOIN stored p USING (source, id) JOIN moves USING (source, id)
        """
    )
    posts.remove(db, "incoming", candidates="instrument IN (SELECT old FROM successors)")
    posts.insert_incoming(db)
