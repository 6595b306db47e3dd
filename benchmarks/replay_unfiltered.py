"""Replay a million unfiltered posts, against only decompressing and `json.loads`.

python benchmarks/replay_unfiltered.py [--posts 1000000]
"""

import tempfile
from pathlib import Path

from replay_harness import measure, options, replay, write_repeated

DECODE = """
import gzip, json, sys
for line in gzip.open(sys.argv[1], "rt", encoding="utf-8"):
    json.loads(line)
"""


def main() -> None:
    parser = options(__doc__, "reddit-unfiltered.jsonl.gz")
    parser.add_argument("--posts", type=int, default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        archive = write_repeated(args.archive, args.posts, Path(scratch, "posts.jsonl.gz"))
        baseline, ours = measure("-c", DECODE, archive), replay(archive)
    print(f"Decoding {args.posts:,} posts: {baseline}")
    print(f"replay: {ours}")
    wall, cpu = ours.wall / baseline.wall, ours.cpu / baseline.cpu
    print(f"Replay over decoding: {wall:.2f} wall (the aim is at most 4), {cpu:.2f} CPU")


if __name__ == "__main__":
    main()
