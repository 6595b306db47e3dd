"""The named values of stored posts. They lie apart from the posts, so a rescore leaves them be."""

from collections.abc import Sequence

from stereometer.records import Post
from stereometer.storage import lookups, rows
from stereometer.storage.queries import column
from stereometer.storage.store import Db


def add(db: Db, posts: Sequence[Post], *, stored: str = "posts") -> None:
    """Give their values to those of these posts that are in `stored`, with the same content.

    Of two values with one name, the later replaces the earlier.
    """
    if not any(post.attributes for post in posts):
        return
    db.register("attribute_rows", rows.attribute_rows(posts))
    db.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE described AS
        SELECT source, id AS post_id, p.created_at, period, name, arg_max(value, serial) AS value
        FROM attribute_rows JOIN {stored} p USING (source, id, digest)
        WHERE len(instruments || dormant) > 0 GROUP BY ALL
        """
    )
    db.execute(
        f"""
        DELETE FROM attributes WHERE ({lookups.days_of(db, "described")})
            AND (source, post_id, name) IN (SELECT source, post_id, name FROM described);
        INSERT INTO attributes BY NAME FROM described ORDER BY created_at;
        """
    )


def remove(db: Db, table: str) -> None:
    """Those of the posts that a table lists."""
    listed = f"(source, post_id) IN (SELECT source, id FROM {table})"
    db.execute(f"DELETE FROM attributes WHERE ({lookups.days_of(db, table)}) AND {listed}")


def names(db: Db) -> list[str]:
    return column(db, "SELECT DISTINCT name FROM attributes ORDER BY name")


def values(db: Db, name: str) -> list[str]:
    """The commonest first."""
    query = "SELECT value FROM attributes WHERE name = ? GROUP BY ALL ORDER BY count(*) DESC, value"
    return column(db, query, [name])
