"""The difference between two sets of statements: two groups, two terms or two ranges."""

import numpy as np
import pandas as pd

from stereometer.analysis.estimates import Z95, means_by, voice_means
from stereometer.records import AXES

# Even the same authors twice over leave some doubt about the difference.
_MAX_CORRELATION = 0.9


def compare(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """A row an axis: first minus second, and Hedges' g, each with a 95% interval.

    Each side has its own `voice` column. The two means' intervals are combined by the method of
    Zou and Donner (2008), with the correlation that authors on both sides give the means.
    """
    means = [
        means_by(side.assign(side=0), ["side"]).set_index("axis").reindex(list(AXES))
        for side in (first, second)
    ]
    errors = [_errors_by_speaker(side) for side in (first, second)]
    shared = len(errors[0].index.intersection(errors[1].index))
    rows = [
        _difference(axis, means, _correlation(errors[0][axis], errors[1][axis])) for axis in AXES
    ]
    return pd.DataFrame(rows).assign(
        first_voices=first["voice"].nunique(),
        second_voices=second["voice"].nunique(),
        shared_voices=shared,
    )


def _errors_by_speaker(statements: pd.DataFrame) -> pd.DataFrame:
    """How far each author's voices, or those of a post with none, lie from their side's mean."""
    speakers = (
        statements["author"].astype("str").fillna("post " + statements["post_id"].astype("str"))
    )
    heard = voice_means(statements).set_index("voice")[list(AXES)]
    return (heard - heard.mean()).groupby(speakers.groupby(statements["voice"]).first()).sum()


def _correlation(first: pd.Series, second: pd.Series) -> float:
    scale = np.sqrt((first**2).sum() * (second**2).sum())
    return min(float((first * second).sum() / scale), _MAX_CORRELATION) if scale > 1e-18 else 0.0


def _difference(axis: str, means: list[pd.DataFrame], correlation: float) -> dict[str, object]:
    a, b = (side[["mean", "low", "high", "sd", "voices"]].astype(float).T[axis] for side in means)

    def combined(x: float, y: float) -> float:
        return float(np.sqrt(x**2 + y**2 - 2 * correlation * x * y))

    difference = a["mean"] - b["mean"]
    below = combined(a["mean"] - a["low"], b["high"] - b["mean"])
    above = combined(a["high"] - a["mean"], b["mean"] - b["low"])

    freedom = max(a["voices"] + b["voices"] - 2, 1)
    sd = np.sqrt(sum((side["voices"] - 1) * side["sd"] ** 2 for side in (a, b)) / freedom)
    scale = (1 - 3 / (4 * freedom - 1)) / sd if sd > 1e-9 else np.nan
    effect = difference * scale
    doubt_in_sd = Z95 * effect / np.sqrt(2 * freedom)
    return {
        "axis": axis,
        "first": a["mean"],
        "second": b["mean"],
        "difference": difference,
        "low": difference - below,
        "high": difference + above,
        "effect": effect,
        "effect_low": effect - np.hypot(below * scale, doubt_in_sd),
        "effect_high": effect + np.hypot(above * scale, doubt_in_sd),
    }
