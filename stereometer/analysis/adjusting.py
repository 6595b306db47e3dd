"""Means adjusted for the instrument's error, by prediction-powered inference.

The aim is the mean over voices that coders would get if they coded every sentence. The coded
sample estimates it, each sentence weighted by its stratum and by its share of a voice. The
instrument's mean is known both for the sample and for all sentences, and the gap between those two
is taken off, as far as scores predict grades (Angelopoulos, Duchi and Zrnic 2023, "PPI++").
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from stereometer.analysis.threads import (
    Floats,
    effective_voices,
    largest_thread,
    thread_numbers,
    thread_sizes,
)
from stereometer.analysis.voices import speakers, trace_voices
from stereometer.records import AXES, Fate

# With fewer coded statements than this among those that the filter kept, no mean is adjusted.
MIN_CODED = 10

_DRAWS = 4_000
_JEFFREYS = 0.5
# A scorer may be timid, but a steeper slope than this is more likely the sample's noise.
_STEEPEST = 1.5
# Each kind of adjusted mean, and the last fate that it covers.
AMONG = {"kept": Fate.KEPT, "mentions": Fate.PASSED_OVER}


class _Coded(NamedTuple):
    """For each coded sentence in the selection."""

    # The voices that it stands for. It is 0 if coders do not count it.
    weight: Floats
    grade: Floats
    # Its part in the sum of the instrument's scores about their mean, which is 0 over all.
    lean: Floats


def with_voices(rows: pd.DataFrame) -> pd.DataFrame:
    """Candidates of one selection, each with a `voice`. The counted have those of `estimates`.

    Any other joins its author's voice. A post's sentence that is not counted is left one row.
    """
    rows = rows.sort_values("fate", kind="stable", ignore_index=True)
    is_counted = rows["fate"] == Fate.COUNTED
    rows = rows[is_counted | ~rows.duplicated(["post_id", "sentence"])]
    counted, who = rows[rows["fate"] == Fate.COUNTED], speakers(rows)
    traced = trace_voices(counted.assign(period=0))
    own = traced["voice"].where(traced["accounts"] == 1).groupby(who).transform("first")
    own = own.reindex(rows.index).groupby(who).transform("first")
    spare = pd.Series(len(rows) + pd.factorize(who)[0], rows.index)
    return rows.assign(voice=traced["voice"].reindex(rows.index).fillna(own).fillna(spare))


def adjust(rows: pd.DataFrame, sample: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """A result for each axis and each of `AMONG`. With too little coding, the mean is NaN.

    `rows` are a selection's sentences, with a `fate`, `voice`, `thread`, scores and `item`: a
    position in `sample`, or -1. Of those not counted, only the sampled voices' are needed.
    `sample` is the whole sample, with the `fate`, its stratum's `population`, whether coders say it
    `counts` (0 to 1, or NaN if not coded), and their grades on the scale of scores.
    """
    fate, item = rows["fate"].to_numpy(), rows["item"].to_numpy()
    voice, is_counted = pd.factorize(rows["voice"])[0], fate == Fate.COUNTED
    fates, counts = sample["fate"].to_numpy(), sample["counts"].to_numpy(float)
    is_coded, strata = ~np.isnan(counts), np.maximum(fates, Fate.KEPT)
    counts = np.nan_to_num(counts)
    # Infinite for a stratum with nothing coded.
    with np.errstate(divide="ignore"):
        stands_for = sample["population"].to_numpy() / np.bincount(strata, is_coded)[strata]
    chance = _sums(fates, counts, len(Fate)) / _sums(fates, is_coded, len(Fate)).clip(1)

    def by_item(values: Any) -> Floats:
        return _sums(item + 1, values, len(sample) + 1)[1:]

    said = np.bincount(voice, is_counted)
    threads = thread_numbers(np.zeros(len(rows)), rows["thread"].where(is_counted))
    thread = largest_thread(voice, threads, thread_sizes(voice, threads))
    times = by_item(~is_counted)
    is_here = is_coded & (by_item(np.ones(len(rows))) > 0)
    enough = counts[is_here & (strata == Fate.KEPT)].sum() >= MIN_CODED and said.any()
    for among, last in AMONG.items():
        share = _share_of_voice(voice, np.where(fate <= last, chance[fate], 0))
        # Copies of a sentence that was not counted are one voice, as counted ones are.
        weight = by_item(share * is_counted) + by_item(share * ~is_counted) / times.clip(1)
        used = is_here & (fates <= last)
        # One more sentence of each stratum, for what a small sample has not happened to show.
        unseen = np.array([stands_for[strata == each][0] for each in set(strata[fates <= last])])
        for axis in AXES:
            scores = np.where(is_counted, rows[axis].to_numpy(float), 0) / said.clip(1)[voice]
            heard = np.bincount(voice, scores)[said > 0]
            centre = heard.mean() if len(heard) else np.nan
            lean = by_item(scores - centre * is_counted / said.clip(1)[voice])
            grade = sample[axis].to_numpy(float)[used]
            graded = _among_graded(counts[used], grade, strata[used])
            figures = (np.nan,) * 3
            if enough and np.isfinite([*unseen, *graded]).all():
                scale = stands_for[used]
                coded = _Coded(weight[used] * scale * graded, grade, lean[used] * scale)
                [worth] = effective_voices(heard, np.zeros(len(heard), int), thread[said > 0])
                figures = _estimate(coded, unseen, spread=heard.std() * len(heard) / worth**0.5)
            yield {"axis": axis, "among": among} | {
                **dict(zip(("mean", "low", "high"), figures, strict=True)),
                "instrument_mean": centre,
                "voices": len(heard),
                "coded": int(used.sum()),
                "confirmed": int((counts[used] > 0).sum()),
            }


def _sums(keys: Any, values: Any, size: int) -> Floats:
    return np.bincount(keys, values, size).astype(float)


def _share_of_voice(voice: Any, chance: Floats) -> Floats:
    """Each sentence's expected share of its voice, if coders count it.

    The voice's other sentences were not coded, and each has its `chance` of counting too.
    """
    others = np.bincount(voice, chance > 0)[voice] - (chance > 0)
    each = ((np.bincount(voice, chance)[voice] - chance) / others.clip(1)).clip(1e-9, 1)
    share: Floats = (1 - (1 - each) ** (others + 1)) / ((others + 1) * each)
    return share


def _among_graded(counts: Floats, grade: Floats, strata: Any) -> Floats:
    """In each stratum, the graded statements stand in for those with no grade. NaN if none can."""
    graded = np.where(np.isnan(grade), 0, counts)
    every, known = (np.bincount(strata, each)[strata] for each in (counts, graded))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(every > 0, graded * every / known, 0)


def _estimate(coded: _Coded, unseen: Floats, *, spread: float) -> tuple[float, float, float]:
    """The mean and its 95% interval. `spread` is the error of the sum of all voices' scores."""
    matters = (coded.weight > 0) | (coded.lean != 0)
    weight, grade, lean = (each[matters] for each in coded)
    total = weight * np.nan_to_num(grade)
    # The first draw is the sample itself. The rest are Rubin's Bayesian bootstrap, with half a
    # statement of any grade mixed into each stratum, as in Jeffreys' interval.
    rng = np.random.default_rng(0)
    draws = rng.standard_exponential((_DRAWS, len(weight)))
    extra = rng.gamma(_JEFFREYS, size=(_DRAWS, len(unseen))) * unseen
    other_voices = rng.normal(0, spread, _DRAWS)
    draws[0], extra[0], other_voices[0] = 1, 0, 0
    voices, grades = draws @ weight, draws @ total
    residuals = draws @ (total * lean) - grades / voices * (draws @ (weight * lean))
    slope = (residuals / (draws @ lean**2).clip(1e-12)).clip(0, _STEEPEST)
    grades += (extra * rng.uniform(-1, 1, extra.shape)).sum(axis=1)
    means = (grades - slope * (draws @ lean - other_voices)) / (voices + extra.sum(axis=1))
    # A bootstrap of few sentences is too narrow, so it is widened as Student's t would be.
    n = np.count_nonzero(weight)
    wider = special.stdtrit(n - 2, 0.975) / special.ndtri(0.975) * np.sqrt((n + 1) / (n - 2))
    ends = means[0] + wider * (np.quantile(means, (0.025, 0.975)) - means[0])
    mean, low, high = np.clip([means[0], *ends], -1, 1).tolist()
    return mean, min(low, mean), max(high, mean)
