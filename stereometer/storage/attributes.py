"""The named values of stored posts. They lie apart from the posts, so a rescore leaves them be."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from stereometer.records import Post
from stereometer.records.attributes import COMMUNITY, THREAD
from stereometer.storage import lookups, rows
from stereometer.storage.queries import column, number
from stereometer.storage.store import Db


def add(db: Db, posts: Sequence[Post], *, stored: str = "posts") -> int:
    """Give their values to those of these posts that are in `stored`, with the same content.

    Of two values with one name, the one that sorts first is kept, so that their order of arrival
    does not matter. Returns how often that choice was made. A new thread or community puts the
    post's figures out of date.
    """
    if not any(post.attributes for post in posts):
        return 0
    db.register("attribute_rows", rows.attribute_rows(posts))
    db.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE described AS
        SELECT source, id AS post_id, p.created_at, period, name, value
        FROM attribute_rows JOIN {stored} p USING (source, id, digest)
        WHERE len(instruments || dormant) > 0
        """
    )
    days = lookups.days_of(db, "described")
    held = f"""
        FROM attributes WHERE ({days})
        AND (source, post_id, name) IN (SELECT source, post_id, name FROM described)
    """
    db.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE described AS
        SELECT source, post_id, name, min(created_at) AS created_at, min(period) AS period,
               min(value) AS value, min(value) <> max(value) AS clash
        FROM (FROM described UNION ALL BY NAME {held}) GROUP BY ALL;
        UPDATE revisions SET revision = revision + 1 WHERE (source, period, "group") IN (
            SELECT source, period, "group" FROM judged SEMI JOIN (
                FROM described ANTI JOIN ({held}) USING (source, post_id, name, value)
                WHERE name IN ('{THREAD}', '{COMMUNITY}')
            ) USING (source, post_id) WHERE is_statement AND ({days})
        );
        DELETE {held};
        INSERT INTO attributes BY NAME SELECT * EXCLUDE (clash) FROM described ORDER BY created_at;
        """
    )
    return number(db, "SELECT count(*) FROM described WHERE clash")


@contextmanager
def handed_over(db: Db, table: str, *, to: str) -> Iterator[None]:
    """The posts in `table` are erased inside. Their values go to any with the same content."""
    if (days := lookups.days_of(db, table)) == "false":
        yield
        return
    db.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE handed AS
        SELECT source, post_id, heir.created_at, heir.period, name, value
        FROM (SELECT *, post_id AS id FROM attributes WHERE {days})
        JOIN {table} USING (source, id) JOIN {to} heir USING (source, id, digest)
        """
    )
    yield
    db.execute("INSERT INTO attributes BY NAME FROM handed")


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
