import subprocess
import sys

import joblib
import pytest

# Each parent dies while its workers are busy. `run` returns once they have let go of its pipes.
AS_ON_WINDOWS = """
import multiprocessing, os, time
from stereometer.jobs.orphans import end_with_parent

def work(parent, started):
    os.getppid = lambda: parent
    end_with_parent(parent)
    started.send(True)
    time.sleep(90)

if __name__ == "__main__":
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=work, args=(os.getpid(), theirs)).start()
    ours.recv()
    os._exit(9)
"""
A_REPORT = """
import os, time
from stereometer.jobs.processes import in_processes

for _ in in_processes(time.sleep, [0, 90, 90], workers=2):
    os._exit(9)
"""
TWO_CORES = pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")


@pytest.mark.parametrize(
    "script", [AS_ON_WINDOWS, pytest.param(A_REPORT, marks=TWO_CORES)], ids=["handle", "report"]
)
def test_workers_end_with_their_parent(script, tmp_path):
    (tmp_path / "parent.py").write_text(script)
    parent = subprocess.run(
        [sys.executable, tmp_path / "parent.py"], capture_output=True, timeout=60
    )
    assert parent.returncode == 9, parent.stderr
