"""Alerts, and the tests behind them."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from stereometer.storage.store import Db

_DEFAULTS = dict.fromkeys(["instrument", "group", "axis", "shape", "words_up", "words_down"], "")


def read(db: Db) -> pd.DataFrame:
    """In time order. The columns are explained in schema/1/alerts.sql."""
    return _frame(db, 'FROM alerts ORDER BY period, source, "group", kind, axis DESC, event')


def read_tests(db: Db) -> pd.DataFrame:
    return _frame(db, 'FROM shift_tests ORDER BY period, source, "group", axis DESC')


def as_frame(alerts: Iterable[Mapping[Any, Any]]) -> pd.DataFrame:
    """Rows to insert, from alerts that leave out the columns that do not apply."""
    return pd.DataFrame([{**_DEFAULTS, **alert} for alert in alerts])


def replace_source_alerts(db: Db, alerts: pd.DataFrame) -> None:
    db.execute("DELETE FROM alerts WHERE kind = 'source'")
    if len(alerts):
        db.register("fresh", alerts)
        db.execute("INSERT INTO alerts BY NAME FROM fresh")


def _frame(db: Db, query: str) -> pd.DataFrame:
    frame: pd.DataFrame = db.sql(query).to_arrow_table().to_pandas()
    return frame
