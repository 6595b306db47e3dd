"""The funnel of a range of time, which need not begin or end with a period."""

from datetime import datetime

import pandas as pd

from stereometer.storage.store import Db


def funnel(db: Db, *, source: str, start: datetime, end: datetime) -> pd.DataFrame:
    """Like the `funnel` table, without periods. `end` is excluded, and so is expired text."""
    query = """
        SELECT "group", stance, aspect, reason, is_statement, counted, count(*) AS candidates
        FROM candidates WHERE source = ? AND created_at >= ? AND created_at < ?
        GROUP BY ALL ORDER BY ALL
    """
    frame: pd.DataFrame = db.sql(query, params=[source, start, end]).to_arrow_table().to_pandas()
    return frame


def mentioning_posts(db: Db, *, source: str, start: datetime, end: datetime) -> int:
    query = """
        SELECT count(*) FROM posts
        WHERE source = ? AND created_at >= ? AND created_at < ? AND len(instruments) > 0
    """
    return int(db.execute(query, [source, start, end]).fetchall()[0][0])
