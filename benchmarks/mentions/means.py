"""How groups come out under a pattern: against a survey's ratings, and in the Ukraine threads.

python benchmarks/mentions/means.py ../shared/data [--corpus NAME] [--posts 20000] [--show 100]

Only the development half of each corpus is read. Nothing is tuned to these figures.
"""

import argparse
import random
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
from accuracy import extractor
from corpora import EVALUATION, GROUP_OF, texts
from draw import part_of
from scipy.stats import spearmanr

from stereometer.config.scorer import ScorerSettings
from stereometer.pipeline.scoring.scorer import load_scorer
from stereometer.records import AXES, Post

FEWEST_STATEMENTS = 15


def kept_statements(data, corpus, pattern, size):
    half = [text for id, text in texts(data, corpus).items() if part_of(id) == "dev"]
    sample = random.Random(0).sample(half, min(size, len(half)))
    posts = [Post("", "", datetime.fromtimestamp(0, UTC), text) for text in sample]
    kept = [each for found in extractor(pattern).extract(posts) for each in found if each.kept]
    scores = load_scorer(ScorerSettings(), folder=Path()).score([each.masked for each in kept])
    return pd.DataFrame(
        [
            (each.group, each.sentence, each.masked, score.aspect, *score.place)
            for each, score in zip(kept, scores, strict=True)
        ],
        columns=["group", "sentence", "masked", "aspect", *AXES],
    )


def means(statements):
    by_group = statements[statements["aspect"] != "circumstance"].groupby("group")
    table = by_group[list(AXES)].mean()
    table = table.join(1.96 * by_group[list(AXES)].sem().add_suffix(" ±"))
    return table.assign(statements=by_group.size()).query(f"statements >= {FEWEST_STATEMENTS}")


def print_survey(data, ours):
    survey = pd.read_csv(data / "ratings/identities-epa.csv")
    rated = survey.groupby(survey["plural"].map(GROUP_OF))[["evaluation", "potency"]].mean()
    both = ours.join(rated, how="inner")
    for axis, rating in zip(AXES, rated, strict=True):
        rho = spearmanr(both[axis], both[rating]).statistic
        print(f"{axis} against {rating}: ρ = {rho:.2f}, over {len(both)} groups")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pattern", default="general")
    parser.add_argument("--corpus", choices=EVALUATION, default=EVALUATION[0])
    parser.add_argument("--posts", type=int, default=20_000)
    parser.add_argument("--show", type=int, default=0, help="print this many kept statements")
    args = parser.parse_args()
    statements = kept_statements(args.data, args.corpus, args.pattern, args.posts)
    print(f"{len(statements)} kept\n{means(statements).round(2).to_string()}")
    if args.corpus == "reddit-monthly":
        print_survey(args.data, means(statements))
    for each in statements.sample(min(args.show, len(statements)), random_state=0).itertuples():
        print(f"{each.warmth:+.1f} {each.competence:+.1f} {each.masked} <= {each.sentence[:240]}")


if __name__ == "__main__":
    main()
