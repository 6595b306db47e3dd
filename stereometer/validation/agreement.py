"""How far coders agree with the instrument and with each other, with 95% intervals."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from stereometer.analysis.intervals import Z95
from stereometer.records import AXES, TOP_GRADE

# An agreement on fewer sentences than this is not given.
MIN_SENTENCES = 10
# The grading guide calls 3 "slight". Nearer to 0, the coders have not taken a side.
CLEAR_GRADE = 3

_TAILS = (0.025, 0.975)
_JEFFREYS = 0.5
_DRAWS = 100_000
_RESAMPLES = 2_000


class Measure(NamedTuple):
    value: float
    low: float
    high: float
    n: int


_UNKNOWN = Measure(math.nan, math.nan, math.nan, 0)


def compare(items: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """A row a measure: `measure`, `value`, `low`, `high`, `n`. With too little data, NaN.

    `items` is the sample, indexed by item, with the instrument's `candidate`, `kept`, scores and
    `aspect`, and its stratum's `population`. `answers` has a row for each coder and `item`: `keep`
    (1 or 0), the grades and `aspect`, any of which may be missing.
    """
    answers = answers.sort_values(["item", "keep", *AXES, "aspect"], ignore_index=True)
    figures = dict(_filter_figures(items, answers))
    if answers["coder"].nunique() > 1:
        figures |= _coder_figures(answers)
    figures |= _scorer_figures(items[items["kept"]], answers)
    return pd.DataFrame(list(figures.values())).set_axis(list(figures)).reset_index(names="measure")


def verdicts(items: pd.DataFrame, answers: pd.DataFrame, aspects: Collection[str]) -> pd.DataFrame:
    """By item: whether coders say that it `counts`, and their mean grades as scores.

    Where they give no aspect, the instrument's stands, if it has one.
    """
    keep = _majority(answers["keep"], answers["item"])
    given = answers.dropna(subset="aspect")
    fits = _majority(given["aspect"].isin(aspects), given["item"]).reindex(keep.index)
    fits = fits.fillna((items["aspect"].isin(aspects) | ~items["kept"]).astype(float))
    grades = answers.groupby("item")[list(AXES)].mean() / TOP_GRADE
    return grades.reindex(keep.index).assign(counts=keep * fits)


def _majority(yeses: pd.Series, item: pd.Series) -> pd.Series:
    """A tie counts as half a yes."""
    return (yeses.groupby(item).mean().dropna() - 0.5).apply(np.sign) / 2 + 0.5


def _filter_figures(items: pd.DataFrame, answers: pd.DataFrame) -> Iterator[tuple[str, Measure]]:
    items = items.join(_majority(answers["keep"], answers["item"]))
    # Unknown in the samples of earlier releases, which hold only candidates.
    is_candidate = items["candidate"].astype("boolean").fillna(True)
    kept, dropped = items[items["kept"]], items[~items["kept"] & is_candidate]
    yield "Filter precision", _share(kept["keep"].dropna())
    yield "Filter recall, among candidates", _recall(kept, dropped)
    if items["candidate"].notna().all():
        # A sample of this size has some of each stratum, unless the study has none.
        others = [each for each in (dropped, items[~is_candidate]) if len(each)]
        is_whole = others and len(items) >= MIN_SENTENCES
        yield "Filter recall, among all mentions", _recall(kept, *others) if is_whole else _UNKNOWN


def _coder_figures(answers: pd.DataFrame) -> Iterator[tuple[str, Measure]]:
    for question in ("keep", *AXES, "aspect"):
        given = answers.dropna(subset=question)
        # Two different categories are then equally far apart, which makes alpha nominal.
        values = given[[question]] if question in AXES else pd.get_dummies(given[question])
        topic = "what to keep" if question == "keep" else question
        measure = f"Agreement between coders on {topic} (Krippendorff's alpha)"
        yield measure, alpha(values.astype(float), given["item"])


def _scorer_figures(kept: pd.DataFrame, answers: pd.DataFrame) -> Iterator[tuple[str, Measure]]:
    answers = answers[answers["item"].isin(kept.index)]
    for axis in AXES:
        grades = answers.groupby("item")[axis].mean().dropna()
        scores = kept.loc[grades.index, axis]
        yield f"Scores against coders on {axis} (Spearman's rho)", _spearman(scores, grades)
        same_sign = (scores * grades > 0)[grades.abs() >= CLEAR_GRADE]
        yield f"Scores with the coders' sign on {axis} (share)", _share(same_sign)
    given = answers.dropna(subset="aspect")
    same_aspect = given["aspect"] == given["item"].map(kept["aspect"])
    yield (
        "Aspects that match the coders' (share)",
        _share(same_aspect.groupby(given["item"]).mean()),
    )


def _share(hits: pd.Series) -> Measure:
    """With Jeffreys' interval."""
    if hits.empty:
        return _UNKNOWN
    low, high = special.betaincinv(*_posterior(hits), _TAILS)
    return _around(hits.mean(), low, high, len(hits))


def _recall(kept: pd.DataFrame, *others: pd.DataFrame) -> Measure:
    """Each stratum's share of yeses is scaled to the stratum's size.

    The interval comes from draws of the shares, so it stays wide when the sample happens to
    hold few missed statements or none. A bootstrap would not.
    """
    coded = [each.dropna(subset="keep") for each in (kept, *others)]
    if any(each.empty for each in coded):
        return _UNKNOWN
    strata = [(each["population"].iloc[0], each["keep"]) for each in coded]
    totals = [size * yeses.mean() for size, yeses in strata]
    if not sum(totals):
        return _UNKNOWN
    rng = np.random.default_rng(0)
    draws = [size * rng.beta(*_posterior(yeses), _DRAWS) for size, yeses in strata]
    low, high = np.quantile(draws[0] / sum(draws), _TAILS)
    return _around(totals[0] / sum(totals), low, high, sum(map(len, coded)))


def _posterior(hits: pd.Series) -> tuple[float, float]:
    return hits.sum() + _JEFFREYS, len(hits) - hits.sum() + _JEFFREYS


def _spearman(scores: pd.Series, grades: pd.Series) -> Measure:
    """Fisher's interval, with the variance of Bonett and Wright (2000)."""
    n = len(scores)
    if n < MIN_SENTENCES or min(scores.nunique(), grades.nunique()) < 2:
        return _UNKNOWN
    rho = stats.spearmanr(scores, grades).statistic
    reach = math.tanh(Z95 * math.sqrt((1 + rho**2 / 2) / (n - 3)))
    return _around(rho, (rho - reach) / (1 - rho * reach), (rho + reach) / (1 + rho * reach), n)


def alpha(values: pd.DataFrame, item: pd.Series) -> Measure:
    """Krippendorff's alpha by squared distance between rows, with a bootstrap over items."""
    paired = item.duplicated(keep=False)
    values, item = values[paired], item[paired]
    n = item.nunique()
    if n < MIN_SENTENCES or len(values.drop_duplicates()) < 2:
        return _UNKNOWN
    counts = values.groupby(item).size().to_numpy()
    sums = values.groupby(item).sum().to_numpy()
    squares = (values**2).sum(axis=1).groupby(item).sum().to_numpy()
    within = (counts * squares - (sums**2).sum(axis=1)) / (counts - 1)

    # The first row of weights is the sample itself. The rest are Rubin's Bayesian bootstrap.
    rng = np.random.default_rng(0)
    weights = np.vstack([np.ones(n), n * rng.dirichlet(np.ones(n), _RESAMPLES)])
    total = weights @ counts
    expected = (total * (weights @ squares) - ((weights @ sums) ** 2).sum(axis=1)) / (total - 1)
    alphas = 1 - (weights @ within) / expected
    # For the lower end, half an item on which two coders are opposed (an alpha of -1) is mixed
    # in, as in Jeffreys' interval. Otherwise agreeing on a few items would read as 1 to 1.
    opposed = 2 * rng.gamma(_JEFFREYS, size=len(total))
    # A bootstrap of few items is too narrow, so its tails are moved out as Student's t would be.
    tail = special.ndtr(special.stdtrit(n - 1, _TAILS[0]) * math.sqrt(n / (n - 1)))
    low = np.quantile((total * alphas - opposed) / (total + opposed), tail)
    return _around(alphas[0], low, np.quantile(alphas, 1 - tail), n)


def _around(value: float, low: float, high: float, n: int) -> Measure:
    return Measure(float(value), float(min(low, value)), float(max(high, value)), n)
