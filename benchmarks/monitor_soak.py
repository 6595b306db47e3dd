"""Hold a rate of unfiltered traffic: does the monitor's lag grow, and does its memory?

    python -m benchmarks.monitor_soak [DATA] [--rate 5000] [--seconds 600] [--pattern general]

A local Jetstream server sends real Reddit texts, cut to Bluesky's length, to `stereometer run` with
the default groups. The baseline is a bare client that only decodes the same frames.
"""

import argparse
import gzip
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import psutil

from stereometer.config.groups import default_groups
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.pseudonyms import pseudonymise_post
from stereometer.records import Post
from stereometer.storage import cursors
from tests.live.servers.jetstream import Jetstream, commit
from tests.live.studies import LiveStudy, wait_for

# After this many posts, one from an earlier round is deleted.
ROUND = 25
DELETED_ROUNDS_LATER = 500
SAMPLE_SECONDS = 3
MAX_LAG_SECONDS = 15
MAX_MEGABYTES = 1500

BARE_CLIENT = """
import json, sys, time
from websockets.sync.client import connect
with connect(sys.argv[1], compression=None, max_queue=1024, close_timeout=0) as socket:
    began = time.process_time()
    for _ in range(int(sys.argv[2])):
        json.loads(socket.recv(decode=False))
    print(time.process_time() - began)
"""


class Traffic:
    """The server's log. It grows with the clock, whether or not the client keeps up."""

    def __init__(self, texts, *, rate, seconds):
        self._texts = texts
        self._step = timedelta(seconds=ROUND / (ROUND + 1) / rate)
        self.total = int(timedelta(seconds=seconds) / self._step)
        self.began = None

    def __len__(self):
        if self.began is None:
            self.began = datetime.now(UTC)
        return min(self.total, int((datetime.now(UTC) - self.began) / self._step))

    def __getitem__(self, index):
        time = self.began + index * self._step
        if (text := self.text(index)) is not None:
            return commit(time, *self._names(index), text=text)
        return commit(time, *self._names(self.deleted_by(index)), "delete")

    def text(self, index):
        """None for a deletion."""
        return None if index % (ROUND + 1) == ROUND else self._texts[index % len(self._texts)]

    def deleted_by(self, index):
        return index - 1 - DELETED_ROUNDS_LATER * (ROUND + 1)

    def _names(self, index):
        return f"did:plc:{index * 7919 % 1_000_003:024}", f"key{index}"


class Sample(NamedTuple):
    seconds: float
    lag: float
    megabytes: float
    cpu: float
    posts: int


def read_texts(data):
    with gzip.open(data / "posts" / "reddit-unfiltered.jsonl.gz", "rt", encoding="utf-8") as stream:
        texts = [json.loads(line)["text"][:300] for line in stream]
    random.Random(0).shuffle(texts)
    return texts


def expected_posts(traffic, texts):
    """How many posts name a group, once links and mentions are gone, and were not deleted."""
    matcher, now = TermMatcher(default_groups()), datetime.now(UTC)
    wanted = {
        text
        for text in texts
        if matcher.mentions(text)
        if matcher.mentions(pseudonymise_post(Post("", "", now, text), b"").text)
    }
    deleted = {traffic.deleted_by(index) for index in range(ROUND, traffic.total, ROUND + 1)}
    return sum(traffic.text(i) in wanted and i not in deleted for i in range(traffic.total))


def bare_cpu_per_post(texts, *, rate):
    traffic = Traffic(texts, rate=rate, seconds=5)
    with Jetstream(traffic) as server:
        command = [sys.executable, "-c", BARE_CLIENT, server.urls[2], str(traffic.total)]
        return float(subprocess.check_output(command)) / (5 * rate)


def soak(study, traffic):
    """Samples until the last event is committed. Lag is the age of the newest committed one."""
    samples = []
    command = [sys.executable, "-m", "stereometer", "run", "--study", study.path]
    with psutil.Popen(command) as monitor:
        try:
            wait_for(lambda: traffic.began)
            reached = traffic.began
            while reached < traffic[traffic.total - 1].time:
                time.sleep(SAMPLE_SECONDS * random.uniform(0.5, 1.5))
                if monitor.poll() is not None:
                    sys.exit("The monitor stopped.")
                with study.folder.store.read() as db:
                    cursor = cursors.get(db, "bluesky", cursors.COLLECTION)
                    contact = cursors.contact(db, "bluesky")
                now = datetime.now(UTC)
                reached = datetime.fromisoformat(cursor.get("reached") or reached.isoformat())
                samples.append(
                    Sample(
                        (now - traffic.began).total_seconds(),
                        (now - reached).total_seconds(),
                        monitor.memory_info().rss / 1e6,
                        sum(monitor.cpu_times()[:2]),
                        contact.seen if contact else 0,
                    )
                )
        finally:
            monitor.terminate()
    return samples


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--rate", type=int, default=5000, help="posts a second")
    parser.add_argument("--seconds", type=int, default=600, help="40 or more")
    parser.add_argument("--pattern", default="general")
    args = parser.parse_args()
    texts = read_texts(args.data)
    bare = bare_cpu_per_post(texts, rate=args.rate)
    traffic = Traffic(texts, rate=args.rate, seconds=args.seconds)
    with tempfile.TemporaryDirectory() as place, Jetstream(traffic) as server:
        study = LiveStudy(Path(place))
        study.settings["groups"] = {
            name: group.model_dump(exclude_none=True) | {"pattern": args.pattern}
            for name, group in default_groups().items()
        }
        samples = soak(study.source("bluesky", server.urls[2]), traffic)
        [(stored,)] = study.rows("SELECT count(*) FROM posts")
        [(statements,)] = study.rows("SELECT count(*) FROM statements")

    print("| fifth of the run | median lag, s | median memory, MB |\n|---|---|---|")
    fifths = []
    for fifth in range(5):
        within = [each for each in samples if min(4, 5 * each.seconds // args.seconds) == fifth]
        fifths.append(Sample(*map(statistics.median, zip(*within, strict=True))))
        print(f"| {fifth + 1} | {fifths[-1].lag:.1f} | {fifths[-1].megabytes:.0f} |")
    first, last = samples[0], samples[-1]
    cpu = (last.cpu - first.cpu) / (last.posts - first.posts)
    lag, peak = max(each.lag for each in samples), max(each.megabytes for each in samples)
    expected = expected_posts(traffic, texts)
    print(f"\n{last.posts:,} posts seen, {stored:,} stored, {statements:,} statements")
    print(f"CPU: {cpu * 1e6:.0f} µs a post, {cpu / bare:.1f} times the bare client's")
    # The first fifth is left out of the comparisons, as the time in which caches fill.
    growth = fifths[4].lag - fifths[1].lag, fifths[4].megabytes / fifths[1].megabytes
    checks = {
        f"stored the {expected:,} posts that it should": stored == expected,
        f"worst lag {lag:.1f} s": lag < MAX_LAG_SECONDS,
        f"lag in the last fifth less the second: {growth[0]:+.1f} s": growth[0] < 2,
        f"peak memory {peak:.0f} MB": peak < MAX_MEGABYTES,
        f"memory in the last fifth over the second: {growth[1]:.2f}": growth[1] < 1.15,
    }
    for words, passed in checks.items():
        print("pass" if passed else "FAIL", words)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
