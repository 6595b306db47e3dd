"""A local HTTP server whose next answers can be replaced by faults."""

import json
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit


class Request(NamedTuple):
    method: str
    path: str
    query: dict  # the value, or for a name like id[] the list of them
    token: str | None
    body: bytes


class Answer(NamedTuple):
    status: int
    body: Any = None  # bytes are sent as they are
    headers: tuple = ()


DROP, STALL = "drop", "stall"


class Server:
    """`answer` gives the usual answer. Requests whose path holds `faulty` take from `faults`."""

    faulty = "/"

    def __init__(self):
        self.requests = []
        # None lets one request through.
        self.faults = deque()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def asked(self, part):
        return [request for request in self.requests if part in request.path]

    def handle(self, request):
        self.requests.append(request)
        fault = self.faults.popleft() if self.faults and self.faulty in request.path else None
        if fault == STALL:
            self._closing.wait()
        return None if fault in (DROP, STALL) else fault or self.answer(request)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        query = {k: v if k.endswith("[]") else v[0] for k, v in parse_qs(parts.query).items()}
        token = self.headers.get("Authorization", "").removeprefix("Bearer ") or None
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, parts.path.rstrip("/"), query, token, body)
        if (answer := self.server.owner.handle(request)) is None:
            return
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        with suppress(ConnectionError):  # the client may have been killed
            self.send_response(answer.status)
            for name, value in [("Content-Length", len(body)), *answer.headers]:
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass
