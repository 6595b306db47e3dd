"""The rates of the reader, of a worker and of the writer, and from them a month of Reddit.

    python benchmarks/replay_month.py [--posts 90000] [--month 300000000]

Real unfiltered texts are wrapped in generated records of the size of today's Reddit comments, and
packed with zstd. Each stage is timed alone: the reader and the worker by CPU time, and the writer
by wall time, in a study that already has as many rows as the month would store.
"""

import pickle
import random
import tempfile
import time
from dataclasses import replace
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path

import orjson
import zstandard
from replay_harness import options, repeated

from stereometer.collector.archives.archive import Archive
from stereometer.collector.archives.options import ReadOptions
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.jobs.ingest.workers.work import measure_chunk
from stereometer.records import Batch
from stereometer.storage import posts
from stereometer.study import Study

COMMIT_SIZES = (1_000, 20_000)
# The share of comments marked as edited. Replay stores those whether they name a group or not.
EDITED = 0.02


def comment(post: dict, rng: random.Random) -> bytes:
    created = int(datetime.fromisoformat(post["created_at"]).timestamp())
    record = {f"unused_setting_{n}": (None, False, 0, [])[n % 4] for n in range(45)}
    record |= {f"unused_reference_{n}": rng.randbytes(6).hex() for n in range(7)}
    record |= {
        "id": post["id"],
        "body": post["text"],
        "created_utc": created,
        "author": rng.randbytes(6).hex(),
        "edited": created + 60 if rng.random() < EDITED else False,
    }
    return orjson.dumps(record) + b"\n"


def commit_seconds(folder: StudyFolder, sample: Batch, size: int, mark: str) -> float:
    """It includes unpickling, which the writer's process does too."""
    fresh = [
        replace(each, post=replace(each.post, id=f"{mark}{n}", text=f"{n} {each.post.text}"))
        for n, each in enumerate(islice(cycle(sample.posts), size))
    ]
    sent, start = pickle.dumps(replace(sample, posts=fresh)), time.perf_counter()
    with folder.store.write() as db:
        posts.add(db, pickle.loads(sent))
    return time.perf_counter() - start


def writer_costs(folder: StudyFolder, sample: Batch, stored: int) -> tuple[float, float]:
    """Seconds for each commit, and for each post in it."""
    commit_seconds(folder, sample, 1, "first")
    with folder.store.write() as db:
        # A commit reads the ids of the posts before it, and never their text.
        db.execute(
            "INSERT INTO posts SELECT posts.* REPLACE ('t1_' || hex(range) AS id, '' AS text) "
            "FROM posts, range(?)",
            [stored],
        )
    few, many = (commit_seconds(folder, sample, size, f"t1_{size}_") for size in COMMIT_SIZES)
    each = (many - few) / (COMMIT_SIZES[1] - COMMIT_SIZES[0])
    return few - each * COMMIT_SIZES[0], each


def main() -> None:
    parser = options(__doc__, "reddit-unfiltered.jsonl.gz")
    parser.add_argument("--posts", type=int, default=90_000)
    parser.add_argument("--month", type=int, default=300_000_000, help="comments in a month")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path, rng = Path(scratch, "comments.zst"), random.Random(0)
        with zstandard.open(path, "wb") as out:
            for post in repeated(args.archive, args.posts):
                out.write(comment(post, rng))
        folder = StudyFolder.open(Study.create(Path(scratch, "study")).path)
        recipe = adopt(folder).recipe

        start = time.process_time()
        size = sum(len(pickle.dumps(chunk)) for chunk in Archive(path).chunks(ReadOptions()))
        reading = time.process_time() - start

        chunks = list(Archive(path).chunks(ReadOptions()))
        # A post with a statement has the parser and the scorer loaded before the timing.
        opener = comment({"id": "0", "created_at": "2020-01-01", "text": "Nurses are kind"}, rng)
        measure_chunk(replace(chunks[0], lines=opener), 0, ReadOptions(), recipe)
        start = time.process_time()
        batches = [measure_chunk(chunk, 0, ReadOptions(), recipe).batch for chunk in chunks]
        working = time.process_time() - start

        sample = replace(batches[0], posts=[each for batch in batches for each in batch.posts])
        share = len(sample.posts) / args.posts
        per_commit, per_post = writer_costs(folder, sample, round(share * args.month))

    # A commit holds at most 50,000 posts.
    written = 1 / (per_commit / 50_000 + per_post)
    rates = {
        "reader": args.posts / reading,
        "worker": args.posts / working,
        "writer": written / share,
    }
    print(f"Records of {size / args.posts:,.0f} bytes, of which {share:.1%} are stored")
    print(f"A commit takes {per_commit:.2f} s, and {per_post * 1e6:.0f} microseconds a post")
    print(f"The writer stores at most {written:,.0f} posts a second")
    for stage, rate in rates.items():
        print(
            f"One {stage}: {rate:,.0f} comments a second, {args.month / rate / 3600:.2f} h for "
            f"{args.month:,}; as fast as {rate / rates['worker']:.1f} workers"
        )


if __name__ == "__main__":
    main()
