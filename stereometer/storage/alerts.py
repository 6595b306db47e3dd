"""Alerts, and the tests behind them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from stereometer.storage.store import Db

_DEFAULTS = dict.fromkeys(["instrument", "group", "axis", "shape", "words_up", "words_down"], "")


def read(db: Db) -> pd.DataFrame:
    """In time order. The columns are explained in schema/1/alerts.sql."""
    return _frame(db, 'FROM alerts ORDER BY period, source, "group", kind, axis DESC, event')


def read_tests(db: Db) -> pd.DataFrame:
    return _frame(db, 'FROM shift_tests ORDER BY period, source, "group", axis DESC')


def fingerprint_counts(db: Db) -> dict[tuple[str, str, str], int]:
    """The fingerprinted statements of each source, period and group."""
    query = 'SELECT source, period, "group", count(fingerprint) FROM statements GROUP BY ALL'
    return {row[:3]: row[3] for row in db.execute(query).fetchall()}


def fingerprinted(
    db: Db, *, source: str, groups: Sequence[str], periods: Sequence[str]
) -> pd.DataFrame:
    """As little of the statements as it takes to find their copies, with numbers for names."""
    query = """
        SELECT period, "group", created_at, hash(post_id) AS post_id, hash(stance) AS stance,
               if(author IS NULL, NULL, hash(author)::DOUBLE) AS author,
               fingerprint, warmth, competence
        FROM statements
        WHERE source = ? AND "group" IN (SELECT unnest(?::VARCHAR[]))
          AND period IN (SELECT unnest(?::VARCHAR[])) AND fingerprint IS NOT NULL
    """
    return _frame(db, query, [source, list(groups), list(periods)])


def as_frame(alerts: Iterable[Mapping[Any, Any]]) -> pd.DataFrame:
    """Rows to insert, from alerts that leave out the columns that do not apply."""
    return pd.DataFrame([{**_DEFAULTS, **alert} for alert in alerts])


def replace_source_alerts(db: Db, alerts: pd.DataFrame) -> None:
    db.execute("DELETE FROM alerts WHERE kind = 'source'")
    if len(alerts):
        db.register("fresh", alerts)
        db.execute("INSERT INTO alerts BY NAME FROM fresh")


def _frame(db: Db, query: str, values: Sequence[object] = ()) -> pd.DataFrame:
    frame: pd.DataFrame = db.sql(query, params=values).to_arrow_table().to_pandas()
    return frame
