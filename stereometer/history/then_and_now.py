"""Set groups beside their past, for the "Then and now" section of a report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from markupsafe import Markup

from stereometer.config.groups import baselines
from stereometer.history.analysis.changes import CorpusPasts, trait_changes
from stereometer.history.analysis.published import comparison_group, published, published_traits
from stereometer.history.analysis.today import Talk, Talks, beside_published, talks_in
from stereometer.history.pages.section import render_section
from stereometer.history.records import ThenAndNow
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh.batches import map_statements
from stereometer.jobs.refresh.stamps import remembered
from stereometer.pipeline.scoring.scorer import load_scorer, scorer_identity
from stereometer.records import AXES, MASK
from stereometer.records.attributes import Where
from stereometer.reports.spans import TimeSpan
from stereometer.storage import history
from stereometer.storage.statements import Criteria


class Books:
    """What a study knows of the past. It is read once, for all the pages of a run."""

    def __init__(self, folder: StudyFolder) -> None:
        self._folder = folder

    def section(
        self,
        *,
        source: str,
        period: str,
        estimates: pd.DataFrame,
        span: TimeSpan | None = None,
        having: Where = (),
    ) -> Markup | None:
        """None if no group has a history. For the `span` of a range, `period` is its last."""
        within = Criteria(start=span.start, end=span.end, having=having) if span else None
        groups = self.beside(source=source, period=period, estimates=estimates, within=within)
        if not groups:
            return None
        config = self._folder.config
        named = config.history.corpus
        missing = None if any(each.name == named for each in self._corpora) else named
        when = span.dates if span else period
        return render_section(
            groups, source=source, period=when, config=config, missing_corpus=missing
        )

    def beside(
        self,
        *,
        source: str,
        period: str,
        estimates: pd.DataFrame,
        within: Criteria | None = None,
        talk_of: Callable[[str], Talk] | None = None,
    ) -> list[ThenAndNow]:
        """`estimates` has the whole groups with enough voices in the period, or `within`.

        A caller that already holds the statements gives the `talk_of` a group instead.
        """
        # Texts without dates are not known to be from now.
        if self._folder.config.is_timeless or not (self._points or self._corpora):
            return []
        folder, config = self._folder, self._folder.config
        heard = dict(estimates[["group", "voices"]].to_numpy())
        talks: Talks
        if talk_of:
            named = baselines(config.groups)
            paired = {*named, *(comparison_group(config, name) for name in named)}
            talks = {name: talk_of(name) for name in heard if self._corpora or name in paired}
        else:
            criteria = replace(within or Criteria(periods=[period]), source=source, groups=[*heard])
            batches = map_statements(talks_in, folder, criteria)
            talks = {group: talk for batch in batches for group, talk in batch.items()}
        in_paper = beside_published(self._points, estimates, talks, config)
        found = []
        for name in config.groups:
            group = in_paper.get(name, ThenAndNow(name))
            changes = trait_changes(
                group, self._corpora, talks, config, source=source, period=period
            )
            if group.baseline or changes:
                found.append(replace(group, voices=heard.get(name), changes=changes))
        return found

    @cached_property
    def _corpora(self) -> list[CorpusPasts]:
        with self._folder.store.read() as db:
            stored = [history.read(db, name) for name in history.corpora(db)]
        return [CorpusPasts.of(tables) for tables in stored]

    @cached_property
    def _points(self) -> dict[str, pd.DataFrame]:
        """For each of the paper's groups, a row a decade: its ten traits and their mean scores."""
        if not baselines(self._folder.config.groups):
            return {}
        scores, table = _trait_scores(self._folder), published().by_decade.copy()
        table[list(AXES)] = [np.mean([scores[t] for t in ten], axis=0) for ten in table["traits"]]
        columns = ["decade", *AXES, "traits"]
        return {str(name): rows[columns] for name, rows in table.groupby("group")}


def _trait_scores(folder: StudyFolder) -> Mapping[str, Sequence[float]]:
    """Of each published trait, on each axis. Kept, so that a report need not load the scorer."""

    def score() -> dict[str, Sequence[float]]:
        traits, scorer = published_traits(), load_scorer(folder.config.scorer, folder=folder.path)
        found = scorer.score([f"{MASK.capitalize()} are {trait}." for trait in traits])
        return dict(zip(traits, (each.place for each in found), strict=True))

    identity = scorer_identity(folder.config.scorer, folder=folder.path)
    return remembered(folder, "history_scores", made_from=identity, make=score)
