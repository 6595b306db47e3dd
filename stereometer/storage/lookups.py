"""Find the stored posts and tombstones that a batch touches.

DuckDB has to scan for them, and its own indexes are slow to write at random places. A replay's
batches are large enough to repay a scan. A monitor commits a few posts each second, so it keeps an
`Index` in memory: 16 bytes for each post, and 8 for each tombstone.
"""

from collections.abc import Iterable
from datetime import date
from uuid import uuid4

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from stereometer.storage import meta
from stereometer.storage.store import Db

# Takes a new value whenever posts or tombstones are added, or tombstones dropped.
_STAMP = "lookups"
# Beside another writer, such as a replay, an index would be out of date before it repaid loading.
_QUIET_COMMITS = 10
# A post's entry is a hash of its id or author, with its day in the lowest bits.
_DAY_MASK = np.uint64(2**22 - 1)
_DAY = "(created_at AT TIME ZONE 'UTC')::DATE - DATE '0001-01-01' + 1"
_MOST_DAYS = 40

Numbers = NDArray[np.uint64]


class _SortedNumbers:
    """Additions wait in a short array, so that each does not move the long one."""

    def __init__(self, numbers: Numbers) -> None:
        self._long, self._short = np.sort(numbers), numbers[:0].copy()

    def add(self, numbers: Numbers) -> None:
        self._short = _merged(self._short, numbers)
        if len(self._short) > 100_000:
            self._long, self._short = _merged(self._long, self._short), numbers[:0]

    def between(self, lows: Numbers, highs: Numbers) -> Numbers:
        found = [lows[:0]]
        for part in (self._long, self._short):
            starts, ends = part.searchsorted(lows), part.searchsorted(highs, side="right")
            found += [part[starts[hit] : ends[hit]] for hit in np.flatnonzero(starts < ends)]
        return np.concatenate(found)


class Index:
    """Use it only inside a transaction. It notices other writers, and its own rollbacks."""

    def __init__(self) -> None:
        self._stamp: str | None = None
        self._quiet_commits = 0
        self._loaded: tuple[_SortedNumbers, _SortedNumbers] | None = None

    def prepare(self, db: Db) -> None:
        if meta.get(db, _STAMP) != self._stamp:
            self._loaded, self._quiet_commits = None, 0
        if self._loaded is None and self._quiet_commits >= _QUIET_COMMITS:
            entries = _SortedNumbers(_entries(db, "posts"))
            self._loaded = entries, _SortedNumbers(_numbers(db, "SELECT digest FROM tombstones"))

    def find_posts(self, db: Db, names: str) -> None:
        """Make `held`: the stored posts whose id or author is among the query's results."""
        near = "true"
        if self._loaded:
            keys = _numbers(db, f"SELECT hash(name) FROM ({names}) AS _(name)")
            entries = self._loaded[0].between(keys & ~_DAY_MASK, keys | _DAY_MASK)
            near = _on_days((entries & _DAY_MASK).tolist())
        db.execute(
            f"""
            CREATE OR REPLACE TEMP TABLE held AS SELECT * EXCLUDE (text) FROM posts
            WHERE ({near}) AND (id IN ({names}) OR author IN ({names}))
            """
        )

    def find_tombstones(self, db: Db, digests: str) -> None:
        """Make `struck`: the tombstones among the query's results."""
        found = f"SELECT digest, lapses_at FROM tombstones WHERE digest IN ({digests})"
        if self._loaded:
            wanted = _numbers(db, digests)
            db.register("known", pa.table({"digest": self._loaded[1].between(wanted, wanted)}))
            found = "SELECT digest, NULL::TIMESTAMPTZ AS lapses_at FROM known"
        db.execute(f"CREATE OR REPLACE TEMP TABLE struck AS {found}")

    def note(self, db: Db, *, posts: str, tombstones: str) -> None:
        """These tables hold what the transaction added."""
        self._stamp = outdate(db)
        self._quiet_commits += 1
        if self._loaded:
            self._loaded[0].add(_entries(db, posts))
            self._loaded[1].add(_numbers(db, f"SELECT digest FROM {tombstones}"))


def outdate(db: Db) -> str:
    """Make every index load again."""
    meta.put(db, _STAMP, stamp := uuid4().hex)
    return stamp


def days_of(db: Db, table: str) -> str:
    """A test of `created_at` that passes this table's rows, and lets a scan skip most others."""
    return _on_days(_numbers(db, f"SELECT DISTINCT {_DAY} FROM {table}").tolist())


def _on_days(ordinals: Iterable[int]) -> str:
    days = [date.fromordinal(each) for each in sorted(set(ordinals))]
    spans = [(days[0], days[-1])] if len(days) > _MOST_DAYS else [(day, day) for day in days]
    tests = [
        f"created_at BETWEEN '{first} 00:00:00Z' AND '{last} 23:59:59.999999Z'"
        for first, last in spans
    ]
    return " OR ".join(tests) or "false"


def _entries(db: Db, table: str) -> Numbers:
    entry = f"(hash(name) | {_DAY_MASK}::UBIGINT) - ({_DAY_MASK} - day)::UBIGINT"
    names = f"SELECT unnest([id, author]) AS name, {_DAY} AS day FROM {table}"
    return _numbers(db, f"SELECT {entry} FROM ({names}) WHERE name IS NOT NULL")


def _numbers(db: Db, query: str) -> Numbers:
    (column,) = db.execute(query).fetchnumpy().values()
    return np.asarray(column, dtype=np.uint64)


def _merged(ordered: Numbers, more: Numbers) -> Numbers:
    more = np.sort(more)
    return np.insert(ordered, ordered.searchsorted(more), more)
