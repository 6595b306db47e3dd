"""What the cheap test loses, and how much faster the filter is than parsing every post.

python benchmarks/filter_screen.py [DATA] [--pattern P]... [--posts N] [--losses]
"""

import argparse
import gzip
import hashlib
import json
import random
import time
from pathlib import Path
from typing import get_args
from unittest.mock import patch

from filter_accuracy import as_post, extractor, share

from stereometer.pipeline.filter.parser import DEFAULT_PARSER, load_parser
from stereometer.records import Pattern


def read_posts(data, count):
    """A seeded sample of the half that rules may be written from."""
    with gzip.open(data / "posts" / "reddit-groups.jsonl.gz", "rt", encoding="utf-8") as stream:
        posts = [json.loads(line) for line in stream]
    texts = [p["text"] for p in posts if hashlib.sha256(p["id"].encode()).digest()[0] % 2 == 0]
    return [as_post(text) for text in random.Random(0).sample(texts, min(count, len(texts)))]


def kept(posts, pattern):
    located = extractor(pattern).locate(posts)
    return {(i, m): c for i, found in enumerate(located) for m, c in found.items() if c.kept}


def seconds_a_character(work, posts):
    began = time.process_time()
    result = work(posts)
    return (time.process_time() - began) / sum(len(post.text) for post in posts), result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--pattern", action="append", choices=get_args(Pattern))
    parser.add_argument("--posts", type=int, default=20_000)
    parser.add_argument("--baseline-posts", type=int, default=300)
    parser.add_argument("--losses", action="store_true", help="list the lost statements")
    args = parser.parse_args()
    posts = read_posts(args.data, args.posts)
    nlp = load_parser(DEFAULT_PARSER)
    baseline, _ = seconds_a_character(
        lambda posts: sum(1 for _ in nlp.pipe((post.text for post in posts), batch_size=32)),
        posts[: args.baseline_posts],
    )
    print(f"{len(posts):,} posts; CPU time in one process\n")
    print("| pattern | lost to the cheap test | faster than spaCy on every post |\n|---|---|---|")
    for pattern in args.pattern or get_args(Pattern):
        ours, screened = seconds_a_character(lambda posts, p=pattern: kept(posts, p), posts)
        with patch("stereometer.pipeline.filter.extractor.is_candidate", return_value=True):
            everything = kept(posts, pattern)
        lost = sorted(everything.keys() - screened.keys())
        print(f"| `{pattern}` | {share(len(lost), len(everything))} | {baseline / ours:.0f}× |")
        for place in lost if args.losses else ():
            print(f"  {everything[place].masked!r} in {everything[place].sentence!r}")


if __name__ == "__main__":
    main()
