"""Parquet. Only the columns that matter are read."""

from collections.abc import Iterator

import orjson

from stereometer.collector.archives.chunks import CHUNK_BYTES, Chunk, gather
from stereometer.collector.archives.columns import known_names
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import check_header
from stereometer.collector.archives.unpacking import Member, seekable
from stereometer.tables.delimited import column_key


def fits(head: bytes) -> bool:
    return head.startswith(b"PAR1")


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    return gather(enumerate(_rows(member, options), 1), member.name, "row", "parquet")


def _rows(member: Member, options: ReadOptions) -> Iterator[bytes]:
    # It takes a third of a second to import, which other formats need not wait for.
    import pyarrow as pa
    import pyarrow.parquet as pq

    known = known_names(options)
    with seekable(member.stream) as source:
        try:
            file = pq.ParquetFile(source, buffer_size=CHUNK_BYTES, pre_buffer=False)
            check_header(names := file.schema_arrow.names, options)
            used = [column for column in names if column_key(column) in known]
            for batch in file.iter_batches(batch_size=1000, columns=used, use_threads=False):
                yield from (orjson.dumps(row, default=_as_text) for row in batch.to_pylist())
        except (pa.ArrowException, OSError, OverflowError, UnicodeDecodeError) as error:
            member.note(f"it is damaged or ends early ({error})")


def _as_text(value: object) -> str:
    """Decimals, pandas' timestamps, and text that was stored as bytes."""
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
