"""Excel workbooks. Each worksheet becomes CSV, so that one reader serves both."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import openpyxl
from openpyxl.utils.escape import unescape

from stereometer.errors import StereometerError

MAX_ROWS = 100_000
_MAX_COLUMNS = 100
# Stands for a line break in a cell, so that line numbers are the sheet's row numbers.
LINE_BREAK = "\u2028"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, TypeError, ValueError)
DAMAGED = (
    "is not a workbook, is damaged, or has a password. Open it in a spreadsheet and save it again "
    "as .xlsx, with no password"
)
# A workbook's texts are all held in memory.
_TEXT_BYTES = 2**30


def sheets(file: IO[bytes]) -> Iterator[tuple[str, Iterator[str]]]:
    """Each sheet's title and its lines of CSV, however many. Raises one of DAMAGE."""
    with zipfile.ZipFile(file) as archive:
        if any(
            m.file_size > _TEXT_BYTES for m in archive.infolist() if "sheets/" not in m.filename
        ):
            raise ValueError("too large")
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        yield sheet.title, _lines(sheet.iter_rows(values_only=True))


def _lines(rows: Iterator[tuple[object, ...]]) -> Iterator[str]:
    """A sheet leaves out a row's empty last cells, but may keep those that were once formatted."""
    while True:
        with warnings.catch_warnings(action="ignore"):
            block = [[_cell(cell) for cell in row] for row in islice(rows, 1000)]
        if not block:
            return
        yield "".join(",".join(row).rstrip(",") + "\n" for row in block)


def _cell(value: object) -> str:
    text = "" if value is None else unescape(str(value)).encode(errors="replace").decode()
    return text and '"' + re.sub("\r\n?|\n", LINE_BREAK, text).replace('"', '""') + '"'


def worksheets(path: Path, check_size: Callable[[int], None]) -> dict[str, bytes]:
    """By their names for messages. `check_size` is told how much is about to be held."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
        # openpyxl warns of each feature of a workbook that it does not read.
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            return dict(_as_csv(path, book, check_size))
    except DAMAGE:
        raise StereometerError(f"{path} {DAMAGED}.") from None


def _as_csv(
    path: Path, book: openpyxl.Workbook, check_size: Callable[[int], None]
) -> Iterator[tuple[str, bytes]]:
    """A line a row, so that line numbers are the sheet's row numbers."""
    for sheet in book.worksheets:
        place, text = f"{path}, sheet {sheet.title!r}", io.StringIO()
        # The size that a sheet states is often wrong.
        sheet.reset_dimensions()
        writer = csv.writer(text)
        for number, row in enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True)):
            writer.writerow("" if cell is None else " ".join(str(cell).split()) for cell in row)
            check_size(text.tell())
            if number == MAX_ROWS:
                raise StereometerError(f"{place} has over {MAX_ROWS:,} rows. Delete unused ones.")
        yield place, text.getvalue().encode(errors="replace")
