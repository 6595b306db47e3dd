"""One group's themes and words, and the statements behind each."""

import threading
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stereometer.analysis.clusters import CELL_COLUMNS, cluster_numbers, find_clusters
from stereometer.analysis.threads import in_largest_thread
from stereometer.analysis.voices import trace_voices
from stereometer.analysis.words import WordUse, shared_phrases
from stereometer.errors import UsageError
from stereometer.jobs.explore import held
from stereometer.jobs.explore.means import with_voices
from stereometer.jobs.explore.memory import Memory
from stereometer.jobs.explore.scope import Scope
from stereometer.records import AXES
from stereometer.reports.results import GroupResult, Row, ThemeSearch
from stereometer.storage import browsing

# They hold shared words, but are never given out once a post behind them has changed.
_THEMES = Memory[tuple[list[Row], list[ThemeSearch]]](200)
# A page asks for every group's at once, and each takes much memory.
_ONE_AT_A_TIME = threading.Lock()


def with_themes(scope: Scope, group: GroupResult) -> GroupResult:
    """As in a report on a range. A thin period does not draw on earlier ones."""
    if not group.place:
        return group
    scope = replace(scope, groups=(group.name,))
    made_from = scope.versions(), scope.folder.config.analysis
    with _ONE_AT_A_TIME:
        phrases, searches = _THEMES.get(scope.key_of(group.name), made_from, lambda: _find(scope))
    return replace(group, phrases={"counted": phrases}, theme_searches=searches)


def _find(scope: Scope) -> tuple[list[Row], list[ThemeSearch]]:
    settings = scope.folder.config.analysis
    rows = with_clauses(scope, with_voices(held.statements(scope)))
    if rows.empty:
        return [], []
    voice, least = pd.factorize(rows["voice"])[0], settings.min_word_voices
    use = WordUse.of(rows["masked"], pairs=True)
    phrases = shared_phrases(use, voice, rows[list(AXES)].to_numpy(), min_voices=least)
    found = [dict(zip(("phrase", "voices", *AXES), each, strict=True)) for each in phrases]
    search = ThemeSearch("", scope.span.id, int(voice.max()) + 1, np.nan, [], None, [])
    if search.voices >= settings.min_cluster_voices:
        single = np.flatnonzero(["\t" not in word for word in use.words])
        words = WordUse(use.matrix[:, single], use.words[single]).by_voice(voice)
        clustering = find_clusters(_points(rows, voice), words, min_word_voices=least)
        cells = pd.DataFrame(clustering.cells, columns=CELL_COLUMNS)
        search = replace(
            search,
            unclustered=clustering.unclustered,
            themes=[{"theme": r["cluster"], "status": "first"} | r for r in clustering.clusters],
            cells=cells.astype({"cluster": int, "voices": int}),
        )
    return sorted(found, key=lambda row: (-row["voices"], row["phrase"])), [search]


def with_clauses(scope: Scope, rows: pd.DataFrame) -> pd.DataFrame:
    """Held statements with their `masked` text, which is empty if it was erased meanwhile."""
    with scope.folder.store.read() as db:
        masked = browsing.clauses(db, scope.criteria)
    return rows.assign(masked=masked.reindex(rows["key"]).fillna("").array)


def in_theme(scope: Scope, theme: int) -> "pd.Series[int]":
    """The keys of all the statements of its voices. Theme 0 is the voices that are in none."""
    if len(scope.names) != 1:
        raise UsageError("A theme belongs to one group. Select just that group.")
    rows = with_voices(held.statements(scope))
    if rows["voice"].nunique() < scope.folder.config.analysis.min_cluster_voices:
        return rows["key"][:0]
    voice = pd.factorize(rows["voice"])[0]
    inside: NDArray[np.bool_] = cluster_numbers(_points(rows, voice))[voice] == theme
    return rows["key"][inside]


def with_word(scope: Scope, word: str) -> "pd.Series[int]":
    """The keys of those that use it as it is counted: "not kind" is no use of "kind"."""
    word = " ".join(word.lower().split())
    with scope.folder.store.read() as db:
        masked = browsing.clauses(db, scope.criteria, holding=word.rpartition(" ")[2])
    if masked.empty:
        return masked.index.to_series()
    use = WordUse.of(masked, pairs=" " in word)
    columns = np.flatnonzero([each.replace("\t", " ") == word for each in use.words])
    uses: NDArray[np.bool_] = use.matrix[:, columns].sum(axis=1) > 0
    return masked.index.to_series()[uses]


def in_campaigns(scope: Scope) -> "pd.Series[int]":
    """The keys of those whose text enough accounts pasted, in one period, to raise an alert."""
    rows = held.statements(
        replace(scope, terms=(), where=(), stances=(), aspects=()), counted=False
    )
    if rows.empty:
        return rows["key"]
    cell = rows.groupby(["group", "period"], observed=True).ngroup()
    accounts = trace_voices(rows.assign(period=cell, post_id=rows["post"]))["accounts"]
    return rows["key"][accounts >= scope.folder.config.alerts.campaign_accounts]


def in_bursts(scope: Scope) -> "pd.Series[int]":
    """The keys of those in each group's largest thread of each period, unless that is small."""
    rows = with_voices(held.statements(scope), "period")
    return (
        rows["key"][in_largest_thread(rows, rows["cell"].to_numpy())] if len(rows) else rows["key"]
    )


def _points(rows: pd.DataFrame, voice: NDArray[np.intp]) -> NDArray[np.float64]:
    sums = [np.bincount(voice, weights=rows[axis]) for axis in AXES]
    return np.column_stack(sums) / np.bincount(voice)[:, None]
