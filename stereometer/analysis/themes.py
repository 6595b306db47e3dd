"""Follow clusters from period to period, so that a theme keeps its identity."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from stereometer.analysis.intervals import share_difference_error
from stereometer.records import AXES
from stereometer.records.series import SERIES

_KEYS = [*SERIES, "term"]
_MIN_REACH = 0.2
# A change in share must be this large, and this many standard errors, to be named.
_MIN_CHANGE = 0.05
_MIN_Z = 3.0
# Of the share that a theme had, at most this much is left when it is gone.
_REMNANT = 1 / 3
_LAPSED_WEIGHT = 0.4

Row = dict[Any, Any]


def follow_themes(clusters: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """Add a lasting `theme` number and a `status` to each cluster, and a row for each one gone.

    The status is first (nothing earlier to compare), new, growing, steady, shrinking or gone.
    HDBSCAN's borders move by chance, so a status rests on the share of all voices that lie near
    the theme, now and in the last period with clusters. A theme is gone when most of the voices
    of its last sighting are, not when it merges into a neighbour. Its row has cluster 0.
    """
    places = cells[[*AXES, "voices"]].to_numpy(dtype=float)
    cell_rows = cells.groupby([*_KEYS, "period"]).indices
    rows: list[Row] = []
    for key, series in clusters.sort_values(["period", "cluster"]).groupby(_KEYS):
        by_period: dict[str, list[Row]] = {}
        for row in series.to_dict("records"):
            by_period.setdefault(row["period"], []).append(row)
        follower = _Follower()
        for period, found in by_period.items():
            rows += follower.step(found, places[cell_rows[(*key, period)]])
    return pd.DataFrame(rows, columns=[*clusters.columns, "theme", "status"])


class _Follower:
    def __init__(self) -> None:
        # The last sighting of each theme that has not gone. One may have merged for a while.
        self._themes: dict[int, Row] = {}
        self._seen_among: dict[int, NDArray[np.float64]] = {}
        self._count = 0
        self._before: NDArray[np.float64] | None = None

    def step(self, found: list[Row], cells: NDArray[np.float64]) -> list[Row]:
        themes = list(self._themes.values())
        lapsed = [self._seen_among[theme["theme"]] is not self._before for theme in themes]
        matches = _match(found, themes, lapsed)
        rows: list[dict[str, Any]] = []
        for index, cluster in enumerate(found):
            if index not in matches:
                self._count += 1
            trends = {1: "growing" if index in matches else "new", 0: "steady", -1: "shrinking"}
            before = self._before
            status = "first" if before is None else trends[_trend(cluster, before, cells)]
            rows.append(cluster | {"theme": matches.get(index, self._count), "status": status})
        self._themes |= {row["theme"]: row for row in rows}
        self._seen_among |= {row["theme"]: cells for row in rows}
        period = {"period": found[0]["period"], "since": found[0]["since"]}
        absent = sorted(self._themes.keys() - {row["theme"] for row in rows})
        gone = [
            self._themes.pop(theme)
            for theme in absent
            if _is_gone(self._themes[theme], self._seen_among[theme], cells)
        ]
        rows += [
            theme | period | {"cluster": 0, "size": 0, "share": 0.0, "status": "gone"}
            for theme in gone
            if not any(_had_merged(theme, into=other) for other in gone)
        ]
        self._before = cells
        return rows


def _match(found: list[Row], themes: list[Row], lapsed: list[bool]) -> dict[int, int]:
    """The theme of each cluster that has one within reach, by the cluster's index.

    When themes split or merge by chance, the larger part keeps the number that was last in use.
    """
    if not themes:
        return {}
    distance = cdist([_centre(a) for a in found], [_centre(b) for b in themes])
    reach = np.maximum.outer([_reach(a) for a in found], [_reach(b) for b in themes])
    common = np.minimum.outer([a["share"] for a in found], [b["share"] for b in themes])
    fit = common * (2 - distance / reach) * np.where(lapsed, _LAPSED_WEIGHT, 1)
    pairs = zip(*linear_sum_assignment(fit * (distance <= reach), maximize=True), strict=True)
    return {int(i): themes[j]["theme"] for i, j in pairs if distance[i, j] <= reach[i, j]}


def _trend(cluster: Row, before: NDArray[np.float64], now: NDArray[np.float64]) -> int:
    """Whether the share of voices near a cluster clearly rose (1), fell (-1) or neither (0)."""
    near, total = _voices_near(cluster, before, now)
    change = near[1] / total[1] - near[0] / total[0]
    error = share_difference_error(near.sum(), *total)
    return int(np.sign(change)) if abs(change) >= max(_MIN_CHANGE, _MIN_Z * error) else 0


def _is_gone(cluster: Row, then: NDArray[np.float64], now: NDArray[np.float64]) -> bool:
    earlier, later = np.divide(*_voices_near(cluster, then, now))
    return bool(later <= _REMNANT * earlier) and _trend(cluster, then, now) < 0


def _had_merged(theme: Row, *, into: Row) -> bool:
    apart = np.linalg.norm(_centre(theme) - _centre(into))
    return bool(theme["period"] < into["period"] and apart <= _reach(into))


def _voices_near(cluster: Row, *periods: NDArray[np.float64]) -> NDArray[np.float64]:
    """Two rows: the voices within the cluster's reach in each period's cells, and all voices."""
    centre, reach = [_centre(cluster)], _reach(cluster)
    near = [cells[cdist(centre, cells[:, :-1])[0] <= reach, -1].sum() for cells in periods]
    return np.array([near, [cells[:, -1].sum() for cells in periods]])


def _centre(cluster: Row) -> NDArray[np.float64]:
    return np.array([cluster[axis] for axis in AXES])


def _reach(cluster: Row) -> float:
    return float(max(_MIN_REACH, 1.5 * cluster["radius"]))
