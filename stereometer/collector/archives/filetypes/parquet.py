"""Parquet. Only the columns that matter are read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import orjson

from stereometer.collector.archives.chunks import CHUNK_BYTES, SAMPLE, Chunk, gather
from stereometer.collector.archives.columns import known_names
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import check_header
from stereometer.collector.archives.unpacking import Member, seekable
from stereometer.tables.delimited import column_key

_DAMAGED = "it is damaged or ends early"


def fits(head: bytes) -> bool:
    return head.startswith(b"PAR1")


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    # It takes a third of a second to import, which other formats need not wait for.
    import pyarrow as pa
    import pyarrow.parquet as pq

    known = known_names(options)
    damage = (pa.ArrowException, OSError, OverflowError, UnicodeDecodeError)
    with seekable(member.stream) as source:
        try:
            file = pq.ParquetFile(source, buffer_size=CHUNK_BYTES, pre_buffer=False)
            names = file.schema_arrow.names
            start = islice(file.iter_batches(batch_size=SAMPLE, use_threads=False), 1)
            sample = []
            # A column that is not read may hold what Python has no value for.
            with suppress(*damage, TypeError):
                sample = [orjson.loads(row) for row in _rows(start)]
            check_header(names, sample, options)
            used = [column for column in names if column_key(column) in known]
        except damage as error:
            member.note(f"{_DAMAGED} ({error})")
            return

        def rows() -> Iterator[bytes]:
            try:
                yield from _rows(file.iter_batches(1000, columns=used, use_threads=False))
            except damage as error:
                member.note(f"{_DAMAGED} ({error})")

        yield from gather(enumerate(rows(), 1), member.name, "row", "parquet", sample)


def _rows(batches: Iterable[Any]) -> Iterator[bytes]:
    for batch in batches:
        yield from (orjson.dumps(row, default=_as_text) for row in batch.to_pylist())


def _as_text(value: object) -> str:
    """Decimals, pandas' timestamps, and text that was stored as bytes."""
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
