"""word2vec files, text or binary. A text file may lack the first line of counts, as GloVe's do."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

import numpy as np
from numpy.typing import NDArray

from stereometer.history.readers.selection import BadEmbedding, WordSelection, check_dimensions
from stereometer.history.records import Vectors

_MAX_LINE_BYTES = 2**17
_MAX_WORD_BYTES = 4096
_BLOCK_BYTES = 2**20
_COUNTS = re.compile(rb"\s*(\d{1,12})\s+(\d{1,12})\s*")
_NUMBER = re.compile(rb"[-+]?\.?\d[-+\d.,eE]*")
_TEXT_ROW = re.compile(rb"\s*\S+(?:[ \t]+[-+\w.,]+){2,}\s*")

Rows = dict[str, NDArray[np.float64]]


def read_word2vec(stream: IO[bytes], selection: WordSelection) -> Vectors:
    first = stream.readline(_MAX_LINE_BYTES).removeprefix(codecs.BOM_UTF8)
    if counts := _COUNTS.fullmatch(first):
        promised, width = map(int, counts.groups())
        first = stream.readline(_MAX_LINE_BYTES)
    elif _TEXT_ROW.fullmatch(first):
        promised, width = None, len(first.split()) - 1
    else:
        raise BadEmbedding(
            "it is not a word2vec file, whose first line gives the numbers of words and "
            "dimensions. From gensim, save one with save_word2vec_format()"
        )
    check_dimensions(width)
    if _TEXT_ROW.fullmatch(first) or first.isspace():
        lines = chain([first], iter(lambda: stream.readline(_MAX_LINE_BYTES), b""))
        rows, found = _read_text(enumerate(lines, 2 if counts else 1), width, selection)
    else:
        rows, found = _read_binary(first, stream, width, selection)
    if promised not in (None, found):
        raise BadEmbedding(
            f"its first line promises {promised:,} words, and it has {found:,}. If it is cut "
            "short, get the file again"
        )
    return Vectors(list(rows), np.array(list(rows.values()), dtype=np.float64).reshape(-1, width))


def _read_text(
    lines: Iterator[tuple[int, bytes]], width: int, selection: WordSelection
) -> tuple[Rows, int]:
    rows: Rows = {}
    found = 0
    for number, line in lines:
        if len(line) == _MAX_LINE_BYTES:
            raise BadEmbedding(f"line {number} is too long. Put each word on a line of its own")
        if line.isspace():
            continue
        found += 1
        token, *rest = line.split(None, 2)
        # GloVe has a few words with spaces in them, such as "at name@domain.com".
        if rest and not _NUMBER.fullmatch(rest[0]) and len(line.split()) > width + 1:
            continue
        if (word := selection.keep(token.decode(errors="replace"))) is not None:
            try:
                rows[word] = np.array(line.split()[1:], dtype=np.float64).reshape(width)
            except ValueError:
                raise BadEmbedding(
                    f"line {number} is not a word and {width} numbers, such as -0.25. If the file "
                    "is cut short, get it again"
                ) from None
    return rows, found


def _read_binary(
    buffer: bytes, stream: IO[bytes], width: int, selection: WordSelection
) -> tuple[Rows, int]:
    """Each record is a word, a space and its 32-bit floats, with or without a line end after."""
    rows: Rows = {}
    found, start, size = 0, 0, 4 * width
    while True:
        if len(buffer) - start < _MAX_WORD_BYTES + size:
            buffer, start = buffer[start:] + stream.read(_BLOCK_BYTES), 0
        space = buffer.find(b" ", start, start + _MAX_WORD_BYTES)
        if space < 0 or space + 1 + size > len(buffer):
            if buffer[start:].strip():
                raise BadEmbedding(
                    f"it is damaged or cut short after {found:,} words. Get it again"
                )
            return rows, found
        found += 1
        token = buffer[start:space].lstrip(b"\n").decode(errors="replace")
        if (word := selection.keep(token)) is not None:
            rows[word] = np.frombuffer(buffer, "<f4", width, space + 1).astype(np.float64)
        start = space + 1 + size
