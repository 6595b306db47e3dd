"""Measure on a Dask cluster, whose workers read the files themselves.

A task is "chunk N of this file". Each worker has a file to itself while there are enough; then
several share one. A compressed file can be read only from its start, so a task that Dask moved
would cost a whole pass. Tasks are therefore pinned, and when a worker dies, reading goes on from
the last chunk that was delivered.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from itertools import count
from typing import Any

from stereometer.errors import StereometerError, require_extra
from stereometer.jobs.ingest.workers.remote import RemoteFile, measure_remotely
from stereometer.jobs.ingest.workers.work import Input, Measured, Results, in_order
from stereometer.pipeline.measuring import Recipe

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 15
# SLURM may keep a job queued for long, so only a cluster that stays empty this long is given up.
_NO_WORKER_SECONDS = 3600
_POLL_SECONDS = 1
# Enough for a worker to stay busy while this process commits.
_QUEUED_PER_WORKER = 4
# A chunk whose workers die this often is probably what kills them.
_ATTEMPTS = 5


def measure_on_cluster(inputs: Iterable[Input], recipe: Recipe, address: str) -> Results:
    require_extra("distributed", extra="cluster", purpose="--cluster")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise StereometerError(
            f"--cluster {address}: no Dask scheduler answers there ({error}). Give the address "
            "that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from None
    try:
        with client:
            yield from _Cluster(client, iter(inputs), recipe).results()
    except (KilledWorker, CancelledError, ImportError, ConnectionError) as error:
        raise StereometerError(
            f"The cluster at {address} failed: {error}. Check that its workers have this release "
            "of Stereometer and 4 GB of memory each, then run the same command to go on."
        ) from None


class _Cluster:
    def __init__(self, client: Any, inputs: Iterator[Input], recipe: Recipe) -> None:
        self._client = client
        self._inputs = inputs
        self._recipe = recipe
        # The open inputs, each with its chunks to come. Only a task past the end shows that end.
        self._open: dict[Input, Iterator[int]] = {}
        self._assigned: dict[str, Input] = {}
        self._priorities = count(0, -1)
        self._deaths: Counter[tuple[Input, int]] = Counter()

    def results(self) -> Results:
        while self._open or self._open_next():
            workers = self._wait_for_workers()
            self._assigned = {name: at for name, at in self._assigned.items() if name in workers}
            # Several threads would take a worker's tasks out of order.
            ahead = len(workers) * (_QUEUED_PER_WORKER if max(workers.values()) == 1 else 1)
            executor = self._client.get_executor(pure=False)
            for (each, worker), future in in_order(self._submit(executor, workers), ahead=ahead):
                if each not in self._open:
                    continue
                if self._is_lost(future, worker):
                    self._go_back(each)
                    break
                if (measured := future.result()) is None:
                    del self._open[each]
                yield each, measured
            executor.shutdown(wait=False)

    def _submit(
        self, executor: Any, workers: dict[str, int]
    ) -> Iterator[tuple[tuple[Input, str], Future[Measured | None]]]:
        """A task for each worker in turn, until one joins or leaves."""
        while self._client.nthreads() == workers:
            for worker in workers:
                if (each := self._input_for(worker)) is None:
                    return
                task = (measure_remotely, RemoteFile.of(each), next(self._open[each]), self._recipe)
                future = executor.submit(*task, workers=[worker], priority=next(self._priorities))
                yield (each, worker), future

    def _input_for(self, worker: str) -> Input | None:
        if self._assigned.get(worker) not in self._open:
            readers = Counter(self._assigned.values())
            if all(readers[each] for each in self._open):
                self._open_next()
            if not self._open:
                return None
            self._assigned[worker] = min(self._open, key=readers.__getitem__)
        return self._assigned[worker]

    def _open_next(self) -> bool:
        if each := next(self._inputs, None):
            each.chunks.close()
            self._open[each] = count(each.reading.chunks)
        return each is not None

    def _is_lost(self, future: Future[Measured | None], worker: str) -> bool:
        """Waits for the task. Dask would keep one of a dead worker waiting for ever."""
        while not wait([future], _POLL_SECONDS).done:
            if worker not in self._client.nthreads():
                return True
        return False

    def _go_back(self, lost: Input) -> None:
        self._deaths[lost, lost.reading.chunks] += 1
        if _ATTEMPTS in self._deaths.values():
            raise ConnectionError(f"{_ATTEMPTS} workers died on {lost.archive.name}")
        self._open = {each: count(each.reading.chunks) for each in self._open}

    def _wait_for_workers(self) -> dict[str, int]:
        while not (workers := self._client.nthreads()):
            log.warning("Waiting for a worker to join the cluster.")
            try:
                self._client.wait_for_workers(1, timeout=_NO_WORKER_SECONDS)
            except TimeoutError:
                raise ConnectionError("it has had no worker for an hour") from None
        return dict(workers)
