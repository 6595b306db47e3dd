"""Time a live commit in a large study, against one a tenth of its size.

Each commit is a second of Bluesky: posts that name a group, deletions of posts and of an account
that were never held, a returning account, and the deletion of one stored post of any age.

    python benchmarks/growth_commit.py
"""

import argparse
import random
import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.live.measuring import SharedMeasurer
from stereometer.records import Deletion, Post
from stereometer.storage import posts, rows

SOURCE = "bluesky"
WARM_UP, COMMITS = 12, 40

# A year of generated posts in the order of their times, a fifth of them with a candidate.
FILL = """
    INSERT INTO posts BY NAME
    SELECT 'bluesky' AS source, md5(i::VARCHAR) AS id,
           now() - to_seconds((1 - i / {posts}) * 31536000) AS created_at,
           strftime(created_at, '%G-W%V') AS period, md5('a' || i % 500000) AS author,
           if(hash(i) % 5 = 0, 'Nurses are kind. ', 'For nurses: ') || sha256(id) AS text,
           false AS truncated,
           digest(text, author) AS digest, (SELECT list(id) FROM instruments) AS instruments
    FROM range({posts}) AS _(i);
    INSERT INTO candidates BY NAME
    SELECT source, id AS post_id, 0 AS position, created_at, period, author,
           instruments[1] AS instrument, 'nurses' AS "group", 'nurses' AS term, text AS sentence,
           'these people are kind' AS masked, 'asserted' AS stance, '' AS reason,
           true AS is_statement, true AS counted, 'trait' AS aspect, 0.5 AS warmth, 0 AS competence
    FROM posts WHERE text LIKE 'Nurses%';
    INSERT INTO tombstones (digest) SELECT hash(-i) FROM range({tombstones}) AS _(i);
"""


class LiveStudy:
    def __init__(self, path: Path, size: int) -> None:
        config = new_config(
            period="week", pattern="adjective", groups={"nurses": ["nurses"]}, sources=[]
        )
        self.folder = StudyFolder.create(path, config)
        self.measurer = SharedMeasurer(self.folder)
        with self.folder.store.write() as db:
            db.execute("SET memory_limit = '8GB'")
            db.create_function("digest", digest, ["VARCHAR", "VARCHAR"], "UBIGINT")
            db.execute(FILL.format(posts=size, tombstones=size * 10 // 3))
            self.stored = [
                id for (id,) in db.sql("SELECT id FROM posts USING SAMPLE 99").fetchall()
            ]
        random.Random(0).shuffle(self.stored)

    def commit(self) -> tuple[float, float]:
        """Seconds of wall and of CPU time."""
        now = datetime.now(UTC)
        items = [Post(SOURCE, name(), now, "Nurses are kind", name()) for _ in range(5)]
        items += [Deletion(SOURCE, "post", name()) for _ in range(10)]
        items += [Deletion(SOURCE, kind, name(), now) for kind in ("author", "return")]
        batch, _ = self.measurer.measure([*items, Deletion(SOURCE, "post", self.stored.pop())])
        wall, cpu = time.perf_counter(), time.process_time()
        with self.folder.store.write() as db:
            added = posts.add(db, batch, index=self.measurer.index, heard_at=now)
        assert (added.posts, added.removed) == (5, 1)
        return time.perf_counter() - wall, time.process_time() - cpu


def digest(text: str, author: str) -> int:
    return rows._digest(text, author, "")


def name() -> str:
    return f"at://{uuid4().hex}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=3_000_000)
    size = parser.parse_args().posts
    with tempfile.TemporaryDirectory() as scratch:
        studies = [LiveStudy(Path(scratch, str(each)), each) for each in (size // 10, size)]
        # In turns, so that both meet the same load on the machine.
        times = [[study.commit() for study in studies] for _ in range(WARM_UP + COMMITS)]
    for clock, label in enumerate(("wall", "CPU")):
        for when, rounds in (("first ten", times[:10]), ("later", times[WARM_UP:])):
            small, large = (statistics.mean(each[n][clock] for each in rounds) for n in (0, 1))
            print(f"{when}, {label}: {small:.3f} s and {large:.3f} s, ratio {large / small:.2f}")


if __name__ == "__main__":
    main()
