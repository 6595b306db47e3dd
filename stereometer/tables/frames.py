"""A user's whole table, with every column: delimited text, a workbook or Parquet."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from stereometer.errors import StereometerError, UsageError
from stereometer.tables import workbooks
from stereometer.tables.delimited import Table, column_key
from stereometer.text import NotText

# With a leading zero or more digits, it is an id, which has to stay as it was written.
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"
_NUMBER = _WHOLE + r"(?:\.[0-9]+)?(?:[eE][-+][0-9]{1,2})?"


def read_frame(path: Path, wanted: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """The table that has the first of the `wanted` columns, and any warnings."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise StereometerError(f"{path}: {path.suffix} is not read. Save it as .xlsx or .csv.")
    data = path.read_bytes()
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
        if data.startswith(b"PAR1"):
            return _parquet(data), []
    except (pa.ArrowException, OSError, zlib.error, EOFError):
        raise StereometerError(f"{path} is damaged or ends early. Get it again.") from None
    if re.match(rb'\W{0,3}\[?\s*\{\s*"[^"]*"\s*:', data):
        raise StereometerError(f"{path} is JSON, not a table. Save it as .csv, .xlsx or .parquet.")
    is_workbook = data.startswith(b"PK\x03\x04") or path.suffix.lower() == ".xlsx"
    contents = _sheets(path, data) if is_workbook else {str(path): data}
    try:
        tables = {
            place: Table(io.BufferedReader(io.BytesIO(content)), wanted=wanted)
            for place, content in contents.items()
        }
        place, *others = [at for at in tables if tables[at].headed(wanted[0])] or tables
        find_column(tables[place].columns, wanted[0], place)
        frame = _cells(tables[place], place)
    except NotText as error:
        raise StereometerError(f"{path}: {error}.") from None
    if is_workbook:
        frame = frame.replace(workbooks.LINE_BREAK, "\n", regex=True)
    for name in frame:
        frame[name] = _typed(frame[name])
    return frame, [f"{other} was not read. Save it as a file of its own." for other in others]


def find_column(columns: Sequence[object], name: str, place: object) -> int:
    """Its position. Case and punctuation matter only where they tell two columns apart."""
    names = list(map(str, columns))
    found = [at for at, each in enumerate(names) if each == name] or [
        at for at, each in enumerate(names) if column_key(each) == column_key(name)
    ]
    if not found:
        known = ", ".join(repr(each[:40]) for each in names[:30]) or "none"
        raise UsageError(f"{place} has no column {name!r}. Choose from its columns: {known}.")
    if len(found) > 1:
        raise StereometerError(f"{place} has two columns named {name!r}. Rename one.")
    return found[0]


def _parquet(data: bytes) -> pd.DataFrame:
    # Whole numbers with a gap would otherwise become floats, which round a long id.
    frame = pd.read_parquet(io.BytesIO(data), dtype_backend="numpy_nullable")
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return frame.reset_index(named) if named else frame


def _sheets(path: Path, data: bytes) -> dict[str, bytes]:
    try:
        return {
            f"{path}, sheet {title!r}": "".join(lines).encode()
            for title, lines in workbooks.sheets(io.BytesIO(data))
        } or {str(path): b""}
    except workbooks.DAMAGE:
        raise StereometerError(f"{path} {workbooks.DAMAGED}.") from None


def _cells(table: Table, place: str) -> pd.DataFrame:
    rows = []
    for line, cells, problem in table.rows(every=True):
        if problem:
            raise StereometerError(f"{place}, line {line}: {problem}.")
        rows.append(list(cells.values()))
    return pd.DataFrame(rows, columns=table.distinct_columns(), dtype="str")


def _typed(cells: pd.Series) -> pd.Series:
    """Numbers, if all are. As text, -3 would be written with a guard against formulas."""
    filled = cells[~cells.isin(["", "NA"])]
    if filled.empty or not filled.str.fullmatch(_NUMBER).all():
        return cells
    is_whole = filled.str.fullmatch(_WHOLE).all()
    numbers = filled.map(int).astype("Int64") if is_whole else filled.map(float)
    # Items 1.1 and 1.10 are not one.
    return numbers.reindex(cells.index) if numbers.nunique() == filled.nunique() else cells
