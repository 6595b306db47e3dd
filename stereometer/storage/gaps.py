"""Times in which a live source was not read."""

from dataclasses import replace
from datetime import datetime

import pandas as pd

from stereometer.records.live import Gap
from stereometer.storage.queries import frame
from stereometer.storage.store import Db


def read(db: Db) -> pd.DataFrame:
    """Columns: source, reason, started_at, ended_at (null while open), detail, filled.

    A gap is `filled` if its posts were fetched afterwards, so that the data has no hole there.
    Source, reason and start identify a gap, and never change.
    """
    return frame(db, "FROM gaps ORDER BY started_at, source, reason")


def unfilled(db: Db, *, now: datetime) -> dict[str, list[tuple[datetime, datetime]]]:
    """The start and end of each hole in each source's data. One that is open ends `now`."""
    query = """
        SELECT source, list((started_at, coalesce(ended_at, ?)) ORDER BY started_at, reason)
        FROM gaps WHERE NOT filled GROUP BY source ORDER BY source
    """
    return dict(db.execute(query, [now]).fetchall())


def still_open(db: Db) -> dict[str, Gap]:
    query = "SELECT source, reason, started_at, ended_at, detail FROM gaps WHERE ended_at IS NULL"
    rows = db.sql(query).to_arrow_table().to_pylist()
    return {row.pop("source"): Gap(**row) for row in rows}


def add(db: Db, source: str, gap: Gap) -> None:
    """Record a gap. One that is already there takes the new end and detail."""
    remove(db, source, gap)
    values = [source, gap.reason, gap.started_at, gap.ended_at, gap.detail]
    db.execute("INSERT INTO gaps VALUES (?, ?, ?, ?, ?, false)", values)


def remove(db: Db, source: str, gap: Gap) -> None:
    key = [source, gap.reason, gap.started_at]
    db.execute("DELETE FROM gaps WHERE source = ? AND reason = ? AND started_at = ?", key)


def keep_open(db: Db, source: str, gap: Gap, *, now: datetime) -> bool:
    """Make this the source's open gap. Returns False if one with its reason was open already."""
    current = still_open(db).get(source)
    if current and current.reason == gap.reason:
        if current.detail != gap.detail:
            add(db, source, replace(current, detail=gap.detail))
        return False
    if current:
        close(db, source, at=now)
    add(db, source, replace(gap, started_at=now) if current else gap)
    return True


def unbroken(db: Db, source: str) -> list[Gap]:
    """The open gap, then each earlier one that gave way to the next when the reason changed."""
    query = """
        SELECT reason, started_at, ended_at, detail FROM gaps
        WHERE source = ? AND reason != 'missed' AND NOT filled
        ORDER BY ended_at DESC NULLS FIRST, started_at DESC
    """
    found: list[Gap] = []
    for row in db.execute(query, [source]).fetchall():
        if (gap := Gap(*row)).ended_at != (found[-1].started_at if found else None):
            break
        found.append(gap)
    return found


def mark_filled(db: Db, source: str, gap: Gap) -> None:
    query = "UPDATE gaps SET filled = true WHERE source = ? AND reason = ? AND started_at = ?"
    db.execute(query, [source, gap.reason, gap.started_at])


def close(db: Db, source: str, *, at: datetime) -> None:
    db.execute(
        "UPDATE gaps SET ended_at = greatest(started_at, ?) WHERE source = ? AND ended_at IS NULL",
        [at, source],
    )


def fill(db: Db, source: str, *, start: datetime, end: datetime) -> None:
    """Every post from `start` to `end` has now been fetched."""
    db.execute(
        "UPDATE gaps SET filled = true WHERE source = ? AND started_at >= ? AND ended_at <= ?",
        [source, start, end],
    )
