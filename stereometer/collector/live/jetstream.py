"""Bluesky: the connection to a Jetstream server, of version 1 or 2."""

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from threading import Event
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets.exceptions import (
    ConnectionClosed,
    ConnectionClosedOK,
    InvalidStatus,
    WebSocketException,
)
from websockets.sync.client import ClientConnection, connect
from zstandard import ZstdError

from stereometer.collector.live.jetstream_events import Events
from stereometer.collector.live.jetstream_zstd import (
    MAX_FRAME_BYTES,
    Dictionary,
    current_dictionary,
)
from stereometer.collector.live.source import TIMEOUT_SECONDS, Trouble, server_of, unreachable
from stereometer.collector.platforms.bluesky import COLLECTION
from stereometer.config.sources import BlueskySettings
from stereometer.records.live import Cursor, SourceUpdate

UPDATE_SECONDS = 2.0
# Only a stream whose last event is this recent can be up to date. Quiet alone may be a stall.
LIVE_LAG = timedelta(minutes=1)
# A single run ends when such a stream has been quiet this long.
QUIET_SECONDS = 5.0
# It waits no longer than this for one that is behind, whatever `silence_seconds` is.
STALL_SECONDS = 30.0
# Together these bound memory. While both are full, the server has to wait.
MAX_UPDATE_ITEMS = 20_000
MAX_QUEUED_FRAMES = 1024

_V1_PATH = "/subscribe"
_V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
# A pasted address may have these. They would hide deletions, or make the frames unreadable.
_OVERRULED = {"collections", "wantedCollections", "kinds", "compress", "zstdDictionary"}
_WAKE_SECONDS = 0.2


class Jetstream:
    """Reads until stopped or, if `once`, until it reaches the time at which it was made."""

    def __init__(self, name: str, settings: BlueskySettings, *, stop: Event, once: bool) -> None:
        self._name = name
        self._settings = settings
        self._stop = stop
        self._once = once
        self._made_at = datetime.now(UTC)
        self._made_clock = time.monotonic()
        self._dictionary: Dictionary | None = None
        self._may_compress = True

    def read(self, cursor: Cursor) -> Generator[SourceUpdate]:
        url = self._settings.url
        events = Events(self._name, server_of(url), cursor)
        with ExitStack() as stack:
            socket = self._connect(stack, events)
            try:
                yield from self._updates(socket, events)
            except ZstdError:
                self._dictionary, self._may_compress = None, False
                yield events.flush(caught_up=False)
                raise Trouble("outage", "A compressed event could not be unpacked.") from None
            except ConnectionClosed as closed:
                # Servers also close when replay catches up with live, so one that had news is
                # asked again.
                is_spent = isinstance(closed, ConnectionClosedOK) and not events.has_news
                if self._once and not events.error and (is_spent or self._is_done(events)):
                    yield from self._last_update(events)
                    return
                if events.has_news:
                    yield events.flush(caught_up=False)
                said = f" ({events.error})" if events.error else ""
                raise Trouble("outage", f"{server_of(url)} closed the connection{said}.") from None

    def _updates(self, socket: ClientConnection, events: Events) -> Iterator[SourceUpdate]:
        heard = posted = flushed = time.monotonic()
        # The very first event goes out at once: with no cursor, a restart could not go back.
        has_cursor = events.reached is not None
        while True:
            with suppress(TimeoutError):
                frame = socket.recv(timeout=_WAKE_SECONDS, decode=False)
                events.take(self._dictionary.unpack(frame) if self._dictionary else frame)
                heard = time.monotonic()
            now = time.monotonic()
            is_due = now - flushed >= UPDATE_SECONDS or events.waiting >= MAX_UPDATE_ITEMS
            if not (is_due or self._stop.is_set() or (not has_cursor and events.reached)):
                continue
            is_live, quiet = self._is_live(events), now - heard
            is_silent = not events.seen and now - posted >= self._settings.silence_seconds
            is_spent = quiet >= (QUIET_SECONDS if is_live else STALL_SECONDS)
            if is_silent or (self._once and (is_spent or self._is_done(events))):
                yield from self._last_update(events)
                return
            update = events.flush(caught_up=is_live and (events.has_news or quiet >= QUIET_SECONDS))
            yield update
            if self._stop.is_set():
                return
            has_cursor = events.reached is not None
            # Timed from the commit's end, or a slow one would be followed by an update of one.
            flushed = time.monotonic()
            if update.seen:
                posted = flushed

    def _last_update(self, events: Events) -> Iterator[SourceUpdate]:
        """The server has no more to give. That is trouble unless it had reached the present."""
        is_live = self._is_live(events) or (self._once and events.has_reached(self._made_at))
        yield events.flush(caught_up=is_live)
        if not is_live:
            detail = (
                f"{server_of(self._settings.url)} answers, but has stopped short of the present."
            )
            raise Trouble("silent", detail, wait=self._settings.interval)

    def _is_live(self, events: Events) -> bool:
        """With no event yet, the stream was joined at the present, unless the url says not."""
        if events.reached is None:
            return "cursor" not in dict(parse_qsl(urlsplit(self._settings.url).query))
        return events.has_reached(datetime.now(UTC) - LIVE_LAG)

    def _is_done(self, events: Events) -> bool:
        has_listened = time.monotonic() - self._made_clock >= QUIET_SECONDS
        return has_listened and events.has_reached(self._made_at)

    def _connect(self, stack: ExitStack, events: Events) -> ClientConnection:
        url = self._settings.url
        given = urlsplit(url).path
        for path in [given] if given else [_V2_PATH, _V1_PATH]:
            positions = events.positions(by_sequence=not path.endswith(_V1_PATH))
            # The last, with no cursor, starts live.
            for position in [*positions, None]:
                try:
                    return stack.enter_context(self._open_compressed(path, position))
                except InvalidStatus as refusal:
                    status = refusal.response.status_code
                    if not _is_too_old(refusal):
                        break
                    events.is_outdated = True
                except (OSError, WebSocketException) as error:
                    raise unreachable(url, error) from None
            if status != 404:
                break
        raise _refusal(url, status)

    def _open_compressed(self, path: str, position: int | None) -> ClientConnection:
        """Or not compressed, if the server will have it no other way."""
        url = self._settings.url
        if path.endswith(_V1_PATH):
            # Its zstd needs a dictionary that no server gives out.
            return _open(_address(url, path, position), compression="deflate")
        # A second try is for a dictionary that the server has just retired.
        for _ in range(2 * self._may_compress):
            self._dictionary = self._dictionary or current_dictionary(url)
            if self._dictionary is None:
                break
            try:
                return _open(
                    f"{_address(url, path, position)}&zstdDictionary={self._dictionary.id}"
                )
            except InvalidStatus as refusal:
                if refusal.response.status_code != 400 or _is_too_old(refusal):
                    raise
                self._dictionary = None
        return _open(_address(url, path, position))


def _address(url: str, path: str, position: int | None) -> str:
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query) if pair[0] not in _OVERRULED]
    query.append(("wantedCollections" if path.endswith(_V1_PATH) else "collections", COLLECTION))
    if position is not None:
        # A cursor in the address says only where the first run starts.
        query = [*(pair for pair in query if pair[0] != "cursor"), ("cursor", str(position))]
    return parts._replace(path=path, query=urlencode(query)).geturl()


def _open(address: str, *, compression: str | None = None) -> ClientConnection:
    return connect(
        address,
        compression=compression,
        open_timeout=TIMEOUT_SECONDS,
        close_timeout=1,
        # Our pings would time out behind a full queue. Silence is timed instead.
        ping_interval=None,
        max_size=MAX_FRAME_BYTES,
        max_queue=MAX_QUEUED_FRAMES,
    )


def _is_too_old(refusal: InvalidStatus) -> bool:
    return b"CursorTooOld" in refusal.response.body


def _refusal(url: str, status: int) -> Trouble:
    if status == 429 or status >= 500:
        return Trouble("outage", f"{server_of(url)} answered {status}.")
    # With no token to be wrong, this can be a passing fault of a proxy: try again soon.
    return Trouble(
        "refused",
        f"{server_of(url)} answered {status}. Check that the source's url is a Jetstream server's.",
        wait=60,
    )
