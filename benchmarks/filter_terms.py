"""Screening a post with 5,100 terms against 510, for term lists of several shapes.

    python benchmarks/filter_terms.py [DATA] [--posts N]

The terms' own words are made up, so that both lists find the same mentions in the same posts.
"""

import argparse
import gzip
import json
import random
import re
import time
from itertools import islice, product
from pathlib import Path

from stereometer.config.groups import Group
from stereometer.jobs.ingest.workers.sieve import Sieve
from stereometer.pipeline.filter.terms import TermMatcher

SHAPES = ["{} people", "people of {}", "the {}", "{}s", "{} {} people"]
FEW, MANY = 510, 5_100
TERMS_A_GROUP = 10
ROUNDS = 5


def terms_of(shape, posts):
    """With two gaps, they are pairings of 72 words, so that no word is rare among them."""
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    rng = random.Random(0)
    made_up = set(map("".join, product(syllables, syllables, "kvxz")))
    real = set(re.findall(r"\b[a-z]{5}", " ".join(posts).lower()))
    words = rng.sample(sorted(made_up - real), MANY)
    if shape.count("{}") == 1:
        return [shape.format(word) for word in words]
    return [shape.format(*pair) for pair in rng.sample(list(product(words[:72], repeat=2)), MANY)]


def screener(terms):
    """What a worker does to each chunk: the screen, then the matcher on what it lets through."""
    starts = range(0, len(terms), TERMS_A_GROUP)
    groups = {f"g{n}": Group(terms=terms[n : n + TERMS_A_GROUP]) for n in starts}
    matcher = TermMatcher(groups)
    screen = Sieve(groups, matcher)

    def match(texts):
        return [mention for text in texts for mention in matcher.mentions(text)]

    def screen_and_match(texts):
        return match([text for text, passed in zip(texts, screen(texts), strict=True) if passed])

    return {"live": match, "replay": screen_and_match}


def microseconds_a_post(works, texts):
    """The least CPU time of each, taking turns."""
    times = [[] for _ in works]
    for _ in range(ROUNDS):
        for work, spent in zip(works, times, strict=True):
            began = time.process_time()
            for start in range(0, len(texts), 2_000):
                work(texts[start : start + 2_000])
            spent.append(time.process_time() - began)
    return [1e6 * min(spent) / len(texts) for spent in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=4_000)
    args = parser.parse_args()
    with gzip.open(args.data / "posts" / "reddit-groups.jsonl.gz", "rt", encoding="utf-8") as lines:
        posts = [json.loads(line)["text"] for line in islice(lines, args.posts)]

    for shape in SHAPES:
        terms = terms_of(shape, posts)
        texts = [
            f"{text} And {terms[n % FEW]} are kind." if n % 10 == 0 else text
            for n, text in enumerate(posts)
        ]
        few, many = screener(terms[:FEW]), screener(terms)
        for way in few:
            if few[way](texts) != many[way](texts):
                raise SystemExit(f"{shape}: the two lists find different mentions")
            small, large = microseconds_a_post([few[way], many[way]], texts)
            name = shape.format("X", "Y")
            print(f"{name:12} {way:7} {small:6.1f} µs, {large:6.1f} µs: {large / small:.2f}x")


if __name__ == "__main__":
    main()
