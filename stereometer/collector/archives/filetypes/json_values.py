"""JSON that is not a record a line: arrays, indented objects, or several of either.

A streaming parser such as ijson would lose the rest of a file at one broken item, NaN, raw tab or
half of an emoji, and collectors write all of these.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO

from stereometer.collector.archives.chunks import TOO_DEEP, Chunk, gather
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.unpacking import Member
from stereometer.collector.platforms.fields import BadRecord
from stereometer.text import RECORD_BYTES, TOO_LONG

ARRAY = re.compile(rb"\[\s*([\[\]{]|$)")

_READ_BYTES = 2**20
_CHATS = re.compile(r'"messages"\s*:\s*\[')
_NESTING = ('"chats"', '"left_chats"', '"list"', '"messages"')
_GAP = re.compile(r"[\s,\ufeff]*")
# An error this near the end of the text may only mean that a token is not all there yet.
_TOKEN_LENGTH = 32


def fits(head: bytes) -> bool:
    return head.startswith(b"{") or bool(ARRAY.match(head))


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    values = _Values(member.stream)
    yield from gather(enumerate(values, 1), member.name, "item")
    if values.ended_early:
        member.note("it ends early, or is broken from the last bad item on")


class _Values:
    """Gives each item of a top-level array, and each other top-level value, as one line of JSON.

    After a broken item, it goes on at the next line that starts one at the same indent.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="surrogateescape")
        # Numbers stay text: only the end of each value is wanted here.
        self._json = json.JSONDecoder(strict=False, parse_int=str)
        self._text = ""
        self._at = 0
        # The text ended inside an array or an item, or no item followed a broken one.
        self.ended_early = False

    def __iter__(self) -> Iterator[bytes | BadRecord]:
        in_array = False
        while (indent := self._skip_gap()) is not None:
            mark = self._text[self._at]
            if mark == ("]" if in_array else "["):
                in_array = not in_array
                self._at += 1
                continue
            try:
                for value in self._in_pieces():
                    yield value.replace("\n", " ").encode(errors="surrogateescape")
            except BadRecord as error:
                yield error
                if not self._skip_to(f"\n{indent}{{"):
                    self.ended_early = True
                    return
        self.ended_early = in_array

    def _in_pieces(self, key: str = "") -> Iterator[str]:
        """The next value. An export of chats that is too long comes as one for each message."""
        try:
            yield self._value()
            return
        except BadRecord as error:
            start = self._text[self._at : self._at + RECORD_BYTES]
            if str(error) != TOO_LONG or not (key or _CHATS.search(start)) or start[0] not in "[{":
                raise
        self._at += 1
        if start[0] == "[":
            while self._goes_on("]"):
                yield from (f"[{piece}]" for piece in self._in_pieces(key))
            return
        # Its name, type and id, which come before its lists.
        known = ""
        while self._goes_on("}"):
            key = self._value()
            self._at = self._text.find(":", self._at) + 1 or self._at
            if self._goes_on("") and self._text[self._at] not in "[{":
                known += f"{key}:{self._value()},"
            elif key in _NESTING:
                yield from (f"{{{known}{key}:{piece}}}" for piece in self._in_pieces(key))
            else:
                self._value()

    def _goes_on(self, closer: str) -> bool:
        if len(self._text) - self._at < _READ_BYTES // 16:
            # So that no key or number is met half read.
            self._read_more()
        if self._skip_gap() is None:
            raise BadRecord("it is cut short")
        is_closed = self._text[self._at] == closer
        self._at += is_closed
        return not is_closed

    def _skip_gap(self) -> str | None:
        """Move to the next token, and give its indent. None at the end."""
        gap = ""
        while True:
            found = _GAP.match(self._text, self._at)
            assert found is not None
            gap = (gap + found[0]).rpartition("\n")[2][-_TOKEN_LENGTH:]
            self._at = found.end()
            if self._at < len(self._text):
                return gap if gap.isspace() else ""
            if not self._read_more():
                return None

    def _value(self) -> str:
        while True:
            try:
                _, end = self._json.raw_decode(self._text, self._at)
            except RecursionError:
                raise BadRecord(TOO_DEEP) from None
            except json.JSONDecodeError as error:
                near_end = error.pos >= len(self._text) - _TOKEN_LENGTH
                if not (near_end or error.msg.startswith("Unterminated")):
                    raise BadRecord("it is not valid JSON") from None
                if len(self._text) - self._at >= RECORD_BYTES:
                    raise BadRecord(TOO_LONG) from None
                if not self._read_more():
                    raise BadRecord("it is cut short") from None
            else:
                start, self._at = self._at, end
                return self._text[start:end]

    def _skip_to(self, start: str) -> bool:
        while (found := self._text.find(start, self._at)) < 0:
            self._at = max(self._at, len(self._text) - len(start))
            if not self._read_more():
                return False
        self._at = found
        return True

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        # Doubling keeps the cost of trying a long item again linear.
        data = self._stream.read(max(_READ_BYTES, min(len(rest), RECORD_BYTES - len(rest))))
        self._text, self._at = rest + self._decoder.decode(data, final=not data), 0
        return bool(data)
