"""Measure on a Dask cluster, whose workers read the files themselves.

A task is "chunk N of this file". A worker keeps its file open from task to task, and skips the
chunks that others take. Each has a file to itself while there are enough; then several share one.

A compressed file can be read only from its start, so a task that moved between workers would cost
a whole pass. Tasks are therefore pinned, and those of a worker that dies are handed out again here.
"""

import heapq
import logging
import threading
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from stereometer.collector.archives.archive import Archive
from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.options import ReadOptions
from stereometer.errors import StereometerError, require_extra
from stereometer.jobs.ingest.workers.work import Input, Measured, Results, measure_chunk
from stereometer.pipeline.instruments import instruments_of
from stereometer.pipeline.measuring import Recipe

_log = logging.getLogger(__name__)

_CONNECT_SECONDS = 15
# SLURM may keep a job queued for long, so only a cluster that stays empty this long is given up.
_NO_WORKER_SECONDS = 3600
_POLL_SECONDS = 1
# Enough for a worker to stay busy while this process commits.
_QUEUED_PER_WORKER = 4
# How far a file's tasks may run ahead of its slowest, which bounds the results that wait here.
_AHEAD_PER_WORKER = 16
# A chunk whose workers die this often is probably what kills them.
_ATTEMPTS = 5
_MOST_TASKS = 4096


@dataclass(frozen=True)
class _File:
    path: Path
    size: int | None
    options: ReadOptions
    # Tells this file from one that was at the same path in an earlier replay.
    sha256: str


@dataclass(eq=False)
class _Active:
    """An input whose chunks are being handed out. Only a task past its end shows that end."""

    input: Input
    file: _File
    submitted: int
    delivered: int
    waiting: dict[int, Measured | None] = field(default_factory=dict)
    end_seen: bool = False
    # A heap of the chunks that were lost with a worker, and how often each has been.
    lost: list[int] = field(default_factory=list)
    losses: Counter[int] = field(default_factory=Counter)

    @property
    def has_work(self) -> bool:
        return bool(self.lost) or not self.end_seen


class _Task(NamedTuple):
    worker: str
    active: _Active
    chunk: int
    remote: Any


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
        # The client closes first, which ends the threads that still wait for a result.
        with ThreadPoolExecutor(_MOST_TASKS) as fetchers, client:
            yield from _Dispatcher(client, fetchers, iter(inputs), recipe).results()
    except (KilledWorker, CancelledError, ImportError, ConnectionError) as error:
        raise StereometerError(
            f"The cluster at {address} failed: {error}. Check that its workers have this release "
            "of Stereometer and 4 GB of memory each, then run the same command to go on."
        ) from None


class _Dispatcher:
    def __init__(
        self, client: Any, fetchers: ThreadPoolExecutor, inputs: Iterator[Input], recipe: Recipe
    ) -> None:
        self._client = client
        # Fetching from a worker that has just died would wait for ever, so threads do it.
        self._fetchers = fetchers
        self._inputs = inputs
        self._recipe = recipe
        self._active: list[_Active] = []
        self._assigned: dict[str, _Active] = {}
        self._running: dict[Future[Measured | None], _Task] = {}
        self._serial = 0

    def results(self) -> Results:
        while self._active or self._open_next():
            workers = self._workers()
            self._forget_departed(workers)
            self._hand_out(workers)
            for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                _, active, chunk, _ = self._running.pop(future)
                active.waiting[chunk] = measured = future.result()
                active.end_seen |= measured is None
                while active in self._active and active.delivered in active.waiting:
                    measured = active.waiting.pop(active.delivered)
                    active.delivered += 1
                    if measured is None:
                        self._active.remove(active)
                    yield active.input, measured

    def _forget_departed(self, workers: dict[str, int]) -> None:
        self._assigned = {name: self._assigned[name] for name in workers.keys() & self._assigned}
        for future, (worker, active, chunk, remote) in list(self._running.items()):
            if worker not in workers:
                del self._running[future]
                remote.cancel()
                active.losses[chunk] += 1
                if active.losses[chunk] == _ATTEMPTS:
                    raise ConnectionError(f"{_ATTEMPTS} workers died on {active.file.path}")
                if active in self._active:
                    heapq.heappush(active.lost, chunk)

    def _hand_out(self, workers: dict[str, int]) -> None:
        load = Counter(task.worker for task in self._running.values())
        for depth in range(_QUEUED_PER_WORKER):
            for worker, threads in workers.items():
                # Several threads would take a worker's tasks out of order.
                has_room = load[worker] <= depth and (threads == 1 or depth == 0)
                if has_room and (active := self._file_for(worker, len(workers))):
                    self._submit(worker, active)
                    load[worker] += 1

    def _workers(self) -> dict[str, int]:
        while not (workers := self._client.nthreads()):
            _log.warning("Waiting for a worker to join the cluster.")
            try:
                self._client.wait_for_workers(1, timeout=_NO_WORKER_SECONDS)
            except TimeoutError:
                raise ConnectionError("it has had no worker for an hour") from None
        return dict(workers)

    def _file_for(self, worker: str, workers: int) -> _Active | None:
        active = self._assigned.get(worker)
        if active is None or not active.has_work:
            readers = Counter(self._assigned.values())
            unfinished = [each for each in self._active if each.has_work]
            active = min(unfinished, key=readers.__getitem__, default=None)
            if active is None or readers[active]:
                active = self._open_next() or active
            if active is None:
                return None
            self._assigned[worker] = active
        is_far_ahead = active.submitted - active.delivered >= workers * _AHEAD_PER_WORKER
        return None if is_far_ahead and not active.lost else active

    def _open_next(self) -> _Active | None:
        if (each := next(self._inputs, None)) is None:
            return None
        each.chunks.close()
        reading = each.reading
        file = _File(each.archive.path.resolve(), each.archive.size, each.options, reading.sha256)
        self._active.append(_Active(each, file, reading.chunks, reading.chunks))
        return self._active[-1]

    def _submit(self, worker: str, active: _Active) -> None:
        if active.lost:
            chunk = heapq.heappop(active.lost)
        else:
            chunk, active.submitted = active.submitted, active.submitted + 1
        self._serial += 1
        arguments = (active.file, chunk, self._recipe)
        remote = self._client.submit(
            _measure, *arguments, workers=[worker], priority=-self._serial, pure=False
        )
        self._running[self._fetchers.submit(remote.result)] = _Task(worker, active, chunk, remote)


class _Cursor:
    """A worker's place in the file that it last read."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._file: _File | None = None
        self._next = 0

    def read(self, file: _File, index: int, recipe: Recipe) -> tuple[Chunk | None, int]:
        if file != self._file or index < self._next:
            _check_worker(file, recipe)
            self._archive = Archive(file.path)
            self._chunks: Generator[Chunk] = self._archive.chunks(file.options)
            self._next = 0
        # If reading fails, the next task starts afresh and does not take this for the file's end.
        self._file = None
        chunk = next(islice(self._chunks, index - self._next, None), None)
        self._file, self._next = file, index + 1
        return chunk, self._archive.position


_cursor = _Cursor()


def _measure(file: _File, index: int, recipe: Recipe) -> Measured | None:
    with _cursor.lock:
        chunk, position = _cursor.read(file, index, recipe)
        return measure_chunk(chunk, position, file.options, recipe) if chunk else None


def _check_worker(file: _File, recipe: Recipe) -> None:
    if Archive(file.path).size != file.size:
        raise StereometerError(
            f"A worker does not see the same file at {file.path}. Put the archives on a file "
            "system that every worker mounts at the same path."
        )
    found = instruments_of(recipe.config, folder=recipe.folder)
    if tuple((each.group, each.id) for each in found) != recipe.instruments:
        raise StereometerError(
            "A worker has another parser, scorer or release of Stereometer than this machine, and "
            "a series never mixes two. Start the workers from the same environment."
        )
