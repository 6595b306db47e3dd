"""The difference between two sides, if both had the same mix of an attribute's values."""

import numpy as np
import pandas as pd
from scipy import special

from stereometer.analysis.estimates import voice_means
from stereometer.analysis.voices import speakers, voices
from stereometer.records import AXES

# On each side. With fewer, a value's spread is too poorly known to give an interval.
LEAST_VOICES = 5


def at_one_mix(first: pd.DataFrame, second: pd.DataFrame, *, min_voices: int) -> pd.DataFrame:
    """A row an axis: first minus second within each `value`, averaged, with a 95% interval.

    Each side is counted statements with their `voice`. Values are weighted as in a regression with
    a term for each. `differs` says that the plain difference is clearly another. There are no rows
    unless the values that both sides share have `min_voices` on each.
    """
    sides = [_heard(_by_value(side), ["value"]) for side in (first, second)]
    sizes = pd.concat([side["value"].value_counts() for side in sides], axis=1, keys=[0, 1])
    sizes = sizes[(sizes >= LEAST_VOICES).all(axis=1)]
    if sizes.empty or sizes.sum().min() < min_voices:
        return pd.DataFrame()
    weights = 1 / (1 / sizes).sum(axis=1)
    shared = [side[side["value"].isin(sizes.index)] for side in sides]
    held, errors = _difference(shared, weights / weights.sum())
    whole = [_heard(side, []).assign(value="") for side in (first, second)]
    plain, plain_errors = _difference(whole, pd.Series({"": 1.0}))
    t = special.stdtrit(sizes.sum().min() - len(sizes), 0.975)
    margin, doubt = (
        t * np.sqrt((each**2).sum()) for each in (errors, plain_errors.sub(errors, fill_value=0))
    )
    found = pd.DataFrame({"difference": held, "low": held - margin, "high": held + margin})
    return (
        found.rename_axis("axis")
        .reset_index()
        .assign(
            differs=((plain - held).abs() > doubt + 1e-9).to_numpy(),
            shared_values=len(sizes),
            first_voices=shared[0]["speaker"].size,
            second_voices=shared[1]["speaker"].size,
        )
    )


def _by_value(statements: pd.DataFrame) -> pd.DataFrame:
    known = statements.dropna(subset="value")
    return known.assign(voice=voices(known.assign(period=known["value"])))


def _heard(statements: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    speaker = speakers(statements).groupby(statements["voice"]).first()
    heard = voice_means(statements, keys)
    return heard.assign(speaker=heard["voice"].map(speaker))


def _difference(sides: list[pd.DataFrame], weights: pd.Series) -> tuple[pd.Series, pd.DataFrame]:
    """The weighted difference, and each speaker's part in its error, over all their voices."""
    means, errors = [], []
    for sign, side in zip((1, -1), sides, strict=True):
        scores, value = side[list(AXES)], side["value"]
        size, weight = value.map(value.value_counts()), sign * value.map(weights)
        means.append(scores.mul(weight / size, axis=0).sum())
        apart = scores - scores.groupby(value).transform("mean")
        scaled = apart.mul(weight / np.sqrt(size * (size - 1)), axis=0)
        errors.append(scaled.groupby(side["speaker"]).sum())
    return means[0] + means[1], errors[0].add(errors[1], fill_value=0)
