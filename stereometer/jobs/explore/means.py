"""A selection's means, by the same functions that make the stored ones."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from stereometer.analysis.estimates import KEYS, means_by
from stereometer.analysis.numbering import cell_numbers, firsts
from stereometer.analysis.uncorrected import COLUMNS, beside, with_counts
from stereometer.analysis.voices import voices
from stereometer.jobs.explore import held
from stereometer.jobs.explore.memory import Memory
from stereometer.jobs.explore.scope import Scope
from stereometer.records import AXES
from stereometer.storage import corrections

# Larger batches outgrow the processor's cache. Smaller ones spend their time in pandas' overhead.
_BATCH_STATEMENTS = 100_000
_THREADS = min(os.cpu_count() or 1, 4)
_NEEDED = ["created_at", "post", "author_number", "thread_number", "stance", "fingerprint", *AXES]

# Each group's, so that a new post or another choice of groups leaves the others alone.
_MEANS = Memory[pd.DataFrame](300_000, lambda table: len(table) + 200)
_CORRECTIONS = Memory[pd.DataFrame](100_000, lambda table: len(table) + 1_000)


def means(
    scope: Scope, *, periods: bool = False, terms: bool = False, by: str = ""
) -> pd.DataFrame:
    """Rows like those of `estimates`: over the whole span, in which an author counts once.

    Or a row for each of its `periods`, for each of its `terms`, or for each `value` of `by`.
    """
    found = _means(scope, periods=periods, terms=terms, by=by)
    return beside(found, uncorrected(scope, periods=periods, terms=terms, by=by))


def uncorrected(
    scope: Scope, *, periods: bool = False, terms: bool = False, by: str = ""
) -> pd.DataFrame:
    """Those means as the instrument made them, wherever people have corrected some."""

    def read() -> pd.DataFrame:
        with scope.folder.store.read() as db:
            criteria = replace(scope.criteria, groups=scope.names)
            return corrections.in_force(db, criteria, by=by or None)

    if not scope.holdings.is_corrected:
        return pd.DataFrame(columns=COLUMNS)
    made = _CORRECTIONS.get((*map(scope.key_of, scope.names), by), scope.versions(), read)
    if made.empty:
        return pd.DataFrame(columns=COLUMNS)
    own = replace(scope, groups=tuple(sorted(set(made["group"]))), corrected=False)
    found = _means(own, periods=periods, terms=terms, by=by)
    found = with_counts(found, made if periods else made.assign(period=scope.span.id))
    return found[terms | (found["term"] == "")]


def _means(scope: Scope, *, periods: bool, terms: bool, by: str) -> pd.DataFrame:
    keys = ["period"] * periods + ["value"] * bool(by)
    kinds, versions = [False, True][: 1 + terms], scope.versions()
    slots = {(g, kind): (scope.key_of(g), periods, by, kind) for g in scope.names for kind in kinds}
    parts = {slot: _MEANS.held(key, versions[slot[0]]) for slot, key in slots.items()}
    if stale := {group for (group, _), part in parts.items() if part is None}:
        missing = sorted({kind for (_, kind), part in parts.items() if part is None})
        columns = [*_NEEDED, *keys, *["term"] * terms]
        rows = held.by_group(replace(scope, groups=tuple(stale)), by=by, columns=columns)
        sizes = {group: len(each.at) for group, each in rows.items()}
        batches = [{g: rows[g] for g in its} for its in held.batches(sizes, _BATCH_STATEMENTS)]
        with ThreadPoolExecutor(_THREADS) as pool:
            for made in pool.map(partial(_of_batch, keys, missing), batches):
                for slot, part in made.items():
                    parts[slot] = part
                    _MEANS.keep(slots[slot], part, versions[slot[0]])
    filled = {slot: part for slot, part in parts.items() if part is not None}
    found = pd.concat(filled.values(), ignore_index=True)
    group = np.repeat([group for group, _ in filled], [len(part) for part in filled.values()])
    found = found.assign(group=pd.array(group, "str"), source=scope.source)
    found["instrument"] = found["group"].map(scope.holdings.instruments).astype("str")
    found = found if periods else found.assign(period=scope.span.id)
    last = keys[periods:]
    found = found[[*KEYS, *found.columns.difference([*KEYS, *last], sort=False), *last]]
    return found.sort_values([*KEYS, *last, "axis"], ignore_index=True)


def with_voices(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Held statements, with the `voice` and `cell` that each has among those with its keys."""
    coded = _coded(rows, keys)
    return rows.assign(cell=coded["cell"], voice=coded["voice"])


def _coded(rows: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """The same, with numbers for names, since they are sorted and grouped many times faster."""
    numbers = {name: rows[f"{name}_number"].to_numpy() for name in ("author", "thread")}
    named = {
        name: pd.Categorical.from_codes(its, pd.RangeIndex(its.max(initial=0) + 1), validate=False)
        for name, its in numbers.items()
    }
    cell = cell_numbers(rows, ["group", *keys])
    coded = rows.assign(cell=cell, period=cell, post_id=rows["post"], **named)
    return coded.assign(voice=voices(coded) if len(rows) else 0)


def _of_batch(
    keys: list[str], kinds: list[bool], batch: dict[str, held.Picked]
) -> dict[tuple[str, bool], pd.DataFrame]:
    """By group, and by whether the rows are of its terms."""
    rows = held.joined(batch)
    lean = _coded(rows, keys)
    first = firsts(lean["cell"].to_numpy())
    names, made = rows[keys].iloc[first].astype("str"), dict[tuple[str, bool], pd.DataFrame]()
    owners = rows["group"].cat.codes.to_numpy()[first]
    for of_terms in kinds:
        found = means_by(lean, ["cell", "term"][: 1 + of_terms])
        cell = found.pop("cell").to_numpy(int)
        found = found.assign(**{key: names[key].array[cell] for key in keys})
        found["term"] = found["term"].astype("str") if of_terms else ""
        ends = np.searchsorted(owners[cell], np.arange(len(batch) + 1))
        made |= {
            (group, of_terms): found[ends[at] : ends[at + 1]] for at, group in enumerate(batch)
        }
    return made
