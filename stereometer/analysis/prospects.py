"""The voices that the pattern `general` would give, from a survey of speakers and their trials."""

import pandas as pd

from stereometer.analysis.intervals import wilson
from stereometer.config.schema import Config
from stereometer.records.series import SERIES


def enough_voices(config: Config) -> int:
    """For a period to be both measured and tested."""
    return max(config.analysis.min_voices, config.alerts.min_voices)


def thin_groups(survey: pd.DataFrame, config: Config) -> pd.DataFrame:
    """A row for each source's group that is thin in at least half of its periods, largest first.

    `speakers` and `heard` are means over its `periods`. A group is left out if so few have `named`
    it that no pattern could measure it.
    """
    rows = survey[survey["group"].isin(list(config.groups))]
    groups = (
        rows.assign(thin=rows["heard"] < enough_voices(config))
        .groupby(SERIES, as_index=False)
        .agg(
            periods=("thin", "size"),
            thin=("thin", "sum"),
            named=("speakers", "sum"),
            speakers=("speakers", "mean"),
            heard=("heard", "mean"),
            population=("population", "first"),
            sampled=("sampled", "first"),
            voices=("voices", "first"),
        )
    )
    groups = groups[groups["named"] >= config.analysis.min_voices]
    groups = groups[2 * groups["thin"] >= groups["periods"]]
    return groups.sort_values("named", ascending=False, kind="stable")


def with_estimates(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds the `estimate` for a row's speakers, and Wilson's `low` and `high`; NaN if untried."""
    estimate, low, high = (rows["speakers"] * x for x in wilson(rows["voices"], rows["sampled"]))
    return rows.assign(estimate=estimate, low=low, high=high)


def prospects(survey: pd.DataFrame) -> pd.DataFrame:
    """For pages: the estimate of each row whose group has had a trial."""
    tried = with_estimates(survey.dropna(subset="sampled"))
    return tried[["source", "period", "group", "estimate", "low", "high"]]
