"""Today's posts beside the paper's groups. Both are relative to a comparison group."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stereometer.analysis.intervals import difference_margins
from stereometer.analysis.voices import voices
from stereometer.analysis.words import WordUse
from stereometer.config.groups import baselines
from stereometer.config.schema import Config
from stereometer.history.analysis.published import comparison_group, published, published_lists
from stereometer.history.records import (
    Difference,
    Rank,
    Survivor,
    ThenAndNow,
)
from stereometer.records import AXES


@dataclass(frozen=True)
class Talk:
    """How many of a group's voices use each word. "Not lazy" is not a use of "lazy"."""

    uses: pd.Series
    voices: int

    @classmethod
    def of(cls, statements: pd.DataFrame) -> "Talk":
        """From the counted statements of one group and source. An author counts once."""
        use = WordUse.of(statements["masked"]).by_voice(voices(statements.assign(period="")))
        return cls(pd.Series(use.matrix.sum(axis=0), index=use.words), use.matrix.shape[0])


# By group. One with no statements here is missing.
Talks = dict[str | None, Talk]


def talks_in(statements: pd.DataFrame) -> Talks:
    """From the statements of one source, in a period or a range."""
    counted = statements[statements["counted"]]
    return {str(group): Talk.of(rows) for group, rows in counted.groupby("group")}


def beside_published(
    points: Mapping[str, pd.DataFrame], estimates: pd.DataFrame, talks: Talks, config: Config
) -> dict[str, ThenAndNow]:
    """For each group that stands for one of the paper's. `points` are by the paper's names."""
    named = baselines(config.groups)
    opposites = dict(published().top[["group", "versus"]].to_numpy())
    versus = {group: comparison_group(config, group) for group in named}
    now = differences(estimates, versus)
    ranks = rank_groups({group: points[baseline] for group, baseline in named.items()}, now)
    min_voices = config.analysis.min_word_voices
    return {
        group: ThenAndNow(
            group,
            baseline=(baseline, opposites[baseline]),
            points=points[baseline],
            versus=versus[group],
            as_in_paper=named.get(versus[group] or "") == opposites[baseline],
            now=now[group],
            ranks=ranks[group],
            survivors=survivors(baseline, talks[group], talks.get(versus[group]), min_voices)
            if group in talks
            else None,
        )
        for group, baseline in named.items()
    }


def survivors(baseline: str, talk: Talk, versus: Talk | None, min_voices: int) -> list[Survivor]:
    """The group's published traits that enough voices use, the most used first."""
    lists = published_lists(baseline)
    found = []
    for trait in sorted({trait for traits in lists.values() for trait in traits}):
        if (count := int(talk.uses.get(trait, 0))) >= min_voices:
            decades = tuple(
                decade for decade, traits in lists.items() if decade and trait in traits
            )
            other = versus.uses.get(trait, 0) / versus.voices if versus else None
            found.append(Survivor(trait, decades, count, count / talk.voices, other))
    return sorted(found, key=lambda survivor: -survivor.voices)


def differences(
    estimates: pd.DataFrame, versus: Mapping[str, str | None]
) -> dict[str, dict[str, Difference]]:
    """For each group and axis; empty unless it and its comparison group have an estimate."""
    rows = estimates[["group", "axis", "mean", "low", "high"]].to_numpy()
    known = {(row[0], row[1]): Difference(*row[2:]) for row in rows}
    return {
        group: {
            axis: _less(known[group, axis], known[other, axis])
            for axis in AXES
            if (group, axis) in known and (other, axis) in known
        }
        for group, other in versus.items()
    }


def rank_groups(
    then: Mapping[str, pd.DataFrame], now: Mapping[str, Mapping[str, Difference]]
) -> dict[str, dict[str, Rank]]:
    """Ranks among the groups that have both; or, for one with no `now`, among all of them."""
    found: dict[str, dict[str, Rank]] = {group: {} for group in then}
    for axis in AXES:
        books = {group: points[axis].to_numpy() for group, points in then.items()}
        for group in then:
            rivals = [name for name in then if now[name] or not now[group]]
            ranks = 1 + np.sum([books[name] > books[group] for name in rivals], axis=0)
            rank = Rank(len(rivals), dict(zip(then[group]["decade"], ranks.tolist(), strict=True)))
            if today := now[group].get(axis):
                others = [now[name][axis] for name in rivals if name != group]
                rank = rank._replace(
                    now=1 + sum(other.mean > today.mean for other in others),
                    best=1 + sum(other.low > today.high for other in others),
                    worst=1 + sum(other.high >= today.low for other in others),
                )
            found[group][axis] = rank
    return found


def _less(first: Difference, second: Difference) -> Difference:
    mean = first.mean - second.mean
    below, above = difference_margins(first, second)
    return Difference(mean, mean - below, mean + above)
