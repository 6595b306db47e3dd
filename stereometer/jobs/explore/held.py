"""Statements' numbers, kept in memory so that a change of filter need not read them again.

No text is kept. A period is read again once its version has changed.
"""

import threading
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.types import union_categoricals

from stereometer.analysis.copies import bear_on_copies
from stereometer.jobs.explore.memory import Memory
from stereometer.jobs.explore.scope import Scope
from stereometer.records.attributes import COMMUNITY, THREAD, is_recounted
from stereometer.storage import browsing, instruments
from stereometer.storage.statements import Criteria, count_by_group

# About 160 MB a million. A group with a correction is held twice.
_MOST_STATEMENTS = 2_500_000
# Bounds the memory that reading takes, on top of that.
_STATEMENTS_READ = 250_000
_PRINT_BYTES = 65
_DERIVED = ["fingerprint", "post", "author_number", "thread_number"]
_WORDS = ("period", "term", "stance", "aspect")


@dataclass(frozen=True)
class _Held:
    """One group's, from one source, in the order of time."""

    attributes: frozenset[str]
    versions: dict[str, object] = field(default_factory=dict)
    # A row has its `fingerprint` only if that bears on copies, since finding those is slow.
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    prints: NDArray[np.uint8] = field(default_factory=lambda: np.empty((0, _PRINT_BYTES), np.uint8))


@dataclass(frozen=True)
class Picked:
    """Some of a group's rows. They are copied only when they are `joined`."""

    rows: pd.DataFrame
    at: NDArray[np.intp]


_HELD = Memory[_Held](_MOST_STATEMENTS, lambda held: len(held.rows))
_READING = threading.Lock()


def statements(scope: Scope, *, by: str = "", counted: bool = True) -> pd.DataFrame:
    """The selection's, group by group, without their text. The attribute `by` is their `value`.

    `post` numbers each group's posts in order. `author_number` and `thread_number` also count
    within a group, and are -1 for none.
    """
    return joined(by_group(scope, by=by, counted=counted))


def by_group(
    scope: Scope, *, by: str = "", counted: bool = True, columns: Collection[str] | None = None
) -> dict[str, Picked]:
    named = {each.name for each in scope.where} | ({by} if by else set())
    found, ends = {}, [scope.span.start, scope.span.end]
    for group, held in _up_to_date(scope, named).items():
        rows, (start, end) = held.rows, held.rows["created_at"].searchsorted(ends)
        keep = rows["counted"].to_numpy() | (not counted or is_recounted(scope.having))
        for each in scope.having:
            column = rows[each.name if each.own else f"where {each.name}"].cat
            # The last place is for those with no value.
            keep &= np.append(column.categories.isin(each.values), False).take(column.codes)
        # As in statements.read, threads that are asked about are no sample of others.
        rows = rows.assign(thread=np.nan, thread_number=-1) if THREAD in named else rows
        rows = rows.assign(value=rows[f"where {by}"]) if by else rows
        wanted = columns or [name for name in rows.columns if not name.startswith("where ")]
        found[group] = Picked(rows[list(wanted)], start + np.flatnonzero(keep[start:end]))
    return found


def joined(groups: dict[str, Picked]) -> pd.DataFrame:
    codes = np.repeat(np.arange(len(groups)), [len(each.at) for each in groups.values()])
    names = pd.Categorical.from_codes(codes, pd.Index(groups, dtype="str"))
    return _joined([each.rows.take(each.at) for each in groups.values()]).assign(group=names)


def _up_to_date(scope: Scope, attributes: set[str]) -> dict[str, _Held]:
    folder, wanted = scope.folder, scope.versions()
    place = folder.path, scope.source, scope.corrected
    with _READING:
        found = {name: _HELD.held((place, name)) for name in wanted}
        kept = frozenset({COMMUNITY}).union(
            attributes, *(each.attributes for each in found.values() if each)
        )
        held = {
            name: each if each and attributes <= each.attributes else _Held(kept)
            for name, each in found.items()
        }
        stale = {
            name: periods
            for name, its in wanted.items()
            if (periods := {p for p in its if held[name].versions.get(p) != its[p]})
            or not len(held[name].rows.columns)
        }
        for names in _readings(scope, stale):
            periods = set().union(*(stale[name] for name in names))
            criteria = Criteria(source=scope.source, groups=names, periods=periods)
            with folder.store.read() as db:
                instruments.refuse_if_mixed(db)
                table = browsing.without_text(db, criteria, sorted(kept), corrected=scope.corrected)
            for name in names:
                own = table.filter(pc.equal(table["group"], name)).drop_columns("group")
                # A period with no version in this span is read only because another group's was.
                versions = held[name].versions | {p: wanted[name].get(p) for p in periods}
                held[name] = _renewed(held[name], own, periods, versions)
                _HELD.keep((place, name), held[name])
            del table, own
            # Arrow would keep what it read, in case it is needed again.
            pa.default_memory_pool().release_unused()
    return held


def _readings(scope: Scope, stale: dict[str, set[str]]) -> list[list[str]]:
    """The groups to read at a time."""
    if len(stale) < 2:
        return [[name] for name in stale]
    criteria = Criteria(source=scope.source, groups=stale, periods=set().union(*stale.values()))
    with scope.folder.store.read() as db:
        sizes = count_by_group(db, criteria)
    return batches({name: sizes[name] for name in stale}, _STATEMENTS_READ)


def batches(sizes: dict[str, int], enough: int) -> list[list[str]]:
    """Of whole groups, the largest first."""
    found: list[list[str]] = [[]]
    for group in sorted(sizes, key=lambda group: -sizes[group]):
        if sum(sizes[each] for each in found[-1]) >= enough:
            found.append([])
        found[-1].append(group)
    return found


def _renewed(held: _Held, table: pa.Table, periods: set[str], versions: dict[str, object]) -> _Held:
    """With these periods' statements replaced."""
    blank = pa.scalar(bytes(_PRINT_BYTES), table["fingerprint"].type)
    packed = table["fingerprint"].fill_null(blank).cast(pa.binary(_PRINT_BYTES)).combine_chunks()
    prints = np.frombuffer(packed.buffers()[1] or b"", np.uint8, len(table) * _PRINT_BYTES)
    prints = prints.reshape(-1, _PRINT_BYTES)
    words = [*_WORDS, *(f"where {name}" for name in held.attributes)]
    others = [name for name in table.column_names if name.startswith("where ")]
    table = table.append_column("known", table["fingerprint"].is_valid())
    rows = table.drop_columns(["fingerprint", *set(others).difference(words)]).to_pandas()
    rows = rows.astype(dict.fromkeys(words, "category")).assign(needed=False)
    fresh = np.ones(len(rows), bool)
    if len(held.rows):
        stays = ~held.rows["period"].isin(periods).to_numpy()
        rows = _joined([held.rows.drop(columns=_DERIVED)[stays], rows])
        prints, fresh = np.vstack([held.prints[stays], prints]), rows.index >= stays.sum()
        if not rows["created_at"].is_monotonic_increasing:
            order = rows["created_at"].argsort(kind="stable").to_numpy()
            rows, prints, fresh = rows.iloc[order], prints[order], fresh[order]
    known, needed = np.flatnonzero(rows["known"]), rows["needed"].to_numpy(copy=True)
    needed[known[bear_on_copies(prints[known], fresh[known])]] = True
    # The column shares its bytes with `prints`.
    buffers = [pa.array(needed).buffers()[1], pa.py_buffer(prints.ravel())]
    packed = pa.Array.from_buffers(packed.type, len(rows), buffers)
    rows = rows.reset_index(drop=True).assign(
        needed=needed,
        fingerprint=pd.arrays.ArrowExtensionArray(packed),
        post=lambda rows: rows["post_id"].ne(rows["post_id"].shift()).cumsum(),
        author_number=pd.factorize(rows["author"])[0].astype(np.int32),
        thread_number=pd.factorize(rows["thread"])[0].astype(np.int32),
    )
    return _Held(held.attributes, versions, rows, prints)


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """pandas would turn categories that differ into text."""
    if len(parts) == 1:
        return parts[0].reset_index(drop=True)
    words = parts[0].select_dtypes("category").columns
    found = pd.concat([each.drop(columns=words) for each in parts], ignore_index=True)
    for name in words:
        found[name] = union_categoricals([each[name] for each in parts], sort_categories=True)
    return found
