"""Excel workbooks. Each worksheet is read as a table, and one with no posts is passed over."""

from collections.abc import Iterator
from dataclasses import replace

from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.filetypes import delimited
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape
from stereometer.collector.archives.unpacking import Member, seekable, stream_of
from stereometer.text import NotText

# The container of .xls, which also wraps any workbook that has a password.
_OLD = b"\xd0\xcf\x11\xe0"


def fits(head: bytes) -> bool:
    """Any other zip has been unpacked by now."""
    return head.startswith((b"PK\x03\x04", _OLD))


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    if member.stream.peek(len(_OLD)).startswith(_OLD):
        raise UnknownShape(
            "it is an old office document, or has a password; save it as .xlsx or CSV UTF-8"
        )
    # openpyxl is slow to import.
    from stereometer.tables import workbooks

    refused, has_posts = {}, False
    with seekable(member.stream) as file:
        try:
            for title, lines in workbooks.sheets(file):
                name = f"{member.name} sheet {title!r}".lstrip()
                sheet = replace(member, name=name, stream=stream_of(map(str.encode, lines)))
                try:
                    for chunk in delimited.chunks(sheet, options) if sheet.stream.peek(1) else ():
                        has_posts = True
                        restored = chunk.lines.replace(workbooks.LINE_BREAK.encode(), rb"\n")
                        yield replace(chunk, lines=restored, table="xlsx", unit="row")
                except (UnknownShape, NotText) as error:
                    refused[name] = error
        except workbooks.DAMAGE:
            raise UnknownShape(f"it {workbooks.DAMAGED}") from None
    if refused and not has_posts:
        rows = max((getattr(error, "rows", ()) for error in refused.values()), key=len)
        raise UnknownShape("; ".join(f"{name}: {error}" for name, error in refused.items()), rows)
    if refused:
        yield Chunk(cautions=[f"{name} was not read: {error}" for name, error in refused.items()])
