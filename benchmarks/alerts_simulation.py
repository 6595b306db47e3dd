"""False alerts, detection and coverage on generated scores.

Run: python benchmarks/alerts_simulation.py [--case NAME] [--seed N] [--size SHARE]

The streams are ordinary, thin, wild, seasonal, viral or of a changing mix. They go through the
product's own estimates and tests, with default settings. Sizes are in standard deviations between
voices.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from alerts_streams import AXIS, BASELINE, GROUPS, WEEK, Stream, shares, streams, yearly
from scipy import signal, stats

from stereometer.analysis.estimates import means_by
from stereometer.analysis.voices import voices
from stereometer.periods import Period
from stereometer.records import AXES

Random = np.random.Generator
# The true means of so many periods.
Levels = Callable[[Random, int], np.ndarray]

SD = 0.25  # between voices, on the -1 to 1 scale
BATCH = 100


def ordinary(rng: Random, count: int, size: float = 0.05) -> np.ndarray:
    return rng.normal(0, size, count)


def correlated(rng: Random, count: int) -> np.ndarray:
    return signal.lfilter([np.sqrt(0.75)], [1, -0.5], ordinary(rng, count))


def wild(rng: Random, count: int, scale: float = 0.1) -> np.ndarray:
    return scale * rng.standard_t(3, count)


def wave(rng: Random, count: int, per_year: float = 52.18) -> np.ndarray:
    angles = 2 * np.pi * (np.arange(count) / per_year + rng.random())
    return ordinary(rng, count) + 0.2 * np.sin(angles)


def jump(size: float, *, start: int = BASELINE, beside: Levels = ordinary) -> Levels:
    return lambda rng, count: beside(rng, count) + size * (np.arange(count) >= start)


def drift(rng: Random, count: int) -> np.ndarray:
    return ordinary(rng, count) + 0.05 * (np.arange(count) - BASELINE + 1).clip(0)


def generate(
    rng: Random,
    count: int,
    volume: float,
    *,
    levels: Levels = ordinary,
    thread_size: float = 0,
    likeness: float = 0.1,
    viral: Sequence[tuple[int, float]] = (),
    harsh_gain: float = 0,
    camps: float = 0,
) -> pd.DataFrame:
    """A statement for each voice of one group.

    Threads hold the share `likeness` of the variance. The rest happens after the baseline. Each
    `viral` thread has so many voices and such a tone. A colder community has a fifth of the voices,
    and gains `harsh_gain` each period up to 70%. `camps` move this far to either side.
    """
    sizes = rng.poisson(volume * rng.lognormal(-0.045, 0.3, count))
    period = np.repeat(np.arange(count), sizes)
    n, since = len(period), (period - BASELINE + 1).clip(0)
    shape = rng.choice([4, 16, 1000])  # of a gamma distribution: skewed, less so, or symmetric
    own = (shape - rng.gamma(shape, size=(len(AXES), n))) / np.sqrt(shape)
    thread, harsh = np.full(n, np.nan), np.zeros(n, bool)
    if thread_size:
        # Most threads are small, and a few are very large.
        ends = np.round(thread_size * rng.lognormal(-0.5, 1, n)).clip(1).cumsum()
        thread = pd.factorize(np.searchsorted(ends, np.arange(n), "right") * count + period)[0]
        own = (
            np.sqrt(1 - likeness) * own + np.sqrt(likeness) * rng.normal(size=own.shape)[:, thread]
        )
    if harsh_gain:
        harsh = rng.random(n) < (0.2 + harsh_gain * since).clip(max=0.7)
        # The two lie 1.2 apart, so at the usual share the variance is still 1.
        own = np.sqrt(1 - 0.16 * 1.2**2) * own - 1.2 * (harsh - 0.2)
    own += camps * rng.choice([-1, 1], n) * (since > 0)
    for number, (size, tone) in enumerate(viral, 1):
        own = np.c_[own, rng.normal(tone, 0.9, (len(AXES), size))]
        period, thread = np.r_[period, [BASELINE] * size], np.r_[thread, [-number] * size]
        harsh = np.r_[harsh, [False] * size]
    scores = {
        axis: np.clip(SD * (levels(rng, count)[period] + each), -1, 1)
        for axis, each in zip(AXES, own, strict=True)
    }
    rows = dict.fromkeys(["voice", "post_id", "author"], np.arange(len(period)))
    rows |= {"period": period, "thread": thread, "stance": 0, "created_at": 0, "fingerprint": None}
    return pd.DataFrame(rows | scores | {"value": pd.array(["mild", "harsh"]).take(1 * harsh)})


def generated(
    rng: Random, count: int, volumes: Sequence[float], first: Period, axes: Sequence[str], **options
) -> Iterator[Stream]:
    groups = [generate(rng, count, each, **options) for each in volumes]
    rows = pd.concat(groups, keys=range(len(groups)), names=["group"]).reset_index(0)
    rows = rows.reset_index(drop=True)
    return streams(rows.assign(voice=rows.index), axes=axes, first=first)


def false_alerts(
    rng: Random,
    years: int,
    *,
    start: int = BASELINE,
    volumes: tuple[float, float] = (25, 800),
    first: Period = WEEK,
    **options,
) -> None:
    """In the year from the period `start`."""
    year = 52 if first.kind == "week" else 12
    end, found, tests, plain = start + year, Counter[str](), 0, 0
    earlier = {(at, min(at + year, start)): Counter[str]() for at in range(0, start, year)}
    for _ in range(years):
        # Two more periods tell whether the last alerts were spikes.
        for each in generated(rng, end + 2, np.geomspace(*volumes, GROUPS), first, AXES, **options):
            found.update(each.kinds(start, end))
            for span, kinds in earlier.items():
                kinds.update(each.kinds(*span))
            tests, plain = tests + len(each.tests(start, end)), plain + each.t_tests(start, end)
    print(f"  {yearly(found, years)}; t-test {plain / years:.0f}")
    print(f"  periods tested: {tests / (years * GROUPS * len(AXES) * year):.0%}")
    for (since, until), kinds in earlier.items():
        print(f"  periods {since + 1} to {until}: {yearly(kinds, years * (until - since) / year)}")


def event(
    rng: Random, runs: int, *, within: int, volume: float, start: int = BASELINE, **options
) -> None:
    """The alerts raised in the time allowed, as they are listed 2 periods later."""
    found, plain, smallest = [], [], []
    for done in range(0, runs, BATCH):
        volumes = [volume] * min(BATCH, runs - done)
        for each in generated(rng, start + within + 2, volumes, WEEK, [AXIS], **options):
            found.append(each.kinds(start, start + within))
            plain.append(each.t_tests(start, start + within) > 0)
            smallest += [(each.ids.index(t.period), t.smallest / SD) for t in each.tests(0, start)]
    print(f"  within {within}: {shares(found)}; t-test {np.mean(plain):.1%}")
    seen = pd.DataFrame(smallest).groupby(0)[1].median().reindex([4, 8, 13, 25]).round(2)
    print(f"  smallest jump, by periods of baseline: {seen.to_dict()}")


def thread_coverage(rng: Random, count: int) -> None:
    for volume, size, likeness in [(20, 3, 0.1), (200, 25, 0), (200, 25, 0.1), (200, 25, 0.3)]:
        options = {"levels": partial(ordinary, size=0), "thread_size": size, "likeness": likeness}
        rows = generate(rng, count, volume, **options)
        print(
            f"  {volume} voices, threads of {size} with {likeness:.0%} of the variance: "
            f"{covered(rows):.1%}; ignoring threads {covered(rows.drop(columns='thread')):.1%}"
        )


def author_coverage(rng: Random, count: int) -> None:
    """A few authors post hundreds of times."""
    for volume in (25, 200):
        rows = generate(rng, count, volume, levels=partial(ordinary, size=0))
        rows = rows.loc[rows.index.repeat(np.minimum(rng.zipf(2.3, len(rows)), 500))]
        rows = rows.reset_index(drop=True).assign(post_id=np.arange(len(rows)))
        rows[list(AXES)] += rng.normal(0, SD / 2, (len(rows), len(AXES)))
        weeks = rows.groupby("period")[list(AXES)]
        plain = weeks.mean().abs() <= weeks.sem() * stats.t.ppf(0.975, weeks.count() - 1)
        print(
            f"  {volume} voices: {covered(rows.assign(voice=voices(rows))):.1%}; "
            f"a t interval over statements {plain.to_numpy().mean():.1%}"
        )


def covered(statements: pd.DataFrame) -> float:
    found = means_by(statements, ["period"])
    return ((found["low"] <= 0) & (found["high"] >= 0)).mean()


false, caught = partial(partial, false_alerts), partial(partial, event)
# Each has its number of years, runs or periods.
CASES = {
    "ordinary": (10, false()),
    "correlated": (3, false(levels=correlated)),
    "restless": (3, false(levels=partial(ordinary, size=0.2))),
    "wild": (5, false(levels=partial(wild, scale=0.1 / np.sqrt(3)))),
    "wilder": (5, false(levels=wild)),
    "wave": (5, false(levels=wave, start=104)),
    "monthly-wave": (
        3,
        false(levels=partial(wave, per_year=12), start=24, first=Period.parse("2020-01")),
    ),
    # The alerts of its first year are for the real jump.
    "old-shift": (2, false(levels=jump(0.5), start=52)),
    "thin": (10, false(volumes=(2, 20))),
    "threads": (5, false(volumes=(5, 400), thread_size=6)),
    "viral": (100, caught(within=8, volume=60, viral=[(150, -1.5)])),
    "viral-thin": (100, caught(within=8, volume=8, thread_size=3, viral=[(150, -1.5)])),
    "viral-mild": (100, caught(within=8, volume=200, thread_size=6, viral=[(150, -0.7)])),
    "viral-crowd": (50, caught(within=4, volume=800, thread_size=6, viral=[(150, -2)])),
    "viral-pair": (100, caught(within=8, volume=60, thread_size=3, viral=[(150, -1.5), (80, -1)])),
    "mix": (100, caught(within=8, volume=200, harsh_gain=0.5)),
    "mix-small": (100, caught(within=8, volume=50, harsh_gain=0.5)),
    "mix-creeping": (30, caught(within=20, volume=200, harsh_gain=0.03)),
    "jump": (1500, caught(within=1, volume=200, levels=jump(0.5))),
    "jump-small": (100, caught(within=4, volume=50, levels=jump(0.5))),
    "jump-thin": (400, caught(within=8, volume=8, levels=jump(1))),
    "jump-thin-threads": (100, caught(within=8, volume=8, thread_size=3, levels=jump(1))),
    "jump-threads": (100, caught(within=4, volume=200, thread_size=6, levels=jump(0.5))),
    "jump-viral": (100, caught(within=1, volume=200, levels=jump(-0.5), viral=[(150, -1.5)])),
    "jump-mix": (30, caught(within=4, volume=200, levels=jump(-0.5), harsh_gain=0.5)),
    "jump-wave": (
        50,
        caught(within=4, volume=200, start=110, levels=jump(0.5, start=110, beside=wave)),
    ),
    "drift": (100, caught(within=10, volume=200, levels=drift)),
    "camps": (100, caught(within=2, volume=200, camps=1)),
    "thread-coverage": (1000, thread_coverage),
    "author-coverage": (1000, author_coverage),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=CASES, help="default: all")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--size", type=float, default=1, help="share of the full number of runs")
    arguments = parser.parse_args()
    for name in arguments.case or CASES:
        count, measure = CASES[name]
        print(name, flush=True)
        rng = np.random.default_rng([arguments.seed, *name.encode()])
        measure(rng, max(1, round(count * arguments.size)))
    print(f"CPU time: {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
