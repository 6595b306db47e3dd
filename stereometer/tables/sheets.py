"""Small tables that are read whole: a text file, packed with gzip or not, or a workbook."""

import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from unicodedata import normalize

from stereometer.errors import StereometerError
from stereometer.tables.delimited import OPEN_QUOTE, Row, Table, column_key
from stereometer.text import NOT_UTF8, NotText, is_utf8

# For a workbook, once unpacked. The largest coding sheet that can be drawn is a fifth of this.
MAX_MEGABYTES = 50

_HEADINGS = ("trait", "traits", "word", "words")
_TITLE_LINES = 5
# A list need not be a proper table: anything may follow a word after any of these.
_AFTER_WORD = re.compile("[,;\t|]")


def read_sheets(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    megabytes: int = MAX_MEGABYTES,
    typed: bool = False,
) -> dict[str, list[Row]]:
    """Each sheet that has the `required` columns, by its name for messages.

    Cells are filed under the names given. A column with two usual names is "this or that".
    """
    spellings = {column: column.split(" or ") for column in (*required, *optional)}
    wanted = [name for names in spellings.values() for name in names]
    sheets = {}
    for place, table in _tables(path, wanted, megabytes).items():
        found = {column: table.headed(*names) for column, names in spellings.items()}
        if not all(found[column] for column in required):
            continue
        if twice := [column for column, headings in found.items() if len(headings) > 1]:
            raise StereometerError(
                f"{place} has two columns named `{twice[0]}`. Remove one, or move it to a file of "
                "its own."
            )
        sheets[place] = [
            row._replace(cells={c: row.cells[h[0]] for c, h in found.items() if h and row.cells})
            for row in table.rows(typed=typed)
        ]
    if not sheets:
        *others, last = (f"`{column}`" for column in required)
        raise StereometerError(
            f"{path} has no header with the columns {', '.join(others)} and {last}. Name them in "
            'its first row, and save it as .xlsx or as "CSV UTF-8".'
        )
    return sheets


def read_rows(
    path: Path, columns: Sequence[str], *, megabytes: int = MAX_MEGABYTES, typed: bool = False
) -> Iterator[tuple[str, list[str]]]:
    """Each row's place, and its cells in these columns. A bad row is an error."""
    for place, rows in read_sheets(path, columns, megabytes=megabytes, typed=typed).items():
        for line, cells, problem in rows:
            if problem:
                raise StereometerError(f"{place}, line {line}: {problem}.")
            yield f"{place}, line {line}", list(cells.values())


def read_words(path: Path, *, megabytes: int = MAX_MEGABYTES) -> list[str]:
    """The column headed trait or word; or else each line's first cell, or all of a single line.

    They are in lower case. Cells with no letter, such as numbers, are left out.
    """
    words = []
    for place, table in _tables(path, _HEADINGS, megabytes).items():
        for line, cell in _listed(table, place):
            bare = _AFTER_WORD.split(cell)[0].strip().strip("\"'")
            word = normalize("NFC", " ".join(bare.split()))
            if not is_utf8(word):
                raise StereometerError(f"{place}, line {line}: {NOT_UTF8}.")
            if re.search(r"[^\W\d]", word) and word.lower() not in _HEADINGS:
                words.append(word.lower())
    if not words:
        raise StereometerError(f"{path} has no words. Put one at the start of each line.")
    return words


def _listed(table: Table, place: str) -> list[tuple[int, str]]:
    rows = []
    for line, cells, problem in table.split():
        if problem not in (None, OPEN_QUOTE):
            raise StereometerError(f"{place}, line {line}: {problem}.")
        if any(map(str.strip, cells)):
            rows.append((line, cells))
    for above, (_, names) in enumerate(rows[:_TITLE_LINES], 1):
        for column, name in enumerate(names):
            if column_key(name) in _HEADINGS:
                return [(line, cells[column]) for line, cells in rows[above:] if cells[column:]]
    if len(rows) == 1:
        ((line, cells),) = rows
        return [(line, word) for cell in cells for word in _AFTER_WORD.split(cell)]
    return [(line, cells[0]) for line, cells in rows]


def _tables(path: Path, wanted: Collection[str], megabytes: int) -> dict[str, Table]:
    try:
        return {
            place: Table(io.BufferedReader(io.BytesIO(data)), wanted=wanted)
            for place, data in _contents(path, megabytes).items()
        }
    except NotText as error:
        raise StereometerError(f"{path}: {error}.") from None


def _contents(path: Path, megabytes: int) -> dict[str, bytes]:
    check_size = partial(_check_size, path, megabytes)
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise StereometerError(f"{path}: {path.suffix} is not read. Save it as .xlsx or .csv.")
    if suffix in (".xlsx", ".xlsm"):
        # openpyxl is slow to import, and every scorer imports this module.
        from stereometer.tables.workbooks import worksheets

        return worksheets(path, check_size)
    try:
        with (gzip.open if suffix == ".gz" else open)(path, "rb") as stream:
            data: bytes = stream.read(megabytes * 10**6 + 1)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise StereometerError(f"{path} is not a whole gzip file. Get it again.") from None
    check_size(len(data))
    return {str(path): data}


def _check_size(path: Path, megabytes: int, size: int) -> None:
    if size > megabytes * 10**6:
        raise StereometerError(
            f"{path} is over {megabytes} MB. Check that it is the right file, and keep only what "
            "is needed in it."
        )
