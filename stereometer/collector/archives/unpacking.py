"""Find the files inside compressed and bundled input, by content and as a stream."""

import bz2
import io
import lzma
import shutil
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

import zstandard
from isal import isal_zlib

from stereometer.collector.archives.companions import companions
from stereometer.text import RECORD_BYTES

# `peek` on the streams made here shows this much, which is what a format is recognised by.
HEAD_BYTES = 2**18
ENDS_EARLY = "it ends early; download or copy it again"

Stream = io.BufferedReader
# Gives the bytes of the file of that name in the same folder, or none.
Beside = Callable[[str], bytes]

# A stream grab is a tar of bz2 files, and people then zip a few of those.
_DEPTH = 6
_ZSTD = b"\x28\xb5\x2f\xfd"
_DAMAGE: tuple[type[Exception], ...] = (
    EOFError,
    OSError,
    isal_zlib.error,  # type: ignore[assignment]
    lzma.LZMAError,
    struct.error,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    zstandard.ZstdError,
)


def _alone(_: str) -> bytes:
    return b""


@dataclass(frozen=True)
class Member:
    """One file, unpacked."""

    # Empty for the input itself.
    name: str
    stream: Stream
    # The unpacker's, so that a reader can tell a cut stream from one that has ended.
    faults: dict[str, str]
    beside: Beside = _alone

    def note(self, cause: str) -> None:
        self.faults.setdefault(self.name, cause)


class Unpacker:
    """Damage ends the stream it is in, so that all before it is kept, and is noted in `faults`."""

    def __init__(self) -> None:
        # The cause, by the file's name. Every layer notices a cut, and the first says it best.
        self.faults: dict[str, str] = {}

    def members(
        self, stream: Stream, name: str = "", depth: int = 0, beside: Beside = _alone
    ) -> Iterator[Member]:
        """Each file inside a stream. Read one before asking for the next."""
        head = stream.peek(HEAD_BYTES)
        if depth > _DEPTH:
            self.faults.setdefault(name, f"it is packed more than {_DEPTH} layers deep")
        elif decompress := _decompressor(head):
            yield from self._inside(decompress(stream), name, depth, beside)
        elif head[257:263] in (b"ustar\0", b"ustar "):
            with self._noting_damage(name):
                yield from self._tar(stream, name, depth)
        elif head.startswith(b"PK\x03\x04"):
            with self._noting_damage(name), seekable(stream) as file:
                yield from self._zip(file, name, depth)
        else:
            yield Member(name, stream, self.faults, beside)

    def _inside(
        self, blocks: Iterator[bytes], name: str, depth: int, beside: Beside = _alone
    ) -> Iterator[Member]:
        def until_damage() -> Iterator[bytes]:
            with self._noting_damage(name):
                yield from blocks

        return self.members(stream_of(until_damage()), name, depth + 1, beside)

    def _tar(self, stream: Stream, name: str, depth: int) -> Iterator[Member]:
        with tarfile.open(fileobj=stream, mode="r|") as tar:
            data: Any = tar.fileobj
            while entry := tar.next():
                if entry.isfile() and not is_hidden(entry.name):
                    # `extractfile` would drop the last bytes of a file that is cut short.
                    blocks = _exactly(data, entry.size)
                    yield from self._inside(blocks, _join(name, entry.name), depth)
            # A tar ends with two empty blocks, and tarfile stops silently at any bad header.
            if data.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError
        # A compressor checks its checksum only at the very end.
        for _ in _blocks(stream):
            pass

    def _zip(self, file: IO[bytes], name: str, depth: int) -> Iterator[Member]:
        try:
            bundle = zipfile.ZipFile(file)
        except zipfile.BadZipFile:
            file.seek(0)
            for entry_name, blocks in _zip_without_index(file):
                if not is_hidden(entry_name):
                    yield from self._inside(blocks, _join(name, entry_name), depth)
            raise EOFError from None
        names = set(bundle.namelist())
        if "xl/workbook.xml" in names:
            file.seek(0)
            yield Member(name, stream_of(_blocks(file)), self.faults)
            return
        if {"[Content_Types].xml", "META-INF/manifest.xml"} & names:
            self.faults.setdefault(name, "it is an office document; save it as CSV UTF-8 or .xlsx")
            return
        passed_over = companions(names)
        for entry in bundle.infolist():
            if entry.is_dir() or entry.filename in passed_over or is_hidden(entry.filename):
                continue
            entry_name = _join(name, entry.filename)
            with self._noting_damage(entry_name):
                try:
                    data = bundle.open(entry)
                except RuntimeError:
                    cause = "it is encrypted, or packed by an unusual method; unzip it first"
                    self.faults.setdefault(entry_name, cause)
                    continue
                beside = partial(_in_zip, bundle, PurePosixPath(entry.filename).parent)
                yield from self._inside(_blocks(data), entry_name, depth, beside)

    @contextmanager
    def _noting_damage(self, name: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            if isinstance(error, OSError) and error.errno is not None:
                # The disk failed, not the archive, and another try may work.
                raise
            damaged = f"it is damaged ({error}); download or copy it again"
            self.faults.setdefault(name, ENDS_EARLY if isinstance(error, EOFError) else damaged)


def is_hidden(name: str) -> bool:
    """What operating systems and job runners leave beside data, such as .DS_Store or _SUCCESS."""
    return any(
        part in ("__MACOSX", "_SUCCESS") or (part.startswith(".") and part != "..")
        for part in PurePosixPath(name).parts
    )


def stream_of(blocks: Iterator[bytes]) -> Stream:
    return io.BufferedReader(_Blocks(blocks), HEAD_BYTES)


@contextmanager
def seekable(stream: Stream) -> Iterator[IO[bytes]]:
    """Zip and Parquet keep their index at the end, so a stream is first copied to disk."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """Fill the whole buffer, because `peek` asks only once."""
        filled = 0
        while filled < len(buffer):
            if not self._rest:
                if (block := next(self._blocks, None)) is None:
                    break
                self._rest = memoryview(block)
            taken = self._rest[: len(buffer) - filled]
            buffer[filled : filled + len(taken)] = taken
            filled += len(taken)
            self._rest = self._rest[len(taken) :]
        return filled


def _decompressor(head: bytes) -> Callable[[Stream], Iterator[bytes]] | None:
    if head.startswith(b"\x1f\x8b"):
        return _gzip
    if head.startswith(b"BZh") and head[3:4].isdigit():
        return lambda stream: _blocks(bz2.open(stream))
    if head.startswith(b"\xfd7zXZ\0"):
        return lambda stream: _blocks(lzma.open(stream))
    # pzstd starts with a skippable frame.
    if head.startswith(_ZSTD) or head[1:4] == b"\x2a\x4d\x18":
        return _zstd
    return _zst_blocks if head[4:8] == _ZSTD else None


def _blocks(file: Any) -> Iterator[bytes]:
    # `read` would drop what it had gathered when it meets damage.
    return iter(partial(file.read1, HEAD_BYTES), b"")


def _exactly(file: IO[bytes], size: int) -> Iterator[bytes]:
    while size:
        if not (block := file.read(min(size, HEAD_BYTES))):
            raise EOFError
        size -= len(block)
        yield block


def _gzip(stream: IO[bytes]) -> Iterator[bytes]:
    """ISA-L is twice as quick as zlib, but its file reader drops the end of a cut file."""
    return _frames(stream, partial(isal_zlib.decompressobj, 16 + zlib.MAX_WBITS), step=2**14)


def _zstd(stream: IO[bytes]) -> Iterator[bytes]:
    """zstandard's own stream reader takes a file that is cut short for a whole one."""
    # Reddit dumps use the largest window there is.
    decompressor = zstandard.ZstdDecompressor(max_window_size=2**31)
    return _frames(stream, decompressor.decompressobj, step=2**11)


def _frames(stream: IO[bytes], new_frame: Callable[[], Any], *, step: int) -> Iterator[bytes]:
    """Frames end to end. Output is not capped, so a `step` of input must give at most 64 MiB."""
    frame = new_frame()
    while data := stream.read(step):
        # Zeros may pad the end of a frame.
        while data := data.lstrip(b"\0") if frame.eof else data:
            if frame.eof:
                frame = new_frame()
            yield frame.decompress(data)
            data = frame.unused_data if frame.eof else b""
    if not frame.eof:
        raise EOFError


def _zst_blocks(stream: Stream) -> Iterator[bytes]:
    """Arctic Shift's container: sized frames, each a row count, offsets and sizes, then rows."""
    while size := stream.read(4):
        frame = stream_of(_exactly(stream, int.from_bytes(size, "little")))
        block = stream_of(_zstd(frame))
        (count,) = struct.unpack("<I", block.read(4))
        for _, length in struct.iter_unpack("<II", block.read(min(8 * count, RECORD_BYTES))):
            yield from _exactly(block, length)
            yield b"\n"


def _in_zip(bundle: zipfile.ZipFile, folder: PurePosixPath, name: str) -> bytes:
    with suppress(KeyError, RuntimeError, *_DAMAGE), bundle.open(str(folder / name)) as file:
        return file.read(8 * RECORD_BYTES)
    return b""


def _zip_without_index(file: IO[bytes]) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Walk the entries of a zip whose end is missing, which zipfile can't open at all."""
    # Few files need it, and it is slow to import.
    from stream_unzip import UnzipError, stream_unzip

    def until_cut(parts: Iterable[Any]) -> Iterator[Any]:
        try:
            # Not `yield from`, which would end the walk when a file is refused half read.
            for part in parts:  # noqa: UP028
                yield part
        except UnzipError:
            raise EOFError from None

    for name, _, blocks in until_cut(stream_unzip(_blocks(file))):
        yield name.decode(errors="replace"), until_cut(blocks)
        for _ in until_cut(blocks):
            pass


def _join(outer: str, inner: str) -> str:
    printable = "".join(letter if letter.isprintable() else "?" for letter in inner)
    return f"{outer}/{printable}" if outer else printable
