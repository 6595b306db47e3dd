"""A HistWords decade: a pickled list of words, and a NumPy matrix with a row for each."""

import io
import pickle
import re
import warnings
from functools import cache
from tokenize import TokenError
from typing import IO, NoReturn

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from stereometer.history.readers.selection import BadEmbedding, check_dimensions

# A real vocabulary of 100,000 words is under 2 MB.
MAX_VOCABULARY_BYTES = 64 * 2**20
_MAX_WORD_BYTES = 512
_BLOCK_BYTES = 2**20
_REFUSED = (
    "it is not a pickled list of words. It is damaged, or it holds something that could run code, "
    "and nothing in it was run. Get the file again, or save it from a plain list of str"
)


class _DataUnpickler(pickle.Unpickler):
    """A pickle can run code only through a class or function, and this one finds none."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise BadEmbedding(_REFUSED)


def read_vocabulary(stream: IO[bytes]) -> list[str]:
    data = stream.read(MAX_VOCABULARY_BYTES + 1)
    if len(data) > MAX_VOCABULARY_BYTES:
        raise BadEmbedding(
            f"it is over {MAX_VOCABULARY_BYTES >> 20} MB, too large for a vocabulary"
        )
    if not _list_of_strings().match(data):
        raise BadEmbedding(_REFUSED)
    try:
        words = _DataUnpickler(io.BytesIO(data), encoding="utf-8", errors="replace").load()
    # The unpickler's documentation gives no closed list of what damaged data raises.
    except Exception:
        raise BadEmbedding(_REFUSED) from None
    if not isinstance(words, list | tuple) or set(map(type, words)) - {str, bytes}:
        raise BadEmbedding(_REFUSED)
    return [word if isinstance(word, str) else word.decode(errors="replace") for word in words]


@cache
def _list_of_strings() -> re.Pattern[bytes]:
    """The opcodes that any protocol needs for one (see pickletools), with small memo indexes.

    Refusing classes is not enough: one damaged index has the unpickler fill gigabytes.
    """

    def counted(width: int, limit: int) -> bytes:
        sizes = (b"%s.{%d}" % (re.escape(n.to_bytes(width, "little")), n) for n in range(limit))
        return b"(?:%s)" % b"|".join(sizes)

    opcodes = (
        rb"[(\]laet\x85-\x87\x94]",
        rb"[SV][^\n]*\n",
        rb"[pg]\d{1,7}\n",
        rb"[rj]..[\0-\x7f]\0",
        rb"[XTB]" + counted(4, _MAX_WORD_BYTES),
        rb"[UC\x8c]" + counted(1, 256),
        rb"[qh\x80].",
        rb"\x95.{8}",
    )
    return re.compile(rb"(?:%s)*+\." % b"|".join(opcodes), re.DOTALL)


def read_rows(stream: IO[bytes], rows: list[int], *, total: int) -> NDArray[np.float64]:
    """These rows of a .npy matrix of `total` rows, read a block at a time."""
    (height, width), by_column, dtype = _header(stream)
    if height != total:
        raise BadEmbedding(
            f"it has {height:,} rows, and its vocabulary has {total:,} words. Use the two files "
            "of one decade"
        )
    check_dimensions(width)
    wanted = np.array(rows, dtype=np.intp)
    matrix = np.empty((len(rows), width))
    if by_column:
        for column in range(width):
            matrix[:, column] = _numbers(stream, height, dtype)[wanted]
        return matrix
    step = _BLOCK_BYTES // (width * dtype.itemsize)
    for start in range(0, height, step):
        block = _numbers(stream, min(step, height - start) * width, dtype).reshape(-1, width)
        inside = (wanted >= start) & (wanted < start + step)
        matrix[inside] = block[wanted[inside] - start]
    return matrix


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    try:
        major, _ = npy.read_magic(stream)
        read = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        # NumPy advises saving a Python 2 header again, which a user has no need to do.
        with warnings.catch_warnings(action="ignore"):
            shape, by_column, dtype = read(stream)
    except (ValueError, TypeError, SyntaxError, TokenError):
        raise BadEmbedding("it is damaged, or is not a .npy file. Get the file again") from None
    if len(shape) != 2 or dtype.kind not in "fi":
        raise BadEmbedding(
            f"it holds {dtype.name} in the shape {shape}. It must be a matrix of numbers, with a "
            "row for each word"
        )
    return shape, by_column, dtype


def _numbers(stream: IO[bytes], count: int, dtype: np.dtype) -> NDArray[np.float64]:
    data = stream.read(count * dtype.itemsize)
    if len(data) < count * dtype.itemsize:
        raise BadEmbedding("it is cut short. Get the file again")
    return np.frombuffer(data, dtype)
