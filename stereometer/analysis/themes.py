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
# A number is only ever given to a cluster this near to where the number was first given.
_HOME = 0.2
_MIN_REACH = 0.2
# A change in share must be this large, and this many standard errors, to be named.
_MIN_CHANGE = 0.05
_MIN_Z = 3.0
# Of the share that a theme had, at most this much is left when it is gone.
_REMNANT = 1 / 3
_LAPSED_WEIGHT = 0.4

Row = dict[Any, Any]


def follow_themes(clusters: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """Add a lasting `theme` number and a `status` to each cluster.

    The status is first (nothing earlier to compare), new, growing, steady, shrinking or gone.
    HDBSCAN's borders move by chance, so a status rests on the share of all voices that lie near
    the theme, now and in the last period with clusters. A theme that was not among that period's
    has `appeared`. One that was, and is no longer, gets a row with cluster 0: it is gone if most of
    its voices are, or else has merged `into` another theme, or has scattered.
    """
    places = cells[["cluster", *AXES, "voices"]].to_numpy(dtype=float)
    cell_rows = cells.groupby([*_KEYS, "period"]).indices
    rows: list[Row] = []
    for key, series in clusters.sort_values(["period", "cluster"]).groupby(_KEYS):
        by_period: dict[str, list[Row]] = {}
        for row in series.to_dict("records"):
            by_period.setdefault(row["period"], []).append(row)
        follower = _Follower()
        for period, found in by_period.items():
            rows += follower.step(found, places[cell_rows[(*key, period)]])
    return pd.DataFrame(rows, columns=[*clusters.columns, "theme", "status", "appeared", "into"])


class _Follower:
    def __init__(self) -> None:
        # In the order of their numbers: where each theme was first seen, and its latest share.
        self._homes: list[NDArray[np.float64]] = []
        self._shares: dict[int, float] = {}
        # The last period's themes and cells.
        self._shown: dict[int, Row] = {}
        self._before: NDArray[np.float64] | None = None

    def step(self, found: list[Row], cells: NDArray[np.float64]) -> list[Row]:
        matches, before, shown = self._match(found), self._before, {}
        for index, cluster in enumerate(found):
            if index not in matches:
                self._homes.append(_centre(cluster))
            theme = matches.get(index, len(self._homes))
            appeared = before is not None and theme not in self._shown
            trends = {1: "new" if appeared else "growing", 0: "steady", -1: "shrinking"}
            status = "first" if before is None else trends[_trend(cluster, before, cells)]
            marks = {"theme": theme, "status": status, "appeared": appeared, "into": 0}
            shown[theme], self._shares[theme] = cluster | marks, cluster["share"]
        rows = list(shown.values())
        blank = {name: found[0][name] for name in ("period", "since")}
        blank |= {"cluster": 0, "size": 0, "share": 0.0, "appeared": False}
        for theme, last in sorted(self._shown.items()):
            if before is not None and theme not in shown:
                rows.append(last | blank | _whereabouts(last, before, cells, shown))
        self._shown, self._before = shown, cells
        return rows

    def _match(self, found: list[Row]) -> dict[int, int]:
        """The theme of each cluster that lies at the home of one, by the cluster's index.

        When themes split or merge by chance, the larger part keeps the number that was last in use.
        """
        if not self._homes:
            return {}
        distance = cdist([_centre(each) for each in found], self._homes)
        common = np.minimum.outer([each["share"] for each in found], list(self._shares.values()))
        in_use = [1 if theme in self._shown else _LAPSED_WEIGHT for theme in self._shares]
        fit = common * in_use * (1.25 - distance / _HOME) * (distance <= _HOME)
        pairs = zip(*linear_sum_assignment(fit, maximize=True), strict=True)
        return {int(i): int(j) + 1 for i, j in pairs if distance[i, j] <= _HOME}


def _whereabouts(
    last: Row, before: NDArray[np.float64], now: NDArray[np.float64], shown: dict[int, Row]
) -> Row:
    """What became of a theme that no cluster continues."""
    earlier, later = np.divide(*_voices_near(last, before, now))
    if later <= _REMNANT * earlier and _trend(last, before, now) < 0:
        return {"status": "gone"}
    near = _near(last, now)
    for theme, row in shown.items():
        if 2 * near[near[:, 0] == row["cluster"], -1].sum() > near[:, -1].sum():
            return {"status": "merged", "into": theme}
    return {"status": "scattered"}


def _trend(cluster: Row, before: NDArray[np.float64], now: NDArray[np.float64]) -> int:
    """Whether the share of voices near a cluster clearly rose (1), fell (-1) or neither (0)."""
    near, total = _voices_near(cluster, before, now)
    change = near[1] / total[1] - near[0] / total[0]
    error = share_difference_error(near.sum(), *total)
    return int(np.sign(change)) if abs(change) >= max(_MIN_CHANGE, _MIN_Z * error) else 0


def _voices_near(cluster: Row, *periods: NDArray[np.float64]) -> NDArray[np.float64]:
    """Two rows: the voices within the cluster's reach in each period's cells, and all voices."""
    near = [_near(cluster, cells)[:, -1].sum() for cells in periods]
    return np.array([near, [cells[:, -1].sum() for cells in periods]])


def _near(cluster: Row, cells: NDArray[np.float64]) -> NDArray[np.float64]:
    reach = max(_MIN_REACH, 1.5 * cluster["radius"])
    found: NDArray[np.float64] = cells[cdist([_centre(cluster)], cells[:, 1:-1])[0] <= reach]
    return found


def _centre(cluster: Row) -> NDArray[np.float64]:
    return np.array([cluster[axis] for axis in AXES])
