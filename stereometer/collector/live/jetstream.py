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

from stereometer.collector.live.jetstream_events import Events
from stereometer.collector.live.source import TIMEOUT_SECONDS, Trouble, server_of, unreachable
from stereometer.collector.platforms.bluesky import COLLECTION
from stereometer.config.sources import BlueskySettings
from stereometer.records.live import Cursor, Harvest

HARVEST_SECONDS = 2.0
# A server that sends nothing for this long has nothing more to replay.
QUIET_SECONDS = 5.0
# Together these bound memory. While both are full, the server has to wait.
MAX_HARVEST_ITEMS = 20_000
MAX_QUEUED_FRAMES = 1024

_V1_PATH = "/subscribe"
_V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
# A pasted address may have these. They would hide deletions, or make the frames unreadable.
_OVERRULED = {"collections", "wantedCollections", "kinds", "compress"}
# Far above what the protocol lets a record be.
_MAX_FRAME_BYTES = 2**23
_WAKE_SECONDS = 0.2
_LIVE_LAG = timedelta(minutes=1)


class Jetstream:
    """Reads until stopped or, if `once`, until it reaches the time at which it was made."""

    def __init__(self, name: str, settings: BlueskySettings, *, stop: Event, once: bool) -> None:
        self._name = name
        self._settings = settings
        self._stop = stop
        self._once = once
        self._made_at = datetime.now(UTC)
        self._made_clock = time.monotonic()

    def read(self, cursor: Cursor) -> Generator[Harvest]:
        url = self._settings.url
        events = Events(self._name, server_of(url), cursor)
        with ExitStack() as stack:
            socket = self._connect(stack, events)
            try:
                yield from self._harvests(socket, events)
            except ConnectionClosed as closed:
                # Servers also close when replay catches up with live, so one that had news is
                # asked again.
                is_spent = isinstance(closed, ConnectionClosedOK) and not events.has_news
                if self._once and not events.error and (is_spent or self._is_done(events)):
                    yield events.harvest(caught_up=True)
                    return
                if events.has_news:
                    yield events.harvest(caught_up=False)
                said = f" ({events.error})" if events.error else ""
                raise Trouble("outage", f"{server_of(url)} closed the connection{said}.") from None

    def _harvests(self, socket: ClientConnection, events: Events) -> Iterator[Harvest]:
        heard = posted = harvested = time.monotonic()
        # The very first event goes out at once: with no cursor, a restart could not go back.
        has_cursor = events.reached is not None
        while True:
            with suppress(TimeoutError):
                events.take(socket.recv(timeout=_WAKE_SECONDS, decode=False))
                heard = time.monotonic()
            now = time.monotonic()
            is_due = now - harvested >= HARVEST_SECONDS or events.waiting >= MAX_HARVEST_ITEMS
            if not (is_due or self._stop.is_set() or (not has_cursor and events.reached)):
                continue
            is_quiet = now - heard >= QUIET_SECONDS
            is_silent = not events.seen and now - posted >= self._settings.silence_seconds
            is_over = is_silent or (self._once and (is_quiet or self._is_done(events)))
            is_live = events.has_news and events.has_reached(datetime.now(UTC) - _LIVE_LAG)
            harvest = events.harvest(caught_up=is_over or is_quiet or is_live)
            yield harvest
            if is_over or self._stop.is_set():
                return
            has_cursor = events.reached is not None
            # Timed from the commit's end, or a slow one would be followed by a harvest of one.
            harvested = time.monotonic()
            if harvest.seen:
                posted = harvested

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
                    return stack.enter_context(_open(_address(url, path, position)))
                except InvalidStatus as refusal:
                    status = refusal.response.status_code
                    if b"CursorTooOld" not in refusal.response.body:
                        break
                    events.is_outdated = True
                except (OSError, WebSocketException) as error:
                    raise unreachable(url, error) from None
            if status != 404:
                break
        raise _refusal(url, status)


def _address(url: str, path: str, position: int | None) -> str:
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query) if pair[0] not in _OVERRULED]
    query.append(("wantedCollections" if path.endswith(_V1_PATH) else "collections", COLLECTION))
    if position is not None:
        # A cursor in the address says only where the first run starts.
        query = [*(pair for pair in query if pair[0] != "cursor"), ("cursor", str(position))]
    return parts._replace(path=path, query=urlencode(query)).geturl()


def _open(address: str) -> ClientConnection:
    return connect(
        address,
        compression=None,
        open_timeout=TIMEOUT_SECONDS,
        close_timeout=1,
        # Our pings would time out behind a full queue. Silence is timed instead.
        ping_interval=None,
        max_size=_MAX_FRAME_BYTES,
        max_queue=MAX_QUEUED_FRAMES,
    )


def _refusal(url: str, status: int) -> Trouble:
    if status == 429 or status >= 500:
        return Trouble("outage", f"{server_of(url)} answered {status}.")
    # With no token to be wrong, this can be a passing fault of a proxy: try again soon.
    return Trouble(
        "refused",
        f"{server_of(url)} answered {status}. Check that the source's url is a Jetstream server's.",
        wait=60,
    )
