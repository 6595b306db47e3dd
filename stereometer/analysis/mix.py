"""The difference between two sides, if both had the same mix of an attribute's values."""

import math

import numpy as np
import pandas as pd
from scipy import special

from stereometer.analysis.estimates import voice_means
from stereometer.analysis.intervals import Z95, share_difference_error
from stereometer.analysis.threads import effective_voices
from stereometer.analysis.voices import speakers, voices
from stereometer.records import AXES
from stereometer.records.alerts import Mix, Share, Shift

# On each side. With fewer, a value's spread is too poorly known to give an interval.
LEAST_VOICES = 5
# A change of mix is worth naming if it makes this share of a move.
_LEAST_PART = 0.25
# The change within communities is a shift in itself at this many standard errors.
_SHIFT_Z = 3.5
# A community is named if its share changed by this many.
_MOVED_Z = 2
_MOST_NAMED = 3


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


def mix_behind(
    shift: Shift, statements: pd.DataFrame, *, min_voices: int, min_effect: float
) -> Mix | None:
    """The change of mix that has a part in a move, if any has.

    The statements are the counted ones of its periods, and their `value` is their community. Those
    with under `min_voices` on both sides are taken together with the posts that have none.
    """
    after = statements["period"].isin(shift.window)
    if after.nunique() < 2 or statements["value"].nunique() < 2:
        return None
    sizes = speakers(statements).groupby([statements["value"], after]).nunique()
    large = sizes[sizes >= min_voices].index.get_level_values(0)
    rows = statements.assign(value=statements["value"].where(statements["value"].isin(large), ""))
    cell = rows.groupby(["period", "value"]).ngroup()
    heard = voice_means(rows.assign(voice=voices(rows.assign(period=cell))), ["period", "value"])
    is_after = heard["period"].isin(shift.window)
    counts = pd.crosstab(heard["value"], is_after)
    shares, totals = counts / counts.sum(), counts.sum()
    gain = shares[True] - shares[False]
    # What each would have added to the mean, had none changed its tone.
    tones = heard[~is_after].groupby("value")[shift.axis].mean()
    tones = tones.where(counts[False] >= LEAST_VOICES).reindex(counts.index)
    tones = tones.fillna(heard.groupby("value")[shift.axis].mean())
    push = gain * (tones - tones @ shares.mean(axis=1)) / shift.change
    if push.sum() < _LEAST_PART:
        return None
    clear = gain.abs() > _MOVED_Z * share_difference_error(counts.sum(axis=1), *totals)
    named = push[clear & (push > 0)].drop("", errors="ignore").nlargest(_MOST_NAMED)
    moved = [Share(name, shares[False][name], shares[True][name]) for name in named.index]

    sides = [rows[side].assign(period="") for side in (after, ~after)]
    held = at_one_mix(*(side.assign(voice=voices(side)) for side in sides), min_voices=min_voices)
    if held.empty:
        return Mix(moved, math.nan, math.nan, math.nan, is_shift=False) if moved else None
    own = held[held["axis"] == shift.axis].iloc[0]
    within = own["difference"] - (shift.season or 0)
    error = math.hypot((own["high"] - own["difference"]) / Z95, shift.wobble)
    least = max(_SHIFT_Z * error, min_effect * shift.change / shift.effect)
    is_shift = within * np.sign(shift.change) >= least
    return Mix(moved, within, within - Z95 * error, within + Z95 * error, bool(is_shift))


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
        # What threads add to the error belongs to no speaker, and has a row of its own.
        one, thread = np.zeros(len(side), int), side["thread"]
        swell = [len(side) / effective_voices(scaled[axis], one, thread)[0] for axis in AXES]
        errors[-1].loc[f"threads {sign}"] = np.sqrt((scaled**2).sum() * (np.array(swell) - 1))
    return means[0] + means[1], errors[0].add(errors[1], fill_value=0)
