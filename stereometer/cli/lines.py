"""Lines of text from a file or standard input."""

import io
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from stereometer.errors import StereometerError

MAX_LINE_CHARACTERS = 1_000_000
_CHUNK_LINES = 2_000


def line_chunks(path: Path | None) -> Iterator[list[str]]:
    lines = _lines(path)
    while chunk := list(islice(lines, _CHUNK_LINES)):
        yield chunk


def _lines(path: Path | None) -> Iterator[str]:
    from_stdin = path is None or str(path) == "-"
    binary = sys.stdin.buffer if path is None or from_stdin else path.open("rb")
    place = "standard input" if from_stdin else path
    with io.TextIOWrapper(binary, encoding="utf-8-sig", errors="replace") as stream:
        for number, line in enumerate(
            iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), 1
        ):
            text = line.removesuffix("\n")
            if len(text) > MAX_LINE_CHARACTERS:
                raise StereometerError(
                    f"{place}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters. Put "
                    "each text on a line of its own."
                )
            if number == 1 and text.count("\0") + text.count("\ufffd") > max(2, len(text) // 4):
                raise StereometerError(f"{place} is not UTF-8 text. Unpack it or save it as UTF-8.")
            yield text
