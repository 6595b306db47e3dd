"""The one place where a user's bytes become text.

Text is UTF-8, or Excel's "Unicode Text", which says so in its first two bytes. Nothing is guessed.
"""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stereometer.errors import StereometerError

UNICODE_TEXT_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
NOT_UTF8 = 'it is not UTF-8 text; save the file as UTF-8 (a spreadsheet calls that "CSV UTF-8")'

# A page of 500 posts with every expansion, the longest record that collectors write, is 5 MiB.
RECORD_BYTES = 16 * 2**20
TOO_LONG = f"it is longer than the limit of {RECORD_BYTES // 2**20} MiB; write one post a line"

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


class NotText(ValueError):
    """A whole file is something else, such as a picture or a packed folder."""


@contextmanager
def decoded(stream: io.BufferedReader) -> Iterator[io.TextIOWrapper]:
    """Raises NotText. A stray byte stays in the text, so check what is used with `is_utf8`."""
    head = stream.peek(2)
    encoding, errors = "utf-8-sig", "surrogateescape"
    if head.startswith(UNICODE_TEXT_MARKS):
        encoding, errors = "utf-16", "replace"
    if len(_CONTROL.findall(head.decode(encoding, "ignore"))) > max(2, len(head) / 20):
        raise NotText(f"{NOT_UTF8}, or unpack it")
    text = io.TextIOWrapper(stream, encoding, errors, newline="")
    try:
        yield text
    finally:
        # Otherwise the wrapper closes its caller's stream.
        if not stream.closed:
            text.detach()


def is_utf8(text: str) -> bool:
    """Whether every byte that it was decoded from was sound."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def numbered_lines(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Each line with its end. One over the limit is cut to it. Raises NotText."""
    with decoded(stream) as text:
        number = 0
        while line := text.readline(RECORD_BYTES):
            number += 1
            yield number, line
            while len(line) == RECORD_BYTES and not line.endswith(("\n", "\r")):
                line = text.readline(RECORD_BYTES)


def checked_lines(stream: io.BufferedReader, name: object) -> Iterator[str]:
    """Each line without its end, up to one that is not UTF-8, which is an error."""
    try:
        for number, line in numbered_lines(stream):
            if not is_utf8(line):
                raise StereometerError(f"{name}, line {number}: {NOT_UTF8}.")
            yield line.rstrip("\r\n")
    except NotText as error:
        raise StereometerError(f"{name}: {error}.") from None


def read_text(path: Path) -> str:
    with path.open("rb") as stream:
        return "".join(f"{line}\n" for line in checked_lines(stream, path))
