"""Tables as CSV, JSONL or Parquet."""

from pathlib import Path
from typing import TextIO

import orjson
import pandas as pd

from stereometer.errors import UsageError

# A spreadsheet runs a cell that starts with one of these, even after blanks.
_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])"
_CHUNK_ROWS = 50_000


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write in the format that the file's suffix names."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as stream:
            write_csv(frame, stream)
    elif suffix == ".jsonl":
        with path.open("wb") as binary:
            for start in range(0, len(frame), _CHUNK_ROWS):
                chunk = _with_iso_times(frame.iloc[start : start + _CHUNK_ROWS]).astype(object)
                rows = chunk.where(chunk.notna(), None).to_dict("records")
                binary.writelines(orjson.dumps(r, option=orjson.OPT_APPEND_NEWLINE) for r in rows)
    elif suffix == ".parquet":
        # Given a path, pyarrow would read some names as addresses.
        path.write_bytes(frame.to_parquet(index=False))
    else:
        raise UsageError(f"Cannot tell a format from {path}. End it in .csv, .jsonl or .parquet.")


def write_csv(frame: pd.DataFrame, stream: TextIO, header: bool = True) -> None:
    """Numbers are written unrounded. Text that a spreadsheet would run gets a leading quote."""
    cells = _with_iso_times(frame)
    for name, column in frame.items():
        if pd.api.types.is_bool_dtype(column):
            cells[name] = column.map({True: "true", False: "false"})
        elif column.dtype == object or isinstance(column.dtype, pd.StringDtype):
            # A bare carriage return is not quoted, and would start a new, unguarded row.
            text = column.astype("str").str.replace("\r", "\n")
            runs = text.str.contains(_FORMULA)
            if column.dtype == object:
                runs &= column.map(lambda cell: isinstance(cell, str)).astype(bool)
            cells[name] = text.mask(runs, "'" + text)
    cells.to_csv(stream, index=False, header=header, lineterminator="\n")


def _with_iso_times(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for name in frame.select_dtypes("datetimetz"):
        stamps = frame[name].dt.tz_convert("UTC").dt.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        frame[name] = stamps.astype("str").str.replace(".000000Z", "Z")
    return frame
