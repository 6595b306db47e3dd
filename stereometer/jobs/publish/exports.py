"""The tables that a study gives out. None has a column for the author."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial

import pandas as pd

from stereometer.analysis.themes import follow_themes
from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh import refresh
from stereometer.records import AXES
from stereometer.records.series import SERIES
from stereometer.storage import (
    gaps,
    history,
    inputs,
    instruments,
    statements,
    summaries,
    validations,
)
from stereometer.storage.store import Db

_STATEMENT_COLUMNS = [
    *("post_id", "created_at", *SERIES, "term", "masked", "stance", "aspect", "counted"),
    *(*AXES, "period", "confidence"),
]


def table(folder: StudyFolder, name: str, *, now: datetime) -> pd.DataFrame:
    """One of `TABLES`, brought up to date."""
    name = name.lower()
    if name not in TABLES:
        raise UsageError(f"There is no table {name!r}. Choose from: {', '.join(TABLES)}.")
    return tables(folder, [name], now=now)[name]


def tables(
    folder: StudyFolder, names: Collection[str], *, now: datetime
) -> dict[str, pd.DataFrame]:
    """Several, as they were at one moment."""
    refresh(folder, names, now=now)
    with folder.store.read() as db:
        instruments.refuse_if_mixed(db)
        return {name: shown(folder, TABLES[name](db)) for name in names}


def shown(folder: StudyFolder, frame: pd.DataFrame) -> pd.DataFrame:
    """A study without time gives out no date."""
    if not folder.config.is_timeless:
        return frame
    times = frame.select_dtypes("datetimetz").columns.intersection(["created_at", "first", "last"])
    return frame.assign(**{name: frame[name].mask(frame[name].notna()) for name in times})


def _as_stored(*names: str) -> dict[str, Callable[[Db], pd.DataFrame]]:
    return {name: partial(summaries.read, table=name) for name in names}


def _clusters(db: Db) -> pd.DataFrame:
    themes = follow_themes(summaries.read(db, "clusters"), summaries.read(db, "cells"))
    keys = ["period", *SERIES, "term"]
    attempts = summaries.read(db, "clusterings")[[*keys, "unclustered"]]
    present = themes[themes["status"] != "gone"].merge(attempts, on=keys)
    return present.sort_values([*keys, "cluster"], ignore_index=True)


def _instruments(db: Db) -> pd.DataFrame:
    rows = [
        (each.id, each.group, part, value)
        for each in instruments.read(db, retired=True)
        for part, value in each.parts.items()
    ]
    return pd.DataFrame(rows, columns=["instrument", "group", "part", "value"])


TABLES: dict[str, Callable[[Db], pd.DataFrame]] = {
    "statements": lambda db: statements.read(db, statements.Selection())[_STATEMENT_COLUMNS],
    **_as_stored("estimates", "quadrants", "facets"),
    "clusters": _clusters,
    **_as_stored("phrases", "alerts", "shift_tests", "funnel"),
    "gaps": gaps.read,
    "inputs": inputs.inputs,
    "instruments": _instruments,
    "validation": validations.latest,
    "mac": history.mac,
}
