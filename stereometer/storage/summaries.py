"""Aggregates of each period, and what they were computed from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import pandas as pd

from stereometer.storage.store import Db

Table = Literal[
    "estimates",
    "quadrants",
    "facets",
    "phrases",
    "clusterings",
    "clusters",
    "cells",
    "funnel",
    "mentions",
    "frozen",
    "revisions",
    "summarised",
]


def read(
    db: Db, table: Table, *, source: str | None = None, periods: Sequence[str] | None = None
) -> pd.DataFrame:
    query = f"""
        FROM {table}
        WHERE ($source::VARCHAR IS NULL OR source = $source)
          AND ($periods::VARCHAR[] IS NULL OR list_contains($periods::VARCHAR[], period))
        ORDER BY ALL
    """
    wanted = {"source": source, "periods": None if periods is None else list(periods)}
    frame: pd.DataFrame = db.sql(query, params=wanted).to_arrow_table().to_pandas()
    return frame


def statement_counts(db: Db, *, source: str, periods: Sequence[str]) -> Counter[str]:
    """For each group."""
    query = """
        SELECT "group", count(*) FROM statements
        WHERE source = ? AND period IN (SELECT unnest(?::VARCHAR[])) GROUP BY ALL
    """
    return Counter(dict(db.execute(query, [source, list(periods)]).fetchall()))


def statements_of(
    db: Db, *, source: str, groups: Sequence[str], periods: Sequence[str]
) -> pd.DataFrame:
    """What the aggregates are computed from, in a fixed order."""
    query = """
        SELECT * EXCLUDE (sentence, position) FROM statements
        WHERE source = ? AND "group" IN (SELECT unnest(?::VARCHAR[]))
          AND period IN (SELECT unnest(?::VARCHAR[]))
        ORDER BY created_at, post_id, "group", position
    """
    found = db.sql(query, params=[source, list(groups), list(periods)])
    frame: pd.DataFrame = found.to_arrow_table().to_pandas()
    return frame


def replace(
    db: Db,
    stamps: pd.DataFrame,
    tables: Mapping[str, Sequence[pd.DataFrame]],
    *,
    terms: bool | None = None,
) -> None:
    """Replace these tables' rows for each source, period and group in `stamps`.

    `terms` limits that to the rows of single terms (True) or of whole groups (False).
    """
    db.register("stamps", stamps)
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE redone AS
        SELECT source, period, "group" FROM stamps ANTI JOIN frozen USING (source, period);
        DELETE FROM summarised
        WHERE (source, period, "group", part) IN (SELECT source, period, "group", part FROM stamps);
        INSERT INTO summarised BY NAME FROM stamps;
        """
    )
    redone = '(source, period, "group") IN (FROM redone)'
    for table, frames in tables.items():
        split = terms is not None and "term" in db.table(table).columns
        db.execute(
            f"DELETE FROM {table} WHERE {redone}"
            + (f" AND (term <> '') = {terms}" if split else "")
        )
        if filled := [frame for frame in frames if len(frame)]:
            db.register("fresh", pd.concat(filled, ignore_index=True))
            db.execute(f"INSERT INTO {table} BY NAME FROM fresh WHERE {redone}")


def freeze(db: Db, periods: Sequence[str]) -> int:
    """Erase these periods' posts and statements, keeping their counts. Returns the posts erased."""
    chosen = {"periods": list(periods)}
    within = "list_contains($periods::VARCHAR[], period)"
    for table in ("funnel", "mentions"):
        db.execute(f"INSERT INTO frozen_{table} FROM live_{table} WHERE {within}", chosen)
    db.execute(
        f"INSERT INTO frozen SELECT DISTINCT source, period FROM posts WHERE {within}", chosen
    )
    db.execute(f"DELETE FROM candidates WHERE {within}", chosen)
    return int(db.execute(f"DELETE FROM posts WHERE {within}", chosen).fetchall()[0][0])


def drop_words(db: Db) -> None:
    """Drop the aggregates that hold posts' words and can be computed again."""
    thawed = "(source, period) NOT IN (FROM frozen)"
    for table in ("phrases", "clusters", "cells", "clusterings", "summarised"):
        db.execute(f"DELETE FROM {table} WHERE {thawed}")
    db.execute(f"DELETE FROM alerts WHERE kind <> 'source' AND {thawed}")


def periods_with_text(db: Db) -> list[str]:
    return [row[0] for row in db.execute("SELECT DISTINCT period FROM posts ORDER BY 1").fetchall()]


def periods_with_part(db: Db, part: str) -> list[str]:
    """The periods for which this part of the aggregates has ever been computed."""
    query = "SELECT DISTINCT period FROM summarised WHERE part = ? ORDER BY 1"
    return [row[0] for row in db.execute(query, [part]).fetchall()]
