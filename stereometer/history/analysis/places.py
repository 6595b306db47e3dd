"""Groups on the plane, then and now. Both are relative to each group's comparison group."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from stereometer.history.records import Difference, Place
from stereometer.records import AXES


def differences(
    estimates: pd.DataFrame, versus: Mapping[str, str | None]
) -> dict[str, dict[str, Difference]]:
    """For each group and axis; empty unless it and its comparison group have an estimate."""
    rows = estimates[["group", "axis", "mean", "low", "high"]].to_numpy()
    known = {(row[0], row[1]): Difference(*row[2:]) for row in rows}
    return {
        group: {
            axis: _less(known[group, axis], known[other, axis])
            for axis in AXES
            if (group, axis) in known and (other, axis) in known
        }
        for group, other in versus.items()
    }


def places(
    then: Mapping[str, pd.DataFrame], now: Mapping[str, Mapping[str, Difference]]
) -> dict[str, dict[str, Place]]:
    """Ranks among the groups that have both; or, for one with no `now`, among all of them."""
    found: dict[str, dict[str, Place]] = {group: {} for group in then}
    decades = next(iter(then.values()))["decade"].tolist()
    for axis in AXES:
        books = {group: points[axis].to_numpy() for group, points in then.items()}
        for group in then:
            rivals = [name for name in then if now[name] or not now[group]]
            ranks = 1 + np.sum([books[name] > books[group] for name in rivals], axis=0)
            place = Place(len(rivals), dict(zip(decades, ranks.tolist(), strict=True)))
            if today := now[group].get(axis):
                others = [now[name][axis] for name in rivals if name != group]
                place = place._replace(
                    now=1 + sum(other.mean > today.mean for other in others),
                    best=1 + sum(other.low > today.high for other in others),
                    worst=1 + sum(other.high >= today.low for other in others),
                )
            found[group][axis] = place
    return found


def _less(first: Difference, second: Difference) -> Difference:
    """Each end adds in quadrature the two margins that lead to it, so skew is kept."""
    mean = first.mean - second.mean
    below = math.hypot(first.mean - first.low, second.high - second.mean)
    above = math.hypot(first.high - first.mean, second.mean - second.low)
    return Difference(mean, mean - below, mean + above)
