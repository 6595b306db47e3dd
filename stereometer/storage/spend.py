"""Paid reads, by UTC day."""

from datetime import date
from typing import NamedTuple

from stereometer.storage.store import Db


class Spent(NamedTuple):
    day: int
    month: int  # the calendar month


def read(db: Db, source: str, day: date) -> Spent:
    query = """
        SELECT coalesce(sum(posts) FILTER (day = $day), 0), coalesce(sum(posts), 0) FROM spend
        WHERE source = $source AND date_trunc('month', day) = date_trunc('month', $day)
    """
    return Spent(*db.execute(query, {"source": source, "day": day}).fetchall()[0])


def add(db: Db, source: str, day: date, posts: int) -> None:
    db.execute(
        """
        MERGE INTO spend USING (SELECT ? AS source, ? AS day, ? AS posts) AS new
        USING (source, day)
        WHEN MATCHED THEN UPDATE SET posts = spend.posts + new.posts
        WHEN NOT MATCHED THEN INSERT
        """,
        [source, day, posts],
    )
