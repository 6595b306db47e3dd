"""A local Jetstream, versions 1 and 2, that replays a log of events and injects faults."""

import json
import random
import socket
import threading
import time as clock
from bisect import bisect_left
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import zstandard
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response
from websockets.sync.server import serve

COLLECTION = "app.bsky.feed.post"
V2 = "network.bsky.jetstream.subscribeEvents"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Event(NamedTuple):
    time: datetime
    did: str
    kind: str
    fields: dict

    @property
    def micros(self):
        return (self.time - EPOCH) // timedelta(microseconds=1)


def commit(time, did, key, operation="create", text=None, created=None):
    fields = {"rev": "3l", "operation": operation, "collection": COLLECTION, "rkey": key}
    if text is not None:
        record = {"createdAt": (created or time).isoformat(), "langs": ["en"], "text": text}
        fields |= {"cid": "bafyrei" + "a" * 52, "record": {"$type": COLLECTION, **record}}
    return Event(time, did, "commit", fields)


def account(time, did, status):
    """With no status, it is active."""
    # The inner seq is the relay's, and no cursor.
    state = {"active": False, "status": status} if status else {"active": True}
    return Event(time, did, "account", {"account": {**state, "did": did, "seq": 999_999_999}})


def sync(time, did):
    return Event(time, did, "sync", {"sync": {"did": did, "rev": "3l", "seq": 999_999_999}})


def key_at(time):
    """A record key, which holds its time."""
    number = (time - EPOCH) // timedelta(microseconds=1) << 10
    return "".join("234567abcdefghijklmnopqrstuvwxyz"[number >> n & 31] for n in range(60, -5, -5))


@cache
def dictionary(number):
    events = (commit(EPOCH, f"did:plc:{n}", f"key{n}", text=f"Post {n}") for n in range(200))
    samples = [_frame(event, seq, 2).encode() for seq, event in enumerate(events)]
    return zstandard.train_dictionary(2048, samples, dict_id=number, k=200, d=8)


@dataclass
class Fault:
    """What goes wrong on one connection."""

    status: int | None = None  # answer this instead of upgrading
    after: int | None = None  # frames to send before `end`
    end: str = "abort"  # or close, error, stall, pause
    seconds: float = 0  # of the pause
    shuffle: int = 1  # reorder within windows of this size
    repeat: bool = False
    drop: tuple = ()  # places in the log to pass over
    junk: tuple = ()  # frames to send first


class Jetstream:
    def __init__(self, log=None, first_seq=1001):
        self.log = [] if log is None else log
        self.first_seq = first_seq
        # Events before this index can no longer be replayed.
        self.kept_from = 0
        # Events from this index on count as happening just after a client with no cursor joins.
        # None is the end of the log.
        self.live_from = 0
        self.faults = deque()
        self.down = False
        self.versions = {1, 2}
        self.close_at_end = False
        self.queries = []
        # The ids of the dictionaries that version 2 takes, and gives out. None is no dictionary.
        self.dictionary_id = self.given_id = 7
        # The compression of each connection.
        self.compressions = []
        self._closing = threading.Event()
        self._server = serve(self._stream, "127.0.0.1", 0, process_request=self._check)
        self.root = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        self.urls = {1: f"{self.root}/subscribe", 2: f"{self.root}/xrpc/{V2}"}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()

    def post(self, text, *, did=None, time=None, created=None):
        """Returns the author and the key."""
        did, key = did or f"did:plc:writer{len(self.log)}", f"key{len(self.log)}"
        self.log.append(commit(time or datetime.now(UTC), did, key, text=text, created=created))
        return did, key

    def _check(self, connection, request):
        parts = urlsplit(request.path)
        query = {name: values[0] for name, values in parse_qs(parts.query).items()}
        if parts.path == "/xrpc/network.bsky.jetstream.getZstdDictionary":
            return self._give_dictionary(connection)
        self.queries.append(query)
        connection.query = query
        connection.version = {"/subscribe": 1, f"/xrpc/{V2}": 2}.get(parts.path)
        connection.fault = self.faults.popleft() if self.faults else Fault()
        if self.down or connection.fault.status:
            return connection.respond(connection.fault.status or 503, "unavailable")
        if connection.version not in self.versions:
            return connection.respond(404, "not found")
        if connection.version == 2 and "wantedCollections" in query:
            return connection.respond(400, '{"error": "InvalidRequest"}')
        if query.get("zstdDictionary", str(self.dictionary_id)) != str(self.dictionary_id):
            return connection.respond(400, '{"error": "UnknownZstdDictionary"}')
        if connection.version == 2 or not self.dictionary_id:
            connection.protocol.available_extensions = None
        cursor = int(query.get("cursor", 10**15))
        if self.kept_from and cursor < self.first_seq + self.kept_from:
            return connection.respond(400, '{"error": "CursorTooOld"}')
        return None

    def _give_dictionary(self, connection):
        if not self.given_id or 2 not in self.versions:
            return connection.respond(404, "not found")
        body = dictionary(self.given_id).as_bytes()
        return Response(200, "OK", Headers({"Content-Length": str(len(body))}), body)

    def _stream(self, connection):
        fault = connection.fault
        is_zstd = "zstdDictionary" in connection.query
        packer = is_zstd and zstandard.ZstdCompressor(dict_data=dictionary(self.dictionary_id))
        is_deflated = connection.protocol.extensions
        self.compressions.append("zstd" if is_zstd else "deflate" if is_deflated else None)
        with suppress(ConnectionClosed):
            for sent, frame in enumerate(self._frames(connection)):
                if sent == fault.after and fault.end == "pause":
                    clock.sleep(fault.seconds)
                elif sent == fault.after:
                    self._end(connection, fault.end)
                    return
                is_packed = packer and isinstance(frame, str)
                connection.send(packer.compress(frame.encode()) if is_packed else frame)

    def _end(self, connection, how):
        if how == "error":
            connection.send(json.dumps({"$type": "error", "error": "ConsumerTooSlow"}))
        elif how == "abort":
            connection.socket.shutdown(socket.SHUT_WR)
        if how in ("abort", "stall"):
            connection.recv()

    def _frames(self, connection):
        fault, shuffler = connection.fault, random.Random(len(self.queries))
        yield from fault.junk
        index = self._start(connection.query)
        if index < self.kept_from:
            index = self.kept_from
            if connection.version == 2:
                yield _message({"$type": f"{V2}#info", "name": "OutdatedCursor"})
        while not self._closing.is_set() and not self.down:
            window = list(range(index, min(index + fault.shuffle, len(self.log))))
            if not window:
                if self.close_at_end:
                    return
                with suppress(TimeoutError):
                    connection.recv(timeout=0.02)
            index += len(window)
            shuffler.shuffle(window)
            for each in window * (1 + fault.repeat):
                event = self.log[each]
                is_wanted = event.kind == connection.query.get("kinds", event.kind)
                is_wanted &= event.kind != "sync" or connection.version == 2
                if is_wanted and each not in fault.drop:
                    yield _frame(event, self.first_seq + each, connection.version)

    def _start(self, query):
        if "cursor" not in query:
            return len(self.log) if self.live_from is None else self.live_from
        cursor = int(query["cursor"])
        if cursor >= 10**15:
            return bisect_left(self.log, cursor, key=lambda event: event.micros)
        return min(max(cursor - self.first_seq, 0), len(self.log))


def _frame(event, seq, version):
    if version == 1:
        fields = {"commit": event.fields} if event.kind == "commit" else event.fields
        return json.dumps({"did": event.did, "time_us": event.micros, "kind": event.kind, **fields})
    time = event.time.isoformat(timespec="microseconds").replace("+00:00", "Z")
    head = {"$type": f"{V2}#{event.kind}", "did": event.did, "seq": seq, "time": time}
    return _message(head | event.fields)


def _message(payload):
    return json.dumps({"$type": "message", "payload": payload})
