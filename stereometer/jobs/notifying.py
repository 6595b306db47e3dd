"""Queue the alerts that are news, and deliver them until each target has each once."""

import logging
from datetime import datetime, timedelta

import pandas as pd

from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.periods import Period
from stereometer.reports import notifications
from stereometer.reports.notifications import Message, Target
from stereometer.storage import alerts, meta, outbox
from stereometer.storage.outbox import Delivery

_log = logging.getLogger(__name__)

# When the monitor first ran. Periods that closed before then were replayed or fetched late.
_WATCHED_SINCE = "watched_since"
# A period that closed longer ago is history, even if the monitor was down all that time.
_NEWS = timedelta(days=30)
_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(hours=1)


def queue_news(folder: StudyFolder, *, now: datetime, unsettled: set[tuple[str, str]]) -> None:
    """Queue new troubles, and the alerts of periods that have closed since the last call.

    A source's `unsettled` periods still have a gap that may be filled, and stay open to news.
    """
    with folder.store.read() as db:
        since = meta.get(db, _WATCHED_SINCE)
        stored, known, announced = alerts.read(db), outbox.events(db), outbox.announced(db)
    closed = _closed_between(folder, datetime.fromisoformat(since) if since else now, now)
    fresh = {(source, period) for source in folder.config.sources for period in closed} - announced
    rows = stored[["event", "kind", "source", "period"]].itertuples(index=False, name=None)
    news = {
        event
        for event, kind, source, period in rows
        if event not in known and (kind == "source" or (source, period) in fresh)
    }
    if since is None or news or fresh - unsettled:
        # With nobody to tell, nothing waits: a target added later gets no backlog.
        nobody = not notifications.targets()
        with folder.store.write() as db:
            meta.put(db, _WATCHED_SINCE, since or now.isoformat())
            outbox.queue(db, news, fresh - unsettled, done=nobody)


def deliver(folder: StudyFolder, *, now: datetime) -> int:
    """Send what is queued and due. Returns how many messages went out; failures are retried."""
    targets = notifications.targets()
    if not targets:
        return 0
    with folder.store.read() as db:
        waiting = {event for event, done in outbox.events(db).items() if not done}
        if not waiting:
            return 0
        stored, deliveries = alerts.read(db), outbox.deliveries(db)
    # An alert that a deletion has since withdrawn has no rows, and is not sent.
    messages = _messages(folder, stored[stored["event"].isin(waiting)])
    key, sent = folder.key(), 0
    for target in targets:
        for event, message in messages.items():
            last = deliveries.get((event, target.id(key)), Delivery(0, now))
            if last.retry_at is None:
                continue
            if last.retry_at <= now:
                last = _attempt(target, message, failures=last.failures, now=now)
                with folder.store.write() as db:
                    outbox.record(db, event, target.id(key), last)
            # Later messages keep their place behind one that failed.
            if last.retry_at is not None:
                waiting -= set(list(messages)[list(messages).index(event) :])
                break
            sent += 1
    if waiting:
        with folder.store.write() as db:
            outbox.finish(db, waiting)
    return sent


def send_test_message(folder: StudyFolder) -> dict[str, bool]:
    """Whether each target, by name, accepted a test message."""
    targets = notifications.targets()
    if not targets:
        raise StereometerError(
            f"There is nobody to notify. Set {notifications.VARIABLE} to Apprise URLs, such as "
            "mailtos://user:password@example.org, with spaces between them."
        )
    message = notifications.trial_message(study=folder.path.name)
    return {target.name: target.send(message) for target in targets}


def _closed_between(folder: StudyFolder, start: datetime, now: datetime) -> list[str]:
    config = folder.config
    period = Period.containing(max(start, now - _NEWS) - config.grace, config.period)
    closed = []
    while period.is_closed(now=now, grace=config.grace):
        closed.append(period.id)
        period = period.shifted(1)
    return closed


def _messages(folder: StudyFolder, rows: pd.DataFrame) -> dict[str, Message]:
    return {
        str(event): notifications.event_message(same, study=folder.path.name)
        for event, same in rows.groupby("event", sort=False)
    }


def _attempt(target: Target, message: Message, *, failures: int, now: datetime) -> Delivery:
    if target.send(message):
        return Delivery(failures, None)
    wait = min(_FIRST_RETRY * 2 ** min(failures, 10), _LONGEST_RETRY)
    _log.warning(
        "Could not notify %s; trying again in %d min. Check it with: stereometer alerts --test",
        target.name,
        wait.total_seconds() // 60,
    )
    return Delivery(failures + 1, now + wait)
