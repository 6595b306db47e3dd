"""One input, from a file or a pipe, and the ways to read it."""

import hashlib
import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path

from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.companions import companions
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.filetypes import member_chunks
from stereometer.collector.archives.first_look import check_kept, recognised, settle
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
from stereometer.records.archives import MAX_PROBLEMS, Tally
from stereometer.text import NotText

STDIN = Path("-")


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
        # What the starts of its files showed, as far as it has been read: see `Survey`.
        self.columns: dict[str, list[str]] = {}
        self.cautions: list[str] = []

    def sha256(self) -> str:
        """For a pipe, that of what has been read from it."""
        if not self.is_file:
            return self._piped.hexdigest()
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def chunks(self, options: ReadOptions) -> Generator[Chunk]:
        unpacker = Unpacker()
        with self._open() as stream:
            for member in unpacker.members(stream, beside=self._beside):
                try:
                    for chunk in recognised(member_chunks(member, options), options):
                        if self.is_file:
                            self.position = stream.tell()
                        self._note(chunk)
                        yield chunk
                except (UnknownShape, NotText) as error:
                    member.note(str(error))
                yield from _faults(unpacker)
            yield from _faults(unpacker)

    def open(
        self, options: ReadOptions, *, allow_undated: bool = False
    ) -> tuple[ReadOptions, Generator[Chunk]]:
        """Check its start, and give the chunks with the options that they are to be decoded by."""
        rest = self.chunks(options)
        again = Archive(self.path).chunks(options) if self.is_file else ()
        try:
            options, taken = settle(rest, again, options, allow_undated=allow_undated)
        except UnknownShape as error:
            raise UnreadableArchive(self.name, str(error)) from None
        if options.keep and not self.is_file:
            check_kept([taken], options)

        def chunks() -> Generator[Chunk]:
            with closing(rest):
                yield from chain(taken, rest)

        return options, chunks()

    def _note(self, chunk: Chunk) -> None:
        for field, names in chunk.columns.items():
            self.columns[field] = list(dict.fromkeys(self.columns.get(field, []) + names))
        self.cautions += chunk.cautions[: MAX_PROBLEMS - len(self.cautions)]

    def _beside(self, name: str) -> bytes:
        path = self.path.parent / name
        return path.read_bytes() if self.is_file and path.is_file() else b""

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
    beside = companions(path.as_posix() for path in found)
    return [Archive(path) for path in dict.fromkeys(found) if path.as_posix() not in beside]


def check_keep(archives: Sequence[Archive], options: ReadOptions) -> None:
    """One file with the name is enough: comments lack what submissions have. See `check_kept`."""

    def start_of(archive: Archive) -> Iterator[Chunk]:
        # It is refused in its turn.
        with suppress(UnreadableArchive):
            yield from Archive(archive.path).chunks(options)

    if options.keep and all(archive.is_file for archive in archives):
        check_kept(map(start_of, archives), options)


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
    opened: list[Archive] | None = None,
) -> Iterator[Post]:
    """Every post as found, reposts and duplicates included. Counts and problems go in `tally`.

    Each input goes in `opened`, where its columns and cautions can be seen afterwards.
    A file that can't be read at all is a fault in the tally; if none can be, that is an error.
    """
    tally = Tally() if tally is None else tally
    archives = find_archives(paths)
    options = options or ReadOptions()
    check_keep(archives, options)
    if opened is not None:
        opened += archives
    refused = []
    for archive in archives:
        prefix = f"{archive.name}: " if len(archives) > 1 else ""
        try:
            settled, chunks = archive.open(options, allow_undated=allow_undated)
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


def _faults(unpacker: Unpacker) -> Iterator[Chunk]:
    faults = [f"{name}: {cause}" if name else cause for name, cause in unpacker.faults.items()]
    unpacker.faults.clear()
    if faults:
        yield Chunk(faults=faults)
