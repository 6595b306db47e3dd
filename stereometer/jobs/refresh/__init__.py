"""Bring derived tables up to date. `stamps.py` says what each is made from."""

import threading
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh import alerts, stamps
from stereometer.jobs.refresh.summaries import summarise
from stereometer.storage import clearings, instruments
from stereometer.storage.summaries import PARTS

DERIVED = {table for tables in PARTS.values() for table in tables}

_LOCKS: dict[Path, threading.Lock] = {}


def refresh(
    folder: StudyFolder,
    tables: Collection[str],
    *,
    now: datetime,
    details: Collection[str] | None = None,
) -> None:
    """Recompute what is stale in these tables. If nothing is, nothing is written.

    Phrases, and the themes of single terms, are made only for the periods of `details`; None means
    all. Whole groups are clustered in every period, since a theme is followed from its start.
    """
    parts = [part for part, its in PARTS.items() if its.keys() & tables]
    if not parts:
        return
    with folder.store.read() as db:
        stale = stamps.stale(db, folder.config, parts, now=now, details=details)
        troubles = alerts.new_troubles(db, folder.config, now) if "alerts" in tables else None
    if stale:
        # Threads that find the same work wait for the first, and then find it done.
        with _LOCKS.setdefault(folder.path, threading.Lock()):
            _recompute(folder, parts, now, details)
    if troubles is not None:
        alerts.store_troubles(folder, troubles)


def _recompute(
    folder: StudyFolder, parts: list[str], now: datetime, details: Collection[str] | None
) -> None:
    while True:
        # Stamps are read before the statements, so a post that arrives between is not missed.
        with folder.store.read() as db:
            instruments.refuse_if_mixed(db)
            stale = stamps.stale(db, folder.config, parts, now=now, details=details)
            spoiled, clearing = stamps.spoiled(db, folder.config, now), clearings.latest(db)
        with suppress(clearings.Overtaken):
            summarise(folder, stale, clearing=clearing)
            alerts.find(folder, stale, spoiled, clearing=clearing)
            return
