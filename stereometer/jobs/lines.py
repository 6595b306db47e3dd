"""Lines of text from a file or standard input."""

import io
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import cast

from stereometer.errors import StereometerError
from stereometer.text import checked_lines

MAX_LINE_CHARACTERS = 1_000_000
_CHUNK_LINES = 2_000


def line_chunks(path: Path) -> Iterator[list[str]]:
    lines = _lines(path)
    while chunk := list(islice(lines, _CHUNK_LINES)):
        yield chunk


def _lines(path: Path) -> Iterator[str]:
    from_stdin = str(path) == "-"
    place = "standard input" if from_stdin else path
    binary = sys.stdin.buffer if from_stdin else path.open("rb")
    with cast(io.BufferedReader, binary) as stream:
        for number, text in enumerate(checked_lines(stream, place), 1):
            if len(text) > MAX_LINE_CHARACTERS:
                raise StereometerError(
                    f"{place}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters. Put "
                    "each text on a line of its own."
                )
            yield text
