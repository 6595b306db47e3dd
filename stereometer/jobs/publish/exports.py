"""The tables that a study gives out. Only the private one says which rows share a voice."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import partial

import pandas as pd

from stereometer.analysis import summary
from stereometer.analysis.estimates import KEYS
from stereometer.analysis.themes import follow_themes
from stereometer.analysis.uncorrected import beside
from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.narrowing import checked_name, checked_where
from stereometer.jobs.refresh import refresh
from stereometer.jobs.refresh.batches import map_statements
from stereometer.jobs.refresh.uncorrected import uncorrected
from stereometer.records import AXES
from stereometer.records.attributes import SOURCE, Where
from stereometer.records.series import SERIES
from stereometer.storage import (
    attributes,
    corrections,
    gaps,
    history,
    inputs,
    instruments,
    statements,
    summaries,
    validations,
)
from stereometer.storage.store import Db
from stereometer.wording import counted

_STATEMENT_COLUMNS = [
    *("post_id", "created_at", *SERIES, "term", "masked", "stance", "aspect", "counted"),
    *(*AXES, "period", "confidence"),
]
_NARROWED = ("statements", "estimates", "quadrants", "facets")


def table(
    folder: StudyFolder,
    name: str,
    *,
    by: str | None = None,
    where: Sequence[tuple[str, str]] = (),
    private: bool = False,
    now: datetime,
    warn: Callable[[str], None] = lambda _: None,
) -> pd.DataFrame:
    """One of `TABLES`, brought up to date."""
    name = name.lower()
    if name not in TABLES:
        raise UsageError(f"There is no table {name!r}. Choose from: {', '.join(TABLES)}.")
    if by is not None and name != "estimates":
        raise UsageError("--by splits only estimates. For each post's values: statements --private")
    if private and name != "statements":
        raise UsageError("--private adds columns only to statements. Leave it out.")
    if where and name not in _NARROWED:
        raise UsageError(f"--where narrows only these tables: {', '.join(_NARROWED)}.")
    having = checked_where(folder, where)
    by = None if by in (None, SOURCE) else checked_name(folder, str(by))
    if name == "statements":
        return statements_table(folder, statements.Criteria(having=having), private=private)
    if by is None and all(each.name == SOURCE for each in having):
        found = tables(folder, [name], now=now)[name]
        for each in having:
            found = found[found[SOURCE].isin(each.values)].reset_index(drop=True)
        return found
    with folder.store.read() as db:
        if expired := {period for _, period in summaries.frozen(db)}:
            periods = counted(len(expired), "period")
            warn(f"The table leaves out {periods} whose text and attributes have expired.")
    if by is not None:
        return _split(folder, by, having)
    found = narrowed(folder, name, having)
    if name == "estimates":
        return beside(found, uncorrected(folder, statements.Criteria(having=having)))
    return found


def narrowed(folder: StudyFolder, name: str, having: Where) -> pd.DataFrame:
    """Estimates, quadrants or facets, as if the study held only these posts."""

    def compute(rows: pd.DataFrame) -> pd.DataFrame:
        periods = set(rows["period"].unique())
        return summary.estimate_tables(summary.StatementsWithVoices(rows, periods), periods)[name]

    found = pd.concat(map_statements(compute, folder, statements.Criteria(having=having)))
    return found.sort_values([key for key in KEYS if key in found], ignore_index=True)


def _split(folder: StudyFolder, by: str, having: Where) -> pd.DataFrame:
    criteria = statements.Criteria(counted=True, having=having)
    read = partial(statements.read, masked=False, attributes={"value": by})
    found = pd.concat(map_statements(summary.split_estimates, folder, criteria, read=read))
    found = found.sort_values([*KEYS, "value"], ignore_index=True)
    found = beside(found, uncorrected(folder, statements.Criteria(having=having), by=by))
    return with_name(found, by)


def with_name(split: pd.DataFrame, by: str) -> pd.DataFrame:
    return split.rename(columns={"value": _free_name(by, set(split.columns) - {"value"})})


def statements_table(
    folder: StudyFolder, criteria: statements.Criteria, *, private: bool
) -> pd.DataFrame:
    with folder.store.read() as db:
        instruments.refuse_if_mixed(db)
        kept = {f"kept {name}": name for name in attributes.names(db) if private}
        rows = statements.read(db, criteria, sentences=private, attributes=kept)
    found = _public(rows)
    if private:
        found = found.assign(voice=summary.voice_names(rows), sentence=rows["sentence"])
        for column, name in kept.items():
            found[_free_name(name, list(found.columns))] = rows[column]
    return shown(folder, found)


def _public(rows: pd.DataFrame) -> pd.DataFrame:
    found, correction = rows[_STATEMENT_COLUMNS], rows["correction"].astype("Int64")
    return found.assign(correction=correction) if correction.notna().any() else found


def _free_name(name: str, taken: Collection[str]) -> str:
    """An attribute never takes the place of one of the table's own columns."""
    return _free_name(f"kept_{name}", taken) if name in taken else name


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
    present = themes[themes["cluster"] > 0].drop(columns=["appeared", "into"])
    present = present.merge(attempts, on=keys)
    return present.sort_values([*keys, "cluster"], ignore_index=True)


def _instruments(db: Db) -> pd.DataFrame:
    rows = [
        (each.id, each.group, part, value)
        for each in instruments.read(db, retired=True)
        for part, value in each.parts.items()
    ]
    return pd.DataFrame(rows, columns=["instrument", "group", "part", "value"])


TABLES: dict[str, Callable[[Db], pd.DataFrame]] = {
    "statements": lambda db: _public(statements.read(db, statements.Criteria())),
    "estimates": lambda db: beside(*(summaries.read(db, t) for t in ("estimates", "uncorrected"))),
    **_as_stored("quadrants", "facets"),
    "clusters": _clusters,
    **_as_stored("phrases", "alerts", "shift_tests", "funnel"),
    "gaps": gaps.read,
    "inputs": inputs.inputs,
    "instruments": _instruments,
    "validation": validations.latest,
    "mac": history.mac,
    "corrections": corrections.log,
}
