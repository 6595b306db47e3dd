"""From statements to the tables that a report shows."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stereometer.analysis.clusters import CELL_COLUMNS, find_clusters
from stereometer.analysis.estimates import estimate, largest_threads, means_by, quadrants
from stereometer.analysis.voices import speakers, trace_voices, voices
from stereometer.analysis.words import Indices, WordUse, shared_phrases
from stereometer.config.schema import AnalysisSettings
from stereometer.periods import Period
from stereometer.records import ASPECTS, AXES
from stereometer.records.series import SERIES

Tables = dict[str, pd.DataFrame]

_KEYS = ["period", *SERIES]
_CLUSTER_KEYS = [*_KEYS, "term"]
_FACET_COLUMNS = [*_KEYS, "facet", "axis", "mean", "low", "high", "voices", "statements"]
_CLUSTERING_COLUMNS = [*_CLUSTER_KEYS, "since", "voices", "unclustered"]
_CLUSTER_COLUMNS = [*_CLUSTER_KEYS, "since", "cluster", "size", "share", *AXES, "radius", "words"]


class StatementsWithVoices:
    """Statements of one source, whose voices are found once for all of its tables.

    It takes any number of groups and periods, since a call into pandas costs about as much for
    ten rows as for ten thousand. Only `periods` are summarised; others may widen their clusters.
    """

    def __init__(self, statements: pd.DataFrame, periods: Collection[str]) -> None:
        self.coded = _coded(statements.reset_index(drop=True))
        self._masked = statements["masked"]
        self._facets = _by_facet(self.coded[self.coded["period"].isin(periods)])

    def facets(self, periods: Collection[str]) -> pd.DataFrame:
        """The statements of each `facet`, and the counted ones, each set with its own `voice`s.

        The index is their position among the statements given.
        """
        return self._facets[self._facets["period"].isin(periods)]

    def words(self, rows: Indices, *, pairs: bool = False) -> WordUse:
        """The words of the statements at these positions."""
        needed, at = np.unique(rows, return_inverse=True)
        return WordUse.of(self._masked.iloc[needed], pairs=pairs).take(at)


def summarise_range(
    statements: pd.DataFrame, settings: AnalysisSettings, label: str, *, term_themes: bool = True
) -> Tables:
    """Every table that a page shows, for statements from any time, as one period `label`."""
    window = {label: [label]}
    voiced = StatementsWithVoices(statements.assign(period=label), window)
    themes = cluster_tables(voiced, window, settings, terms=False)
    if term_themes:
        for name, table in cluster_tables(voiced, window, settings, terms=True).items():
            filled = [each for each in (themes[name], table) if len(each)]
            themes[name] = pd.concat(filled or [themes[name]])
    return estimate_tables(voiced, window) | phrase_tables(voiced, window, settings) | themes


def estimate_tables(
    voiced: StatementsWithVoices, periods: Collection[str], *, for_alerts: bool = False
) -> Tables:
    rows = voiced.facets(periods)
    counted = rows[rows["facet"] == "counted"]
    facets = means_by(rows[rows["facet"] != "counted"], [*_KEYS, "facet"])
    tables = {
        "estimates": estimate(counted),
        "quadrants": quadrants(counted),
        "facets": facets[_FACET_COLUMNS],
    }
    if for_alerts:
        tables["largest_threads"] = largest_threads(counted)
    return {
        name: table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))
        for name, table in tables.items()
    }


def split_estimates(statements: pd.DataFrame) -> pd.DataFrame:
    """The `estimates` of each `value`, from counted statements. Each value has its own voices."""
    split = statements.groupby(["period", "value"], dropna=False)
    rows = _coded(statements).assign(period=split.ngroup())
    found = estimate(rows.assign(voice=voices(rows.assign(period=rows.groupby(_KEYS).ngroup()))))
    keys = split.size().index.to_frame(index=False).iloc[found["period"].to_numpy()]
    found = found.astype(dict.fromkeys(SERIES, "str"))
    return found.assign(period=keys["period"].array, value=keys["value"].array)


def voices_by_value(statements: pd.DataFrame) -> pd.Series:
    """How many voices each `value` has among one group's counted statements, the most first."""
    known = statements.dropna(subset="value")
    voice = voices(_coded(known).assign(period=pd.factorize(known["value"])[0]))
    sizes = pd.Series(voice, index=known.index).groupby(known["value"]).nunique()
    return sizes.sort_values(ascending=False, kind="stable")


def voice_names(statements: pd.DataFrame) -> pd.Series:
    """A name for each statement's voice, the same for one author in every period and group.

    The statements are in the order of time. The counted ones have the voices of `estimates`.
    """
    rows = _coded(statements)
    traced = trace_voices(rows.assign(period=rows.groupby([*_KEYS, "counted"]).ngroup()))
    began = speakers(statements).groupby(traced["voice"]).transform("first")
    whose = statements["source"].astype("str") + "\n" + began
    whose = whose.mask(traced["accounts"] > 1, whose + "\ncopied")
    # A letter first, or a spreadsheet would take some for numbers.
    names = {each: "v" + hashlib.sha256(each.encode()).hexdigest()[:16] for each in whose.unique()}
    return whose.map(names).astype("str")


def phrase_tables(
    voiced: StatementsWithVoices, periods: Collection[str], settings: AnalysisSettings
) -> Tables:
    rows, least = voiced.facets(periods), settings.min_word_voices
    use = voiced.words(rows.index.to_numpy(), pairs=True)
    voice, scores = rows["voice"].to_numpy(), _scores(rows)
    phrases = [
        (*key, *phrase)
        for key, at in _positions(rows, [*_KEYS, "facet"]).items()
        if len(at) >= least
        for phrase in shared_phrases(
            use.take(at), pd.factorize(voice[at])[0], scores[at], min_voices=least
        )
    ]
    return {"phrases": pd.DataFrame(phrases, columns=[*_KEYS, "facet", "phrase", "voices", *AXES])}


def cluster_windows(periods: Iterable[str], settings: AnalysisSettings) -> dict[str, list[str]]:
    """For each period, those that its clusters may draw on, the latest first."""
    steps = range(settings.max_cluster_periods)
    parsed = {period: Period.parse(period) for period in periods}
    return {
        id: [id] if period.kind == "none" else [period.shifted(-step).id for step in steps]
        for id, period in parsed.items()
    }


def cluster_tables(
    voiced: StatementsWithVoices,
    windows: Mapping[str, Sequence[str]],
    settings: AnalysisSettings,
    *,
    terms: bool,
) -> Tables:
    """Cluster whole groups, or each term, over as little of each window as has enough voices."""
    least, facets = settings.min_cluster_voices, voiced.facets(windows)
    coded = voiced.coded[voiced.coded["counted"]]
    found = {
        key: coded.index.to_numpy()[at]
        for key, at in _positions(coded if terms else coded.assign(term=""), _CLUSTER_KEYS).items()
    }
    heard = facets.loc[facets["facet"] == "counted", "voice"]
    voice = heard.reindex(voiced.coded.index, fill_value=-1).to_numpy()
    attempts = [
        _Attempt(
            dict(zip(_CLUSTER_KEYS, (period, *series), strict=True), since=period),
            [(id, found[id, *series]) for id in windows[period][1:] if (id, *series) in found],
            rows,
            pd.factorize(voice[rows])[0],
        )
        for (period, *series), rows in found.items()
        if period in windows
    ]
    _widen(attempts, voiced.coded, least)

    enough = [each for each in attempts if each.voices >= least]
    needed = np.unique(_joined(each.rows for each in enough))
    use, scores = voiced.words(needed), _scores(voiced.coded)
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
    owners = pd.DataFrame([each.keys for each in enough], columns=_CLUSTER_KEYS)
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
    rows: Indices
    # For each of `rows`, numbered from 0.
    voice: Indices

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


def _by_facet(coded: pd.DataFrame) -> pd.DataFrame:
    asserted = coded["stance"] == "asserted"
    sets: dict[str, pd.Series] = {
        "counted": coded["counted"],
        **{str(aspect): asserted & (coded["aspect"] == aspect) for aspect in ASPECTS},
        "disputed": coded["stance"].isin(["reported", "denied"]),
    }
    which, positions = np.nonzero(np.array(list(sets.values()), dtype=bool))
    cell = coded.groupby(_KEYS, sort=False).ngroup().to_numpy()[positions]
    rows = coded.iloc[positions]
    return rows.assign(
        facet=pd.Categorical.from_codes(which, pd.Index(sets)),
        voice=voices(rows.assign(period=cell * len(sets) + which)),
    )


def _coded(statements: pd.DataFrame) -> pd.DataFrame:
    """With numbers for text, since they are picked, sorted and grouped many times faster."""
    author, kinds = pd.factorize(statements["author"])[0], [*_KEYS, "stance", "aspect"]
    rows = statements.filter(
        [*kinds, "term", "counted", "created_at", "fingerprint", "thread", *AXES]
    )
    return rows.astype(dict.fromkeys(kinds, "category")).assign(
        post_id=pd.factorize(statements["post_id"])[0], author=np.where(author < 0, np.nan, author)
    )


def _positions(rows: pd.DataFrame, keys: list[str]) -> dict[Any, Any]:
    return dict(rows.groupby(keys).indices)


def _scores(rows: pd.DataFrame) -> Any:
    return rows[list(AXES)].to_numpy()


def _joined(parts: Iterable[Indices]) -> Indices:
    return np.concatenate([np.array([], dtype=np.intp), *parts])
