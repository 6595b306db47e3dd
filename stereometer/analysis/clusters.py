"""Places where voices gather, by HDBSCAN (Fraser et al. 2022, section 4.1)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from stereometer.analysis.words import WordUse, pmi_words
from stereometer.records import AXES

CELL_COLUMNS = ["cluster", *AXES, "voices"]
_CELL = 0.05
# HDBSCAN is fitted on at most this many voices; the rest follow their nearest neighbour.
_MAX_FITTED = 400
_MIN_CLUSTER_SHARE = 0.05
_MIN_CLUSTER_VOICES = 8
# Repeats of one sentence score alike. Unless spread a little, each is an infinitely dense cluster.
_JITTER = 0.03
# Real talk has a dense core of neutral remarks. It is not split by gaps narrower than this.
_FINEST = 0.05


@dataclass(frozen=True)
class Clustering:
    """Rows for the `clusters` and `cells` tables, less their keys."""

    clusters: list[dict[str, Any]]
    cells: NDArray[np.float64]
    unclustered: float


def find_clusters(points: NDArray[np.float64], use: WordUse, *, min_word_voices: int) -> Clustering:
    """Cluster voices, each a row of `points` and of `use`."""
    labels = cluster_numbers(points)
    clusters = []
    for number in range(1, labels.max() + 1):
        inside = labels == number
        clusters.append(
            {
                "cluster": number,
                "size": int(inside.sum()),
                "share": inside.mean(),
                **dict(zip(AXES, points[inside].mean(axis=0), strict=True)),
                "radius": np.sqrt(points[inside].var(axis=0).sum()),
                "words": ", ".join(pmi_words(use, inside, min_voices=min_word_voices)),
            }
        )
    return Clustering(clusters, _cells(points, labels), float((labels == 0).mean()))


def cluster_numbers(points: NDArray[np.float64]) -> NDArray[np.intp]:
    """Number clusters from 1, the largest first; 0 is unclustered."""
    from hdbscan import hdbscan

    random = np.random.default_rng(0)
    spread = points + random.normal(0, _JITTER, points.shape)
    fitted = spread[random.permutation(len(points))[:_MAX_FITTED]]
    size = max(_MIN_CLUSTER_VOICES, round(_MIN_CLUSTER_SHARE * len(fitted)))
    # One cloud has no sub-clusters. Only then may HDBSCAN return its dense core as the only one.
    for allow_single, reach in ((False, _FINEST), (True, 2 * _FINEST)):
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            found = hdbscan(
                fitted,
                min_cluster_size=size,
                min_samples=max(3, size // 3),
                cluster_selection_epsilon=reach,
                allow_single_cluster=allow_single,
                algorithm="prims_kdtree",
            )[0]
        if found.max() >= 0:
            break
    labels = found[KDTree(fitted).query(spread)[1]] + 1
    by_size = np.argsort(-np.bincount(labels)[1:], kind="stable")
    numbers: NDArray[np.intp] = np.concatenate([[0], np.argsort(by_size) + 1])[labels]
    return numbers


def _cells(points: NDArray[np.float64], labels: NDArray[np.intp]) -> NDArray[np.float64]:
    """The voices of each cluster in each small square of a grid, as CELL_COLUMNS."""
    steps = np.rint((points + 1) / _CELL).astype(np.intp)
    shape = (labels.max() + 1, *[round(2 / _CELL) + 1] * len(AXES))
    cells, voices = np.unique(np.ravel_multi_index((labels, *steps.T), shape), return_counts=True)
    cluster, *place = np.unravel_index(cells, shape)
    return np.column_stack([cluster, *(np.array(place) * _CELL - 1).round(4), voices])
