"""JSON with a record on each line, which is passed on as it is."""

import re
from collections.abc import Iterator

import orjson

from stereometer.collector.archives.chunks import CHUNK_BYTES, Chunk
from stereometer.collector.archives.filetypes.json_values import ARRAY
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.unpacking import ENDS_EARLY, Member
from stereometer.text import RECORD_BYTES, TOO_LONG

_RUN_TOGETHER = re.compile(rb'\}\s*\{\s*"')


def fits(head: bytes) -> bool:
    """Whether most lines are whole objects. The first may well be broken."""
    lines = [line.rstrip() for line in head.split(b"\n", 200)[:200] if line.strip()]
    if len(lines) <= 1:
        return head[:1] in (b"{", b"") and not _RUN_TOGETHER.search(head)
    whole = sum(line.lstrip().startswith(b"{") and line.endswith(b"}") for line in lines)
    if any(line.endswith(b"},") or line.startswith(b"]") for line in lines):
        return whole > 0.9 * len(lines) and not ARRAY.match(head)
    return whole >= len(lines) / 2 or (lines[0].startswith(b'{"') and lines[1].startswith(b'{"'))


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    stream, number = member.stream, 1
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
                member.note(ENDS_EARLY)
            count += 1
        yield Chunk(member.name, data, range(number, number + count), rejects=rejects)
        number += count


def _is_cut_short(line: bytes) -> bool:
    try:
        orjson.loads(line)
    except orjson.JSONDecodeError as error:
        return line.startswith(b"{") and (not line.rstrip().endswith(b"}") or "end" in error.msg)
    return False
