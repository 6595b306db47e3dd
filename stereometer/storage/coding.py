"""A sample's sentences, its coders' answers, and the rows from which a mean is adjusted."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from stereometer.records import AXES, Fate
from stereometer.records.attributes import THREAD
from stereometer.records.series import Slice
from stereometer.storage.queries import frame
from stereometer.storage.statements import Criteria
from stereometer.storage.store import Db

ANSWER = ("keep", *AXES, "aspect")

_OF_SAMPLE = "item IN (SELECT item FROM sample_items WHERE sample = ?)"
# Through its post, since the sentence of a deleted one stays until `prune`.
_SENTENCES = f"""(
    SELECT s.*, text, created_at, period, author FROM sample_sentences s
    JOIN posts p ON (p.source, p.id, p.digest) = (s.source, s.post_id, s.digest) WHERE {_OF_SAMPLE}
)"""


def add_sentences(db: Db, sample: str, items: pd.DataFrame, periods: pd.DataFrame) -> None:
    """`items` are in the sheet's order, and `periods` are from `posts_by_period`."""
    db.register("drawn", items.assign(place=range(1, len(items) + 1)))
    db.register("periods", periods.assign(sample=sample))
    db.execute(f"DELETE FROM sample_sentences WHERE {_OF_SAMPLE}", [sample])
    db.execute("DELETE FROM sample_periods WHERE sample = ?", [sample])
    db.execute(
        """
        INSERT INTO sample_periods BY NAME FROM periods;
        INSERT INTO sample_sentences BY NAME
        SELECT item, place, d.source, post_id, digest, "group", term, sentence
        FROM drawn d JOIN posts p ON (p.source, p.id, p.text) = (d.source, d.post_id, d.text);
        UPDATE samples SET drawn = (SELECT coalesce(max(drawn), 0) + 1 FROM samples)
        WHERE sample = ?
        """,
        [sample],
    )


def prune(db: Db) -> None:
    db.execute(
        "DELETE FROM sample_sentences "
        "WHERE (source, post_id, digest) NOT IN (SELECT source, id, digest FROM posts)"
    )


def posts_by_period(db: Db, groups: Collection[str]) -> pd.DataFrame:
    return frame(db, 'FROM live_mentions WHERE list_contains(?, "group")', [list(groups)])


def growth(db: Db, sample: str, group: str) -> dict[Slice, float]:
    """The posts that each period has now, for each that it had at the draw."""
    query = """
        SELECT source, period, "group", now.posts / coalesce(past.posts, 0)
        FROM live_mentions now
        LEFT JOIN (FROM sample_periods WHERE sample = ?) past USING (source, period, "group")
        WHERE "group" = ? ORDER BY ALL
    """
    return {Slice(*key): ratio for *key, ratio in db.execute(query, [sample, group]).fetchall()}


def samples(db: Db, names: Sequence[str]) -> list[dict[Any, Any]]:
    """Those that have sentences, the last drawn first. `reading` is NaN if one was never read."""
    query = """
        SELECT sample, seed, groups, reading FROM samples
        LEFT JOIN (SELECT DISTINCT sample, reading::DOUBLE AS reading FROM validations)
        USING (sample)
        WHERE drawn IS NOT NULL AND list_contains(?::VARCHAR[], sample) ORDER BY drawn DESC
    """
    return frame(db, query, [list(names)]).to_dict("records")


def sentences(db: Db, sample: str) -> pd.DataFrame:
    """All that a coder may see, in the sheet's order."""
    query = f'SELECT item, place, "group", term, sentence, text FROM {_SENTENCES} ORDER BY place'
    return frame(db, query, [sample])


def answers(db: Db, sample: str) -> pd.DataFrame:
    return frame(db, f"FROM answers WHERE {_OF_SAMPLE} ORDER BY coder, item", [sample])


def add_answers(db: Db, given: pd.DataFrame, *, from_file: bool) -> None:
    """Each takes the place of its coder's earlier answer."""
    db.register("given", given[["item", "coder", *ANSWER]])
    db.execute("DELETE FROM answers WHERE (item, coder) IN (SELECT item, coder FROM given)")
    query = "INSERT INTO answers BY NAME SELECT *, ? AS from_file, false AS is_read FROM given"
    db.execute(query, [from_file])


def remove_answers(db: Db, sample: str, *, coder: str | None) -> None:
    """With no `coder`, those that came from files."""
    whose = "if(?::VARCHAR IS NULL, from_file, coder = ?)"
    db.execute(f"DELETE FROM answers WHERE {_OF_SAMPLE} AND {whose}", [sample, coder, coder])


def remove_results(db: Db, sample: str) -> None:
    db.execute("DELETE FROM validations WHERE sample = ?", [sample])
    db.execute(f"DELETE FROM verdicts WHERE {_OF_SAMPLE}", [sample])
    db.execute(f"UPDATE answers SET is_read = false WHERE {_OF_SAMPLE}", [sample])


def add_verdicts(db: Db, sample: str, verdicts: pd.DataFrame) -> None:
    db.register("agreed", verdicts.reset_index())
    db.execute("INSERT INTO verdicts BY NAME FROM agreed")
    db.execute(f"UPDATE answers SET is_read = true WHERE {_OF_SAMPLE}", [sample])


def verdicts(db: Db, sample: str, *, aspects: Sequence[str]) -> pd.DataFrame:
    """Each item whose post is still stored. Its stratum's `population` shrinks as the items do."""
    query = f"""
        WITH drawn AS (
            SELECT item, stays,
                   CASE WHEN kept AND list_contains(?, aspect) THEN {Fate.COUNTED}
                        WHEN kept THEN {Fate.KEPT}
                        WHEN candidate THEN {Fate.DROPPED} ELSE {Fate.PASSED_OVER} END AS fate,
                   population * avg(stays::INTEGER) OVER (PARTITION BY kept, candidate)
                       AS population
            FROM (SELECT *, item IN (SELECT item FROM {_SENTENCES}) AS stays FROM sample_items)
            WHERE sample = ?
        )
        FROM drawn LEFT JOIN verdicts USING (item) WHERE stays ORDER BY item
    """
    return frame(db, query, [list(aspects), sample, sample])


def fates(
    db: Db, sample: str, criteria: Criteria, *, stances: Sequence[str], by: str | None
) -> pd.DataFrame:
    """What the instrument made of a selection's sentences, whatever people have corrected.

    These are the counted statements, and the other sentences of the authors who are in the sample.
    Each has its `item`, if it is there, and its `value` of the attribute `by`.
    """
    where, values = criteria.where()
    shared = 'source, post_id, created_at, period, author, "group", term, sentence'
    query = f"""
        WITH sampled AS (
            SELECT {shared}, item, candidate FROM {_SENTENCES} JOIN sample_items USING (item)
        ), found AS (
            SELECT f.* EXCLUDE (source, "group", term)
                       REPLACE (hash(f.term, f.sentence) AS sentence),
                   f.source, item, coalesce(f.author, f.post_id) AS speaker
            FROM (
                SELECT {shared}, position, fingerprint, stance, {", ".join(AXES)},
                       CASE WHEN counted THEN {Fate.COUNTED}
                            WHEN is_statement AND list_contains(?, stance) THEN {Fate.KEPT}
                            ELSE {Fate.DROPPED} END AS fate
                FROM candidates WHERE {where}
                UNION ALL BY NAME
                SELECT {shared}, {Fate.PASSED_OVER} AS fate FROM sampled
                WHERE NOT candidate AND {where}
            ) f LEFT JOIN sampled s ON (f."group", f.term, f.sentence, fate < {Fate.PASSED_OVER})
                = (s."group", s.term, s.sentence, candidate)
        )
        SELECT * EXCLUDE (position, speaker) FROM found
        LEFT JOIN (SELECT source, post_id, value FROM attributes WHERE name = ?)
        USING (source, post_id)
        LEFT JOIN (
            SELECT source, post_id, hash(value)::DOUBLE AS thread FROM attributes
            WHERE name = '{THREAD}'
        ) USING (source, post_id)
        WHERE fate = {Fate.COUNTED} OR speaker IN (SELECT speaker FROM found WHERE item IS NOT NULL)
        ORDER BY created_at, post_id, position, item
    """
    return frame(db, query, [sample, list(stances), *values, *values, by])
