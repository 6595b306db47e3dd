"""False alerts, detection and coverage on generated scores, beside a plain weekly t-test.

Run: python benchmarks/alerts_simulation.py [--case NAME] [--seed N] [--size SHARE]

Statements go through the product's own `voices`, `estimate` and `find_shifts`, with default
settings. Each group has a pool of authors who return, a few of whom post hundreds of times.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import stats

from stereometer.analysis.estimates import estimate
from stereometer.analysis.shifts import Shift, ShiftTest, find_shifts, significance
from stereometer.analysis.voices import voices
from stereometer.config.alerts import AlertSettings
from stereometer.records import AXES

GROUPS = 20
BASELINE = 26
BASELINES = (4, 8, 13, 26)
SD = 0.25  # between voices, on the -1 to 1 scale
SETTINGS = AlertSettings()
ALPHA = significance(SETTINGS, groups=GROUPS, kind="week")


def t_test(estimates: pd.DataFrame) -> np.ndarray:
    """For each period and axis, whether its voices differ from the last period's at 5%."""
    parts = [estimates[name].to_numpy().reshape(-1, len(AXES)) for name in ("mean", "sd", "voices")]
    p = stats.ttest_ind_from_stats(
        *(part[1:] for part in parts), *(part[:-1] for part in parts), equal_var=False
    ).pvalue
    return np.vstack([[False, False], p < 0.05])


def yearly(count: int, years: float) -> str:
    most = stats.chi2.ppf(0.975, 2 * count + 2) / 2 / years
    return f"{count / years:.2f} a year ({count} in {years:.1f} years; upper limit {most:.2f})"


@dataclass
class Series:
    statements: pd.DataFrame
    truth: np.ndarray  # each week's true mean on each axis

    @cached_property
    def estimates(self) -> pd.DataFrame:
        table = estimate(self.statements.assign(voice=voices(self.statements)))
        return table[table["term"] == ""]

    @cached_property
    def tested(self) -> tuple[list[ShiftTest], list[Shift]]:
        return find_shifts(self.estimates, SETTINGS, alpha=ALPHA)

    def t_test(self) -> np.ndarray:
        return t_test(self.estimates)

    def covered(self) -> np.ndarray:
        """Whether each interval holds its week's true mean, beside its count of voices."""
        table, truth = self.estimates, self.truth.ravel()
        return np.c_[(table["low"] <= truth) & (truth <= table["high"]), table["voices"]]

    def t_covered(self) -> np.ndarray:
        weeks = self.statements.groupby("period")[list(AXES)]
        reach = weeks.sem() * stats.t.ppf(0.975, weeks.count() - 1)
        return ((weeks.mean() - self.truth).abs() <= reach).to_numpy()


def generate(
    rng: np.random.Generator,
    *,
    weeks: int,
    volume: float,
    variation: float = 0.05,
    memory: float = 0,
    warmth: Callable[[np.ndarray], np.ndarray] = np.zeros_like,
    camps: float = 0,
) -> Series:
    """`warmth` gives the planted change, in standard deviations, by weeks since the baseline."""
    since = np.maximum(np.arange(weeks) - BASELINE + 1, 0).astype(float)
    wobble = rng.normal(size=(weeks, 2))
    for week in range(1, weeks):
        wobble[week] = memory * wobble[week - 1] + np.sqrt(1 - memory**2) * wobble[week]
    truth = variation * wobble + np.c_[warmth(since), np.zeros(weeks)]
    counts = np.maximum(rng.poisson(volume * rng.lognormal(-0.045, 0.3, weeks)), 5)
    pool = max(int(10 * volume), counts.max())
    author = np.concatenate([rng.choice(pool, count, replace=False) for count in counts])
    week = np.repeat(np.arange(weeks), counts)

    shape = rng.choice([4, 16, 1000])  # of a gamma distribution: skewed, less so, or symmetric

    def skewed(rows: int) -> np.ndarray:
        return (shape - rng.gamma(shape, size=(rows, 2))) / np.sqrt(shape)

    habits = skewed(pool)
    view = truth[week] + np.sqrt(0.3) * (habits - habits.mean(axis=0))[author]
    view += np.sqrt(0.45) * skewed(len(week))
    view[:, 0] += camps * rng.choice([-1, 1], len(week)) * (week >= BASELINE)
    posts = np.minimum(rng.zipf(2.3, len(week)), 500)
    voice = np.repeat(np.arange(len(week)), posts)
    # Scaled so that, with the shares above, the variance between voices is 1.
    slips = rng.normal(size=(len(voice), 2)) * np.sqrt(0.25 / np.mean(1 / posts))
    scores = np.clip(SD * (view[voice] + slips), -1, 1)
    rows = {"created_at": 0, "post_id": np.arange(len(voice)), "author": author[voice]}
    labels = dict.fromkeys(["source", "instrument", "group", "term", "stance"], "generated")
    statements = pd.DataFrame(rows | labels | dict(zip(AXES, scores.T, strict=True)))
    period = pd.array([f"{each:03}" for each in range(weeks)])[week[voice]]
    return Series(statements.assign(period=period, fingerprint=None), SD * truth)


def false_alerts(rng: np.random.Generator, years: int, **options: float) -> None:
    weeks, plain, covered, t_covered = [], 0, [], []
    for _ in range(years):
        for volume in np.geomspace(25, 800, GROUPS):
            series = generate(rng, weeks=BASELINE + 52, volume=volume, **options)
            weeks += [int(shift.period) for shift in series.tested[1]]
            plain += series.t_test()[BASELINE:].sum()
            covered.append(series.covered())
            t_covered.append(series.t_covered())
    early = sum(week < BASELINE for week in weeks)
    early_years = years * (BASELINE - SETTINGS.min_baseline) / 52
    hits, count = np.vstack(covered).T
    print(f"  false alerts: {yearly(len(weeks) - early, years)}; t-test {plain / years:.0f}")
    print(f"  while the baseline grows: {yearly(early, early_years)}")
    print(
        f"  coverage of {len(hits):,} intervals: {hits.mean():.1%} (under 30 voices "
        f"{hits[count < 30].mean():.1%}); t interval over statements {np.mean(t_covered):.1%}"
    )


def detection(rng: np.random.Generator, runs: int, within: int, **options) -> None:
    caught, plain, repeated, smallest = [], [], [], []
    for _ in range(runs):
        series = generate(rng, weeks=BASELINE + 20, **options)
        outcomes, shifts = series.tested
        weeks = [int(shift.period) for shift in shifts if shift.axis == "warmth"]
        weeks = [week for week in weeks if week >= BASELINE]
        caught.append(any(week < BASELINE + within for week in weeks))
        repeated.append(len(weeks) > 1)
        plain.append(series.t_test()[BASELINE : BASELINE + within, 0].any())
        steady = [each.smallest / SD for each in outcomes if each.axis == "competence"]
        smallest.append([steady[week] for week in BASELINES])
    print(
        f"  caught within {within}: {np.mean(caught):.1%} of {runs}; t-test {np.mean(plain):.1%}; "
        f"alerted again within 20 weeks: {np.mean(repeated):.1%}"
    )
    medians = np.nanmedian(smallest, axis=0).round(2).tolist()
    print(f"  smallest jump after {BASELINES} weeks of baseline: {medians}")


def jump(since: np.ndarray) -> np.ndarray:
    return 0.5 * (since > 0)


def drift(since: np.ndarray) -> np.ndarray:
    return 0.05 * since


# Each has its number of years or runs.
CASES = {
    "steady": (20, false_alerts),
    "jump": (400, partial(detection, within=1, volume=200, warmth=jump)),
    "drift": (200, partial(detection, within=10, volume=200, warmth=drift)),
    "thin-drift": (100, partial(detection, within=10, volume=50, warmth=drift)),
    "camps": (100, partial(detection, within=2, volume=200, camps=1)),
    "restless": (5, partial(false_alerts, variation=0.2)),
    "correlated": (5, partial(false_alerts, memory=0.5)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=CASES, help="default: all")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--size", type=float, default=1, help="share of the full number of runs")
    arguments = parser.parse_args()
    for name in arguments.case or CASES:
        count, measure = CASES[name]
        print(name)
        rng = np.random.default_rng([arguments.seed, *name.encode()])
        measure(rng, max(1, round(count * arguments.size)))


if __name__ == "__main__":
    main()
