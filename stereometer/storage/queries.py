"""A query's result, in the shape that is wanted."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from stereometer.storage.store import Db

Values = Sequence[object] | Mapping[str, object]


def frame(db: Db, query: str, values: Values = ()) -> pd.DataFrame:
    # Through Arrow, so that fingerprints are hashable bytes and strings are not copied.
    found: pd.DataFrame = db.sql(query, params=values).to_arrow_table().to_pandas()
    return found


def column(db: Db, query: str, values: Values = ()) -> list[Any]:
    return [row[0] for row in db.execute(query, values).fetchall()]


def number(db: Db, query: str, values: Values = ()) -> int:
    """A count that was selected, or that of the rows which were changed."""
    return int(column(db, query, values)[0])
