"""One input, from a file or a pipe, and the ways to read it."""

import hashlib
import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path

from stereometer.collector.archives.chunks import Chunk, member_chunks
from stereometer.collector.archives.dates import ask_order
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape
from stereometer.collector.archives.unpacking import (
    HEAD_BYTES,
    Stream,
    Unpacker,
    is_hidden,
    stream_of,
)
from stereometer.errors import StereometerError, UsageError
from stereometer.records import Post
from stereometer.records.archives import Tally

STDIN = Path("-")
# Stands for the date of posts that have none, where they are only looked at.
UNDATED = datetime.min.replace(tzinfo=UTC)

# A bundle may start with notes and pictures. After this many, it is taken to hold no posts.
_FILES_TRIED = 1000
# It may also start with undated files. So many of their chunks are held while dates are looked for.
_UNDATED_CHUNKS = 32


class UnreadableArchive(StereometerError):
    """Nothing in an input can be read as it stands."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name, self.cause = name, cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = "stdin" if path == STDIN else os.fsencode(path).decode(errors="replace")
        # Otherwise it is a pipe, which can be read only once.
        self.is_file = path != STDIN and path.is_file()
        self.size = path.stat().st_size if self.is_file else None
        # How many of its bytes have been read.
        self.position = 0
        self._piped = hashlib.sha256()

    def sha256(self) -> str:
        """For a pipe, that of what has been read from it."""
        if not self.is_file:
            return self._piped.hexdigest()
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def chunks(self, options: ReadOptions) -> Generator[Chunk]:
        unpacker = Unpacker()
        with self._open() as stream:
            for name, member in unpacker.members(stream):
                try:
                    for chunk in _recognised(
                        member_chunks(name, member, unpacker, options), options
                    ):
                        if self.is_file:
                            self.position = stream.tell()
                        yield chunk
                except UnknownShape as error:
                    unpacker.faults.append((name, str(error)))
                yield from _faults(unpacker)
            yield from _faults(unpacker)

    def open(
        self, options: ReadOptions, *, allow_undated: bool = False
    ) -> tuple[ReadOptions, Generator[Chunk]]:
        """Check its start, and give the chunks with the options that they are to be decoded by."""
        rest = self.chunks(options)
        head: list[Chunk] = []
        undated: list[Chunk] = []
        settled = None
        for chunk in rest:
            head.append(chunk)
            if not chunk.faults:
                if settled := self._settled(chunk, options):
                    break
                undated.append(chunk)
                if not chunk.member or len(undated) == _UNDATED_CHUNKS:
                    break
            if len(head) == _FILES_TRIED:
                break
        if settled:
            options = settled
        elif undated and allow_undated:
            options = replace(options, date=UNDATED)
        elif undated:
            raise UnreadableArchive(
                self.name,
                f"{_inside(undated[0])}its posts have no dates. Give them all one with --date "
                "2023-05-14 or, if a field holds it, name that with --map created_at=PATH",
            )
        elif head:
            raise UnreadableArchive(self.name, Decoded(head[0], options).tally.faults[0])

        def chunks() -> Generator[Chunk]:
            with closing(rest):
                yield from chain(head, rest)

        return options, chunks()

    def _settled(self, first: Chunk, options: ReadOptions) -> ReadOptions | None:
        """The options for an archive that starts like this. None if no post of it has a date."""
        opening = _opening(first, options)
        if opening.posts and not opening.dates.evidence and not first.table:
            return options
        sample = Decoded(first, options)
        if sample.undated and not sample.posts and not sample.dates.evidence:
            return None
        if first.table and sample.posts[1:] and not any(post.text for post in sample.posts):
            raise UnreadableArchive(
                self.name,
                f"{_inside(first)}its text column is empty. Name another with --map text=COLUMN",
            )
        if sample.dates.evidence and options.date_order is None:
            return self._with_date_order(options, sample)
        return options

    def _with_date_order(self, options: ReadOptions, sample: Decoded) -> ReadOptions:
        """A date that fits one order, anywhere in the file, settles how the others are read."""
        evidence, ambiguous = sample.dates.evidence, sample.dates.ambiguous
        if self.is_file:
            for chunk in Archive(self.path).chunks(options):
                dates = Decoded(chunk, options).dates
                evidence, ambiguous = evidence | dates.evidence, ambiguous or dates.ambiguous
        fitting = frozenset.intersection(*evidence)
        if len(fitting) == 1:
            return replace(options, date_order=min(fitting))
        if ambiguous:
            orders = fitting or frozenset.union(*evidence)
            others = "no other date gives the order" if fitting else "the other dates disagree"
            raise UnreadableArchive(
                self.name,
                f"{others}, so {ambiguous} may have {ask_order(orders)}",
            )
        return options

    @contextmanager
    def _open(self) -> Iterator[Stream]:
        if self.path == STDIN:
            yield stream_of(self._hashed(sys.stdin.buffer.read))
            return
        try:
            file = self.path.open("rb", buffering=HEAD_BYTES)
        except (PermissionError, FileNotFoundError) as error:
            raise UnreadableArchive(self.name, str(error.strerror)) from None
        with file:
            assert isinstance(file, Stream)
            yield file if self.is_file else stream_of(self._hashed(file.read))

    def _hashed(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        for block in iter(partial(read, HEAD_BYTES), b""):
            self._piped.update(block)
            self.position += len(block)
            yield block


def find_archives(
    paths: Iterable[str | Path], *, skip: Callable[[Path], bool] = lambda _: False
) -> list[Archive]:
    """The inputs that paths name. A folder stands for all the files under it, but for `skip`."""
    found: list[Path] = []
    for path in map(Path, paths):
        if path != STDIN and path.is_dir():
            if not (files := [file for file in _files_under(path, set()) if not skip(file)]):
                raise UsageError(f"The folder {path} has no files to read.")
            found += files
        elif path == STDIN or path.exists():
            found.append(path)
        else:
            raise StereometerError(f"There is no file {path}. Check the path.")
    return [Archive(path) for path in dict.fromkeys(found)]


def _files_under(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, and a broken one is kept, so that its absence is reported."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if is_hidden(path.name):
            continue
        if path.is_file() or not path.exists():
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            yield from _files_under(path, seen)


def read_posts(
    paths: Iterable[str | Path],
    options: ReadOptions | None = None,
    *,
    tally: Tally | None = None,
    allow_undated: bool = False,
) -> Iterator[Post]:
    """Every post as found, reposts and duplicates included. Counts and problems go in `tally`.

    A file that can't be read at all is a fault in the tally; if none can be, that is an error.
    """
    tally = Tally() if tally is None else tally
    archives = find_archives(paths)
    refused = []
    for archive in archives:
        prefix = f"{archive.name}: " if len(archives) > 1 else ""
        try:
            settled, chunks = archive.open(options or ReadOptions(), allow_undated=allow_undated)
        except UnreadableArchive as error:
            refused.append(error)
            tally.add(Tally(faults=[str(error)]))
            continue
        for chunk in chunks:
            decoded = Decoded(chunk, settled)
            found = decoded.tally
            found.problems = [prefix + problem for problem in found.problems]
            found.faults = [prefix + fault for fault in found.faults]
            tally.add(found)
            yield from decoded.posts
    if refused and len(refused) == len(archives):
        raise refused[0]


def _recognised(chunks: Iterator[Chunk], options: ReadOptions) -> Iterator[Chunk]:
    """Raises UnknownShape if nothing in the first chunk is understood."""
    for first in chunks:
        opening = _opening(first, options)
        is_clear = opening.tally.formats and not opening.unknown_shape()
        if not is_clear and (error := Decoded(first, options).unknown_shape()):
            raise error
        yield first
        yield from chunks


def _opening(first: Chunk, options: ReadOptions) -> Decoded:
    """The first line nearly always tells, and one process may have thousands of files to open."""
    return Decoded(replace(first, lines=first.lines.lstrip().partition(b"\n")[0]), options)


def _inside(chunk: Chunk) -> str:
    return f"{chunk.member}: " if chunk.member else ""


def _faults(unpacker: Unpacker) -> Iterator[Chunk]:
    if unpacker.faults:
        # One cut is noticed by every layer around it. The first to notice says it best.
        first_of_each = dict(reversed(unpacker.faults))
        unpacker.faults.clear()
        yield Chunk(faults=list(reversed(first_of_each.items())))
