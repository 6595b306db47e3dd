"""From statements to the tables that a report shows.

Each function takes any number of groups and periods of one source, since a call into pandas
costs about as much for ten rows as for ten thousand.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from stereometer.analysis.clusters import CELL_COLUMNS, find_clusters
from stereometer.analysis.estimates import estimate, means_by, quadrants
from stereometer.analysis.voices import voices
from stereometer.analysis.words import Indices, Phrase, WordUse, shared_phrases
from stereometer.config.schema import AnalysisSettings
from stereometer.periods import Period
from stereometer.records import ASPECTS, AXES

Tables = dict[str, pd.DataFrame]

_SERIES = ["source", "instrument", "group"]
_KEYS = ["period", *_SERIES]
_FACET_COLUMNS = [*_KEYS, "facet", "axis", "mean", "low", "high", "voices", "statements"]
_CLUSTERING_COLUMNS = [*_KEYS, "term", "since", "voices", "unclustered"]
_CLUSTER_COLUMNS = [*_KEYS, "term", "since", "cluster", "size", "share", *AXES, "radius", "words"]


def summarise_range(statements: pd.DataFrame, settings: AnalysisSettings, label: str) -> Tables:
    """Every table, for statements from any range of time, as one period `label`."""
    rows, window = statements.assign(period=label), {label: [label]}
    whole, terms = (cluster_tables(rows, window, settings, terms=each) for each in (False, True))
    themes = {
        name: pd.concat([each for each in (table, terms[name]) if len(each)] or [table])
        for name, table in whole.items()
    }
    return estimate_tables(rows) | phrase_tables(rows, settings) | themes


def estimate_tables(statements: pd.DataFrame) -> Tables:
    rows = _by_facet(statements)
    counted = rows[rows["facet"] == "counted"]
    facets = means_by(rows[rows["facet"] != "counted"], [*_KEYS, "facet"])
    tables = {
        "estimates": estimate(counted),
        "quadrants": quadrants(counted),
        "facets": facets[_FACET_COLUMNS],
    }
    return {
        name: table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))
        for name, table in tables.items()
    }


def phrase_tables(statements: pd.DataFrame, settings: AnalysisSettings) -> Tables:
    least = settings.min_word_voices
    rows = _by_facet(statements.reset_index(drop=True))
    use = WordUse.of(statements["masked"], pairs=True)
    origin, voice, scores = rows.index.to_numpy(), rows["voice"].to_numpy(), _scores(rows)
    phrases = [
        (*key, *phrase)
        for key, at in _positions(rows, [*_KEYS, "facet"]).items()
        if len(at) >= least
        for phrase in shared_phrases(
            use.take(origin[at]), pd.factorize(voice[at])[0], scores[at], min_voices=least
        )
    ]
    return {"phrases": pd.DataFrame(phrases, columns=[*_KEYS, "facet", *Phrase._fields])}


def cluster_windows(periods: Iterable[str], settings: AnalysisSettings) -> dict[str, list[str]]:
    """For each period, those that its clusters may draw on, the latest first."""
    steps = range(settings.max_cluster_periods)
    parsed = {period: Period.parse(period) for period in periods}
    return {id: [period.shifted(-step).id for step in steps] for id, period in parsed.items()}


def cluster_tables(
    statements: pd.DataFrame,
    windows: Mapping[str, Sequence[str]],
    settings: AnalysisSettings,
    *,
    terms: bool,
) -> Tables:
    """Cluster whole groups, or each term, over as little of each window as has enough voices."""
    rows, least = statements[statements["counted"]], settings.min_cluster_voices
    coded = _coded(rows if terms else rows.assign(term=""))
    found = _positions(coded, [*_KEYS, "term"])
    attempts = [
        _Attempt(
            dict(zip([*_KEYS, "term"], (period, *series), strict=True)),
            [(id, found[id, *series]) for id in windows[period] if (id, *series) in found],
        )
        for period, *series in found
        if period in windows
    ]
    _widen(attempts, coded, least)

    enough = [each for each in attempts if each.voices >= least]
    needed = np.unique(_joined(each.rows for each in enough))
    use, scores = WordUse.of(rows["masked"].iloc[needed]), _scores(rows)
    clusters, cells = [], []
    for each in enough:
        sums = [np.bincount(each.voice, weights=axis) for axis in scores[each.rows].T]
        clustering = find_clusters(
            np.column_stack(sums) / np.bincount(each.voice)[:, None],
            use.take(np.searchsorted(needed, each.rows)).by_voice(each.voice),
            min_word_voices=settings.min_word_voices,
        )
        each.keys["unclustered"] = clustering.unclustered
        clusters += [each.keys | cluster for cluster in clustering.clusters]
        cells.append(clustering.cells)
    tried = [{"unclustered": np.nan, "voices": each.voices} | each.keys for each in attempts]
    owners = pd.DataFrame([each.keys for each in enough], columns=[*_KEYS, "term"])
    owners = owners.loc[owners.index.repeat([len(each) for each in cells])].reset_index(drop=True)
    counts = pd.DataFrame(np.vstack(cells) if cells else None, columns=CELL_COLUMNS)
    return {
        "clusterings": pd.DataFrame(tried, columns=_CLUSTERING_COLUMNS),
        "clusters": pd.DataFrame(clusters, columns=_CLUSTER_COLUMNS),
        "cells": owners.join(counts.astype({"cluster": int, "voices": int})),
    }


@dataclass
class _Attempt:
    """The statements in which to look for the themes of one series, term and period."""

    keys: dict[str, Any]
    # The periods not yet drawn on, the latest first, each with the positions of its statements.
    spare: list[tuple[str, Indices]]
    rows: Indices = field(default_factory=lambda: _joined([]))
    # For each of `rows`, numbered from 0.
    voice: Indices = field(default_factory=lambda: _joined([]))

    @property
    def voices(self) -> int:
        return int(self.voice.max(initial=-1)) + 1


def _widen(attempts: list[_Attempt], coded: pd.DataFrame, least: int) -> None:
    """Add earlier periods to each attempt, until it has `least` voices or there are no more."""
    while short := [each for each in attempts if each.spare and each.voices < least]:
        for each in short:
            while each.spare:
                each.keys["since"], earlier = each.spare.pop(0)
                each.rows = np.concatenate([earlier, each.rows])
                if len(each.rows) >= least:
                    break
        # A window is taken as one period, since over a range an author counts once.
        sizes = [len(each.rows) for each in short]
        stacked = coded.iloc[_joined(each.rows for each in short)]
        found = voices(stacked.assign(period=np.repeat(np.arange(len(short)), sizes)))
        for each, voice in zip(short, np.split(found, np.cumsum(sizes)[:-1]), strict=True):
            each.voice = pd.factorize(voice)[0]


def _by_facet(statements: pd.DataFrame) -> pd.DataFrame:
    """The statements of each `facet`, and the counted ones, each set with its own `voice`s."""
    asserted = statements["stance"] == "asserted"
    sets: dict[str, pd.Series] = {
        "counted": statements["counted"],
        **{str(aspect): asserted & (statements["aspect"] == aspect) for aspect in ASPECTS},
        "disputed": statements["stance"].isin(["reported", "denied"]),
    }
    which, positions = np.nonzero(np.array(list(sets.values()), dtype=bool))
    coded = _coded(statements)
    cell = coded.groupby(_KEYS, sort=False).ngroup().to_numpy()[positions]
    rows = coded.iloc[positions]
    return rows.assign(
        facet=pd.Categorical.from_codes(which, pd.Index(sets)),
        voice=voices(rows.assign(period=cell * len(sets) + which)),
    )


def _coded(statements: pd.DataFrame) -> pd.DataFrame:
    """With numbers for text, since they are picked, sorted and grouped many times faster."""
    author = pd.factorize(statements["author"])[0]
    rows = statements[[*_KEYS, "stance", "term", "created_at", "fingerprint", *AXES]]
    return rows.astype(dict.fromkeys([*_KEYS, "stance"], "category")).assign(
        post_id=pd.factorize(statements["post_id"])[0], author=np.where(author < 0, np.nan, author)
    )


def _positions(rows: pd.DataFrame, keys: list[str]) -> dict[Any, Any]:
    return dict(rows.groupby(keys).indices)


def _scores(rows: pd.DataFrame) -> Any:
    return rows[list(AXES)].to_numpy()


def _joined(parts: Iterable[Indices]) -> Indices:
    return np.concatenate([np.array([], dtype=np.intp), *parts])
