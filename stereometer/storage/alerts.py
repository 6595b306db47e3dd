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


def periods_to_search(db: Db, *, min_accounts: int) -> set[tuple[str, str, str]]:
    """Each source, period and group with enough fingerprinted statements to hold a campaign."""
    query = """
        SELECT source, period, "group" FROM statements GROUP BY ALL HAVING count(fingerprint) >= ?
    """
    return set(db.execute(query, [min_accounts]).fetchall())


def fingerprinted(db: Db, *, source: str, group: str, periods: Sequence[str]) -> pd.DataFrame:
    """As little of the statements as it takes to find their copies."""
    query = """
        SELECT period, created_at, post_id, author, stance, fingerprint, warmth, competence
        FROM statements
        WHERE source = ? AND "group" = ? AND period IN (SELECT unnest(?::VARCHAR[]))
          AND fingerprint IS NOT NULL
    """
    return _frame(db, query, [source, group, list(periods)])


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
