"""False alerts, detection and coverage on generated scores, beside a plain weekly t-test.

Run: python benchmarks/alerts_simulation.py [--seed N] [--size SHARE]

Statements go through the product's own `voices`, `estimate` and `find_shifts`, with default
settings. Each group has a pool of authors who return, a few of whom post hundreds of times.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

from stereometer.analysis.estimates import estimate
from stereometer.analysis.shifts import Shift, find_shifts, significance
from stereometer.analysis.voices import voices
from stereometer.config.alerts import AlertSettings
from stereometer.records import AXES

GROUPS = 20
BASELINE = 26
SD = 0.25  # between voices, on the -1 to 1 scale
SETTINGS = AlertSettings()
ALPHA = significance(SETTINGS, groups=GROUPS, kind="week")


@dataclass
class Series:
    statements: pd.DataFrame
    truth: np.ndarray  # each week's true mean on each axis

    @cached_property
    def estimates(self) -> pd.DataFrame:
        table = estimate(self.statements.assign(voice=voices(self.statements)))
        return table[table["term"] == ""]

    @cached_property
    def shifts(self) -> list[Shift]:
        return find_shifts(self.estimates, SETTINGS, alpha=ALPHA)[1]

    def weeks_alerted(self) -> list[int]:
        return [int(shift.period) for shift in self.shifts if shift.axis == "warmth"]

    def t_test(self) -> np.ndarray:
        """For each week and axis, whether its statements differ from the week before's at 5%."""
        weeks = self.statements.groupby("period")[list(AXES)]
        parts = [part.to_numpy() for part in (weeks.mean(), weeks.std(), weeks.count())]
        p = stats.ttest_ind_from_stats(
            *(part[1:] for part in parts), *(part[:-1] for part in parts), equal_var=False
        ).pvalue
        return np.vstack([[False, False], p < 0.05])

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


def false_alerts(rng: np.random.Generator, years: int, name: str, **options: float) -> None:
    ours = plain = 0
    covered, t_covered = [], []
    for _ in range(years):
        for volume in np.geomspace(25, 800, GROUPS):
            series = generate(rng, weeks=BASELINE + 52, volume=volume, **options)
            ours += sum(int(shift.period) >= BASELINE for shift in series.shifts)
            plain += series.t_test()[BASELINE:].sum()
            covered.append(series.covered())
            t_covered.append(series.t_covered())
    most = stats.chi2.ppf(0.975, 2 * ours + 2) / 2 / years
    print(
        f"false alerts a year, {name}: {ours / years:.2f} ({ours} in {years} years; 95% limit "
        f"{most:.2f}); t-test {plain / years:.0f}"
    )
    if not options:
        hits, count = np.vstack(covered).T
        print(
            f"coverage of {len(hits):,} intervals: {hits.mean():.1%} (under 30 voices "
            f"{hits[count < 30].mean():.1%}); t interval over statements {np.mean(t_covered):.1%}"
        )


def detection(rng: np.random.Generator, runs: int, name: str, within: int, **options) -> None:
    caught, plain, repeated = [], [], []
    for _ in range(runs):
        series = generate(rng, weeks=BASELINE + 20, **options)
        weeks = [week for week in series.weeks_alerted() if week >= BASELINE]
        caught.append(any(week < BASELINE + within for week in weeks))
        repeated.append(len(weeks) > 1)
        plain.append(series.t_test()[BASELINE : BASELINE + within, 0].any())
    print(
        f"{name}, caught within {within}: {np.mean(caught):.1%} of {runs}; t-test "
        f"{np.mean(plain):.1%}; alerted again within 20 weeks: {np.mean(repeated):.1%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--size", type=float, default=1, help="share of the full number of runs")
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    years, runs = max(1, round(40 * arguments.size)), max(4, round(1000 * arguments.size))

    def jump(since: np.ndarray) -> np.ndarray:
        return 0.5 * (since > 0)

    def drift(since: np.ndarray) -> np.ndarray:
        return 0.05 * since

    false_alerts(rng, years, "variation 0.05")
    detection(rng, runs, "jump of 0.5, 200 voices", 1, volume=200, warmth=jump)
    detection(rng, runs // 2, "drift of 0.05 a week, 200 voices", 10, volume=200, warmth=drift)
    detection(rng, runs // 4, "drift of 0.05 a week, 50 voices", 10, volume=50, warmth=drift)
    detection(rng, runs // 4, "camps 1 either side of the mean, 200 voices", 2, volume=200, camps=1)
    false_alerts(rng, -(-years // 4), "variation 0.2", variation=0.2)
    false_alerts(rng, -(-years // 4), "variation 0.05, weeks correlated at 0.5", memory=0.5)


if __name__ == "__main__":
    main()
