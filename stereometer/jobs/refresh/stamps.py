"""What each derived thing is made from.

Its stamp is a digest of that, and is stored with it. It is stale when the stamp that it would get
now differs from the stored one. Released studies hold stamps too: if a stamp is spelt another way,
they are computed again, perhaps after the text of their baselines has expired.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import TypeVar, cast

from stereometer.analysis.interruptions import spoiled_periods
from stereometer.analysis.shifts import significance
from stereometer.analysis.summary import cluster_windows
from stereometer.config.schema import Config
from stereometer.jobs.folder import StudyFolder
from stereometer.periods import Period
from stereometer.records.series import Slice
from stereometer.storage import gaps, meta, summaries
from stereometer.storage.store import Db

Value = TypeVar("Value")
Stamps = dict[Slice, str]
# The new stamps of each part that has any.
Stale = dict[str, Stamps]
SourcePeriods = set[tuple[str, str]]

# Raise a part's number when its method changes, and every study computes it again.
_METHODS = {"estimates": 2, "shifts": 2}


def stale(
    db: Db,
    config: Config,
    parts: Collection[str],
    *,
    now: datetime,
    details: Collection[str] | None,
) -> Stale:
    """What to compute again, of these parts and those they rest on. Frozen periods never are."""
    revisions, frozen = summaries.revisions(db), summaries.frozen(db)
    first_open = first_open_period(config, now)
    closed = {key: revision for key, revision in revisions.items() if key.period < first_open}
    made_from: dict[str, Callable[[], Stamps]] = {
        "estimates": lambda: _of_summaries("estimates", revisions, config, None),
        "themes": lambda: _of_summaries("themes", revisions, config, None),
        "details": lambda: _of_summaries("details", revisions, config, details),
        "campaigns": lambda: _of_campaigns(closed, config),
        "shifts": lambda: _of_shifts(closed, config, spoiled(db, config, now)),
    }

    def changed(part: str) -> Stamps:
        stored = summaries.stamps(db, part)
        return {
            key: stamp
            for key, stamp in made_from[part]().items()
            if stamp != stored.get(key) and (key.source, key.period) not in frozen
        }

    found = {part: changed(part) for part in parts}
    if found.get("shifts") and "estimates" not in found:
        found["estimates"] = changed("estimates")
    return {part: stamps for part, stamps in found.items() if stamps}


def remembered(
    folder: StudyFolder, name: str, *, made_from: object, make: Callable[[], Value]
) -> Value:
    """A small JSON value that the study keeps, and makes again when `made_from` changes."""
    with folder.store.read() as db:
        kept = json.loads(meta.get(db, name) or "{}")
    if kept.get("stamp") != digest(made_from):
        kept = {"stamp": digest(made_from), "value": make()}
        with folder.store.write() as db:
            meta.put(db, name, json.dumps(kept))
    return cast(Value, kept["value"])


def windows(part: str, periods: Collection[str], config: Config) -> dict[str, list[str]]:
    """For each period, those whose statements a part of its summaries draws on."""
    if part == "estimates":
        return {period: [period] for period in periods}
    return cluster_windows(periods, config.analysis)


def spoiled(db: Db, config: Config, now: datetime) -> SourcePeriods:
    """The periods with too large a gap to be tested for a shift."""
    share = config.alerts.max_gap_share
    return spoiled_periods(gaps.read(db), now=now, kind=config.period, max_share=share)


def alpha(config: Config) -> float:
    return significance(config.alerts, groups=len(config.groups), kind=config.period)


def first_open_period(config: Config, now: datetime) -> str:
    return Period.containing(now - config.grace, config.period).id


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _of_summaries(
    part: str, revisions: Mapping[Slice, int], config: Config, periods: Collection[str] | None
) -> Stamps:
    """From the settings, and the statements of the period's window."""
    settings = hashlib.sha256(config.analysis.model_dump_json().encode()).hexdigest()[:8]
    wanted = {key.period for key in revisions} if periods is None else periods
    drawn_on, stamps = windows(part, wanted, config), {}
    for key in revisions:
        if window := drawn_on.get(key.period):
            # Revisions only rise, so their sum changes whenever one does.
            total = sum(revisions.get(key._replace(period=each), 0) for each in window)
            stamps[key] = f"{settings}:{total}{_method(part)}"
    return stamps


def _of_campaigns(closed: Mapping[Slice, int], config: Config) -> Stamps:
    """From the settings, and the period's own statements."""
    settings = digest(config.alerts, config.analysis, alpha(config))
    return {key: f"{settings}:{revision}" for key, revision in closed.items()}


def _of_shifts(closed: Mapping[Slice, int], config: Config, spoiled: SourcePeriods) -> Stamps:
    """From the same, and the statements and gaps of every period before it."""
    past: defaultdict[Slice, str] = defaultdict(str)
    stamps = {}
    for key, own in _of_campaigns(closed, config).items():
        series, has_gap = key._replace(period=""), (key.source, key.period) in spoiled
        past[series] = digest(past[series], key.period, closed[key], has_gap)
        stamps[key] = f"{own} {past[series]}{_method('estimates')}{_method('shifts')}"
    return stamps


def _method(part: str) -> str:
    return f" v{_METHODS[part]}" if part in _METHODS else ""
