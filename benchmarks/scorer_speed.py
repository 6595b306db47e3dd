"""Sentences a second: the built-in scorer against a RoBERTa-large-sized encoder, in one run.

    python benchmarks/scorer_speed.py

Both get the same distinct sentences, of about 16 tokens, and the same number of threads.
"""

import argparse
import os
import statistics
from pathlib import Path

from stereometer.config.scorer import ScorerSettings
from stereometer.pipeline.scoring.encoder import load_encoder
from stereometer.pipeline.scoring.scorer import load_scorer
from stereometer.training.evaluation import speed
from stereometer.training.examples import load_corpus


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="facebook/bart-large-mnli")
    parser.add_argument("--sentences", type=int, default=256)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()

    written = [each.text for each in load_corpus().sentences if 11 <= len(each.text.split()) <= 15]
    texts = written[: args.sentences]
    place = {"folder": Path(), "threads": args.threads}
    builtin = load_scorer(ScorerSettings(), **place).score
    baseline = load_encoder(ScorerSettings(method="polar", model=args.encoder), **place)
    rounds = [(speed(builtin, texts), speed(baseline, texts)) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"{len(texts)} sentences, {args.threads} threads, median of {len(rounds)} rounds")
    print(f"built-in {ours:.0f}/s, {args.encoder} {theirs:.1f}/s, ratio {ours / theirs:.1f}")


if __name__ == "__main__":
    main()
