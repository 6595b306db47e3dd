"""Statements, read for analysis."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import pandas as pd

from stereometer.records import AXES
from stereometer.records.attributes import SOURCE, THREAD, Where, is_recounted
from stereometer.storage.queries import frame, number
from stereometer.storage.store import Db

_AMONG = "IN (SELECT unnest(?::VARCHAR[]))"


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """Which statements to read. What is left unset narrows nothing, and `end` is excluded."""

    source: str | None = None
    groups: Collection[str] | None = None
    periods: Collection[str] | None = None
    start: datetime | None = None
    end: datetime | None = None
    counted: bool | None = None
    fingerprinted: bool | None = None
    having: Where = ()

    @property
    def counts(self) -> str:
        """The SQL for whether a statement is counted."""
        return "true" if is_recounted(self.having) else "counted"

    def of_posts(self) -> "Criteria":
        """Without the tests that only a statement can pass."""
        having = tuple(each for each in self.having if not each.own)
        return replace(self, groups=None, counted=None, fingerprinted=None, having=having)

    def where(self, post_id: str = "post_id") -> tuple[str, list[object]]:
        tests = {
            "source = ?": self.source,
            f'"group" {_AMONG}': None if self.groups is None else sorted(self.groups),
            f"period {_AMONG}": None if self.periods is None else sorted(self.periods),
            "created_at >= ?": self.start,
            "created_at < ?": self.end,
            f"{self.counts} = ?": self.counted,
            "(fingerprint IS NOT NULL) = ?": self.fingerprinted,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        clauses, values = list(given), list[object](given.values())
        for each in self.having:
            if each.own or each.name == SOURCE:
                clauses.append(f'"{each.name}" {_AMONG}')
            else:
                found = f"SELECT source, post_id FROM attributes WHERE name = ? AND value {_AMONG}"
                clauses.append(f"(source, {post_id}) IN ({found})")
                values.append(each.name)
            values.append(list(each.values))
        return " AND ".join(clauses) or "true", values


def read(
    db: Db,
    criteria: Criteria,
    *,
    sentences: bool = False,
    masked: bool = True,
    attributes: Mapping[str, str] | None = None,
    corrected: bool = True,
) -> pd.DataFrame:
    """Rows of the `statements` view, in a fixed order. `attributes` maps new columns to names.

    `thread` is a number. Where threads are themselves asked about, they are no sample of others,
    and it is empty.
    """
    where, values = criteria.where()
    asked = {*(attributes or {}).values(), *(each.name for each in criteria.having)}
    added = {f"attribute_{at}": column for at, column in enumerate(attributes or {})}
    joins = " ".join(
        f"LEFT JOIN (SELECT source, post_id, value AS {alias} FROM attributes WHERE name = ?) "
        "USING (source, post_id)"
        for alias in added
    )
    view = "statements" if corrected else "uncorrected_statements"
    unwanted = "position" + ", sentence" * (not sentences) + ", masked" * (not masked)
    query = f"""
        SELECT * EXCLUDE ({unwanted}) REPLACE ({criteria.counts} AS counted) FROM {view} {joins}
        LEFT JOIN (
            SELECT source, post_id, hash(value)::DOUBLE AS thread FROM attributes
            WHERE name = '{THREAD}' AND {THREAD not in asked}
        ) USING (source, post_id)
        WHERE {where} ORDER BY created_at, source, post_id, "group", position
    """
    found = frame(db, query, [*(attributes or {}).values(), *values])
    return found.rename(columns=added)


def read_fingerprints(db: Db, criteria: Criteria) -> pd.DataFrame:
    """As little of the statements as it takes to find their copies, with numbers for names."""
    where, values = criteria.where()
    query = f"""
        SELECT period, "group", created_at, hash(post_id) AS post_id, hash(stance) AS stance,
               if(author IS NULL, NULL, hash(author)::DOUBLE) AS author,
               fingerprint, {", ".join(AXES)}
        FROM statements WHERE {where}
    """
    return frame(db, query, values)


def count_by_group(db: Db, criteria: Criteria) -> Counter[str]:
    where, values = criteria.where()
    query = f'SELECT "group", count(*) FROM statements WHERE {where} GROUP BY ALL'
    return Counter(dict(db.execute(query, values).fetchall()))


def first_and_last(db: Db, criteria: Criteria) -> list[datetime]:
    """The times of the first and last posts that mention a group, or none."""
    where, values = criteria.of_posts().where(post_id="id")
    query = f"""
        SELECT unnest([min(created_at), max(created_at)]) AS moment FROM posts
        WHERE {where} AND len(instruments) > 0
    """
    return [each.to_pydatetime() for each in frame(db, query, values)["moment"].dropna()]


def funnel(db: Db, criteria: Criteria) -> tuple[int, pd.DataFrame]:
    """The posts of a source and time that mention a group, and rows like those of `funnel`."""
    where, values = criteria.of_posts().where(post_id="id")
    posts = number(db, f"SELECT count(*) FROM posts WHERE {where} AND len(instruments) > 0", values)
    where, values = criteria.where()
    query = f"""
        SELECT "group", stance, aspect, reason, is_statement,
               is_statement AND {criteria.counts} AS counted, count(*) AS candidates
        FROM judged WHERE {where} GROUP BY ALL ORDER BY ALL
    """
    return posts, frame(db, query, values)
