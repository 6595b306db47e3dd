"""Fetch a range of dates from X's full archive, within the source's caps."""

import logging
from datetime import UTC, date, datetime, time, timedelta
from threading import Event

from stereometer.collector.live.source import Trouble
from stereometer.collector.live.x_search import ArchiveSearch
from stereometer.config.sources import XSettings
from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.live.budget import StoredBudget
from stereometer.jobs.ingest.live.measuring import SharedMeasurer
from stereometer.jobs.ingest.live.retries import Retries
from stereometer.periods import Period, needs_time
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.records.live import Gap
from stereometer.storage import cursors, gaps, posts, summaries

log = logging.getLogger(__name__)

_FIRST_DAY = date(2006, 3, 21)
_LONGEST_WAIT_SECONDS = 1000  # above X's rate limit window


def backfill(
    folder: StudyFolder,
    *,
    first_day: date,
    last_day: date,
    source: str | None = None,
    now: datetime,
    progress: OnProgress = unwatched,
) -> posts.Added:
    """Both days are included. The same call again goes on from where this one stopped.

    Until it is finished, the range is a gap, since its periods hold only part of their posts.
    """
    if folder.config.is_timeless:
        raise needs_time("A backfill")
    name, settings = _x_source(folder, source)
    start, end = _range(first_day, last_day, now)
    _refuse_frozen(folder, name, start, end)
    stop, task = Event(), f"backfill {first_day} {last_day}"
    budget = StoredBudget(folder.store, name, settings)
    search = ArchiveSearch(
        name, settings, folder.config.groups, budget, start=start, end=end, stop=stop
    )
    again = f"stereometer backfill {first_day} {last_day}"
    unfinished = Gap("missed", start, end, f"A backfill is not finished. To go on: {again}")
    measurer, total = SharedMeasurer(folder), posts.Added()
    measurer.move_forward(stop)
    retries = Retries(stop, patient=False, longest_wait=_LONGEST_WAIT_SECONDS)
    while True:
        with folder.store.read() as db:
            cursor = cursors.get(db, name, task)
        try:
            for update in search.read(cursor):
                batch, _ = measurer.measure(update.items)
                with folder.store.write() as db:
                    total += posts.add(db, batch, index=measurer.index)
                    cursors.put(db, name, task, update.cursor)
                    if update.caught_up:
                        gaps.remove(db, name, unfinished)
                        gaps.fill(db, name, start=start, end=end)
                    else:
                        gaps.add(db, name, unfinished)
                retries.reset()
                progress(Progress("Searching", total.posts, posts=total.posts))
            return total
        except Trouble as trouble:
            if retries.is_lasting(trouble):
                raise StereometerError(
                    f"{trouble} The backfill stopped after storing {total.posts:,} posts. To go "
                    f"on from there: {again}"
                ) from None
            log.info("%s: %s Trying again.", name, trouble)
            retries.wait(trouble)


def _x_source(folder: StudyFolder, name: str | None) -> tuple[str, XSettings]:
    sources = {k: v for k, v in folder.config.sources.items() if isinstance(v, XSettings)}
    if not sources:
        raise UsageError("Only X has an archive to search. Add [sources.x] to study.toml.")
    if name is None and len(sources) == 1:
        return next(iter(sources.items()))
    if name not in sources:
        raise UsageError(f"Name one of this study's X sources with --source: {', '.join(sources)}.")
    return name, sources[name]


def _refuse_frozen(folder: StudyFolder, name: str, start: datetime, end: datetime) -> None:
    with folder.store.read() as db:
        frozen = sorted(id for source, id in summaries.frozen(db) if source == name)
    for period in map(Period.parse, frozen):
        if period.start < end and start < period.end:
            raise UsageError(
                f"{period.id} is frozen by retention_days, so its posts would be paid for and "
                "left out. Choose other days, or backfill into a new study."
            )


def _range(first_day: date, last_day: date, now: datetime) -> tuple[datetime, datetime]:
    if first_day > last_day:
        raise UsageError(f"{first_day} is after {last_day}. Give the earlier day first.")
    if first_day < _FIRST_DAY:
        raise UsageError(f"X's archive begins on {_FIRST_DAY}. Start on that day or later.")
    if last_day >= (now - timedelta(minutes=1)).astimezone(UTC).date():
        raise UsageError(
            f"{last_day} is not over yet, in UTC. End on an earlier day: `stereometer run` reads "
            "the last 7 days."
        )
    start, last = (datetime.combine(day, time(), UTC) for day in (first_day, last_day))
    return start, last + timedelta(days=1)
