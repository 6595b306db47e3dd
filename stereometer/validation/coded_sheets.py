"""Coding sheets, as they come back from coders' spreadsheets."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import openpyxl
import pandas as pd
from openpyxl.workbook.workbook import Workbook

from stereometer.collector.archives.tables import Table
from stereometer.errors import StereometerError
from stereometer.records import ASPECTS, AXES, TOP_GRADE

# For a workbook, once unpacked. The largest sample that can be drawn is a fifth of this.
MAX_BYTES = 50_000_000
MAX_ROWS = 100_000
_MAX_COLUMNS = 100
_MISTAKES_SHOWN = 20

# A spreadsheet saves TRUE and FALSE in its own language.
_YES = re.compile("y|yes|t|true|✓|✔|wahr|vrai|verdadei?ro|vero|waar|ja|oui|s[ií]|sim")
_NO = re.compile("n|no|f|false|✗|✘|falsch|faux|falso|onwaar|nein|nee|non|não")
_SKIPPED = frozenset(["", "-", "--", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none"])
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")


def _number(cell: str) -> float | None:
    # Accounting formats write -3 as (3) or 3-.
    plain = re.sub(r"^\(([^()]*)\)$|^(.*\d)-$", r"-\1\2", cell.replace("- ", "-").replace(",", "."))
    return float(plain) if _NUMBER.fullmatch(plain) else None


def _yes_or_no(cell: str) -> float:
    if _YES.fullmatch(cell) or _number(cell) == 1:
        return 1.0
    if _NO.fullmatch(cell) or _number(cell) == 0:
        return 0.0
    raise ValueError("Write yes or no, or leave it empty")


def _grade(cell: str) -> float:
    number = _number(cell)
    if number is None or abs(number) > TOP_GRADE:
        raise ValueError(f"Write a number from -{TOP_GRADE} to {TOP_GRADE}, or leave it empty")
    return number


def _aspect(cell: str) -> str:
    for aspect in ASPECTS:
        if aspect.startswith(cell.removesuffix("s") or cell):
            return aspect
    raise ValueError(f"Write one of {', '.join(ASPECTS)}, or leave it empty")


_QUESTIONS: dict[str, Callable[[str], float | str]] = {
    "keep": _yes_or_no,
    **dict.fromkeys(AXES, _grade),
    "aspect": _aspect,
}
_COLUMNS = ("item", *_QUESTIONS, "coder")


def read_answers(paths: Sequence[Path], *, items: Collection[str]) -> pd.DataFrame:
    """A row for each `coder` and `item` with an answer: `keep` (1 or 0), grades and `aspect`.

    Each file, worksheet, and name in a `coder` column is one coder. `items` are the known ids.
    """
    rows: list[dict[str, object]] = []
    mistakes: list[str] = []
    for path in paths:
        before = len(rows) + len(mistakes)
        for place, table in _tables(path):
            rows += _answers(place, table, items, mistakes)
        if len(rows) + len(mistakes) == before:
            mistakes.append(f"{path} has no answers. Fill in its `keep` column, and save it.")
    answers = pd.DataFrame(rows, columns=[*_COLUMNS, "place"])
    answers = answers.astype(dict.fromkeys(("keep", *AXES), float) | {"aspect": "str"})
    answers = answers.drop_duplicates(list(_COLUMNS))
    for place, item in answers[answers.duplicated(["coder", "item"])][["place", "item"]].to_numpy():
        mistakes.append(
            f"{place}: {item} is there twice, with different answers. Keep one row, or name each "
            "row's coder in a column `coder`."
        )
    if mistakes:
        more = len(mistakes) - _MISTAKES_SHOWN
        shown = mistakes[:_MISTAKES_SHOWN] + [f"... and {more:,} more."] * (more > 0)
        raise StereometerError("\n".join(shown))
    return answers.drop(columns="place")


def _answers(
    place: str, table: Table, items: Collection[str], mistakes: list[str]
) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for line, cells, problem in table:
        here = f"{place}, row {line}"
        if problem:
            mistakes.append(f"{here}: {problem}. Save the file again from a spreadsheet.")
            continue
        written = {k: cell for k, cell in zip(table.keys, cells, strict=True) if k in _COLUMNS}
        plain = {key: _plain(cell) for key, cell in written.items()}
        asked = [key for key in _QUESTIONS if plain.get(key, "") not in _SKIPPED]
        if plain["item"] not in items:
            if asked:
                mistakes.append(
                    f"{here}: item {written['item'][:40]!r} is in no sample of this study. Restore "
                    "the id, delete the row, or name the study that the sheet came from."
                )
            continue
        coder = f"{place} ({plain['coder']})" if plain.get("coder") else place
        row: dict[str, object] = {"item": plain["item"], "coder": coder, "place": here}
        for key in asked:
            try:
                row[key] = _QUESTIONS[key](plain[key])
            except ValueError as fix:
                row[key] = None
                mistakes.append(f"{here}: {key} = {written[key][:40]!r}. {fix}.")
        rows.append(row)
    answered = [row for row in rows if row.keys() & _QUESTIONS]
    # Reading the blanks as skipped would make the filter's precision 100%.
    if {row.get("keep", "blank") for row in rows} == {1.0, "blank"}:
        mistakes.append(
            f"{place}: `keep` is yes or empty in every row, and an empty cell does not mean no. "
            "Write no where that was meant, and delete the rows that were not coded."
        )
    # And here, 0%.
    if {row.get("keep", "blank") for row in answered} == {0.0, "blank"}:
        mistakes.append(
            f"{place}: `keep` is no or empty in every row, and a grade does not mean yes. Write "
            "yes where that was meant."
        )
    return answered


def _plain(cell: str) -> str:
    """Without the case, padding, dashes and leading apostrophe that typing adds."""
    return unicodedata.normalize("NFKC", cell).translate(_DASHES).strip().lstrip("'").casefold()


def _tables(path: Path) -> Iterator[tuple[str, Table]]:
    """Each coding table in the file, and its name for messages."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise StereometerError(f"{path}: {path.suffix} is not read. Save it as .xlsx or .csv.")
    _check_size(path, path.stat().st_size)
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    sheets = _worksheets(path) if is_workbook else {str(path): _as_utf8(path.read_bytes())}
    if any(b"\0" in text[:10] for text in sheets.values()):
        raise StereometerError(f'{path} is not UTF-8 text. Save it as .xlsx or as "CSV UTF-8".')
    tables = {place: Table(io.BytesIO(text), wanted=_COLUMNS) for place, text in sheets.items()}
    coded = {place: table for place, table in tables.items() if {"item", "keep"} <= {*table.keys}}
    if not coded:
        raise StereometerError(
            f"{path} has no header with the columns `item` and `keep`. Keep the sheet's header "
            'row, and save it as .xlsx or as "CSV UTF-8".'
        )
    for place, table in coded.items():
        if twice := [name for name in _COLUMNS if table.keys.count(name) > 1]:
            raise StereometerError(
                f"{place} has two columns named `{twice[0]}`. Give each coder a file or a "
                "worksheet of their own."
            )
        yield place, table


def _as_utf8(data: bytes) -> bytes:
    """Excel saves "Unicode Text" as UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace").encode()
    return data


def _worksheets(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        # openpyxl warns of each feature of a workbook that it does not read.
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            return dict(_as_csv(path, openpyxl.load_workbook(stream, True, data_only=True)))
    except (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, TypeError, ValueError):
        raise StereometerError(
            f"{path} is not a workbook, is damaged, or has a password. Open it in a spreadsheet "
            "and save it again as .xlsx, with no password."
        ) from None


def _as_csv(path: Path, book: Workbook) -> Iterator[tuple[str, bytes]]:
    """A line a row, so that one reader serves both formats and its line numbers hold."""
    for sheet in book.worksheets:
        place, text = f"{path}, sheet {sheet.title!r}", io.StringIO()
        # The size that a sheet states is often wrong.
        sheet.reset_dimensions()
        writer = csv.writer(text)
        for number, row in enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True)):
            writer.writerow("" if cell is None else " ".join(str(cell).split()) for cell in row)
            _check_size(path, text.tell())
            if number == MAX_ROWS:
                raise StereometerError(f"{place} has over {MAX_ROWS:,} rows. Delete unused ones.")
        yield place, text.getvalue().encode(errors="replace")


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise StereometerError(
            f"{path} holds over {MAX_BYTES // 10**6} MB, which no coding sheet does. Name the "
            "file that `stereometer validate draw` wrote."
        )
