"""What a study offers to choose from, and a page of its candidates with their posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa

from stereometer.records import AXES
from stereometer.records.attributes import THREAD
from stereometer.storage.queries import frame
from stereometer.storage.statements import Criteria
from stereometer.storage.store import Db

# A number for a candidate, within its source.
KEY = 'hash(post_id, "group", position)'
_HOLDS = " AND contains(lower(replace({}, '’', '''')), lower(?))"


@dataclass(frozen=True)
class Shelf:
    """The candidates to page through."""

    criteria: Criteria
    # What counts. The other statements are among the dropped.
    stances: tuple[str, ...]
    # If None, the study's own verdict stands.
    aspects: tuple[str, ...] | None
    # Each must be in the sentence, in any case.
    phrases: tuple[str, ...] = ()
    # If given, only the candidates with these values of KEY.
    keys: "pd.Series[int] | None" = None

    def query(self, db: Db) -> tuple[str, list[object]]:
        """Rows with their `why`, which is empty for those that are counted."""
        where, values = self.criteria.where()
        where += _HOLDS.format("sentence") * len(self.phrases)
        if self.keys is not None:
            db.register("wanted", self.keys.to_frame("key"))
            where += f" AND {KEY} IN (FROM wanted)"
        query = f"""
            SELECT *, CASE WHEN NOT is_statement THEN reason
                           WHEN {"counted" if self.aspects is None else "false"} THEN ''
                           WHEN NOT list_contains(?, stance) THEN stance
                           WHEN list_contains(?::VARCHAR[], aspect) THEN '' ELSE aspect END AS why
            FROM judged WHERE {where}
        """
        return query, [list(self.stances), list(self.aspects or ()), *values, *self.phrases]


def sources(db: Db) -> dict[str, tuple[str, str]]:
    """Each one's first and last period. The one with the most posts is first."""
    query = """
        SELECT source, min(period), max(period)
        FROM (SELECT source, period FROM posts UNION ALL FROM frozen)
        GROUP BY source ORDER BY count(*) DESC, source
    """
    return {source: (first, last) for source, first, last in db.execute(query).fetchall()}


def attributes_held(
    db: Db, most: int
) -> tuple[dict[tuple[str, str], list[str]], dict[tuple[str, str], int]]:
    """The commonest values by source and attribute, and a digest by source and period.

    Threads have no names to choose by. A replay can change attributes, but no statement.
    """
    query = """
        SELECT source, period, name, if(name = ?, NULL, value) AS shown,
               count(*) AS posts, bit_xor(hash(hash(post_id, name, value))) AS digest
        FROM attributes GROUP BY ALL
    """
    db.register("tallied", db.sql(query, params=[THREAD]).to_arrow_table())
    query = """
        SELECT source, name, list(shown ORDER BY posts DESC, shown)[:?] FROM (
            SELECT source, name, shown, sum(posts) AS posts FROM tallied WHERE shown IS NOT NULL
            GROUP BY ALL
        ) GROUP BY ALL ORDER BY name
    """
    values = {(source, name): its for source, name, its in db.execute(query, [most]).fetchall()}
    query = "SELECT source, period, bit_xor(digest) FROM tallied GROUP BY ALL"
    return values, {(source, id): digest for source, id, digest in db.execute(query).fetchall()}


def without_text(
    db: Db, criteria: Criteria, attributes: Sequence[str], *, corrected: bool
) -> pa.Table:
    """Statements in the order of `statements.read`, group by group, with numbers for authors.

    Each has its `key`, and a column `where NAME` for each of these attributes.
    """
    where, values = criteria.where()
    of_posts, post_values = criteria.of_posts().where()
    columns = [f"value_{at}" for at in range(len(attributes))]
    joins = " ".join(
        f"LEFT JOIN (SELECT post_id, value AS {column} FROM attributes "
        f"WHERE {of_posts} AND name = ?) USING (post_id)"
        for column in [*columns, "in_thread"]
    )
    query = f"""
        SELECT {KEY} AS key, "group", period, created_at, post_id, term, stance, aspect, counted,
               if(author IS NULL, NULL, hash(author)::DOUBLE) AS author,
               if(in_thread IS NULL, NULL, hash(in_thread)::DOUBLE) AS thread,
               {", ".join(["fingerprint", *AXES, *columns])}
        FROM {"statements" if corrected else "uncorrected_statements"} {joins}
        WHERE {where} ORDER BY "group", created_at, post_id, position
    """
    given = [each for name in [*attributes, THREAD] for each in (*post_values, name)]
    found = db.sql(query, params=[*given, *values]).to_arrow_table()
    names = {column: f"where {name}" for column, name in zip(columns, attributes, strict=True)}
    return found.rename_columns(names)


def clauses(db: Db, criteria: Criteria, *, holding: str = "") -> "pd.Series[str]":
    """The masked clauses, by KEY."""
    where, values = criteria.where()
    if holding:
        where, values = where + _HOLDS.format("masked"), [*values, holding]
    query = f"SELECT {KEY} AS key, masked FROM statements WHERE {where}"
    return frame(db, query, values).set_index("key")["masked"]


def gather(db: Db, shelf: Shelf, by: tuple[str, bool] | None) -> dict[str, int]:
    """Set the candidates aside for `page`. Gives their number for each `why`, the commonest first.

    They will be sorted `by` a column, from the highest if so flagged, and otherwise shuffled.
    """
    query, values = shelf.query(db)
    db.execute(
        f"""
        CREATE TEMP TABLE gathered AS
        SELECT {KEY} AS key, created_at, why, {f'"{by[0]}"' if by else "0"} AS place FROM ({query})
        """,
        values,
    )
    query = "SELECT why, count(*) FROM gathered GROUP BY why ORDER BY 2 DESC, 1"
    return dict(db.execute(query).fetchall())


def page(
    db: Db, shelf: Shelf, *, whys: list[str], by: tuple[str, bool] | None, seed: int, rows: range
) -> list[dict[Any, Any]]:
    """Of those gathered, each with its post's `text` and `attributes`, but not who wrote it."""
    # Texts are read only for the rows that are shown.
    chosen = db.execute(
        f"""
        SELECT key, epoch_us(created_at) FROM gathered WHERE list_contains(?::VARCHAR[], why)
        ORDER BY place {"DESC" if by and by[1] else "ASC"} NULLS LAST, hash(hash(key, ?::UBIGINT))
        LIMIT ? OFFSET ?
        """,
        [whys, seed, len(rows), rows.start],
    ).fetchall()
    if not chosen:
        return []
    keys, times = zip(*chosen, strict=True)
    # A list of constants lets DuckDB pass over whole blocks.
    moments = ", ".join(f"make_timestamptz({time:d})" for time in times)
    near, source = f"created_at IN ({moments}) AND source = ?", shelf.criteria.source
    query, values = Shelf(Criteria(), shelf.stances, shelf.aspects).query(db)
    query = f"""
        SELECT {KEY} AS key, * EXCLUDE (author, fingerprint) FROM ({query})
        WHERE {near} AND list_contains(?::UBIGINT[], {KEY})
    """
    shown = frame(db, query, [*values, source, list(keys)])
    found = {row.pop("key"): row for row in shown.to_dict("records")}
    ids = [found[key]["post_id"] for key in keys]
    own = [source, ids]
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
