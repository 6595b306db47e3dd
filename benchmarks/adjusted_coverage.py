"""How often an adjusted mean's 95% interval holds the mean that coders would get from all posts.

python benchmarks/adjusted_coverage.py [--runs 500]

Each run generates a group's sentences, with an instrument that errs in known ways, and codes a
sample drawn as `validate draw` draws it. The truth is the mean over voices of the coders' grades,
averaged over all runs, so an interval must allow for the sampling of voices too.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stereometer.analysis.adjusting import AMONG, adjust
from stereometer.records import AXES, Fate

AXIS = next(iter(AXES))


@dataclass(frozen=True)
class World:
    authors: int = 8_000
    # The sheet's rows, and the share of the study's sentences that are about this group.
    rows: int = 300
    share: float = 1
    # Of the sentences that name the group: statements, and those that never become candidates.
    statements: float = 0.12
    passed_over: float = 0
    recall: float = 0.75
    false_keeps: float = 0.03
    # A score is `bias`, plus `slope` times the true grade, plus noise.
    bias: float = 0.1
    slope: float = 0.6
    # How much more often the filter misses a hostile statement, in log odds for a whole grade.
    blind_spot: float = 0
    # How much colder a prolific author is, for each doubling of their sentences.
    prolific: float = 0
    # Copies of one hostile statement.
    campaign: int = 0


USUAL = World()
WORLDS = {
    "a timid scorer, biased by +.1": USUAL,
    "the same, with 1,200 rows": replace(USUAL, rows=1200),
    "a group with a third of the rows": replace(USUAL, share=1 / 3, authors=2_700),
    "a group or period with an eighth": replace(USUAL, share=1 / 8, authors=1_000),
    "hostile statements are missed": replace(USUAL, blind_spot=3),
    "prolific authors are colder": replace(USUAL, prolific=0.2),
    "a campaign of 2,000 copies": replace(USUAL, campaign=2_000),
    "most mentions are never candidates": replace(USUAL, statements=0.03, passed_over=0.9),
    "scores that tell nothing": replace(USUAL, slope=0),
}


def sentences(world, rng):
    sizes = rng.zipf(2.3, world.authors).clip(max=300)
    voice = np.repeat(np.arange(world.authors), sizes)
    n = len(voice)
    view = rng.normal(-0.2, 0.3, world.authors) - world.prolific * np.log2(sizes)
    true = (view[voice] + rng.normal(0, 0.3, n)).clip(-1, 1)
    # Some authors generalise far more than others.
    counts = rng.random(n) < world.statements * rng.gamma(2, 0.5, world.authors)[voice]
    odds = world.recall / (1 - world.recall) * np.exp(world.blind_spot * (true + 0.2))
    is_passed = rng.random(n) < world.passed_over * np.where(counts, 0.1, 1)
    is_kept = rng.random(n) < np.where(counts, odds / (1 + odds), world.false_keeps)
    kept = np.where(rng.random(n) < np.where(counts, 0.05, 0.3), Fate.KEPT, Fate.COUNTED)
    score = world.bias + np.where(counts, world.slope * true, 0) + rng.normal(0, 0.2, n)
    found = pd.DataFrame(
        {
            "fate": np.select([is_passed, is_kept], [Fate.PASSED_OVER, kept], Fate.DROPPED),
            "voice": voice,
            "counts": counts.astype(float),
            "grade": (true + rng.normal(0, 0.1, n)).clip(-1, 1),
            "score": score.clip(-1, 1),
            "sentence": np.arange(n),
        }
    )
    if not world.campaign:
        return found
    copy = dict(zip(found, (Fate.COUNTED, -1, 1.0, -0.9, -0.5, n), strict=True))
    return pd.concat([found, pd.DataFrame(copy, range(n, n + world.campaign))])


def coded_sample(world, rows, rng):
    """Half kept, and the rest shared by the other strata. Other groups' rows are like these."""
    units = rows.drop_duplicates("sentence")
    strata = [units[units["fate"].clip(Fate.KEPT) == each] for each in list(Fate)[1:]]
    strata = [each for each in strata if len(each)]
    wanted = [world.rows // 2] + [world.rows // 2 // (len(strata) - 1)] * (len(strata) - 1)
    parts = []
    for stratum, size in zip(strata, wanted, strict=True):
        own = rng.binomial(size, world.share)
        drawn = stratum.iloc[rng.choice(len(stratum), size, replace=size > len(stratum))]
        sentence = np.where(np.arange(size) < own, drawn["sentence"], -1 - np.arange(size))
        parts.append(drawn.assign(population=len(stratum) / world.share, sentence=sentence))
    return pd.concat(parts, ignore_index=True)


def run(world, rng):
    rows = sentences(world, rng)
    sample = coded_sample(world, rows, rng)
    sample = sample.assign(**dict.fromkeys(AXES, sample["grade"].where(sample["counts"] > 0)))
    own = sample.loc[sample["sentence"] >= 0, "sentence"].drop_duplicates()
    item = rows["sentence"].map(pd.Series(own.index, own)).fillna(-1).astype(int)
    rows = rows.assign(item=item, thread=np.nan, **dict.fromkeys(AXES, rows["score"]))
    # The study knows of a sentence that was passed over only if it was drawn.
    known = rows[(rows["fate"] < Fate.PASSED_OVER) | (item >= 0)]
    heard = rows[rows["fate"] == Fate.COUNTED].groupby("voice")["score"].mean()
    # With scores that are all alike, the mean rests on the coded sample alone.
    unaided = adjust(known.assign(**dict.fromkeys(AXES, 0.0)), sample)
    for result, alone in zip(adjust(known, sample), unaided, strict=True):
        if result["axis"] == AXIS:
            result["narrowing"] = (result["high"] - result["low"]) / (alone["high"] - alone["low"])
            true = rows[(rows["counts"] > 0) & (rows["fate"] <= AMONG[result["among"]])]
            truth = true.groupby("voice")["grade"].mean().mean()
            yield result | {"truth": truth, "instrument_margin": 1.96 * heard.sem()}


def measure(world, runs, seed=0):
    """A row for each kind of adjusted mean. Only the runs that gave one are counted."""
    rng = np.random.default_rng(seed)
    found = pd.DataFrame([result for _ in range(runs) for result in run(world, rng)])
    truth = found.groupby("among")["truth"].transform("mean")
    figures = {
        "covered": (found["low"] <= truth) & (truth <= found["high"]),
        "margin": (found["high"] - found["low"]) / 2,
        "of_unaided_margin": found["narrowing"],
        "bias": found["mean"] - truth,
        "instrument_covered": (found["instrument_mean"] - truth).abs() < found["instrument_margin"],
        "instrument_bias": found["instrument_mean"] - truth,
    }
    given = pd.DataFrame(figures)[found["mean"].notna()].groupby(found["among"])
    return given.mean().assign(given=given.size() / runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    print(pd.concat({name: measure(WORLDS[name], runs) for name in WORLDS}).round(3).to_string())


if __name__ == "__main__":
    main()
