"""Share analysis and drawing among processes."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import joblib

from stereometer.jobs.orphans import end_with_parent

Task = TypeVar("Task")
Result = TypeVar("Result")

# Each takes about 600 MB.
_MAX_WORKERS = 4
# joblib has one pool, and would deadlock if making a task for it needed it too.
_POOL = threading.Lock()


def in_processes(
    work: Callable[[Task], Result], tasks: Iterable[Task], *, workers: int
) -> Iterator[Result]:
    """In order. `workers` are as many as would repay their start; one means this process."""
    count = min(joblib.cpu_count(), workers, _MAX_WORKERS)
    if count <= 1 or not _POOL.acquire(blocking=False):
        yield from map(work, tasks)
        return
    try:
        pool = joblib.Parallel(
            n_jobs=count,
            return_as="generator",
            max_nbytes=None,
            initializer=end_with_parent,
            initargs=(os.getpid(),),
        )
        yield from pool(map(joblib.delayed(work), tasks))
    finally:
        _POOL.release()
