"""Kill the monitor at random moments: is the study the same as that of an unbroken run?

    python -m benchmarks.monitor_kills [--kills 50] [--seed 0]

Four local servers (Jetstream 1 and 2, X, Mastodon) get generated posts before each start. The
streams also delete posts, reorder, repeat and break off; the others answer with errors.
"""

import argparse
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime
from html import escape
from itertools import count
from pathlib import Path
from unittest.mock import patch

import psutil

from stereometer.storage import cursors
from tests.live.servers.jetstream import Fault, Jetstream, commit
from tests.live.servers.mastodon import Mastodon
from tests.live.servers.web import DROP, Answer
from tests.live.servers.x import TOKEN, X
from tests.live.studies import LiveStudy, wait_for

TRAITS = ("kind", "rude", "smart", "lazy", "brave", "cold", "honest", "careless")
TABLES = ("posts", "candidates", "tombstones", "local_ids")


class Platforms:
    def __init__(self, stack, rng):
        log = []
        self.streams = [stack.enter_context(Jetstream(log)) for _ in range(2)]
        self.x, self.mastodon = stack.enter_context(X()), stack.enter_context(Mastodon())
        # The source and text of each post that the study should end with.
        self.expected = Counter()
        self._rng = rng
        self._numbers = count()
        self._standing = []

    def add_to(self, study):
        study.source("v1", self.streams[0].urls[1], kind="bluesky")
        study.source("v2", self.streams[1].urls[2], kind="bluesky")
        study.source("x", self.x.url, daily_cap=10**7, monthly_cap=10**7, poll_seconds=1)
        study.source("mastodon", self.mastodon.url, poll_seconds=1)

    def post(self):
        for _ in range(60):
            text = self._text()
            self._standing.append((self.streams[0].post(text), text))
            self.streams[0].post("Lovely weather")
            self.expected.update([("v1", text), ("v2", text)])
        for _ in range(5):
            names, text = self._standing.pop(self._rng.randrange(len(self._standing)))
            self.streams[0].log.append(commit(datetime.now(UTC), *names, "delete"))
            self.expected -= Counter([("v1", text), ("v2", text)])
        for _ in range(120):
            self.x.post(text := self._text())
            self.expected["x", text] += 1
        for _ in range(10):
            self.mastodon.post(f"<p>{escape(text := self._text())}</p>")
            self.expected["mastodon", text] += 1

    def break_something(self):
        rng = self._rng
        end = rng.choice(["abort", "close", "error"])
        # Only version 1 is known to reorder.
        self.streams[0].faults.append(Fault(after=rng.randrange(1, 300), end=end, shuffle=5))
        self.streams[1].faults.append(Fault(after=rng.randrange(1, 300), end=end, repeat=True))
        for server in (self.x, self.mastodon):
            server.faults.append(rng.choice([None, DROP, Answer(429, {}), Answer(200, b'{"da')]))

    def mend(self):
        for server in (*self.streams, self.x, self.mastodon):
            server.faults.clear()

    def _text(self):
        return f"Nurses are {self._rng.choice(TRAITS)}. That makes {next(self._numbers)}."


def command(study, *options):
    return [sys.executable, "-m", "stereometer", "run", "--study", study.path, *options]


def stored(study):
    return Counter(study.rows("SELECT source, text FROM posts"))


def cpu_seconds(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def kill_once(study, platforms, rng, log):
    """Returns how far the monitor had got.

    The kill is timed in CPU seconds, so that it tends to land in work and not in a wait. One in
    five is timed from the launch, and the rest from the first connection.
    """
    before, connections = stored(study), len(platforms.streams[0].queries)
    with subprocess.Popen(command(study), stderr=log) as monitor:
        try:
            if rng.random() < 0.8:
                wait_for(lambda: len(platforms.streams[0].queries) > connections)
            due = cpu_seconds(monitor) + rng.uniform(0, 4)
            while monitor.poll() is None and cpu_seconds(monitor) < due:
                time.sleep(0.01)
        finally:
            monitor.kill()
    if monitor.returncode != -signal.SIGKILL:
        sys.exit("The monitor stopped by itself.")
    with study.folder.store.read() as db:
        for name, server in zip(("v1", "v2"), platforms.streams, strict=True):
            # From here on, a monitor that forgot its cursor would miss posts.
            if cursors.get(db, name, cursors.COLLECTION).get("reached"):
                server.live_from = None
    after = stored(study)
    if after == platforms.expected:
        return "after storing all that was waiting"
    return "before storing anything" if after == before else "part-way"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, moments = random.Random(args.seed), Counter()
    with ExitStack() as stack:
        stack.enter_context(patch.dict("os.environ", X_BEARER_TOKEN=TOKEN, STEREOMETER_NOTIFY=""))
        place = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log = stack.enter_context((place / "log").open("w"))
        platforms = Platforms(stack, rng)
        broken, whole = LiveStudy(place / "broken"), LiveStudy(place / "whole")
        platforms.add_to(broken)
        shutil.copytree(broken.folder.path, whole.path)  # for the same pseudonym key
        platforms.add_to(whole)
        platforms.post()
        subprocess.run(command(whole, "--once"), stderr=log, check=True)

        for _ in range(args.kills):
            platforms.post()
            platforms.break_something()
            moments[kill_once(broken, platforms, rng, log)] += 1
            platforms.mend()
        for study in (broken, whole):
            subprocess.run(command(study, "--once"), check=True)

        found, expected = stored(broken), platforms.expected
        rows = {
            name: [Counter(map(repr, s.rows(f"FROM {name}"))) for s in (broken, whole)]
            for name in TABLES
        }
    print(f"{args.kills} kills:", ", ".join(f"{n} {when}" for when, n in moments.most_common()))
    lost, extra = (expected - found).total(), (found - expected).total()
    print(f"{expected.total():,} posts expected: {lost} lost, {extra} doubled or not deleted")
    differing = [name for name, (ours, theirs) in rows.items() if ours != theirs]
    print("Tables that differ from the unbroken run's:", ", ".join(differing) or "none")
    sys.exit(bool(lost or extra or differing))


if __name__ == "__main__":
    main()
