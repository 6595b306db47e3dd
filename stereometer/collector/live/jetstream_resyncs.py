"""Bluesky: a `#sync` withdraws an account's posts, and those that still exist are sent again."""

from datetime import datetime, timedelta
from typing import NamedTuple

from stereometer.records import Deletion, Post

# Nothing marks the end of the posts that are sent again. One that takes longer is taken back.
WAIT = timedelta(minutes=5)


class Resync(NamedTuple):
    time: datetime
    sequence: int | None
    sent_again: set[str]


class Resyncs:
    """Those still waiting for their posts. A new connection has to read them from the start."""

    def __init__(self, source: str) -> None:
        self._source = source
        # By author, oldest first.
        self._open: dict[str, Resync] = {}

    @property
    def oldest(self) -> Resync | None:
        return next(iter(self._open.values()), None)

    def begin(self, author: str, time: datetime, sequence: int | None) -> None:
        self._open.pop(author, None)
        self._open[author] = Resync(time, sequence, set())

    def note(self, post: Post) -> None:
        if resync := self._open.get(post.author or ""):
            resync.sent_again.add(post.id)

    def ended_by(self, time: datetime) -> list[Deletion]:
        ended = []
        while (resync := self.oldest) and time - resync.time > WAIT:
            del self._open[author := next(iter(self._open))]
            spared = frozenset(resync.sent_again)
            ended.append(Deletion(self._source, "resync", author, resync.time, spared))
        return ended
