"""What all live sources have in common."""

import logging
from collections.abc import Callable, Generator, Iterable
from datetime import datetime
from typing import Any, Protocol
from urllib.parse import urlsplit

from stereometer.collector.platforms.fields import BadRecord
from stereometer.errors import StereometerError
from stereometer.records import Post
from stereometer.records.live import Cursor, GapReason, SourceUpdate

TIMEOUT_SECONDS = 15

# At DEBUG level, these libraries log tokens, posts and signed addresses.
for _library in ("tweepy.client", "websockets.client", "urllib3.connectionpool"):
    logging.getLogger(_library).setLevel(logging.WARNING)


class Source(Protocol):
    def read(self, cursor: Cursor) -> Generator[SourceUpdate]:
        """Read on from a stored cursor. Each update is committed before the next is asked for."""


class Trouble(StereometerError):
    """A source can't be read just now. The message holds no token, author or text."""

    def __init__(
        self,
        reason: GapReason,
        detail: str,
        *,
        wait: float | None = None,
        since: datetime | None = None,
    ) -> None:
        super().__init__(detail)
        self.reason = reason
        # Seconds until it is worth trying again, if the server said.
        self.wait = wait
        # How far back posts are lacking, where the cursor does not say.
        self.since = since


def server_of(url: str) -> str:
    return urlsplit(url).netloc


def unreachable(url: str, error: BaseException) -> Trouble:
    """Names the first cause, by its type or the system's words: libraries quote what they read."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    words = error.strerror if isinstance(error, OSError) else None
    return Trouble(
        "outage",
        f"No usable answer from {server_of(url)} ({words or type(error).__name__}). Check the "
        "network and the source's url.",
    )


def readable_posts(objects: Iterable[Any], convert: Callable[[Any], Post]) -> list[Post]:
    """One malformed object must not cost the rest of its page."""
    posts = []
    for each in objects:
        try:
            posts.append(convert(each))
        except BadRecord:
            continue
    return posts
