"""Samples for coders, and what their coding showed."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from stereometer.records import AXES, Instrument, Post
from stereometer.storage.queries import column
from stereometer.storage.store import Db

_MEANS = ", ".join(f"list_avg(list({a} ORDER BY position) FILTER (passed)) AS {a}" for a in AXES)
# The unit is a term in a sentence, since that is what a coder can be shown. A sentence that was
# posted many times is one unit, so that a copy campaign cannot fill the sample.
_SENTENCES = f"""
    SELECT DISTINCT ON (instrument, term, sentence) * FROM (
        SELECT instrument, "group", term, sentence, source, post_id,
               md5(concat_ws(' ', $seed, source, post_id, term, sentence)) AS lot,
               bool_or(passed) AS kept,
               if(kept, '', min(reason)) AS reason,
               {_MEANS},
               arg_min(aspect, position) FILTER (passed) AS aspect
        FROM (SELECT *, is_statement AND stance IN $stances AS passed FROM candidates)
        WHERE instrument IN $instruments
        GROUP BY instrument, "group", term, sentence, source, post_id
    ) ORDER BY lot
"""


class SampledPost(NamedTuple):
    post: Post
    # The groups under test that it was measured for.
    groups: list[str]
    # The term and sentence of each of its candidates.
    candidates: list[tuple[str, str]]


def draw_posts(
    db: Db, instruments: Sequence[Instrument], *, size: int, seed: int
) -> tuple[list[SampledPost], int]:
    """Posts with different texts, each text with the same chance, and how many texts there are."""
    query = """
        WITH lots AS (
            SELECT md5_number_lower(concat_ws(' ', $seed, text)) AS lot,
                   min({'source': source, 'id': id}) AS post
            FROM posts WHERE list_has_any(instruments, $instruments::VARCHAR[]) GROUP BY lot
        ), chosen AS (
            SELECT lot, post.source AS source, post.id AS id FROM lots ORDER BY lot LIMIT $size
        ), judged AS (
            SELECT lot, list([term, sentence]) AS candidates
            FROM candidates c JOIN chosen ON (c.source, c.post_id) = (chosen.source, chosen.id)
            GROUP BY lot
        )
        SELECT source, id, created_at, text, instruments, candidates,
               (SELECT count(*) FROM lots) AS texts
        FROM chosen JOIN posts USING (source, id) LEFT JOIN judged USING (lot) ORDER BY lot
    """
    groups = {each.id: each.group for each in instruments}
    given = {"instruments": list(groups), "size": size, "seed": seed}
    rows = db.sql(query, params=given).to_arrow_table().to_pylist()
    posts = [
        SampledPost(
            Post(row["source"], row["id"], row["created_at"], row["text"]),
            [groups[id] for id in row["instruments"] if id in groups],
            [(term, sentence) for term, sentence in row["candidates"] or ()],
        )
        for row in rows
    ]
    return posts, rows[0]["texts"] if rows else 0


def draw(
    db: Db,
    instrument_ids: Sequence[str],
    *,
    stances: Sequence[str],
    size: int,
    kept: int,
    seed: int,
) -> pd.DataFrame:
    """Candidates' sentences: so many `kept` and the rest dropped, unless one kind runs out.

    Each part is every k-th of its stratum, lined up by group and by reason. So those appear in
    proportion, and every sentence of a stratum has the same chance.
    """
    query = f"""
        WITH lined AS (
            SELECT *, count(*) OVER (PARTITION BY kept) AS population,
                   count(*) OVER () - population AS others,
                   if(kept, $kept, $size - $kept) AS share,
                   least(population, greatest(share, $size - others)) AS wanted,
                   row_number() OVER (PARTITION BY kept ORDER BY "group", reason, lot) AS place,
                   md5_number_lower(concat($seed, kept)) % population AS start
            FROM ({_SENTENCES})
        )
        SELECT "group", term, sentence, text, kept, population, {", ".join(AXES)}, aspect,
               posts.source, post_id
        FROM lined JOIN posts ON (posts.source, posts.id) = (lined.source, lined.post_id)
        WHERE (place * wanted + start) % population < wanted
    """
    given = {"instruments": list(instrument_ids), "stances": list(stances)}
    return db.execute(query, given | {"size": size, "kept": kept, "seed": seed}).df()


def add_sample(
    db: Db, sample: str, items: pd.DataFrame, *, seed: int, instruments: Sequence[Instrument]
) -> None:
    """Drawing the same sample again changes nothing."""
    if db.execute("FROM samples WHERE sample = ?", [sample]).fetchall():
        return
    groups, ids = [each.group for each in instruments], [each.id for each in instruments]
    db.execute("INSERT INTO samples VALUES (?, ?, ?, ?, NULL)", [sample, seed, groups, ids])
    db.register("items", items)
    columns = ", ".join(["item", "kept", "candidate", "population", *AXES, "aspect"])
    db.execute(
        f"INSERT INTO sample_items BY NAME SELECT ? AS sample, {columns} FROM items", [sample]
    )


def items(db: Db) -> pd.DataFrame:
    """The items of every sample, indexed by their ids."""
    return db.execute("FROM sample_items ORDER BY item").df().set_index("item")


def add_results(db: Db, sample: str, results: pd.DataFrame, *, coders: int) -> None:
    db.register("results", results.assign(position=range(len(results))))
    db.execute(
        """
        INSERT INTO validations BY NAME
        SELECT *, ? AS sample, ? AS coders,
               (SELECT coalesce(max(reading), 0) + 1 FROM validations) AS reading
        FROM results
        """,
        [sample, coders],
    )


def current_samples(db: Db) -> list[str]:
    """Samples whose instruments are all still in use."""
    query = """
        SELECT sample FROM samples
        WHERE list_has_all((SELECT list(id) FROM instruments WHERE NOT retired), instruments)
    """
    return column(db, query)


def latest(db: Db) -> pd.DataFrame:
    """The last results read for the instruments in use; empty if there are none.

    Columns: measure, value, low, high, n, and on every row alike coders, groups, instruments and
    seed.
    """
    query = """
        SELECT measure, value, low, high, n, coders, array_to_string(groups, ', ') AS groups,
               array_to_string(instruments, ', ') AS instruments, seed
        FROM validations JOIN samples USING (sample)
        WHERE list_contains(?::VARCHAR[], sample)
        QUALIFY reading = max(reading) OVER ()
        ORDER BY position
    """
    return db.execute(query, [current_samples(db)]).df()


def instruments_with_posts(db: Db) -> set[str]:
    return set(column(db, "SELECT DISTINCT unnest(instruments) FROM posts"))
