"""Time the app's pages on a million generated statements, through its real server.

    python benchmarks/app_speed.py [--statements 1000000] [--requests 200] [--keep DIR] [--correct]

A seeded walk changes one filter, or the view, at each step, and a time is that of the whole page
with its figures. The server's CPU time is given too, since other work on a machine does not
lengthen it. The walk is then repeated while posts arrive. The baseline reads all the statements
and takes plain means. `--keep` uses the study there, if it has one. `--correct` first leaves out a
statement of every group, so that each mean is also found without corrections.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
from report_speed import FIRST_WEEK, PLAIN_MEANS, generate, timed

from stereometer.jobs.folder import StudyFolder
from stereometer.periods import Period
from stereometer.storage import summaries
from stereometer.study import Study

WEEKS = 52
VIEWS = ("map", "trends", "terms", "attributes", "alerts")
# The largest of 40 communities has a sixth of the posts. A thread has about ten, on one day.
DESCRIBE = """
INSERT INTO attributes
SELECT source, id, created_at, period, unnest(['community', 'thread']), unnest([
    'c' || floor(40 * (hash(id) % 1000 / 1000) ** 2)::INT,
    md5(created_at::DATE || '/' || hash(id, 1) % 270)
]) FROM posts ORDER BY created_at
"""
# What a monitor's commit does: the open period of some groups gains a statement.
ARRIVE = """
CREATE TEMP TABLE arrived AS
SELECT * REPLACE (post_id || '-' || $step AS post_id, now() AS created_at, $period AS period)
FROM candidates WHERE period = (SELECT min(period) FROM revisions)
ORDER BY hash(post_id, $step) LIMIT 3
"""
STORE = """
INSERT INTO candidates FROM arrived;
INSERT INTO posts BY NAME
SELECT source, post_id AS id, created_at, period, author, sentence AS text, false AS truncated,
       0 AS digest, [instrument] AS instruments FROM arrived;
"""


def walk(groups: list[str], steps: int, seed: int) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """What was done, the path and the query. A filter is as often cleared as set."""
    rng, view, filters = random.Random(seed), VIEWS[0], dict[str, Any]()

    def dates() -> dict[str, Any]:
        length = rng.choice([1, 4, 13, 26, 39])
        first = FIRST_WEEK.start.date() + timedelta(weeks=rng.randint(0, WEEKS - length))
        return {"from": first, "to": first + timedelta(days=7 * length - 1)}

    changes: list[Callable[[], dict[str, Any]]] = [
        dates,
        lambda: {"group": rng.choice(groups)},
        lambda: {"where.community": f"c{int(40 * rng.random() ** 2)}"},
        lambda: {"stance": rng.choice(["asserted", "reported", "denied"])},
        lambda: {"aspect": rng.choice(["trait", "appearance", "circumstance"])},
    ]
    for _ in range(steps):
        if rng.random() < 0.25:
            view = rng.choice([each for each in VIEWS if each != view])
        elif (change := rng.choice(changes)()).keys() <= filters.keys():
            filters = {name: value for name, value in filters.items() if name not in change}
        else:
            filters = (filters if len(filters) < 3 else {}) | change
        yield "a change of filter or view", f"/explore/{view}", filters
        own = [{}, {"page": 7}, {"search": "kind"}, {"order": "coldest"}, {"dropped": "all"}]
        yield "a page of posts", "/read", filters | rng.choice(own)


def correct_each_group(study: Study) -> None:
    for group in study.select().choices()["groups"]:
        row = study.select(groups=[group]).read().statements[0]
        study.correct(
            row["post_id"], group=group, position=row["position"], keep=False, reason="a test"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--statements", type=int, default=1_000_000)
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="Make the study in this folder, and leave it.")
    parser.add_argument("--correct", action="store_true", help="Correct each group once.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = options.keep or Path(scratch)
        if not (path / "study.toml").exists():
            folder = StudyFolder.open(Study.create(path).path)
            generate(folder, statements=options.statements, weeks=WEEKS)
            with folder.store.write() as db:
                db.execute(DESCRIBE)
        if options.correct:
            correct_each_group(Study(path))
        # As its monitor would have.
        subprocess.run(
            [sys.executable, "-m", "stereometer", "alerts"], cwd=path, capture_output=True
        )
        folder = StudyFolder.open(path)
        baseline = timed("-c", PLAIN_MEANS, folder.store.path)
        print(f"baseline: read, and take plain means: {baseline:.1f} s")
        command = [sys.executable, "-m", "stereometer", "serve", "--no-browser", "--port", "0"]
        with subprocess.Popen(command, cwd=path, stdout=subprocess.PIPE, text=True) as server:
            try:
                measure(folder, server, options.requests, baseline)
            finally:
                server.terminate()


def measure(folder: StudyFolder, server: Any, steps: int, baseline: float) -> None:
    address, process = server.stdout.readline().strip(), psutil.Process(server.pid)
    client, origin = requests.Session(), address.partition("/?")[0]
    client.trust_env = False
    client.get(address, allow_redirects=False)
    client.post(f"{origin}/read/accept", allow_redirects=False)
    times, groups = defaultdict(list), list(folder.config.groups)

    def ask(name: str, path: str, query: dict[str, Any]) -> None:
        before = time.perf_counter(), sum(process.cpu_times()[:2])
        client.get(origin + path, params=query).raise_for_status()
        times[name].append(np.subtract((time.perf_counter(), sum(process.cpu_times()[:2])), before))
        wall, cpu = times[name][-1]
        used = f"{process.memory_info().rss / 1e9:.2f} GB, peak {peak_memory(process):.2f}"
        print(f"{wall:6.2f} s, CPU {cpu:5.2f} s, {used}  {path} {query}", file=sys.stderr)

    ask("the first map, of everything", "/explore/map", {})
    for step in walk(groups, steps // 2, seed=0):
        ask(*step)
    ask("the two largest groups, compared", "/explore/compare", {})
    for group in groups[::10]:
        ask("one group's themes, over all time", "/explore/themes/part", {"group": group})
    ask("history, over all time", "/explore/history/part", {})
    this_week = Period.containing(datetime.now(UTC), "week").id
    for name, path, query in walk(groups, steps // 8, seed=1):
        with folder.store.write() as db:
            db.execute(ARRIVE, {"step": str(time.time_ns()), "period": this_week})
            db.execute(STORE)
            summaries.revise(db, "arrived")
        ask(f"{name}, after new posts", path, query)
    print(f"{'seconds':46}{'n':>4}  median    p95   most   CPU: median    p95   p95/baseline")
    for name, pairs in times.items():
        wall, cpu = (np.percentile(each, [50, 95, 100]) for each in np.transpose(pairs))
        print(
            f"{name:46}{len(pairs):4}{wall[0]:8.2f}{wall[1]:7.2f}{wall[2]:7.2f}"
            f"{cpu[0]:14.2f}{cpu[1]:7.2f}{wall[1] / baseline:15.2f}"
        )
    print(f"the server's peak memory: {peak_memory(process):.2f} GB")


def peak_memory(process: psutil.Process) -> float:
    """In GB, with any workers that it has started."""
    files = [Path(f"/proc/{each.pid}/status") for each in (process, *process.children(True))]
    kilobytes = sum(int(each.read_text().partition("VmHWM:")[2].split()[0]) for each in files)
    return kilobytes * 1024 / 1e9


if __name__ == "__main__":
    main()
