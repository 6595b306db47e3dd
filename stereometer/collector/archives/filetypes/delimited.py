"""CSV and its like."""

from collections.abc import Iterator

import orjson

from stereometer.collector.archives.chunks import Chunk, Numbered, gather
from stereometer.collector.archives.columns import known_names
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import check_header
from stereometer.collector.archives.unpacking import ENDS_EARLY, Member
from stereometer.collector.platforms.fields import BadRecord
from stereometer.tables.delimited import CUT_SHORT, OPEN_QUOTE, Table


def fits(head: bytes) -> bool:
    """Nothing marks it, so it is tried last."""
    return True


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    table = Table(member.stream, wanted=known_names(options))
    check_header(table.columns, options)
    kind = "tsv" if table.separator == "\t" else "csv"
    return gather(_rows(member, table), member.name, "line", kind, table.columns)


def _rows(member: Member, table: Table) -> Numbered:
    for line, cells, problem in table.rows():
        if not table.row_ended and member.name in member.faults:
            problem = CUT_SHORT
        elif not table.row_ended and problem in (CUT_SHORT, OPEN_QUOTE):
            member.note(ENDS_EARLY)
        yield line, BadRecord(problem) if problem else orjson.dumps(cells)
