"""Real processes and a real Dask cluster give the study that one process does."""

import gzip
import json
import shutil
import subprocess
import sys

import psutil
import pytest

from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.replaying import replay
from stereometer.storage.inputs import inputs
from tests.archives.samples import jsonl, plain, write
from tests.studies import dump, new_folder

TRAITS = ["kind", "rude", "smart", "lazy", "patient"]
# Has no `__main__` guard, and kills itself in the manner of a power cut when told to.
SCRIPT = """
import os, pathlib, sys
import psutil
from stereometer.jobs.ingest import replaying
from stereometer.jobs.folder import StudyFolder

def watch(progress):
    if progress.posts > 30:
        print([child.pid for child in psutil.Process().children()], flush=True)
        os._exit(9)

replaying._COMMIT_SECONDS = 0
folder = StudyFolder.open(pathlib.Path(sys.argv[1]))
replaying.replay(folder, sys.argv[2:], workers=2, progress=watch)
"""


def archive(numbers):
    """Four posts to a chunk, most of it a field that costs nothing to read."""
    records = [
        plain(n, f"Nurses are {TRAITS[n % 5]} on day {n}", author=f"a{n % 7}", pad="." * 2**18)
        for n in numbers
    ]
    return gzip.compress(jsonl(*records[:9], b"{", *records[9:]), 1)


def contents(folder):
    with folder.store.read() as db:
        listed = inputs(db).to_dict("records")
    return listed, dump(folder, "posts", "candidates")


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    """An empty study, archives that overlap, and what one process makes of them."""
    root = tmp_path_factory.mktemp("case")
    empty = new_folder(root / "empty").path
    paths = [
        write(root, archive(numbers), name)
        for name, numbers in {"a": range(160), "b": range(150, 170), "c": range(200, 240)}.items()
    ]
    single = StudyFolder.open(shutil.copytree(empty, root / "single"))
    result = replay(single, paths, workers=1)
    assert result.added.posts == 210
    return empty, paths, result, contents(single)


@pytest.fixture
def folder(case, tmp_path):
    return StudyFolder.open(shutil.copytree(case[0], tmp_path / "study"))


def test_a_killed_pool_leaves_no_workers_and_resumes_to_the_same_study(case, folder, tmp_path):
    _, paths, expected, study = case
    script = write(tmp_path, SCRIPT, "script.py")
    # This returns only once the workers have let go of the pipes too.
    killed = subprocess.run(
        [sys.executable, script, folder.path, *paths], capture_output=True, timeout=300
    )
    assert killed.returncode == 9, killed.stderr
    assert len(json.loads(killed.stdout)) >= 2

    result = replay(folder, paths, workers=1)
    assert [each.state for each in result.inputs] == ["resumed", "read", "read"]
    assert result.added.posts == 210 - 32
    assert (result.warnings(), contents(folder)) == (expected.warnings(), study)


@pytest.fixture
def dask(tmp_path):
    """The address of a real scheduler on the loopback interface, and its two workers."""
    distributed = pytest.importorskip("distributed")
    contact = tmp_path / "scheduler.json"
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", contact]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        with distributed.Client(scheduler_file=str(contact), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_study(case, folder, dask):
    _, paths, expected, study = case
    address, workers = dask
    posts_at_death = []

    def kill_the_reader_of_the_long_file(progress):
        if progress.posts >= 12 and not posts_at_death:
            for worker in workers:
                if str(paths[0]) in [file.path for file in psutil.Process(worker.pid).open_files()]:
                    worker.kill()
                    posts_at_death.append(progress.posts)
                    return

    result = replay(folder, paths, cluster=address, progress=kill_the_reader_of_the_long_file)
    assert posts_at_death[0] < 160
    assert (result.warnings(), contents(folder)) == (expected.warnings(), study)


def test_an_address_that_is_no_scheduler_is_explained(case, folder):
    pytest.importorskip("distributed")
    with pytest.raises(StereometerError, match="no Dask scheduler answers"):
        replay(folder, case[1], cluster="nonsense://127.0.0.1")
