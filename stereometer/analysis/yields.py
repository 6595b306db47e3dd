"""The voices that a pattern would give in each kind of period, from a random sample of posts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stereometer.analysis.intervals import wilson


def expected_voices(posts: pd.DataFrame, *, periods: int, enough: int) -> dict[str, float]:
    """The mean `voices` over so many periods, its `low` and `high`, and the periods with `enough`.

    `posts` are all that name the group, each with its `speaker` and `period`. `counted` is 1 or 0
    for those of the sample, and NaN for the rest, which are each taken to be counted at the
    sample's rate. The interval is Wilson's for that rate, so it closes when every post is read.
    """
    rates = wilson(np.float64(posts["counted"].sum()), np.float64(posts["counted"].count()))
    cells = (
        posts.assign(unread=posts["counted"].isna())
        .groupby(["period", "speaker"])
        .agg(heard=("counted", "max"), unread=("unread", "sum"))
    )
    silent = (cells["heard"] != 1).astype(float)
    likely, low, high = (
        (1 - silent * (1 - rate) ** cells["unread"]).groupby("period").sum() for rate in rates
    )
    means = {"voices": likely, "low": low, "high": high}
    return {name: each.sum() / periods for name, each in means.items()} | {
        "enough": int((likely >= enough).sum())
    }


def suggested_period(yields: pd.DataFrame, kinds: Sequence[str], *, enough: int) -> str:
    """The shortest kind at which half of the groups that are named have `enough` voices."""
    general = yields[(yields["pattern"] == "general") & (yields["posts"] > 0)]
    typical = general.groupby("period")["voices"].median()
    fitting = [kind for kind in kinds if typical.get(kind, 0) >= enough]
    # A file's dates are worth keeping, however thin it is.
    dated = [kind for kind in kinds if kind != "none"]
    return next((kind for kind in fitting if kind in dated), dated[-1] if dated else "none")
