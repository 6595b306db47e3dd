"""Bluesky: what the events of one Jetstream connection add up to."""

import json
import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from stereometer.collector.live.jetstream_resyncs import Resyncs
from stereometer.collector.platforms.bluesky import jetstream_record
from stereometer.collector.platforms.fields import BadRecord, at, required_id
from stereometer.collector.platforms.times import EPOCH, moment
from stereometer.records import Deletion, Post
from stereometer.records.live import Cursor, Gap, SourceUpdate

# Resuming by time starts at least this much earlier, since version 1 reorders and drops events.
REWIND = timedelta(seconds=5)

_MAX_REWIND = timedelta(minutes=5)
_MAX_REWIND_EVENTS = 10_000
# A resumed stream starts at or before its cursor. One that starts this much later was moved on.
_JUMP = timedelta(minutes=1)
# Wrong time zones and phones that were offline explain less than this.
_BACKDATED = timedelta(days=1)
_MICROSECOND = timedelta(microseconds=1)


class Events:
    def __init__(self, source: str, server: str, cursor: Cursor) -> None:
        self._source = source
        self._server = server
        # Sequence numbers belong to one server.
        own = cursor if cursor.get("server") == server else {}
        self._sequence: int | None = own.get("sequence")
        # The furthest out of order that this server has sent an event, in events and in time.
        self._disorder: int = own.get("disorder", 0)
        self._lateness = timedelta(seconds=own.get("lateness", 0))
        self._highest_here = 0
        self._latest_here = EPOCH
        self._began = moment(cursor["began"]) if cursor.get("began") else None
        self.reached = moment(cursor["reached"]) if cursor.get("reached") else None
        self._resumed = self.reached, self._sequence
        # Where the oldest resync began that the last connection left unfinished.
        self._resync_time = moment(cursor["resync_time"]) if cursor.get("resync_time") else None
        self._resync_sequence: int | None = own.get("resync_sequence")
        self._resyncs = Resyncs(source)
        self._is_first = True
        self._items: list[Post | Deletion] = []
        self._gaps: list[Gap] = []
        self._unreadable = 0
        self.seen = 0
        self.has_news = False
        self.is_outdated = False
        self.error = ""

    @property
    def waiting(self) -> int:
        return len(self._items)

    def has_reached(self, time: datetime) -> bool:
        return self.reached is not None and self.reached >= time

    def positions(self, *, by_sequence: bool) -> list[int]:
        """Values for the `cursor` parameter, the most exact first."""
        found = []
        if by_sequence and self._sequence is not None:
            rewind = min(2 * self._disorder, _MAX_REWIND_EVENTS)
            found.append(max(1, (self._resync_sequence or self._sequence) - rewind))
        if self.reached:
            earlier = min(REWIND + 2 * self._lateness, _MAX_REWIND)
            found.append(((self._resync_time or self.reached) - earlier - EPOCH) // _MICROSECOND)
        return found

    def take(self, frame: bytes) -> None:
        try:
            # Not orjson, which refuses a whole post for one lone surrogate.
            event = json.loads(frame)
            body = at(event, "payload") or event
            if at(event, "$type") == "error":
                self.error = re.sub(r"\W", "", str(at(body, "error")))[:40]
            elif str(at(body, "$type")).endswith("#info"):
                self.is_outdated |= body.get("name") in ("OutdatedCursor", "FutureCursor")
            else:
                self._take_event(event, body)
        except (ValueError, RecursionError):
            self._unreadable += 1

    def flush(self, *, caught_up: bool) -> SourceUpdate:
        cursor = {
            "server": self._server,
            "sequence": self._sequence,
            "disorder": self._disorder,
            "lateness": self._lateness.total_seconds(),
            "began": self._began and self._began.isoformat(),
            "reached": self.reached and self.reached.isoformat(),
            "resync_time": self._resync_time and self._resync_time.isoformat(),
            "resync_sequence": self._resync_sequence,
        }
        update = SourceUpdate(
            cursor, self._items, self.seen, self._unreadable, self._gaps, caught_up
        )
        self._items, self.seen, self._unreadable, self._gaps = [], 0, 0, []
        return update

    def _take_event(self, event: Any, body: Any) -> None:
        time = moment(at(body, "time_us") or at(body, "time"))
        sequence = body["seq"] if type(body.get("seq")) is int else None
        is_new = self._advance(time, sequence)
        self._take_account_news(body, time, sequence)
        record = jetstream_record(event, source=self._source)
        if isinstance(record, Post):
            self._resyncs.note(record)
            self.seen += is_new
            if self._is_backdated(record, at(body, "commit") or body, time):
                record = replace(record, resent_at=time)
        if record is not None:
            self._items.append(record)

    def _take_account_news(self, body: Any, time: datetime, sequence: int | None) -> None:
        self._items += self._resyncs.ended_by(time)
        if at(body, "sync"):
            self._resyncs.begin(required_id(body.get("did")), time, sequence)
        elif at(body, "account", "active") is True:
            # A study of format 1 may hold a takedown with no end.
            self._items.append(Deletion(self._source, "return", required_id(body.get("did")), time))
        # Events from before the unfinished resync don't show that it has been read again.
        if self._resync_time is None or time >= self._resync_time:
            oldest = self._resyncs.oldest
            self._resync_time, self._resync_sequence = oldest[:2] if oldest else (None, None)

    def _advance(self, time: datetime, sequence: int | None) -> bool:
        """Move the cursor on. Returns whether the event lies past where this connection began."""
        if self._is_first:
            self._is_first = False
            self._began = self._began or time
            self._note_jump(time, sequence)
        last_time, last_sequence = self._resumed
        is_new = last_time is None or time > last_time
        self._lateness = max(self._lateness, self._latest_here - time)
        self._latest_here = max(self._latest_here, time)
        if sequence is not None:
            is_new = is_new or (last_sequence is not None and sequence > last_sequence)
            self._disorder = max(self._disorder, self._highest_here - sequence)
            self._highest_here = max(self._highest_here, sequence)
        if is_new:
            self.has_news = True
            self.reached = max(self.reached or time, time)
            self._sequence = None if sequence is None else self._highest_here
        return is_new

    def _note_jump(self, time: datetime, sequence: int | None) -> None:
        if self.reached is None or (self._sequence and sequence == self._sequence + 1):
            return
        if time > self.reached + (timedelta(0) if self.is_outdated else _JUMP):
            detail = f"{self._server} could not replay this far back. It keeps about 36 hours."
            self._gaps.append(Gap("missed", self.reached, time, detail))

    def _is_backdated(self, post: Post, commit: Any, time: datetime) -> bool:
        """An imported archive, or an old post sent again after a resync: neither was said now."""
        try:
            claimed = moment(at(commit, "record", "createdAt"))
        except BadRecord:
            return False
        if post.edited_at and self._began and post.created_at < time:
            # It is filed under its first date, and may replace a version that the study holds.
            time = self._began
        return claimed < time - _BACKDATED
