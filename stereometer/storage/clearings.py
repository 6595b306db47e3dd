"""Keep a slow reader from storing words that were cleared from the study while it worked."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from stereometer.storage import meta
from stereometer.storage.store import Db, Store

_KEY = "clearing"


class Overtaken(Exception):
    """What was computed may hold erased words, so it has to be computed again."""


def begin(db: Db) -> None:
    """Before erased words are cleared from the aggregates."""
    meta.put(db, _KEY, uuid4().hex)


def latest(db: Db) -> str | None:
    return meta.get(db, _KEY)


@contextmanager
def write_after(store: Store, clearing: str | None) -> Iterator[Db]:
    """A transaction, unless a clearing has begun since this one."""
    with store.write() as db:
        if latest(db) != clearing:
            raise Overtaken
        yield db
