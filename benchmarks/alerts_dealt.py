"""False alerts on a study's real statements, dealt at random into periods.

Run: python benchmarks/alerts_dealt.py STUDY [--seed N] [--tests N]

Dealing removes every real change, so each alert is false, and it keeps what generated scores lack:
their lumps, skew and copies. Posts are dealt whole, and none twice in one deal. Few groups fill
enough periods alone, so all the groups together are dealt as one more.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from alerts_simulation import ALPHA, GROUPS, SETTINGS, t_test, yearly

from stereometer.analysis.estimates import means_by
from stereometer.analysis.shifts import find_shifts
from stereometer.analysis.voices import voices
from stereometer.jobs.folder import StudyFolder
from stereometer.records import AXES
from stereometer.storage import statements

LEAST_PERIODS = 8
TESTS_A_YEAR = GROUPS * len(AXES) * 52
UNTESTED = ("few_voices", "short_baseline")


def deal(rng: np.random.Generator, rows: pd.DataFrame, size: int) -> Counter[str]:
    post, ids = pd.factorize(rows["post_id"])
    periods = len(ids) // size
    period = rng.permutation(len(ids))[post] % periods
    dealt = rows.assign(period=[f"{each:05}" for each in period])
    estimates = means_by(dealt.assign(voice=voices(dealt)), ["period"])
    outcomes, shifts = find_shifts(estimates, SETTINGS, alpha=ALPHA)
    ran = np.array([each.status not in UNTESTED for each in outcomes])
    plain = t_test(estimates).ravel()[ran].sum()
    return Counter(deals=1, tests=ran.sum(), alerts=len(shifts), plain=plain)


def describe(name: str, counts: Counter[str]) -> None:
    years = counts["tests"] / TESTS_A_YEAR
    print(
        f"{name}: {counts['deals']:,} deals, {counts['tests']:,} tests; false alerts "
        f"{yearly(counts['alerts'], years)}; t-test {counts['plain'] / years:.0f} a year"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--tests", type=int, default=4 * TESTS_A_YEAR, help="for each period size")
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    with StudyFolder.open(arguments.study).store.read() as db:
        counted = statements.read(db, statements.Selection(counted=True))
    print(f"{len(counted):,} counted statements in {counted['post_id'].nunique():,} posts")
    pools = {"all together": counted} | dict(iter(counted.groupby("group")))

    total: Counter[str] = Counter()
    for size in (25, 50, 100):
        large = {
            name: rows
            for name, rows in pools.items()
            if rows["post_id"].nunique() >= size * LEAST_PERIODS
        }
        counts: Counter[str] = Counter()
        while large and counts["tests"] < arguments.tests:
            found = sum((deal(rng, rows, size) for rows in large.values()), Counter[str]())
            if not found["tests"]:
                parser.error("These posts have too few voices for any period to be tested.")
            counts += found
        if large:
            describe(f"{size} posts a period ({', '.join(map(str, large))})", counts)
        total += counts
    if not total:
        parser.error(f"The study needs {25 * LEAST_PERIODS} posts with counted statements.")
    describe("in all", total)


if __name__ == "__main__":
    main()
