"""What a study offers to choose from, and a page of its candidates with their posts."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from stereometer.records.attributes import THREAD
from stereometer.storage.queries import frame
from stereometer.storage.statements import Selection
from stereometer.storage.store import Db

_CANDIDATES = "judged"
# A number for a candidate, within its source.
KEY = 'hash(post_id, "group", position)'


@dataclass(frozen=True)
class Shelf:
    """The candidates to page through."""

    selection: Selection
    # The stances that the study counts, to say why a statement is not counted.
    stances: tuple[str, ...]
    # Each must be in the sentence, in any case.
    phrases: tuple[str, ...] = ()
    # If given, only the candidates with these values of KEY.
    keys: "pd.Series[int] | None" = None

    def query(self, db: Db) -> tuple[str, list[object]]:
        """Rows with their `why`, which is empty for those that are counted."""
        where, values = self.selection.where()
        where += " AND contains(lower(replace(sentence, '’', '''')), lower(?))" * len(self.phrases)
        if self.keys is not None:
            db.register("wanted", self.keys.to_frame("key"))
            where += f" AND {KEY} IN (FROM wanted)"
        query = f"""
            SELECT *, CASE WHEN NOT is_statement THEN reason WHEN {self.selection.counts} THEN ''
                           WHEN list_contains(?, stance) THEN aspect ELSE stance END AS why
            FROM {_CANDIDATES} WHERE {where}
        """
        return query, [list(self.stances), *values, *self.phrases]


def sources(db: Db) -> dict[str, tuple[str, str]]:
    """Each one's first and last period. The one with the most posts is first."""
    query = """
        SELECT source, min(period), max(period)
        FROM (SELECT source, period FROM posts UNION ALL FROM frozen)
        GROUP BY source ORDER BY count(*) DESC, source
    """
    return {source: (first, last) for source, first, last in db.execute(query).fetchall()}


def common_values(db: Db, most: int) -> dict[tuple[str, str], list[str]]:
    """By source and attribute, the commonest first. Threads have no names to choose by."""
    query = """
        SELECT source, name, value FROM (
            SELECT source, name, value, count(*) AS posts FROM attributes WHERE name <> ?
            GROUP BY ALL
        )
        QUALIFY row_number() OVER (PARTITION BY source, name ORDER BY posts DESC, value) <= ?
        ORDER BY name, posts DESC, value
    """
    found = defaultdict(list)
    for source, name, value in db.execute(query, [THREAD, most]).fetchall():
        found[source, name].append(value)
    return dict(found)


def tally(db: Db, shelf: Shelf) -> dict[str, int]:
    """The number of candidates for each `why`, the commonest first."""
    query, values = shelf.query(db)
    query = f"SELECT why, count(*) FROM ({query}) GROUP BY why ORDER BY 2 DESC, 1"
    return dict(db.execute(query, values).fetchall())


def page(
    db: Db, shelf: Shelf, *, whys: list[str], by: tuple[str, bool] | None, seed: int, rows: range
) -> list[dict[Any, Any]]:
    """Each with its post's `text` and `attributes`, and nothing that tells who wrote it.

    They are sorted `by` a column, from the highest if so flagged, and otherwise shuffled.
    """
    query, values = shelf.query(db)
    order = "" if by is None else f'"{by[0]}" {"DESC" if by[1] else "ASC"} NULLS LAST,'
    # Texts are read only for the rows that are shown.
    chosen = db.execute(
        f"""
        SELECT {KEY} AS key, post_id, epoch_us(created_at) FROM ({query})
        WHERE list_contains(?::VARCHAR[], why)
        ORDER BY {order} hash(hash(key, ?::UBIGINT)) LIMIT ? OFFSET ?
        """,
        [*values, whys, seed, len(rows), rows.start],
    ).fetchall()
    if not chosen:
        return []
    keys, ids, times = zip(*chosen, strict=True)
    # A list of constants lets DuckDB pass over whole blocks.
    moments = ", ".join(f"make_timestamptz({time:d})" for time in times)
    near, own = f"created_at IN ({moments}) AND source = ?", [shelf.selection.source, list(ids)]
    plain = Shelf(Selection(), shelf.stances)
    query, values = plain.query(db)
    query = f"""
        SELECT {KEY} AS key, * EXCLUDE (author, fingerprint) FROM ({query})
        WHERE {near} AND list_contains(?, post_id)
    """
    found = {row.pop("key"): row for row in frame(db, query, [*values, *own]).to_dict("records")}
    query = f"SELECT id, text FROM posts WHERE {near} AND list_contains(?, id)"
    texts = dict(db.execute(query, own).fetchall())
    query = f"""
        SELECT post_id, map(list(name ORDER BY name), list(value ORDER BY name)) FROM attributes
        WHERE {near} AND list_contains(?, post_id) GROUP BY post_id
    """
    described = dict(db.execute(query, own).fetchall())
    return [
        found[key] | {"text": texts[id], "attributes": described.get(id, {})}
        for key, id in zip(keys, ids, strict=True)
    ]
