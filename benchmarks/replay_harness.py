"""What the replay benchmarks share: timing a whole process, and making long inputs."""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import psutil
from isal import igzip

POSTS = Path(__file__).parents[2] / "shared" / "data" / "posts"
_HOUR = timedelta(hours=1)


class Usage(NamedTuple):
    wall: float
    # These three include the workers. Memory is resident, in MiB.
    cpu: float
    total_memory: float
    largest_process: float

    def __str__(self) -> str:
        return (
            f"{self.wall:.1f} s wall, {self.cpu:.1f} s CPU, {self.total_memory:.0f} MiB in all, "
            f"{self.largest_process:.0f} MiB in the largest process"
        )


def options(doc: str, archive: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=doc)
    parser.add_argument("--archive", type=Path, default=POSTS / archive, help="gzipped plain JSONL")
    return parser


def measure(*arguments: object) -> Usage:
    """Run Python with these arguments."""
    before, start = psutil.Process().cpu_times(), time.perf_counter()
    process = psutil.Popen([sys.executable, *map(str, arguments)])
    total = largest = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            sizes = [each.memory_info().rss for each in (process, *process.children())]
            total, largest = max(total, sum(sizes)), max(largest, *sizes)
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    wall, after = time.perf_counter() - start, psutil.Process().cpu_times()
    if process.returncode:
        sys.exit(f"Failed: {arguments}")
    cpu = sum(getattr(after, n) - getattr(before, n) for n in ("children_user", "children_system"))
    return Usage(wall, cpu, total / 2**20, largest / 2**20)


def replay(archive: Path, pattern: str = "adjective") -> Usage:
    """The whole command, into a new study with the default groups."""
    with tempfile.TemporaryDirectory() as study:
        init = [sys.executable, "-m", "stereometer", "init", study, "--pattern", pattern]
        subprocess.run(init, check=True, capture_output=True)
        return measure("-m", "stereometer", "replay", archive, "--study", study)


def read(archive: Path) -> list[dict]:
    with gzip.open(archive) as lines:
        return list(map(json.loads, lines))


def repeated(archive: Path, total: int) -> Iterator[dict]:
    """An archive's posts, round after round, with new ids, times and last words.

    Replay reuses a parse or a score only within a chunk of 1 MiB, so no round gains from another
    if the archive is longer than that.
    """
    posts = read(archive)
    rounds = (
        {
            "id": f"{post['id']}-{n}",
            "created_at": (datetime.fromisoformat(post["created_at"]) + n * _HOUR).isoformat(),
            "text": f"{post['text']}\n\nRound {n}" if n else post["text"],
        }
        for n in count()
        for post in posts
    )
    return islice(rounds, total)


def write_repeated(archive: Path, total: int, target: Path) -> Path:
    with igzip.open(target, "wt", compresslevel=3) as out:
        out.writelines(json.dumps(post) + "\n" for post in repeated(archive, total))
    return target
