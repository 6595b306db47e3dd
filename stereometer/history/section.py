"""The "Then and now" section of a period's report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from stereometer.config.groups import baselines
from stereometer.history.analysing import comparison_group
from stereometer.history.analysis import places
from stereometer.history.analysis.published import published
from stereometer.history.analysis.today import Talks, survivors, talks_in
from stereometer.history.changes import trait_changes
from stereometer.history.pages.section import render_section
from stereometer.history.points import published_points
from stereometer.history.records import ThenAndNow
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh.summaries import map_statements
from stereometer.storage import history, instruments


def history_stamp(folder: StudyFolder) -> str:
    """Changes whenever a corpus does."""
    with folder.store.read() as db:
        return history.stamp(db)


def then_and_now(
    folder: StudyFolder, *, source: str, period: str, estimates: pd.DataFrame
) -> Markup | None:
    """`estimates` has the whole groups with enough voices. None if no group has a history."""
    groups = compare_groups(folder, source=source, period=period, estimates=estimates)
    if not groups:
        return None
    missing = _missing_corpus(folder)
    return render_section(
        groups, source=source, period=period, config=folder.config, missing_corpus=missing
    )


def compare_groups(
    folder: StudyFolder, *, source: str, period: str, estimates: pd.DataFrame
) -> list[ThenAndNow]:
    with folder.store.read() as db:
        stamp = history.stamp(db)
        in_use = [each.id for each in instruments.read(db)]
    heard = dict(estimates[["group", "voices"]].to_numpy())
    batches = map_statements(talks_in, folder, source=source, groups=[*heard], periods=[period])
    talks = {group: talk for batch in batches for group, talk in batch.items()}
    named = baselines(folder.config.groups)
    with_baseline = _with_baselines(folder, named, estimates, talks, in_use) if named else {}
    groups = [with_baseline.get(group, ThenAndNow(group)) for group in folder.config.groups]
    changes = trait_changes(folder, groups, talks, stamp=stamp, source=source, period=period)
    return [
        replace(each, voices=heard.get(each.group), changes=changes[each.group])
        for each in groups
        if each.baseline or changes[each.group]
    ]


def _missing_corpus(folder: StudyFolder) -> str | None:
    """The one that study.toml names, if the study does not have it."""
    if (name := folder.config.history.corpus) is None:
        return None
    with folder.store.read() as db:
        return None if name in history.corpora(db) else name


def _with_baselines(
    folder: StudyFolder,
    named: Mapping[str, str],
    estimates: pd.DataFrame,
    talks: Talks,
    in_use: Sequence[str],
) -> dict[str, ThenAndNow]:
    config, points = folder.config, published_points(folder, in_use)
    opposites = dict(published().top[["group", "versus"]].to_numpy())
    versus = {group: comparison_group(config, group) for group in named}
    then = {group: points[baseline] for group, baseline in named.items()}
    now = places.differences(estimates, versus)
    ranks = places.places(then, now)
    min_voices = config.analysis.min_word_voices
    found = {}
    for group, baseline in named.items():
        left = None
        if talk := talks.get(group):
            left = survivors(baseline, talk, talks.get(versus[group]), min_voices=min_voices)
        found[group] = ThenAndNow(
            group,
            baseline=(baseline, opposites[baseline]),
            points=then[group],
            versus=versus[group],
            as_in_paper=named.get(versus[group] or "") == opposites[baseline],
            now=now[group],
            places=ranks[group],
            survivors=left,
        )
    return found
