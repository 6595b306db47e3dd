"""Find the periods of a series of embeddings in files, folders and zips."""

import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from stereometer.collector.archives.unpacking import is_hidden
from stereometer.errors import StereometerError, UsageError
from stereometer.history.readers.histwords import read_rows, read_vocabulary
from stereometer.history.readers.selection import BadEmbedding, WordSelection
from stereometer.history.readers.word2vec import read_word2vec
from stereometer.history.records import Embedding, Vectors

_HISTWORDS = re.compile(r"(.*)-(vocab\.pkl|w\.npy)", re.IGNORECASE)
_WORD2VEC = re.compile(r".*\.(?:bin|txt|vec|vectors|w2v|word2vec)(?:\.gz)?", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
# An encrypted zip, or one packed by an unknown method, raises a RuntimeError.
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)
_EXPECTED = (
    "HistWords has YYYY-vocab.pkl and YYYY-w.npy for each decade. A word2vec file has a year in "
    "its name, such as 1990.txt, 1990.vec or 1990.bin."
)


@dataclass(frozen=True)
class _File:
    # Below the path that was given.
    name: str
    place: str
    open: Callable[[], IO[bytes]]

    @property
    def year(self) -> str | None:
        """From its own name, or else from the nearest folder's."""
        matches = map(_YEAR.search, reversed(PurePosixPath(self.name).parts))
        return next((match[0] for match in matches if match), None)

    @contextmanager
    def reading(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as stream:
                zipped = self.name.lower().endswith(".gz")
                yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if zipped else stream
        except BadEmbedding as error:
            raise StereometerError(f"{self.place}: {error}.") from None
        except _DAMAGE as error:
            raise StereometerError(
                f"{self.place} could not be unpacked ({error}). Delete it and get it again, or "
                "unpack it first."
            ) from None


@contextmanager
def open_series(paths: Sequence[Path], *, year: int | None = None) -> Iterator[list[Embedding]]:
    """The embeddings in time order. `year` dates a single one whose name does not."""
    with ExitStack() as stack:
        # Each half of a HistWords decade names the whole, so `sgns/*` finds it twice.
        found = {
            file.place: embedding
            for path in paths
            for file, embedding in _embeddings(path, stack, year)
        }
        if year is not None and len(found) > 1:
            raise UsageError(f"--year dates a single embedding, and there are {len(found)}.")
        places: dict[str, str] = {}
        for place, embedding in found.items():
            if (other := places.setdefault(embedding.period, place)) != place:
                raise StereometerError(
                    f"{other} and {place} are both for {embedding.period}. A corpus has one "
                    "embedding for each period, so import them apart."
                )
        yield [found[places[period]] for period in sorted(places)]


def _embeddings(path: Path, stack: ExitStack, year: int | None) -> list[tuple[_File, Embedding]]:
    files = _files(path, stack)
    readers = _histwords(files)
    if not readers:
        alone = path.is_file() and [file.name for file in files] == [path.name]
        readers = [
            (file, partial(_read_word2vec, file))
            for file in files
            if alone or (_WORD2VEC.fullmatch(file.name) and (year or file.year))
        ]
    if not readers:
        raise StereometerError(f"There are no embeddings in {path}. {_EXPECTED}")
    for file, _ in readers:
        if not (year or file.year):
            raise UsageError(
                f"{file.place} has no year in its name. For one embedding, give it like --year "
                "2013. A series must be a zip or a folder."
            )
    return [(file, Embedding(str(year or file.year), read)) for file, read in readers]


def _files(path: Path, stack: ExitStack) -> list[_File]:
    if path.is_dir():
        names = [each.relative_to(path).as_posix() for each in path.rglob("*") if each.is_file()]
        return [_on_disk(path, name) for name in sorted(names) if not is_hidden(name)]
    if pair := _HISTWORDS.fullmatch(path.name):
        halves = (f"{pair[1]}-vocab.pkl", f"{pair[1]}-w.npy")
        return [_on_disk(path.parent, name) for name in halves if (path.parent / name).exists()]
    if path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
        return [_on_disk(path.parent, path.name)]
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except (zipfile.BadZipFile, NotImplementedError):
        raise StereometerError(f"{path} is not a whole zip file. Get it again.") from None
    return [
        _File(name, f"{path}, {name}", partial(archive.open, name))
        for name in sorted(archive.namelist())
        if not is_hidden(name)
    ]


def _on_disk(folder: Path, name: str) -> _File:
    return _File(name, str(folder / name), lambda: (folder / name).open("rb"))


def _histwords(files: list[_File]) -> list[tuple[_File, Callable[[Collection[str], int], Vectors]]]:
    decades: dict[str, dict[str, _File]] = {}
    for file in files:
        if match := _HISTWORDS.fullmatch(file.name):
            decades.setdefault(match[1], {})[match[2].lower()] = file
    for stem, halves in decades.items():
        for missing in {"vocab.pkl", "w.npy"} - halves.keys():
            (present,) = halves.values()
            raise StereometerError(
                f"{present.place} has no {PurePosixPath(stem).name}-{missing} beside it. Add "
                "that, or remove the decade."
            )
    return [
        (halves["w.npy"], partial(_read_histwords, halves["vocab.pkl"], halves["w.npy"]))
        for halves in decades.values()
    ]


def _read_histwords(
    vocabulary: _File, matrix: _File, wanted: Collection[str], frequent: int
) -> Vectors:
    with vocabulary.reading() as stream:
        tokens = read_vocabulary(stream)
    rows = WordSelection(wanted, frequent).rows(tokens)
    with matrix.reading() as stream:
        return Vectors(list(rows), read_rows(stream, list(rows.values()), total=len(tokens)))


def _read_word2vec(file: _File, wanted: Collection[str], frequent: int) -> Vectors:
    with file.reading() as stream:
        return read_word2vec(stream, WordSelection(wanted, frequent))
