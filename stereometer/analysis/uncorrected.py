"""Means as they would be without people's corrections, who correct only what surprises them."""

import pandas as pd

from stereometer.analysis.estimates import KEYS
from stereometer.records import AXES

_FIGURES = ["mean", "low", "high", "voices"]
COLUMNS = [*KEYS, "axis", "corrections", *_FIGURES]


def with_counts(estimates: pd.DataFrame, corrections: pd.DataFrame) -> pd.DataFrame:
    """The table `uncorrected`: the instrument's own `estimates`, wherever there are corrections.

    `corrections` has a row for each, with the keys of `estimates`, which may include a `value`.
    """
    keys = _keys(estimates)
    twice = pd.concat([corrections.assign(term=""), corrections])
    counts = twice.groupby(keys, dropna=False).size().reset_index(name="corrections")
    counts = counts.merge(pd.DataFrame({"axis": list(AXES)}), how="cross")
    found = _joined(counts, estimates[[*keys, "axis", *_FIGURES]])
    return found.fillna({"voices": 0}).astype(dict.fromkeys(_FIGURES, float) | {"voices": int})


def beside(estimates: pd.DataFrame, uncorrected: pd.DataFrame) -> pd.DataFrame:
    """`estimates`, with the columns that say what corrections did to it, if there are any."""
    if uncorrected.empty:
        return estimates
    names = {name: f"uncorrected_{name}" for name in ("mean", "voices")}
    added = uncorrected[[*_keys(estimates), "axis", "corrections", *names]].rename(columns=names)
    found = _joined(estimates, added)
    touched = found["corrections"].notna()
    same = {new: found[new].where(touched, found[old]) for old, new in names.items()}
    found = found.assign(corrections=found["corrections"].fillna(0), **same)
    return found.astype({"corrections": int, "uncorrected_voices": int})


def _keys(estimates: pd.DataFrame) -> list[str]:
    return [key for key in (*KEYS, "value") if key in estimates]


def _joined(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    keys = [*_keys(left), "axis"]
    text = dict.fromkeys(keys, "str")
    return left.astype(text).merge(right.astype(text), on=keys, how="left")
