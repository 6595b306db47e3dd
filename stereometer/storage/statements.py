"""Statements, read for analysis."""

from collections.abc import Sequence
from datetime import datetime

import pandas as pd

from stereometer.storage.store import Db


def read(
    db: Db,
    *,
    source: str | None = None,
    group: str | None = None,
    periods: Sequence[str] | None = None,
    start: datetime | None = None,
    end: datetime | None = None,
    counted_only: bool = False,
    sentences: bool = False,
) -> pd.DataFrame:
    """Rows of the `statements` view, in a fixed order. `end` is excluded."""
    tests = {
        "source = ?": source,
        '"group" = ?': group,
        "period IN (SELECT unnest(?::VARCHAR[]))": None if periods is None else list(periods),
        "created_at >= ?": start,
        "created_at < ?": end,
        "counted = ?": counted_only or None,
    }
    given = {test: value for test, value in tests.items() if value is not None}
    query = f"""
        SELECT * {"" if sentences else "EXCLUDE (sentence)"} FROM statements
        WHERE {" AND ".join(given) or "true"}
        ORDER BY created_at, source, post_id, "group", position
    """
    # Through Arrow, so that fingerprints are hashable bytes and strings are not copied.
    frame: pd.DataFrame = db.sql(query, params=list(given.values())).to_arrow_table().to_pandas()
    return frame
