"""The "Then and now" section of a period's report."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from stereometer.analysis.history import places
from stereometer.analysis.history.published import published
from stereometer.analysis.history.today import Talks, survivors
from stereometer.config.groups import baselines
from stereometer.records.history import ThenAndNow
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.history.analysing import comparison_group
from stereometer.jobs.history.changes import trait_changes
from stereometer.jobs.history.points import published_points
from stereometer.reports.history_section import render_section
from stereometer.storage import history, statements


def history_stamp(folder: StudyFolder) -> str:
    """Changes whenever a corpus does."""
    with folder.store.read() as db:
        return history.stamp(db)


def then_and_now(
    folder: StudyFolder, *, source: str, period: str, estimates: pd.DataFrame
) -> Markup | None:
    """`estimates` has the whole groups with enough voices. None if no group has a history."""
    groups = compare_groups(folder, source=source, period=period, estimates=estimates)
    return render_section(groups, period=period, config=folder.config) if groups else None


def compare_groups(
    folder: StudyFolder, *, source: str, period: str, estimates: pd.DataFrame
) -> list[ThenAndNow]:
    with folder.store.read() as db:
        stamp = history.stamp(db)
        rows = statements.read(db, source=source, periods=[period], counted_only=True)
    heard = dict(estimates[["group", "voices"]].to_numpy())
    talks = Talks(rows[rows["group"].isin(heard)])
    named = baselines(folder.config.groups)
    with_baseline = _with_baselines(folder, named, estimates, talks) if named else {}
    groups = [with_baseline.get(group, ThenAndNow(group)) for group in folder.config.groups]
    changes = trait_changes(folder, groups, talks, stamp=stamp, source=source, period=period)
    return [
        replace(each, voices=heard.get(each.group), changes=changes[each.group])
        for each in groups
        if each.baseline or changes[each.group]
    ]


def _with_baselines(
    folder: StudyFolder, named: Mapping[str, str], estimates: pd.DataFrame, talks: Talks
) -> dict[str, ThenAndNow]:
    config, points = folder.config, published_points(folder)
    opposites = dict(published().top[["group", "versus"]].to_numpy())
    versus = {}
    for group, baseline in named.items():
        other = comparison_group(config, group)
        versus[group] = other if named.get(other or "") == opposites[baseline] else None
    then = {group: points[baseline] for group, baseline in named.items()}
    now = places.differences(estimates, versus)
    ranks = places.places(then, now)
    min_voices = config.analysis.min_word_voices
    found = {}
    for group, baseline in named.items():
        talk = talks[group]
        found[group] = ThenAndNow(
            group,
            baseline=(baseline, opposites[baseline]),
            points=then[group],
            versus=versus[group],
            now=now[group],
            places=ranks[group],
            survivors=talk
            and survivors(baseline, talk, talks[versus[group]], min_voices=min_voices),
        )
    return found
