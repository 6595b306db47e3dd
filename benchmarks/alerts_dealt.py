"""Alerts on a study's real statements: dealt at random, with shifts planted, and in true order.

Run: python benchmarks/alerts_dealt.py STUDY [--weeks N] [--years N] [--runs N] [--read N]

Whole threads are dealt into random weeks. That removes every real change, so each alert is false,
and keeps what generated scores lack: their lumps, skew, copies and threads. A shift is planted by
giving some later statements the scores of the series' own coldest quarter. Last come the study's
own alerts, with statements to read if `--read` asks for them.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from alerts_streams import AXIS, BASELINE, GROUPS, LEAST_VOICES, shares, streams, yearly

from stereometer import Study
from stereometer.analysis.estimates import means_by
from stereometer.analysis.voices import voices
from stereometer.jobs.folder import StudyFolder
from stereometer.records import AXES
from stereometer.records.alerts import UNTESTED
from stereometer.records.attributes import COMMUNITY
from stereometer.records.series import SERIES
from stereometer.storage import statements

Random = np.random.Generator

TESTS_A_YEAR = GROUPS * len(AXES) * 52
WITHIN = (1, 4, 8)
COLUMNS = ["post_id", "created_at", "author", "stance", "fingerprint", "thread", "value", *AXES]


def deal(rng: Random, rows: pd.DataFrame, deals: int, weeks: int, *, keep: int) -> pd.DataFrame:
    """Each deal is a `group`, and keeps only its first `keep` weeks."""
    post, thread = (pd.factorize(rows[name])[0] for name in ("post_id", "thread"))
    unit, units = pd.factorize(np.where(thread < 0, -1 - post, thread))
    plain = rows[COLUMNS].assign(post_id=post)
    drawn = (rng.permutation(len(units))[unit] % weeks for _ in range(deals))
    dealt = pd.concat(
        (plain.assign(group=group, period=week)[week < keep] for group, week in enumerate(drawn)),
        ignore_index=True,
    )
    return dealt.assign(voice=voices(dealt.assign(period=dealt["group"] * weeks + dealt["period"])))


def false_alerts(
    rng: Random, rows: pd.DataFrame, weeks: int, years: float
) -> tuple[Counter[str], float]:
    deals = int(np.ceil(years * TESTS_A_YEAR / len(AXES) / weeks))
    dealt = deal(rng, rows, deals, weeks, keep=weeks)
    print(f"  dealt into {weeks} weeks of {dealt['voice'].nunique() / deals / weeks:.0f} voices")
    found, tests, plain = Counter[str](), 0, 0
    for each in streams(dealt):
        found.update(each.kinds())
        tests, plain = tests + len(each.tests()), plain + each.t_tests()
    if tests:
        years = tests / TESTS_A_YEAR
        print(f"  {deals} deals: {yearly(found, years)}; t-test {plain / years:.0f}")
    print(f"  coverage: {coverage(dealt)}; ignoring threads {coverage(dealt.assign(thread=None))}")
    return found, tests / TESTS_A_YEAR


def coverage(dealt: pd.DataFrame) -> str:
    """Of the intervals that a report would show. The truth is the mean of all the voices."""
    found = means_by(dealt, ["group", "period"])
    sums = found.assign(sum=found["mean"] * found["voices"]).groupby("axis")
    truth = sums["sum"].transform("sum") / sums["voices"].transform("sum")
    held = truth.between(found["low"], found["high"])[found["voices"] >= LEAST_VOICES]
    return f"{held.mean():.1%} of {len(held):,}" if len(held) else "no week is shown"


def planted(rng: Random, rows: pd.DataFrame, weeks: int, runs: int, size: float) -> None:
    dealt = deal(rng, rows, runs, weeks, keep=BASELINE + max(WITHIN) + 2)
    cold = rows[AXIS].nsmallest(len(rows) // 4)
    share = size * dealt.groupby("voice")[AXIS].mean().std() / (rows[AXIS].mean() - cold.mean())
    if share > 1:
        print(f"  a jump of {size} is more than its coldest quarter can give")
        return
    moved = (dealt["period"] >= BASELINE) & (rng.random(len(dealt)) < share)
    dealt.loc[moved, AXIS] = rng.choice(cold, moved.sum())
    found = list(streams(dealt, axes=[AXIS]))
    for within in WITHIN:
        kinds = (each.kinds(BASELINE, BASELINE + within) for each in found)
        print(f"  a jump of {size}, within {within}: {shares(kinds)}")


def true_order(rng: Random, study: Study, counted: pd.DataFrame, read: int) -> None:
    found = study.alerts()
    for (source, group), tests in found.shift_tests.groupby(["source", "group"]):
        ran, periods = tests[~tests["status"].isin(UNTESTED)], tests["period"].unique()
        covered = sum(((ran["since"] <= each) & (each <= ran["period"])).any() for each in periods)
        print(
            f"{source}, {group}: of {len(periods)} periods with statements, "
            f"{ran['period'].nunique()} were tested and {covered} covered by a test"
        )
    for alert in found.alerts.itertuples():
        print(f"{alert.kind}: {alert.summary}\n  {alert.explanation}")
        if alert.axis:
            own = counted[(counted["source"] == alert.source) & (counted["group"] == alert.group)]
            own = own[own["period"].between(alert.since, alert.period)]
            sample = own.sample(min(read, len(own)), random_state=rng).sort_values(alert.axis)
            for score, sentence in zip(sample[alert.axis], sample["sentence"], strict=True):
                print(f"    {score:+.2f} {' '.join(sentence.split())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--weeks", type=int, default=80, help="to deal each series into")
    parser.add_argument("--years", type=float, default=3, help="of 20 groups, for each series")
    parser.add_argument("--runs", type=int, default=100, help="for each planted shift")
    parser.add_argument("--read", type=int, default=0, help="statements to print for each alert")
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    study, weeks = Study(arguments.study), arguments.weeks
    with StudyFolder.open(arguments.study).store.read() as db:
        criteria = statements.Criteria(counted=True)
        counted = statements.read(db, criteria, sentences=True, attributes={"value": COMMUNITY})

    total, years = Counter[str](), 0.0
    for (source, *_, group), rows in counted.groupby(SERIES):
        threads = rows["thread"].nunique()
        print(f"{source}, {group}: {len(rows):,} counted statements in {threads:,} threads")
        if arguments.years:
            found, span = false_alerts(rng, rows, weeks, arguments.years)
            total, years = total + found, years + span
        if arguments.runs and weeks >= BASELINE + max(WITHIN):
            for size in (0.5, 1):
                planted(rng, rows, weeks, arguments.runs, size)
    print(f"In all: {yearly(total, years)}" if years else "No dealt period could be tested.")
    true_order(np.random.default_rng(arguments.seed), study, counted, arguments.read)
    print(f"CPU time: {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
