"""People's corrections: the log, and the rows that stand in for the candidates they change.

A candidate's position depends on the instrument, so a correction names its *mention* instead: the
term, the letters of its sentence, and which it is of how many candidates that share both.
"""

from collections.abc import Mapping
from datetime import datetime

import pandas as pd

from stereometer.records import AXES, LEFT_OUT
from stereometer.storage import meta, summaries
from stereometer.storage.queries import frame, number
from stereometer.storage.statements import Criteria
from stereometer.storage.store import Db

# What a correction may change.
CHANGES = ("keep", "stance", "aspect", *AXES)

_LAST_NUMBER = "last_correction"
_CANDIDATE = 'source, post_id, "group", position'
_MENTION = 'source, post_id, "group", mention'


def _mentions(posts: str) -> str:
    """The candidates of the posts that a query lists, each with its `mention`."""
    return rf"""(
        SELECT * EXCLUDE (letters), md5(concat_ws(
                   ' ', term, letters, count(*) OVER twins,
                   row_number() OVER (twins ORDER BY position)
               )) AS mention
        FROM (
            SELECT *, regexp_replace(sentence, '[^\pL\pN]+', '', 'g') AS letters
            FROM candidates WHERE (source, post_id) IN ({posts})
        ) WINDOW twins AS (PARTITION BY source, post_id, "group", term, letters)
    )"""


def choices(db: Db, post_id: str) -> pd.DataFrame:
    """The candidates of the posts with this id, as the instrument made them.

    Each has its `mention`, and its post's `text` and `digest`.
    """
    query = f"""
        SELECT c.*, text, digest
        FROM {_mentions("SELECT source, id FROM posts WHERE id = $id")} c
        JOIN (FROM posts WHERE id = $id) USING (source) ORDER BY {_CANDIDATE}
    """
    return frame(db, query, {"id": post_id})


def standing(db: Db, source: str, post_id: str, group: str, position: int) -> dict[str, object]:
    """What the correction in force changes of this candidate. Empty if there is none."""
    query = f"""
        SELECT {", ".join(CHANGES)} FROM corrections WHERE correction IN (
            SELECT correction FROM corrected WHERE ({_CANDIDATE}) = (?, ?, ?, ?)
        )
    """
    rows = db.execute(query, [source, post_id, group, position]).fetchall()
    pairs = zip(CHANGES, rows[0], strict=True) if rows else ()
    return {name: value for name, value in pairs if value is not None}


def add(db: Db, row: Mapping[str, object]) -> int:
    """Log a row of `corrections`, and put it in force. Returns its number."""
    correction = int(meta.get(db, _LAST_NUMBER) or 0) + 1
    meta.put(db, _LAST_NUMBER, str(correction))
    columns = ", ".join(f'? AS "{name}"' for name in ("correction", *row))
    db.execute(f"INSERT INTO corrections BY NAME SELECT {columns}", [correction, *row.values()])
    _follow_one(db, correction)
    return correction


def undo(db: Db, correction: int, *, now: datetime) -> None:
    db.execute("UPDATE corrections SET undone_at = ? WHERE correction = ?", [now, correction])
    _follow_one(db, correction)


def follow(db: Db, table: str) -> None:
    """The posts that a table lists were stored, measured again or removed. Correct them afresh."""
    touched = f"""
        CREATE OR REPLACE TEMP TABLE touched AS SELECT DISTINCT source, post_id FROM corrections
        WHERE (source, post_id) IN (SELECT source, id FROM {table})
    """
    if not number(db, touched):
        return
    theirs = "(source, post_id) IN (FROM touched)"
    summaries.revise(db, f"corrected WHERE {theirs}")
    scores = ", ".join(f"if(stays, coalesce(k.{a}, c.{a}), NULL) AS {a}" for a in ("aspect", *AXES))
    scored = " AND ".join(f"coalesce(k.{a}, c.{a}) IS NOT NULL" for a in ("aspect", *AXES))
    db.execute(
        f"""
        DELETE FROM corrected WHERE {theirs};
        DELETE FROM corrections WHERE {theirs}
            AND (source, post_id, digest) NOT IN (
                SELECT source, id, digest FROM posts WHERE (source, id) IN (FROM touched)
            );
        INSERT INTO corrected BY NAME
        WITH latest AS (
            SELECT *, coalesce(keep, true) AS stays FROM corrections
            WHERE {theirs} AND undone_at IS NULL
            QUALIFY correction = max(correction) OVER (PARTITION BY {_MENTION})
        ), changed AS (
            SELECT correction, c.* EXCLUDE (mention) REPLACE (
                       stays AS is_statement, coalesce(k.stance, c.stance) AS stance,
                       if(stays, k.fingerprint, NULL) AS fingerprint, {scores}
                   )
            FROM {_mentions("FROM touched")} c JOIN latest k USING ({_MENTION})
            WHERE c.is_statement OR (keep AND {scored})
        )
        SELECT changed.* REPLACE (
                   CASE WHEN NOT is_statement THEN '{LEFT_OUT}'
                        WHEN stance = 'asserted' THEN '' ELSE stance END AS reason,
                   is_statement AND stance IN string_split(parts ->> 'stances', ', ')
                       AND aspect IN string_split(parts ->> 'aspects', ', ') AS counted
               )
        FROM changed JOIN instruments ON id = instrument;
        """
    )
    summaries.revise(db, f"corrected WHERE {theirs}")


def log(db: Db) -> pd.DataFrame:
    """Every correction, in order, with what the instrument now makes of its mention."""
    measured = ("is_statement", "stance", "aspect", *AXES)
    query = f"""
        SELECT correction, CASE
                   WHEN undone_at IS NOT NULL THEN 'undone'
                   WHEN correction IN (SELECT correction FROM corrected) THEN 'in_force'
                   WHEN correction < max(correction) FILTER (undone_at IS NULL)
                       OVER (PARTITION BY {_MENTION}) THEN 'replaced'
                   ELSE 'lapsed'
               END AS status,
               made_at, undone_at, post_id, source, p.period, "group", k.term, position, masked,
               {", ".join(f"k.{name}" for name in CHANGES)}, k.reason,
               {", ".join(f"c.{name} AS measured_{name}" for name in measured)}
        FROM corrections k
        JOIN (SELECT source, id AS post_id, period FROM posts) p USING (source, post_id)
        LEFT JOIN {_mentions("SELECT source, post_id FROM corrections")} c USING ({_MENTION})
        ORDER BY correction
    """
    flags = dict.fromkeys(("keep", "measured_is_statement"), "boolean")
    return frame(db, query).astype({"position": "Int64", **flags})


def any_in_force(db: Db) -> bool:
    return bool(db.execute("SELECT 1 FROM corrected LIMIT 1").fetchall())


def in_force(db: Db, criteria: Criteria, *, by: str | None = None) -> pd.DataFrame:
    """A row for each correction whose candidate is selected, before or after it.

    With `by`, that attribute is its `value`.
    """
    where, values = criteria.where()
    query = f"""
        SELECT DISTINCT correction, period, source, instrument, "group", term, value
        FROM (
            FROM (
                FROM corrected UNION ALL BY NAME
                FROM candidates JOIN (SELECT {_CANDIDATE}, correction FROM corrected)
                USING ({_CANDIDATE})
            ) WHERE {where}
        ) LEFT JOIN (SELECT source, post_id, value FROM attributes WHERE name = ?)
        USING (source, post_id) ORDER BY correction
    """
    return frame(db, query, [*values, by])


def _follow_one(db: Db, correction: int) -> None:
    follow(db, f"(SELECT source, post_id AS id FROM corrections WHERE correction = {correction})")
