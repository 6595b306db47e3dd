"""Trials of the pattern `general` on groups that are thin under another.

A speaker is an author who named a group in a period, or a post with no author. Each may be a voice.
"""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from stereometer.records import Post
from stereometer.storage.queries import frame
from stereometer.storage.statements import Criteria
from stereometer.storage.store import Db

# Shorter posts are often alike by chance.
_COPY_CHARACTERS = 50
_SPEAKER = "hash(coalesce(author, 'post ' || {}))"


class Sampled(NamedTuple):
    post: Post
    # The speakers who posted this very text in its period.
    copies: int


def survey(db: Db, span: Criteria | None = None) -> pd.DataFrame:
    """A row for each period, or for the whole `span`, of each source and group of another pattern.

    It has `speakers`, those of them `heard` in a counted statement, and any trial's columns.
    """
    criteria = span or Criteria()
    where, values = replace(criteria, groups=None).where()
    among, groups = Criteria(groups=criteria.groups).where()
    period = "'' AS period" if span else "period"
    query = f"""
        WITH narrow AS (
            SELECT id AS instrument, "group" FROM instruments
            WHERE NOT retired AND NOT contains(parts, '"pattern": "general"') AND {among}
        ), naming AS (
            SELECT source, {period}, instrument, count(DISTINCT speaker) AS speakers FROM (
                SELECT source, period, unnest(instruments) AS instrument,
                       {_SPEAKER.format("id")} AS speaker
                FROM posts WHERE {where}
            ) SEMI JOIN narrow USING (instrument) GROUP BY ALL
        ), counted AS (
            SELECT source, {period}, instrument,
                   count(DISTINCT {_SPEAKER.format("post_id")}) AS heard
            FROM statements WHERE counted AND {where} GROUP BY ALL
        )
        SELECT source, period, "group", instrument, speakers, coalesce(heard, 0) AS heard,
               population::DOUBLE AS population, sampled::DOUBLE AS sampled, voices
        FROM naming JOIN narrow USING (instrument)
        LEFT JOIN counted USING (source, period, instrument)
        LEFT JOIN trials USING (source, instrument)
        ORDER BY ALL
    """
    return frame(db, query, [*groups, *values, *values])


def sample(db: Db, source: str, instrument: str, *, size: int, each: int) -> list[list[Sampled]]:
    """Speakers in the order of a hash, with up to `each` of their posts."""
    query = f"""
        WITH lots AS NOT MATERIALIZED (
            SELECT *, hash(period, {_SPEAKER.format("id")}) AS lot
            FROM posts WHERE source = $source AND list_contains(instruments, $instrument)
        ), chosen AS (
            SELECT lot, source, id, created_at, period, text, lang, truncated
            FROM lots WHERE lot IN (SELECT DISTINCT lot FROM lots ORDER BY lot LIMIT $size)
            QUALIFY row_number() OVER (PARTITION BY lot ORDER BY hash(id)) <= $each
        ), copied AS (
            SELECT period, text, count(DISTINCT lot) AS copies
            FROM lots SEMI JOIN chosen USING (period, text)
            WHERE strlen(text) >= {_COPY_CHARACTERS} GROUP BY ALL
        )
        SELECT lot, coalesce(copies, 1) AS copies, source, id, created_at, text, lang, truncated
        FROM chosen LEFT JOIN copied USING (period, text) ORDER BY lot, id
    """
    given = {"source": source, "instrument": instrument, "size": size, "each": each}
    speakers: dict[int, list[Sampled]] = {}
    for row in db.sql(query, params=given).to_arrow_table().to_pylist():
        lot, copies = row.pop("lot"), row.pop("copies")
        speakers.setdefault(lot, []).append(Sampled(Post(**row), copies))
    return list(speakers.values())


def put(
    db: Db, source: str, instrument: str, *, population: int, sampled: int, voices: float
) -> None:
    db.execute("DELETE FROM trials WHERE source = ? AND instrument = ?", [source, instrument])
    row = [source, instrument, population, sampled, voices]
    db.execute("INSERT INTO trials VALUES (?, ?, ?, ?, ?)", row)
