"""CSV and its like."""

import re
from collections.abc import Iterator

import orjson

from stereometer.collector.archives.chunks import Chunk, Numbered, gather
from stereometer.collector.archives.columns import known_names
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape, check_header, no_header
from stereometer.collector.archives.unpacking import ENDS_EARLY, HEAD_BYTES, Member
from stereometer.collector.platforms.fields import BadRecord
from stereometer.tables.delimited import CUT_SHORT, OPEN_QUOTE, Table

# The zone that Qualtrics names in its header is read like a column.
_ZONE = "timezone"
_JSON_BELOW = re.compile(rb'[^\n"]*\n\s*[\[{]\s*\n\s*["{]')
_MARKUP = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|\?xml )")


def fits(head: bytes) -> bool:
    """Nothing marks it, so it is tried last."""
    return True


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    if _JSON_BELOW.match(member.stream.peek(HEAD_BYTES)):
        raise UnknownShape("it has a line above its JSON, such as a comment or ```; remove that")
    if _MARKUP.match(member.stream.peek(HEAD_BYTES)):
        raise UnknownShape("it is a web page or XML; export the posts as JSON or CSV")
    is_numbered = bool(options.mapping) and all(path.isdecimal() for _, path in options.mapping)
    table = Table(member.stream, wanted=known_names(options), numbered=is_numbered)
    sample = table.sample()
    zone = {_ZONE: table.zone} if table.zone else {}
    try:
        check_header(table.columns, sample, options)
    except UnknownShape:
        if is_numbered or table.has_header():
            raise
        raise no_header(table.sample_by_number(), options) from None
    kind = "tsv" if table.separator == "\t" else "csv"
    return gather(
        _rows(member, table, zone), member.name, "line", kind, [zone | row for row in sample]
    )


def _rows(member: Member, table: Table, zone: dict[str, str]) -> Numbered:
    for line, cells, problem in table.rows():
        if not table.row_ended and member.name in member.faults:
            problem = CUT_SHORT
        elif not table.row_ended and problem in (CUT_SHORT, OPEN_QUOTE):
            member.note(ENDS_EARLY)
        yield line, BadRecord(problem) if problem else orjson.dumps(zone | cells if zone else cells)
