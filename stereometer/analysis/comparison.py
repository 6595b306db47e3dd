"""The difference between two sets of statements: two groups, two terms or two ranges."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from stereometer.analysis.estimates import means_by, voice_means
from stereometer.analysis.intervals import Z95, difference_margins
from stereometer.analysis.voices import speakers, voices
from stereometer.analysis.words import WordUse, pmi_words
from stereometer.records import AXES, Extreme

# Even the same authors twice over leave some doubt about the difference.
_MAX_CORRELATION = 0.9


def counted_voices(statements: pd.DataFrame) -> pd.DataFrame:
    """A side's counted statements, with their `voice`. Over a range, an author counts once."""
    counted = statements[statements["counted"]].assign(period="")
    return counted.assign(voice=voices(counted))


def typical_words(first: pd.DataFrame, second: pd.DataFrame, *, min_voices: int) -> list[list[str]]:
    """The words that are more typical of each side than of the other."""
    offset = first["voice"].max() + 1
    voice = np.concatenate([first["voice"], second["voice"] + offset])
    use = WordUse.of(pd.concat([first["masked"], second["masked"]])).by_voice(voice)
    is_first = np.arange(voice.max() + 1) < offset
    return [pmi_words(use, inside, min_voices=min_voices) for inside in (is_first, ~is_first)]


def compare(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """A row an axis: first minus second, and Hedges' g, each with a 95% interval.

    Each side has its own `voice` column. The interval allows for the correlation that authors on
    both sides give the means.
    """
    means = [
        means_by(side.assign(side=0), ["side"]).set_index("axis").reindex(list(AXES))
        for side in (first, second)
    ]
    errors = [_errors_by_speaker(side) for side in (first, second)]
    shared = len(errors[0].index.intersection(errors[1].index))
    rows = [
        _difference(axis, means, _correlation(errors[0][axis], errors[1][axis])) for axis in AXES
    ]
    return pd.DataFrame(rows).assign(
        first_voices=first["voice"].nunique(),
        second_voices=second["voice"].nunique(),
        shared_voices=shared,
    )


def less(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, float]:
    """One place less another, with 95% intervals that take their authors to be different."""
    found: dict[str, float] = {}
    for axis in AXES:
        a, b = ([place[axis + end] for end in ("", "_low", "_high")] for place in (first, second))
        gap, (below, above) = a[0] - b[0], difference_margins(a, b)
        found |= {axis: gap, f"{axis}_low": gap - below, f"{axis}_high": gap + above}
    return found


def extremes(places: Mapping[str, Mapping[str, Any]]) -> dict[str, tuple[Extreme, Extreme]]:
    """The lowest group and the highest, on each axis where their intervals are apart.

    A group's place has its mean on each axis, and the `_low` and `_high` ends of its interval.
    """
    found = {}
    for axis in AXES if places else ():
        names = sorted(places, key=lambda name: places[name][axis])
        ranked = [[places[name][axis + end] for end in ("", "_low", "_high")] for name in names]
        lowest, highest = ranked[0], ranked[-1]
        if lowest[2] < highest[1]:
            found[axis] = (
                Extreme(names[0], lowest[0], all(_exceeds(each, lowest) for each in ranked[1:])),
                Extreme(
                    names[-1], highest[0], all(_exceeds(highest, each) for each in ranked[:-1])
                ),
            )
    return found


def _exceeds(first: list[float], second: list[float]) -> bool:
    below, _ = difference_margins(first, second)
    return first[0] - second[0] > below


def _errors_by_speaker(statements: pd.DataFrame) -> pd.DataFrame:
    """How far each author's voices, or those of a post with none, lie from their side's mean."""
    speaker = speakers(statements).groupby(statements["voice"]).first()
    heard = voice_means(statements).set_index("voice")[list(AXES)]
    return (heard - heard.mean()).groupby(speaker).sum()


def _correlation(first: pd.Series, second: pd.Series) -> float:
    scale = np.sqrt((first**2).sum() * (second**2).sum())
    return min(float((first * second).sum() / scale), _MAX_CORRELATION) if scale > 1e-18 else 0.0


def _difference(axis: str, means: list[pd.DataFrame], correlation: float) -> dict[str, object]:
    columns = ["mean", "low", "high", "sd", "voices", "effective_voices"]
    a, b = (side[columns].astype(float).T[axis] for side in means)
    difference = a["mean"] - b["mean"]
    # Shared authors have no part in the error that comes of threads.
    correlation *= np.sqrt(np.prod([side["effective_voices"] / side["voices"] for side in (a, b)]))
    below, above = difference_margins(a.tolist()[:3], b.tolist()[:3], correlation)

    freedom = max(a["voices"] + b["voices"] - 2, 1)
    sd = np.sqrt(sum((side["voices"] - 1) * side["sd"] ** 2 for side in (a, b)) / freedom)
    scale = (1 - 3 / (4 * freedom - 1)) / sd if sd > 1e-9 else np.nan
    effect = difference * scale
    doubt_in_sd = Z95 * effect / np.sqrt(2 * freedom)
    return {
        "axis": axis,
        "first": a["mean"],
        "second": b["mean"],
        "difference": difference,
        "low": difference - below,
        "high": difference + above,
        "effect": effect,
        "effect_low": effect - np.hypot(below * scale, doubt_in_sd),
        "effect_high": effect + np.hypot(above * scale, doubt_in_sd),
    }
