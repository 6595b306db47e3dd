"""Chunks of JSON lines: what every file is cut into, as the unit of work and of resuming.

The same bytes always give the same chunks. Little is decoded in cutting them, since one process
does that for all the workers.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from stereometer.collector.platforms.fields import BadRecord
from stereometer.text import RECORD_BYTES, TOO_LONG

CHUNK_BYTES = 2**20
# The JSON decoders keep to this themselves.
TOO_DEEP = "it is nested deeper than the limit of about 1,000 levels"

# Each record's place in its file, and the record as one line of JSON.
Numbered = Iterable[tuple[int, bytes | BadRecord]]


@dataclass(frozen=True)
class Chunk:
    # The file inside the input; empty for the input itself.
    member: str = ""
    # A JSON value on each line, and the place of each: so many lines, items or rows in.
    lines: bytes = b""
    numbers: Sequence[int] = ()
    unit: str = "line"
    # The format, if the lines were the rows of a table.
    table: str | None = None
    # The place and cause of each record that could not be made a line.
    rejects: Sequence[tuple[int, str]] = ()
    # Why files could not be read to their end.
    faults: Sequence[str] = ()
    # All of a table's columns. Its lines hold only those that are read.
    columns: Sequence[str] = ()


def gather(
    records: Numbered, name: str, unit: str, table: str | None = None, columns: Sequence[str] = ()
) -> Iterator[Chunk]:
    lines: list[bytes] = []
    numbers: list[int] = []
    rejects: list[tuple[int, str]] = []
    size = 0
    for number, found in records:
        too_long = isinstance(found, bytes) and len(found) > RECORD_BYTES
        record = BadRecord(TOO_LONG) if too_long else found
        if isinstance(record, BadRecord):
            rejects.append((number, str(record)))
            size += len(str(record))
        else:
            lines.append(record)
            numbers.append(number)
            size += len(record)
        if size >= CHUNK_BYTES:
            yield Chunk(name, b"\n".join(lines), numbers, unit, table, rejects, columns=columns)
            lines, numbers, rejects, size = [], [], [], 0
    if lines or rejects:
        yield Chunk(name, b"\n".join(lines), numbers, unit, table, rejects, columns=columns)
