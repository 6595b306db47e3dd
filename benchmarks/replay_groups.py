"""Replay posts that all name a group, against the paper's way: spaCy on every post.

    python benchmarks/replay_groups.py [--sample 400] [--pattern P]...

The baseline is one process, without NER, the lemmatizer or any encoder, and its loading is not
counted. It parses a random sample, and its time is scaled by characters to the whole archive.
"""

import random
import time

import spacy
from replay_harness import options, read, replay

from stereometer.pipeline.filter.parser import DEFAULT_PARSER, ensure_parser

# Larger batches of long posts are no quicker.
BATCH = 16


def main() -> None:
    parser = options(__doc__, "reddit-groups.jsonl.gz")
    parser.add_argument("--sample", type=int, default=400)
    parser.add_argument("--pattern", action="append")
    args = parser.parse_args()
    texts = [post["text"] for post in read(args.archive)]
    sample = random.Random(0).sample(texts, args.sample)

    nlp = spacy.load(ensure_parser(DEFAULT_PARSER), exclude=["ner", "lemmatizer"])
    nlp(texts[0])
    wall, cpu = time.perf_counter(), time.process_time()
    for _ in nlp.pipe(sample, batch_size=BATCH):
        pass
    scale = sum(map(len, texts)) / sum(map(len, sample))
    wall, cpu = scale * (time.perf_counter() - wall), scale * (time.process_time() - cpu)

    print(
        f"spaCy on all {len(texts):,} posts, from {len(sample)}: {wall:.0f} s wall, {cpu:.0f} s CPU"
    )
    for pattern in args.pattern or ["adjective", "general"]:
        ours = replay(args.archive, pattern)
        print(f"{pattern}: {ours}")
        print(f"Faster by {wall / ours.wall:.0f}x wall, {cpu / ours.cpu:.0f}x CPU")


if __name__ == "__main__":
    main()
