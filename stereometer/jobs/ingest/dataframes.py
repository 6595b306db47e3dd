"""DataFrames as archives. Each is saved as Parquet for the replay, so that one reader serves."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stereometer.errors import UsageError


@contextmanager
def saved(frames: Sequence[pd.DataFrame]) -> Iterator[dict[Path, str]]:
    """Each one's file, with its name for messages. The same frame gives the same bytes.

    They hold authors' names, so they are in a folder that only this user can open.
    """
    with ExitStack() as stack:
        names = {}
        for number, frame in enumerate(frames, 1):
            name = "DataFrame" if len(frames) == 1 else f"DataFrame {number}"
            path = Path(stack.enter_context(TemporaryDirectory(prefix="stereometer-"))) / name
            with path.open("wb") as file:
                pq.write_table(_table(frame, name), file)
            names[path] = name
        yield names


def _table(frame: pd.DataFrame, name: str) -> pa.Table:
    # A named index, such as the ids or the dates, is data. Row numbers are not.
    if named := [each for each in frame.index.names if each is not None and each not in frame]:
        frame = frame.reset_index(named)
    columns = pd.Index([str(each) for each in frame.columns])
    if columns.has_duplicates:
        twice = columns[columns.duplicated()][0]
        raise UsageError(f"{name} has two columns named {twice!r}. Rename one.")
    return pa.table({str(each): _array(cells) for each, cells in frame.items()})


def _array(cells: pd.Series) -> pa.Array:
    """A column of mixed or unusual values goes as text, as it would in a CSV file."""
    try:
        array = pa.array(cells, from_pandas=True)
        if not isinstance(array.type, pa.BaseExtensionType) and array.type != pa.struct([]):
            return array
    except (pa.ArrowException, OverflowError, UnicodeEncodeError, TypeError):
        pass
    texts = (str(cell).encode(errors="replace").decode() for cell in cells)
    pairs = zip(texts, cells.isna(), strict=True)
    return pa.array([None if gone else text for text, gone in pairs], pa.string())
