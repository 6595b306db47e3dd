"""Chunks of JSON lines: what every file is cut into, as the unit of work and of resuming.

The same bytes always give the same chunks. Little is decoded in cutting them, since one process
does that for all the workers.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stereometer.collector.platforms.fields import BadRecord, Json
from stereometer.text import NOT_UTF8, RECORD_BYTES, TOO_LONG

CHUNK_BYTES = 2**20
# So many records are looked at to tell what a file's columns hold.
SAMPLE = 50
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
    # A table's first rows, in its first chunk. `lines` has only the columns that are read.
    sample: Sequence[Json] = ()
    # What the start of its file showed: see `Survey`.
    unused: frozenset[str] = frozenset()
    columns: Mapping[str, list[str]] = field(default_factory=dict)
    cautions: Sequence[str] = ()
    # By their places, the rows that come for the second or a later time, and which: see `numbered`.
    repeats: Mapping[int, int] = field(default_factory=dict)


def gather(
    records: Numbered, name: str, unit: str, table: str | None = None, sample: Sequence[Json] = ()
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
            yield Chunk(name, b"\n".join(lines), numbers, unit, table, rejects, sample=sample)
            lines, numbers, rejects, size, sample = [], [], [], 0, ()
    if lines or rejects:
        yield Chunk(name, b"\n".join(lines), numbers, unit, table, rejects, sample=sample)


def loads_leniently(line: bytes) -> Any:
    """Collectors write lone surrogates, NaN and raw control characters, which orjson refuses."""
    try:
        return json.loads(line.decode(), strict=False)
    except UnicodeDecodeError:
        return BadRecord(NOT_UTF8)
    except RecursionError:
        return BadRecord(TOO_DEEP)
    except ValueError:
        return BadRecord("it is not valid JSON")
