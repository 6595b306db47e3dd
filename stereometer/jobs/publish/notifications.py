"""Queue the alerts that are news, and deliver them until each target has each once."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, partial

import pandas as pd

from stereometer.analysis.interruptions import serious_events
from stereometer.config.schema import Config
from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.periods import period_brief
from stereometer.jobs.refresh import refresh, stamps
from stereometer.jobs.refresh.results import refreshed_results
from stereometer.periods import Period
from stereometer.reports import notifications
from stereometer.reports.notifications import Message, Target
from stereometer.reports.ownership import BRIEF_PREFIX
from stereometer.storage import cursors, gaps, meta, outbox, summaries
from stereometer.storage.outbox import Delivery
from stereometer.storage.store import Db

_log = logging.getLogger(__name__)

# When the monitor first ran. Periods that closed before then were replayed or fetched late.
_WATCHED_SINCE = "watched_since"
# A period that closed longer ago is history, even if the monitor was down all that time.
_NEWS = timedelta(days=30)
_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(hours=1)
# Every so many tries, a message goes without its attachment.
_BARE_TRY = 3


def queue_news(folder: StudyFolder, *, now: datetime) -> None:
    """Queue new troubles, and the alerts of periods that have closed since the last call."""
    # Read before the alerts are refreshed, so that they rest on at least this much.
    with folder.store.read() as db:
        known_gaps, failed_checks = gaps.read(db), cursors.failed_checks(db, folder.config)
        # These still have a gap that may be filled, and stay open to news.
        unsettled = stamps.spoiled(db, folder.config, now)
        unread = _catching_up(db, folder.config)
    refresh(folder, ["alerts"], now=now)
    with folder.store.read() as db:
        since, stored = meta.get(db, _WATCHED_SINCE), summaries.read(db, "alerts")
        known, announced = outbox.events(db), outbox.announced(db)
    closed = _closed_between(folder, datetime.fromisoformat(since) if since else now, now)
    fresh = {(source, period) for source in folder.config.sources for period in closed} - announced
    fresh -= {
        (source, each) for source, first in unread.items() for each in closed if each >= first
    }
    rows = stored.loc[stored["kind"] != "source", ["event", "source", "period"]].to_numpy()
    news = {event for event, source, period in rows if (source, period) in fresh}
    min_lost = timedelta(minutes=folder.config.alerts.gap_minutes)
    news |= serious_events(known_gaps, now=now, since=now - _NEWS, min_lost=min_lost)
    news |= {each.event for each in failed_checks if each.last_at >= now - _NEWS}
    news -= known.keys()
    if since is None or news or fresh - unsettled:
        # With nobody to tell, nothing waits: a target added later gets no backlog.
        nobody = not notifications.targets()
        with folder.store.write() as db:
            meta.put(db, _WATCHED_SINCE, since or now.isoformat())
            outbox.queue(db, news, fresh - unsettled, done=nobody)


def deliver(folder: StudyFolder, *, now: datetime) -> None:
    """Send what is queued and due. What fails is tried again by a later call."""
    targets = notifications.targets()
    if not targets:
        return
    with folder.store.read() as db:
        waiting = {event for event, done in outbox.events(db).items() if not done}
        if not waiting:
            return
        stored, deliveries = summaries.read(db, "alerts"), outbox.deliveries(db)
    # An alert that a deletion has since withdrawn has no rows, and is not sent.
    messages = {
        str(event): notifications.event_message(same, study=folder.path.name)
        for event, same in stored[stored["event"].isin(waiting)].groupby("event", sort=False)
    }
    key, unfinished, brief = folder.key(), set(), cache(partial(_brief, folder, stored, now))
    for target in targets:
        is_down = False
        for event, message in messages.items():
            last = deliveries.get((event, target.id(key)), Delivery(0, now))
            # A target that is down costs one timeout a call, however many messages are waiting.
            if last.retry_at is not None and last.retry_at <= now and not is_down:
                # Some services that take files refuse a page, and the alert must still arrive.
                is_bare = not target.takes_files or (last.failures + 1) % _BARE_TRY == 0
                sent = message if is_bare else replace(message, page=brief(event))
                last = _attempt(target, sent, failures=last.failures, now=now)
                is_down = last.retry_at is not None
                with folder.store.write() as db:
                    outbox.record(db, event, target.id(key), last)
            if last.retry_at is not None:
                unfinished.add(event)
    if waiting - unfinished:
        with folder.store.write() as db:
            outbox.finish(db, waiting - unfinished)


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


def _brief(
    folder: StudyFolder, alerts: pd.DataFrame, now: datetime, event: str
) -> tuple[str, str] | None:
    """The public brief that goes with an event, if one is wanted."""
    alert = alerts[alerts["event"] == event].iloc[0]
    if not folder.config.alerts.attach_brief or not alert["group"]:
        return None
    try:
        study = refreshed_results(folder, now=now)
        page = period_brief(study, alert["period"], source=alert["source"], group=alert["group"])
    except StereometerError as error:
        _log.warning("The alert goes without its brief. %s", error)
        return None
    return f"{BRIEF_PREFIX}{alert['period']}.html", page


def _catching_up(db: Db, config: Config) -> dict[str, str]:
    """The first period not read to its end, for each source with no open gap to say so."""
    return {
        source: Period.containing(position, config.period).id
        for source in config.sources.keys() - gaps.still_open(db).keys()
        if (position := cursors.read_until(db, source))
    }


def _closed_between(folder: StudyFolder, start: datetime, now: datetime) -> list[str]:
    config = folder.config
    period = Period.containing(max(start, now - _NEWS) - config.grace, config.period)
    closed = []
    while period.is_closed(now=now, grace=config.grace):
        closed.append(period.id)
        period = period.shifted(1)
    return closed


def _attempt(target: Target, message: Message, *, failures: int, now: datetime) -> Delivery:
    if target.send(message):
        _log.info("Notified %s: %s", target.name, message.title)
        return Delivery(failures, None)
    wait = min(_FIRST_RETRY * 2 ** min(failures, 10), _LONGEST_RETRY)
    _log.warning(
        "Could not notify %s; trying again in %d min. Check it with: stereometer alerts --test",
        target.name,
        wait.total_seconds() // 60,
    )
    return Delivery(failures + 1, now + wait)
