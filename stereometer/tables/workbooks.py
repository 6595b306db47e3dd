"""Excel workbooks. Each worksheet becomes CSV, so that one reader serves both."""

import csv
import io
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import openpyxl

from stereometer.errors import StereometerError

MAX_ROWS = 100_000
_MAX_COLUMNS = 100


def worksheets(path: Path, check_size: Callable[[int], None]) -> dict[str, bytes]:
    """By their names for messages. `check_size` is told how much is about to be held."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
        # openpyxl warns of each feature of a workbook that it does not read.
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            return dict(_as_csv(path, book, check_size))
    except (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, TypeError, ValueError):
        raise StereometerError(
            f"{path} is not a workbook, is damaged, or has a password. Open it in a spreadsheet "
            "and save it again as .xlsx, with no password."
        ) from None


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
