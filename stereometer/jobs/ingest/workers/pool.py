"""Measure on this machine. This process reads, so that a file is decompressed only once."""

import gc
import os
import signal
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from itertools import chain, islice

# Unlike the standard library's pool, it also starts from a notebook or an unguarded script.
from joblib.externals import loky

from stereometer.collector.archives.chunks import CHUNK_BYTES, Chunk
from stereometer.errors import StereometerError
from stereometer.jobs.ingest.workers.work import Input, Results, in_order, measure_chunk
from stereometer.jobs.orphans import end_with_parent
from stereometer.pipeline.measuring import Recipe

# Each process takes seconds to load its models, which less input than this would not repay.
_BYTES_PER_WORKER = CHUNK_BYTES
# Enough for the workers to stay busy while this process commits.
_QUEUED_PER_WORKER = 16
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
) | {"TOKENIZERS_PARALLELISM": "false"}

# A chunk and the bytes read by its end, or None after an input's last.
_Tasks = Iterator[tuple[Input, Chunk | None, int]]


def measure_here(inputs: Iterable[Input], recipe: Recipe, workers: int | None) -> Results:
    workers = workers or loky.cpu_count()
    tasks = _tasks(inputs)
    head, size = [], 0
    for task in tasks if workers > 1 else ():
        head.append(task)
        size += len(task[1].lines) if task[1] else 0
        if size >= workers * _BYTES_PER_WORKER:
            break
    if (processes := min(workers, size // _BYTES_PER_WORKER)) > 1:
        yield from _in_pool(chain(head, tasks), recipe, processes)
        return
    for each, chunk, position in chain(head, tasks):
        yield each, measure_chunk(chunk, position, each.options, recipe, workers)


def _tasks(inputs: Iterable[Input]) -> _Tasks:
    for each in inputs:
        for chunk in islice(each.chunks, each.reading.chunks, None):
            yield each, chunk, each.archive.position
        yield each, None, each.archive.position


def _in_pool(tasks: _Tasks, recipe: Recipe, workers: int) -> Results:
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    submissions = (
        (each, pool.submit(measure_chunk, chunk, position, each.options, recipe))
        for each, chunk, position in tasks
    )
    try:
        for each, future in in_order(submissions, ahead=workers * _QUEUED_PER_WORKER):
            yield each, future.result()
    except BrokenExecutor:
        raise StereometerError(
            "A worker process was killed, most likely for lack of memory. Run the same command "
            "with fewer --workers, and it will go on from where it stopped."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """Ctrl-C is the parent's to handle."""
    # Decoding makes objects by the million, and each full collection walks all of spaCy's.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(parent)
