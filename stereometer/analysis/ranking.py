"""Draw a sample of unequal chances, and rank terms by what it stands for."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stereometer.analysis.voices import voices
from stereometer.records import AXES

Floats = NDArray[np.float64]

_LEAST_FOR_A_MEAN = 3
_COLUMNS = {"term": "str", "voices": "int64", "statements": "int64"} | dict.fromkeys(
    AXES, "float64"
)


def chances(sizes: Floats, costs: Floats, budget: int) -> Floats:
    """In proportion to `sizes`, up to 1, and such that the expected cost is the budget."""
    found = np.ones(len(sizes))
    if costs.sum() <= budget:
        return found
    free = np.ones(len(sizes), bool)
    while True:
        found[free] = sizes[free] * (budget - costs[~free].sum()) / (sizes * costs)[free].sum()
        if not (over := found > 1).any():
            return found
        found[over], free[over] = 1, False


def rank_terms(statements: pd.DataFrame) -> pd.DataFrame:
    """A row for each term, with the most voices first.

    Beside the columns that `voices` needs, a statement has its `term`, its `speaker`, the number of
    speakers that this one stands for (`weight`), and the number of statements (`stands_for`).
    """
    rows = [(term, *_figures(own)) for term, own in statements.groupby("term")]
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    order = ["voices", "statements", "term"]
    return table.sort_values(order, ascending=[False, False, True], ignore_index=True)


def _figures(statements: pd.DataFrame) -> tuple[float, ...]:
    by_voice = statements.groupby(voices(statements))
    # A text that the sample met in several accounts could hardly have been missed.
    weights = by_voice["weight"].first().where(by_voice["speaker"].nunique() == 1, 1.0)
    means = np.average(by_voice[list(AXES)].mean(), axis=0, weights=weights)
    # One voice that stands for ten must not pass for their mean.
    if len(weights) < _LEAST_FOR_A_MEAN and round(weights.sum()) > len(weights):
        means[:] = np.nan
    return round(weights.sum()), round(statements["stands_for"].sum()), *means.round(3)
