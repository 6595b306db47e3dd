"""A selection's means, by the same functions that make the stored ones."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stereometer.analysis.estimates import KEYS, means_by
from stereometer.analysis.uncorrected import beside
from stereometer.analysis.voices import voices
from stereometer.jobs.explore import held
from stereometer.jobs.explore.memory import Memory
from stereometer.jobs.explore.scope import Scope
from stereometer.jobs.refresh.uncorrected import uncorrected
from stereometer.records import AXES

_MEANS = Memory[pd.DataFrame](500_000, lambda table: len(table) + 1_000)


def means(
    scope: Scope, *, periods: bool = False, terms: bool = False, by: str = ""
) -> pd.DataFrame:
    """Rows like those of `estimates`: over the whole span, in which an author counts once.

    Or a row for each of its `periods`, for each of its `terms`, or for each `value` of `by`.
    """
    key = scope.key, periods, terms, by
    return _MEANS.get(key, scope.versions(), lambda: _means(scope, periods, terms, by)).copy()


def with_voices(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Held statements, with the `voice` and `cell` that each has among those with its keys."""
    cell = rows.groupby(["group", *keys], dropna=False, observed=True).ngroup()
    # Numbers are sorted and grouped many times faster.
    coded = rows.assign(period=cell, post_id=rows["post"])
    return rows.assign(cell=cell, voice=voices(coded) if len(rows) else 0)


def _means(scope: Scope, periods: bool, terms: bool, by: str) -> pd.DataFrame:
    keys = ["period"] * periods + ["value"] * bool(by)
    rows = with_voices(held.statements(scope, by=by), *keys)
    lean = rows[["cell", "voice", "author", "thread", *AXES]].assign(post_id=rows["post"])
    found = means_by(lean, ["cell"]).assign(term="")
    if terms:
        of_terms = means_by(lean.assign(term=rows["term"]), ["cell", "term"])
        found = pd.concat([found, of_terms.astype({"term": "str"})], ignore_index=True)
    first = np.unique(rows["cell"], return_index=True)[1]
    names = rows[["group", *keys]].iloc[first[found.pop("cell").to_numpy(int)]].astype("str")
    found = found.assign(period=scope.span.id).assign(**{k: names[k].array for k in names})
    instrument = found["group"].map(scope.holdings.instruments).astype("str")
    found = found.assign(source=scope.source, instrument=instrument)
    found = found.sort_values([*KEYS, *keys[periods:], "axis"], ignore_index=True)
    found = found[[*KEYS, *found.columns.difference([*KEYS, "value"], sort=False), *keys[periods:]]]
    selection = replace(scope.selection, groups=scope.names)
    label = None if periods else scope.span.id
    return beside(found, uncorrected(scope.folder, selection, label=label, by=by or None))
