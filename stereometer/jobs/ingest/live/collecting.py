"""One live source into the study: commit its updates, retry its failures, record its gaps."""

import logging
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from threading import Event

from stereometer.collector.live.source import Source, Trouble, server_of
from stereometer.config.sources import BlueskySettings, MastodonSettings
from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.live.backlog import note_trouble
from stereometer.jobs.ingest.live.measuring import SharedMeasurer, describe
from stereometer.jobs.ingest.live.retries import Retries
from stereometer.records import Post
from stereometer.records.live import Gap, SourceUpdate
from stereometer.storage import cursors, gaps, posts, watchlist
from stereometer.storage.store import Db, StorageError

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 600


class Collection:
    def __init__(
        self, folder: StudyFolder, name: str, measurer: SharedMeasurer, *, stop: Event, once: bool
    ) -> None:
        self.name = name
        self.settings = folder.config.sources[name]
        # How far the source had read when it last caught up, or when it was found unable to.
        self.settled_at: datetime | None = None
        self.added = posts.Added()
        self.seen = 0
        # Why the source was given up on, in a single run.
        self.trouble: Trouble | None = None
        self._folder = folder
        self._measurer = measurer
        self._stop = stop
        self._once = once
        self._silence = timedelta(seconds=self.settings.silence_seconds)
        self._source = _open_source(folder, name, stop=stop, once=once)
        self._retries = Retries(stop, patient=not once)
        # The date of the oldest post to arrive since the source last caught up.
        self._backlog_from: datetime | None = None
        # Whether posts were passed over, or came too late to be stored, in that time.
        self._has_holes = False
        self._told_at = time.monotonic()
        with folder.store.read() as db:
            self._resumed_from = cursors.read_until(db, name)

    def collect(self) -> None:
        """Read what the source has. A stream goes on until it is stopped, or silent."""
        while not self._stop.is_set():
            try:
                self._read()
                return
            except Trouble as raised:
                trouble = raised
            except StorageError as error:
                trouble = Trouble("outage", str(error))
            except StereometerError:
                raise
            except Exception as error:
                trouble = Trouble("outage", describe(error))
            if self._retries.is_lasting(trouble):
                self._record(trouble)
            else:
                log.info("%s: %s Trying again.", self.name, trouble)
            if not self._retries.wait(trouble):
                self.trouble = None if self._stop.is_set() else trouble
                return

    def tell_progress(self) -> None:
        self._told_at = time.monotonic()
        log.info(
            "%s: %s posts seen since the start, %s stored, %s statements counted, %s deleted.",
            self.name,
            *(f"{n:,}" for n in (self.seen, self.added.posts, self.added.statements)),
            f"{self.added.removed:,}",
        )

    def _read(self) -> None:
        with self._folder.store.read() as db:
            cursor = cursors.get(db, self.name, cursors.COLLECTION)
        with closing(self._source.read(cursor)) as updates:
            for update in updates:
                self._commit(update)
                if update.caught_up or (update.cursor != cursor and update.items):
                    self._retries.reset()
                cursor = update.cursor
                if self._stop.is_set():
                    return

    def _commit(self, update: SourceUpdate) -> None:
        batch, broken = self._measurer.measure(update.items)
        now = datetime.now(UTC)
        if update.seen:
            sent = [item for item in update.items if isinstance(item, Post)]
            dates = [post.created_at for post in sent if not post.resent_at]
            self._backlog_from = min([self._backlog_from or now, *dates])
        with self._folder.store.write() as db:
            added = posts.add(db, batch, index=self._measurer.index, heard_at=now)
            self._has_holes |= update.skipped or added.expired > 0
            if watched := self._measurer.watched(update, batch):
                watchlist.add_local_ids(db, self.name, server_of(self.settings.url), watched)
            cursors.put(db, self.name, cursors.COLLECTION, update.cursor)
            cursors.note_contact(
                db, self.name, seen=update.seen, unreadable=update.unreadable + broken, now=now
            )
            for gap in update.gaps:
                gaps.add(db, self.name, gap)
            if update.caught_up:
                self._check_silence(db, now)
                position = cursors.read_until(db, self.name) or now
        for gap in update.gaps:
            span = f"{gap.started_at:%Y-%m-%d %H:%M} to {gap.ended_at:%Y-%m-%d %H:%M} UTC"
            log.warning("%s: missed %s. %s", self.name, span, gap.detail)
        self.added += added
        self.seen += update.seen
        if update.caught_up:
            if self.settled_at is None:
                log.info("%s: up to date with %s.", self.name, server_of(self.settings.url))
            # Not the present: a poll can be long, and a laptop can sleep before its commit.
            self.settled_at = self._resumed_from = position
            self._backlog_from, self._has_holes = None, False
        if time.monotonic() - self._told_at >= _PROGRESS_SECONDS:
            self.tell_progress()

    def _check_silence(self, db: Db, now: datetime) -> None:
        """Once a source has caught up, it is either silent or well."""
        contact = cursors.contact(db, self.name)
        if contact and now - contact.last_post_at >= self._silence:
            detail = f"{server_of(self.settings.url)} answers, but has sent no new post."
            self._open_gap(db, Gap("silent", contact.last_post_at, None, detail))
        elif self._close_gap(db, at=now):
            log.info("%s: collecting again.", self.name)

    def _close_gap(self, db: Db, *, at: datetime) -> bool:
        """The source has been read up to this time. Returns whether a gap was open."""
        unbroken = gaps.unbroken(db, self.name)
        gaps.close(db, self.name, at=at)
        for gap in unbroken:
            if self._has_filled(db, gap):
                gaps.mark_filled(db, self.name, gap)
        return bool(unbroken)

    def _has_filled(self, db: Db, gap: Gap) -> bool:
        """Whether reading on brought the gap's posts. Any out of reach get a gap of their own."""
        contact = cursors.contact(db, self.name)
        cursor_times = [self._resumed_from, contact and contact.first_at]
        # With no cursor yet, there was nothing to go back to.
        if self._has_holes or not any(each and each <= gap.started_at for each in cursor_times):
            return False
        if gap.reason == "silent":
            # If its posts came after all, only the connection was dead, as after a laptop's sleep.
            early = gap.started_at + self._silence / 2
            return self._backlog_from is not None and self._backlog_from < early
        return True

    def _record(self, trouble: Trouble) -> None:
        """The gap starts where reading had got to, which may be long before the failure."""
        now = datetime.now(UTC)
        try:
            with self._folder.store.write() as db:
                contact = cursors.contact(db, self.name)
                position = cursors.read_until(db, self.name)
                heard = contact.last_at if contact else now
                since = min(trouble.since or now, position or now, heard, now)
                gap = gaps.still_open(db).get(self.name)
                if gap and position and position > gap.started_at and self._backlog_from:
                    self._close_gap(db, at=position)
                self._resumed_from = self._resumed_from or position
                self._open_gap(db, Gap(trouble.reason, since, None, str(trouble)))
                note_trouble(db, self.name, now=now)
        except StorageError:
            # With no gap to say what is missing, upkeep still has to wait.
            log.warning("%s: %s", self.name, trouble)
        else:
            self.settled_at = now

    def _open_gap(self, db: Db, gap: Gap) -> None:
        if gaps.keep_open(db, self.name, gap, now=datetime.now(UTC)) or self._once:
            log.warning("%s: %s. %s", self.name, gap.reason, gap.detail)


def _open_source(folder: StudyFolder, name: str, *, stop: Event, once: bool) -> Source:
    """A client library is loaded only if a source needs it."""
    settings = folder.config.sources[name]
    if isinstance(settings, BlueskySettings):
        from stereometer.collector.live.jetstream import Jetstream

        return Jetstream(name, settings, stop=stop, once=once)
    if isinstance(settings, MastodonSettings):
        from stereometer.collector.live.timelines import Timelines

        return Timelines(name, settings)
    from stereometer.collector.live.x_search import RecentSearch
    from stereometer.jobs.ingest.live.budget import StoredBudget

    budget = StoredBudget(folder.store, name, settings)
    return RecentSearch(name, settings, folder.config.groups, budget)
