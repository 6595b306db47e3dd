"""How much a study holds."""

import pandas as pd

from stereometer.storage.queries import number
from stereometer.storage.store import Db


def by_source(db: Db) -> pd.DataFrame:
    """Stored posts and counted statements from each source, and the posts' first and last time."""
    return db.execute(
        """
        SELECT source, posts, coalesce(statements, 0) AS statements, first, last
        FROM (
            SELECT source, count(*) AS posts, min(created_at) AS first, max(created_at) AS last
            FROM posts WHERE len(instruments) > 0 GROUP BY source
        ) LEFT JOIN (
            SELECT source, count(*) AS statements FROM statements WHERE counted GROUP BY source
        ) USING (source)
        ORDER BY source
        """
    ).df()


def is_unused(db: Db) -> bool:
    """Whether there is no trace of any post, not even of one since erased, nor of an outage."""
    tables = ("posts", "tombstones", "withdrawn", "revisions", "frozen", "gaps")
    return not any(db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall() for table in tables)


def funnel_by_group(db: Db) -> pd.DataFrame:
    """From mentions to counted statements, over the whole study, frozen periods included."""
    return db.execute(
        """
        SELECT "group", posts::BIGINT AS posts,
               coalesce(COLUMNS('candidates|kept|counted'), 0)::BIGINT
        FROM (SELECT "group", sum(posts) AS posts FROM mentions WHERE "group" <> '' GROUP BY ALL)
        LEFT JOIN (
            SELECT "group", sum(candidates) AS candidates,
                   sum(candidates) FILTER (is_statement AND stance = 'asserted') AS kept,
                   sum(candidates) FILTER (counted) AS counted
            FROM funnel GROUP BY ALL
        ) USING ("group")
        ORDER BY "group"
        """
    ).df()


def has_posts(db: Db) -> bool:
    """Whether any are stored or frozen, even ones that now name no group."""
    return bool(number(db, "SELECT EXISTS (FROM posts) OR EXISTS (FROM frozen)"))


def mentioning_posts(db: Db) -> int:
    """Posts that mention any group, frozen periods included."""
    return number(db, """SELECT coalesce(sum(posts), 0) FROM mentions WHERE "group" = ''""")


def dropped(db: Db) -> dict[str, int]:
    """Candidates that were not kept, by reason, the commonest first."""
    query = """
        SELECT reason, sum(candidates) FROM funnel WHERE reason <> ''
        GROUP BY reason ORDER BY 2 DESC, 1
    """
    return dict(db.execute(query).fetchall())
