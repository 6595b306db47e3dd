"""Replay some unfiltered posts, and then ten times as many.

python benchmarks/replay_scaling.py [--posts 200000]
"""

import tempfile
from pathlib import Path

from replay_harness import options, replay, write_repeated


def main() -> None:
    parser = options(__doc__, "reddit-unfiltered.jsonl.gz")
    parser.add_argument("--posts", type=int, default=200_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        once, tenfold = (
            replay(write_repeated(args.archive, posts, Path(scratch, "posts.jsonl.gz")))
            for posts in (args.posts, 10 * args.posts)
        )
    print(f"{args.posts:,} posts: {once}")
    print(f"{10 * args.posts:,} posts: {tenfold}")
    wall, cpu, total, largest = (long / short for long, short in zip(tenfold, once, strict=True))
    print(f"Time: {wall:.1f}x wall (the aim is at most 11), {cpu:.1f}x CPU")
    print(
        f"Memory: {total:.2f}x in all (the aim is at most 1.3), {largest:.2f}x the largest process"
    )


if __name__ == "__main__":
    main()
