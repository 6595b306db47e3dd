"""What a Dask worker does: it keeps its file open, and skips the chunks that others take."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Self

from stereometer.collector.archives.archive import Archive
from stereometer.collector.archives.options import ReadOptions
from stereometer.errors import StereometerError
from stereometer.jobs.ingest.workers.work import Input, Measured, measure_chunk
from stereometer.pipeline.instruments import instruments_of
from stereometer.pipeline.measuring import Recipe


@dataclass(frozen=True)
class RemoteFile:
    path: Path
    size: int | None
    options: ReadOptions
    # Tells this file from one that was at the same path in an earlier replay.
    sha256: str

    @classmethod
    def of(cls, each: Input) -> Self:
        archive = each.archive
        return cls(archive.path.resolve(), archive.size, each.options, each.reading.sha256)


class _Cursor:
    """A worker's place in the file that it last read."""

    _file: RemoteFile | None = None
    _next = 0

    def measure(self, file: RemoteFile, index: int, recipe: Recipe) -> Measured | None:
        if file != self._file or index < self._next:
            _check_environment(recipe)
            self._archive = _same_archive(file)
            self._chunks, self._next = self._archive.chunks(file.options), 0
        # If reading fails, the next task starts afresh and does not take this for the file's end.
        self._file = None
        chunk = next(islice(self._chunks, index - self._next, None), None)
        self._file, self._next = file, index + 1
        return measure_chunk(chunk, self._archive.position, file.options, recipe)


_cursor, _turn = _Cursor(), threading.Lock()


def measure_remotely(file: RemoteFile, index: int, recipe: Recipe) -> Measured | None:
    with _turn:
        return _cursor.measure(file, index, recipe)


def _same_archive(file: RemoteFile) -> Archive:
    if (archive := Archive(file.path)).size != file.size:
        raise StereometerError(
            f"A worker does not see the same file at {file.path}. Put the archives on a file "
            "system that every worker mounts at the same path."
        )
    return archive


@lru_cache(maxsize=1)
def _check_environment(recipe: Recipe) -> None:
    found = instruments_of(recipe.config, folder=recipe.folder)
    if tuple((each.group, each.id) for each in found) != recipe.instruments:
        raise StereometerError(
            "A worker has another parser, scorer or release of Stereometer than this machine, and "
            "a series never mixes two. Start the workers from the same environment."
        )
