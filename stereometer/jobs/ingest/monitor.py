"""The monitor: collect from every source, and do the upkeep that is due.

The schedule only says when to look. What is due comes from the database, so a week of downtime
is made up for once.
"""

import logging
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Event
from typing import NamedTuple

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from stereometer.config.sources import MastodonSettings, XSettings
from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.erasure import erase_leftovers, expire
from stereometer.jobs.ingest.instrumenting import is_outdated_by_release
from stereometer.jobs.ingest.live.backlog import would_freeze_unread
from stereometer.jobs.ingest.live.collecting import Collection
from stereometer.jobs.ingest.live.deletions import DeletionCheck
from stereometer.jobs.ingest.live.measuring import SharedMeasurer, describe
from stereometer.jobs.ingest.monitor_lock import sole_monitor
from stereometer.jobs.ingest.trying import try_general
from stereometer.jobs.publish.notifications import deliver, queue_news
from stereometer.jobs.publish.periods import write_due_reports
from stereometer.periods import Period, needs_time
from stereometer.reports.notifications import targets
from stereometer.storage import gaps

log = logging.getLogger(__name__)

# It would warn each second that a stream's job is still running.
_scheduler_log = logging.getLogger("apscheduler.stereometer")
_scheduler_log.setLevel(logging.ERROR)

_ALERTS_SECONDS = 15
_REPORTS_SECONDS = 900
_DELETIONS_SECONDS = 900
# With a check for deletions as often, their text is gone in the day that X allows.
_RETENTION_SECONDS = 43_200
# How long upkeep waits for a source that is catching up.
_CATCH_UP_SECONDS = 1800
_LOOK_SECONDS = 0.5


@dataclass(frozen=True)
class MonitorRun:
    """What a run of the monitor did. It is `partial` if it read some of what it should have."""

    posts: int
    statements: int
    failed_sources: tuple[str, ...]
    failed_jobs: tuple[str, ...]
    partial: bool


class _Job(NamedTuple):
    name: str
    seconds: float
    work: Callable[[], object]


def run(folder: StudyFolder, *, once: bool = False, stop: Event | None = None) -> MonitorRun:
    """Run until `stop` is set or, if `once`, until what is due has been done."""
    if folder.config.is_timeless:
        raise needs_time("The monitor")
    targets()  # a bad address is better found now than when an alert is due
    with sole_monitor(folder):
        return _Monitor(folder, once=once, stop=stop or Event()).run()


class _Monitor:
    def __init__(self, folder: StudyFolder, *, once: bool, stop: Event) -> None:
        self._folder = folder
        self._once = once
        self._stop = stop
        self._failed: dict[str, str] = {}
        self._fatal: StereometerError | None = None
        self._collections: list[Collection] = []
        self._waited = 0.0
        # Each of these has a thread. The upkeep shares one, and runs in this order.
        self._reading: list[_Job] = []
        self._upkeep = [
            self._chore("alerts", _ALERTS_SECONDS, queue_news),
            self._chore("notifications", _ALERTS_SECONDS, deliver),
            self._chore("reports", _REPORTS_SECONDS, _write_reports),
            self._chore("retention", _RETENTION_SECONDS, self._apply_retention),
        ]
        if folder.config.sources or is_outdated_by_release(folder):
            self._add_sources(SharedMeasurer(folder))

    def run(self) -> MonitorRun:
        with self._folder.store.write() as db:
            for name in gaps.still_open(db).keys() - self._folder.config.sources.keys():
                gaps.close(db, name, at=datetime.now(UTC))
        names = ", ".join(self._folder.config.sources) or "none (add one to study.toml)"
        log.info("Monitoring %s. Live sources: %s.", self._folder.path, names)
        if self._once:
            self._run_once()
        else:
            self._run_on_schedule()
        for collection in self._collections:
            collection.tell_progress()
        if self._fatal:
            raise self._fatal
        return self._outcome()

    def _add_sources(self, measurer: SharedMeasurer) -> None:
        measurer.load_models()
        # The sources are read meanwhile. The upkeep needs figures, so it waits its turn.
        moving = partial(measurer.move_forward, self._stop)
        self._upkeep.insert(0, _Job("measuring again", _REPORTS_SECONDS, moving))
        trying = partial(try_general, self._folder)
        self._upkeep.insert(1, _Job("trying general", _REPORTS_SECONDS, trying))
        for name, settings in self._folder.config.sources.items():
            collection = Collection(self._folder, name, measurer, stop=self._stop, once=self._once)
            self._collections.append(collection)
            self._reading.append(_Job(name, settings.interval, partial(self._collect, collection)))
            if isinstance(settings, MastodonSettings | XSettings) and settings.check_deletions:
                check = DeletionCheck(self._folder, name, settings, measurer, stop=self._stop)
                self._reading.append(_Job(f"{name} deletions", _DELETIONS_SECONDS, check.run))

    def _run_once(self) -> None:
        with futures.ThreadPoolExecutor(len(self._reading) + 1) as pool:
            try:
                list(pool.map(self._do, self._reading))
            except KeyboardInterrupt:
                self._stop.set()
                raise
        for job in self._upkeep:
            self._do(job)

    def _run_on_schedule(self) -> None:
        pools = {
            "default": ThreadPoolExecutor(len(self._reading) + 1),
            "upkeep": ThreadPoolExecutor(1),
        }
        scheduler = BackgroundScheduler(
            executors=pools,
            # By default, a job that is a second late is skipped.
            job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1},
            timezone=UTC,
            logger=_scheduler_log,
        )
        now = datetime.now(UTC)
        for place, job in enumerate([*self._reading, *self._upkeep]):
            scheduler.add_job(
                self._do,
                "interval",
                args=[job],
                name=job.name,
                seconds=job.seconds,
                next_run_time=now + timedelta(milliseconds=place),
                executor="upkeep" if job in self._upkeep else "default",
            )
        scheduler.start()
        try:
            # With no timeout, Windows would not see Ctrl-C.
            while not self._stop.wait(1):
                pass
        finally:
            self._stop.set()
            log.info("Stopping, once the work in hand is done.")
            scheduler.shutdown()

    def _do(self, job: _Job) -> None:
        """One job's failure stops no other, and it is tried again when next due."""
        if self._stop.is_set():
            return
        try:
            job.work()
        except Exception as error:
            words = describe(error)
            if self._failed.get(job.name) != words:
                log.error("%s failed. %s", job.name, words)
            self._failed[job.name] = words
        else:
            if self._failed.pop(job.name, None):
                log.info("%s works again.", job.name)

    def _collect(self, collection: Collection) -> None:
        try:
            collection.collect()
        except StereometerError as error:
            # The fault is the study's, such as a changed instrument: no source could be stored.
            self._fatal = error
            self._stop.set()

    def _chore(self, name: str, seconds: float, work: Callable[..., object]) -> _Job:
        def when_caught_up() -> None:
            # All chores share one wait, or a slow source would hold up each in turn.
            while not self._once and self._is_behind() and self._waited < _CATCH_UP_SECONDS:
                if self._stop.wait(_LOOK_SECONDS):
                    return
                self._waited += _LOOK_SECONDS
            if not self._is_behind():
                self._waited = 0
            work(self._folder, now=datetime.now(UTC))

        return _Job(name, seconds, when_caught_up)

    def _apply_retention(self, folder: StudyFolder, *, now: datetime) -> None:
        if self._is_behind() or would_freeze_unread(folder, now=now):
            # A period frozen now would lack the posts still to come.
            erase_leftovers(folder, now=now)
        elif expired := expire(folder, now=now):
            log.info("Erased %s posts that were past retention_days.", f"{expired:,}")

    def _is_behind(self) -> bool:
        """Whether a source may still be fetching posts of a period that has closed."""
        config = self._folder.config
        closed_until = Period.containing(datetime.now(UTC) - config.grace, config.period).start
        return any(
            each.settled_at is None or each.settled_at < closed_until for each in self._collections
        )

    def _outcome(self) -> MonitorRun:
        # A spent budget or a quiet platform is worth an alert, but the run did all it could.
        failed = [
            each
            for each in self._collections
            if each.trouble and each.trouble.reason in ("outage", "refused")
        ]
        has_read = any(each.seen or each not in failed for each in self._collections)
        return MonitorRun(
            posts=sum(each.added.posts for each in self._collections),
            statements=sum(each.added.statements for each in self._collections),
            failed_sources=tuple(each.name for each in failed),
            failed_jobs=tuple(self._failed),
            partial=bool(failed) and has_read,
        )


def _write_reports(folder: StudyFolder, *, now: datetime) -> None:
    if pages := write_due_reports(folder, now=now):
        log.info("Wrote %d pages in %s.", len(pages), folder.reports)
