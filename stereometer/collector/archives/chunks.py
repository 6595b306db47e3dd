"""Cut any file into chunks of JSON lines: the unit of work, and of resuming.

The same bytes always give the same chunks. Little is decoded here, since one process does this
for all the workers.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import orjson

from stereometer.collector.archives.columns import known_names
from stereometer.collector.archives.json_values import JsonValues
from stereometer.collector.archives.limits import RECORD_BYTES, TOO_LONG
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape, check_header
from stereometer.collector.archives.tables import CUT_SHORT, OPEN_QUOTE, Table, column_key
from stereometer.collector.archives.unpacking import HEAD_BYTES, Stream, Unpacker, seekable
from stereometer.collector.platforms.fields import BadRecord

CHUNK_BYTES = 2**20

_ARRAY = re.compile(rb"\[\s*([\[\]{]|$)")
_RUN_TOGETHER = re.compile(rb'\}\s*\{\s*"')
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_ENDS_EARLY = "it ends early; download or copy it again"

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
    # The names of files that could not be read to their end, each with the cause.
    faults: Sequence[tuple[str, str]] = ()


def member_chunks(
    name: str, stream: Stream, unpacker: Unpacker, options: ReadOptions
) -> Iterator[Chunk]:
    """Raises UnknownShape for a table with no text. Notes a file that ends early in `unpacker`."""
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    text = head.removeprefix(codecs.BOM_UTF8).strip()
    if head.startswith(b"PAR1"):
        yield from _gather(_parquet(name, stream, unpacker, options), name, "row", "parquet")
    elif not text and len(head) < HEAD_BYTES:
        return
    elif _is_json_lines(text):
        yield from _json_lines(name, stream, unpacker)
    elif text.startswith(b"{") or _ARRAY.match(text):
        values = JsonValues(stream)
        yield from _gather(enumerate(values, 1), name, "item")
        if values.ended_early:
            unpacker.faults.append((name, "it ends early, or is broken from the last bad item on"))
    elif len(_CONTROL.findall(head)) > len(head) / 20:
        raise UnknownShape(
            "it is not UTF-8 text or a known container; unpack it, or save it as UTF-8"
        )
    else:
        table = Table(stream, wanted=known_names(options))
        check_header(table.columns, options)
        kind = "tsv" if table.separator == "\t" else "csv"
        yield from _gather(_rows(name, table, unpacker, options), name, "line", kind)


def _is_json_lines(head: bytes) -> bool:
    """Whether most lines are whole objects. The first may well be broken."""
    lines = [line.rstrip() for line in head.split(b"\n", 200)[:200] if line.strip()]
    if len(lines) <= 1:
        return head[:1] in (b"{", b"") and not _RUN_TOGETHER.search(head)
    whole = sum(line.lstrip().startswith(b"{") and line.endswith(b"}") for line in lines)
    if any(line.endswith(b"},") or line.startswith(b"]") for line in lines):
        return whole > 0.9 * len(lines) and not _ARRAY.match(head)
    return whole >= len(lines) / 2 or (lines[0].startswith(b'{"') and lines[1].startswith(b'{"'))


def _json_lines(name: str, stream: Stream, unpacker: Unpacker) -> Iterator[Chunk]:
    number = 1
    while data := stream.read(CHUNK_BYTES):
        start = data.rfind(b"\n") + 1
        rejects = []
        data += stream.readline(RECORD_BYTES - (len(data) - start)) if start < len(data) else b""
        count = data.count(b"\n")
        if not data.endswith(b"\n"):
            if len(data) - start >= RECORD_BYTES:
                data, rejects = data[:start], [(number + count, TOO_LONG)]
                while (rest := stream.readline(CHUNK_BYTES)) and not rest.endswith(b"\n"):
                    pass
            elif _is_cut_short(data[data.rfind(b"\n") + 1 :]):
                unpacker.faults.append((name, _ENDS_EARLY))
            count += 1
        yield Chunk(name, data, range(number, number + count), rejects=rejects)
        number += count


def _is_cut_short(line: bytes) -> bool:
    try:
        orjson.loads(line)
    except orjson.JSONDecodeError as error:
        return line.startswith(b"{") and (not line.rstrip().endswith(b"}") or "end" in error.msg)
    return False


def _rows(name: str, table: Table, unpacker: Unpacker, options: ReadOptions) -> Numbered:
    known = known_names(options)
    used = [(table.columns[place], place) for place, key in enumerate(table.keys) if key in known]
    for line, cells, problem in table:
        if problem in (CUT_SHORT, OPEN_QUOTE) and not table.row_ended:
            unpacker.faults.append((name, _ENDS_EARLY))
        if problem or (unpacker.faults and not table.row_ended):
            yield line, BadRecord(problem or CUT_SHORT)
            continue
        try:
            yield line, orjson.dumps({key: cells[place].strip() for key, place in used})
        except orjson.JSONEncodeError:
            yield line, BadRecord("it is not UTF-8; save the file as CSV UTF-8")


def _parquet(name: str, stream: Stream, unpacker: Unpacker, options: ReadOptions) -> Numbered:
    # It takes a third of a second to import, which other formats need not wait for.
    import pyarrow as pa
    import pyarrow.parquet as pq

    known = known_names(options)
    number = 0
    with seekable(stream) as source:
        try:
            file = pq.ParquetFile(source, buffer_size=CHUNK_BYTES, pre_buffer=False)
            check_header(names := file.schema_arrow.names, options)
            used = [column for column in names if column_key(column) in known]
            for batch in file.iter_batches(batch_size=1000, columns=used, use_threads=False):
                for row in batch.to_pylist():
                    number += 1
                    yield number, orjson.dumps(row, default=_as_text)
        except (pa.ArrowException, OSError, OverflowError, UnicodeDecodeError) as error:
            unpacker.faults.append((name, f"it is damaged or ends early ({error})"))


def _as_text(value: object) -> str:
    """Decimals, pandas' timestamps, and text that was stored as bytes."""
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _gather(records: Numbered, name: str, unit: str, table: str | None = None) -> Iterator[Chunk]:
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
            yield Chunk(name, b"\n".join(lines), numbers, unit, table, rejects)
            lines, numbers, rejects, size = [], [], [], 0
    if lines or rejects:
        yield Chunk(name, b"\n".join(lines), numbers, unit, table, rejects)
