"""From the statements on one group, from one source, to the tables that a report shows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stereometer.analysis.clusters import find_clusters
from stereometer.analysis.estimates import estimate, quadrants
from stereometer.analysis.voices import voices
from stereometer.analysis.words import WordUse, shared_phrases
from stereometer.config.schema import AnalysisSettings
from stereometer.periods import Period
from stereometer.records import ASPECTS, AXES

Tables = dict[str, pd.DataFrame]

_SERIES = ["source", "instrument", "group"]
_FACET_COLUMNS = ["period", *_SERIES, "axis", "mean", "low", "high", "voices", "statements"]
_KEYS = ["period", *_SERIES]
_COLUMNS = {
    "facets": [*_FACET_COLUMNS, "facet"],
    "phrases": [*_KEYS, "facet", "phrase", "voices", *AXES],
    "clusterings": [*_KEYS, "term", "since", "voices", "unclustered"],
    "clusters": [*_KEYS, "term", "since", "cluster", "size", "share", *AXES, "radius", "words"],
    "cells": [*_KEYS, "term", "cluster", *AXES, "voices"],
}


def summarise_range(statements: pd.DataFrame, settings: AnalysisSettings, label: str) -> Tables:
    """Every table, for statements on any groups and from any range, as one period `label`."""
    pieces = []
    for _, rows in statements.assign(period=label).groupby(_SERIES):
        window = {label: [label]}
        pieces += [
            estimate_tables(rows),
            cluster_tables(rows, window, settings, terms=False),
            cluster_tables(rows, window, settings, terms=True),
            phrase_tables(rows, settings),
        ]
    pieces.append(estimate_tables(statements.iloc[:0]))
    names = ["estimates", "quadrants", *_COLUMNS]
    return {name: _stack([each[name] for each in pieces if name in each], name) for name in names}


def estimate_tables(statements: pd.DataFrame) -> Tables:
    counted = _with_voices(statements[statements["counted"]])
    facets = []
    for facet, rows in _facets(statements):
        means = estimate(_with_voices(rows))
        facets.append(means.loc[means["term"] == "", _FACET_COLUMNS].assign(facet=facet))
    return {
        "estimates": estimate(counted),
        "quadrants": quadrants(counted),
        "facets": _stack(facets, "facets"),
    }


def phrase_tables(statements: pd.DataFrame, settings: AnalysisSettings) -> Tables:
    phrases = []
    for facet, rows in [("counted", statements[statements["counted"]]), *_facets(statements)]:
        for key, period_rows in rows.groupby(_KEYS):
            if len(period_rows) >= settings.min_word_voices:
                found = shared_phrases(
                    _with_voices(period_rows), min_voices=settings.min_word_voices
                )
                phrases.append(found.assign(facet=facet, **dict(zip(_KEYS, key, strict=True))))
    return {"phrases": _stack(phrases, "phrases")}


def cluster_windows(periods: Iterable[str], settings: AnalysisSettings) -> dict[str, list[str]]:
    """For each period, those that its clusters may draw on, the latest first."""
    steps = range(settings.max_cluster_periods)
    parsed = {period: Period.parse(period) for period in periods}
    return {id: [period.shifted(-step).id for step in steps] for id, period in parsed.items()}


def cluster_tables(
    statements: pd.DataFrame,
    windows: dict[str, list[str]],
    settings: AnalysisSettings,
    *,
    terms: bool,
) -> Tables:
    """Cluster the whole group, or each term, over as little of each window as has enough voices."""
    counted = statements[statements["counted"]]
    clusterings: list[dict[str, Any]] = []
    clusters: list[dict[str, Any]] = []
    cells = []
    for term, rows in counted.groupby("term") if terms else [("", counted)]:
        use = WordUse.of(rows["masked"])
        scores = rows[list(AXES)].to_numpy()
        by_period = rows.groupby("period").indices
        for period in sorted(windows.keys() & by_period.keys()):
            window = [(p, np.asarray(by_period[p])) for p in windows[period] if p in by_period]
            since, chosen, voice = _widen(rows, window, settings.min_cluster_voices)
            keys = {"period": period, "term": term} | {key: rows[key].iat[0] for key in _SERIES}
            sizes = np.bincount(voice)
            attempt = keys | {"since": since, "voices": len(sizes), "unclustered": np.nan}
            clusterings.append(attempt)
            if len(sizes) < settings.min_cluster_voices:
                continue
            sums = [np.bincount(voice, weights=axis) for axis in scores[chosen].T]
            found = find_clusters(
                np.column_stack(sums) / sizes[:, None],
                use.take(chosen).by_voice(voice),
                min_word_voices=settings.min_word_voices,
            )
            attempt["unclustered"] = found.unclustered
            clusters += [keys | {"since": since} | cluster for cluster in found.clusters]
            cells.append(pd.DataFrame(keys | found.cells))
    return {
        "clusterings": pd.DataFrame(clusterings, columns=_COLUMNS["clusterings"]),
        "clusters": pd.DataFrame(clusters, columns=_COLUMNS["clusters"]),
        "cells": _stack(cells, "cells"),
    }


def _widen(
    rows: pd.DataFrame, window: Sequence[tuple[str, NDArray[np.intp]]], min_voices: int
) -> tuple[str, NDArray[np.intp], NDArray[np.intp]]:
    """The first period needed, the rows from then on, and their voices numbered from 0."""
    chosen = np.array([], dtype=np.intp)
    for since, positions in window:
        chosen = np.concatenate([positions, chosen])
        if len(chosen) >= min_voices or since == window[-1][0]:
            # Over a range, an author counts once.
            voice = pd.factorize(voices(rows.iloc[chosen].assign(period=since)))[0]
            if voice.max() + 1 >= min_voices:
                break
    return since, chosen, voice


def _facets(statements: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    asserted = statements["stance"] == "asserted"
    masks = {aspect: asserted & (statements["aspect"] == aspect) for aspect in ASPECTS}
    disputed = statements["stance"].isin(["reported", "denied"])
    for facet, mask in [*masks.items(), ("disputed", disputed)]:
        if mask.any():
            yield facet, statements[mask]


def _with_voices(statements: pd.DataFrame) -> pd.DataFrame:
    return statements.assign(voice=voices(statements))


def _stack(frames: list[pd.DataFrame], table: str) -> pd.DataFrame:
    filled = [frame for frame in frames if len(frame)] or frames[:1]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=_COLUMNS[table])
