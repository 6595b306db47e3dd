import os

import joblib
import pytest

from stereometer.jobs.processes import in_processes


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
def test_making_a_task_may_itself_ask_for_processes():
    tasks = (sum(in_processes(abs, [-n, n], workers=2)) for n in range(12))
    results = list(in_processes(lambda n: (n, os.getpid()), tasks, workers=2))
    assert [n for n, _ in results] == list(range(0, 24, 2))
    assert os.getpid() not in {pid for _, pid in results}
