"""Mastodon: keep all of this process's requests to one server within its rate limits."""

import time
from functools import cache
from threading import Lock
from typing import Any
from urllib.parse import parse_qs, urlsplit

import requests

# A server allows 300 requests in each window. Paged ones count in both.
WINDOW_SECONDS = 300
PAGED_WINDOW_SECONDS = 900

_PAGING = {"min_id", "max_id", "since_id"}
# So many may go at once, and so many more in a window. The rest of the 300 is a margin.
_BURST = 20
_STEADY = 270


class _Limit:
    def __init__(self, window: float) -> None:
        self._spacing = window / _STEADY
        # When the requests made so far will have been paid for, at the steady rate.
        self._paid_at = 0.0
        self._lock = Lock()

    def wait(self) -> None:
        with self._lock:
            now = time.monotonic()
            self._paid_at = max(self._paid_at, now) + self._spacing
            delay = self._paid_at - now - _BURST * self._spacing
        time.sleep(max(delay, 0))


class Pace:
    def __init__(self) -> None:
        self._all = _Limit(WINDOW_SECONDS)
        self._paged = _Limit(PAGED_WINDOW_SECONDS)
        # Other programs may share the limits. The server says when they are spent, in Unix time.
        self.spent_until = 0.0

    def wait(self, url: str) -> None:
        if _PAGING & parse_qs(urlsplit(url).query).keys():
            self._paged.wait()
        self._all.wait()


@cache
def pace_of(server: str) -> Pace:
    """Sources, timelines and deletion checks all share it."""
    return Pace()


class PacedSession(requests.Session):
    """Mastodon.py makes requests of its own, and these count too."""

    def __init__(self, pace: Pace) -> None:
        super().__init__()
        self._pace = pace

    def send(self, request: Any, **options: Any) -> requests.Response:
        self._pace.wait(request.url)
        return super().send(request, **options)
