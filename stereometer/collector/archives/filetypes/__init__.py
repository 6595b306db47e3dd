"""The types of file that hold posts. Each has `fits(head)` and `chunks(member, options)`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.filetypes import (
    delimited,
    json_lines,
    json_values,
    parquet,
    workbook,
    x_archive,
)
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.unpacking import HEAD_BYTES, Member, Stream, stream_of
from stereometer.text import UNICODE_TEXT_MARKS, decoded

# The first that fits is used.
_TYPES = (parquet, workbook, x_archive, json_lines, json_values, delimited)


def member_chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    """Raises UnknownShape or NotText. A file that ends early is noted in the member's faults."""
    if member.stream.peek(2).startswith(UNICODE_TEXT_MARKS):
        member = replace(member, stream=stream_of(_as_utf8(member.stream)))
    start = member.stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    head = start.removeprefix("\ufeff".encode()).strip()
    if head or len(start) == HEAD_BYTES:
        yield from next(each for each in _TYPES if each.fits(head)).chunks(member, options)


def _as_utf8(stream: Stream) -> Iterator[bytes]:
    with decoded(stream) as text:
        yield from map(str.encode, iter(partial(text.read, HEAD_BYTES), ""))
