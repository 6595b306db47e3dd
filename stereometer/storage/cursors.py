"""Where each live source has got to, and when it was last heard from."""

import json
from datetime import datetime

from stereometer.config.schema import Config
from stereometer.records.live import Contact, Cursor, FailedCheck
from stereometer.storage.store import Db

COLLECTION = "collection"
DELETIONS = "deletions"


def get(db: Db, source: str, task: str) -> Cursor:
    query = "SELECT cursor FROM cursors WHERE source = ? AND task = ?"
    rows = db.execute(query, [source, task]).fetchall()
    return dict(json.loads(rows[0][0])) if rows else {}


def put(db: Db, source: str, task: str, cursor: Cursor) -> None:
    query = """
        MERGE INTO cursors USING (SELECT ? AS source, ? AS task, ? AS cursor) USING (source, task)
        WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT
    """
    db.execute(query, [source, task, json.dumps(cursor)])


def read_until(db: Db, source: str) -> datetime | None:
    """Every post before this has been asked for. None before a source has a position."""
    cursor = get(db, source, COLLECTION)
    # A stream has the time of its last event, and a polled source that of its last whole poll.
    position = cursor.get("reached") or cursor.get("until")
    return datetime.fromisoformat(position) if position else None


def failed_checks(db: Db, config: Config) -> list[FailedCheck]:
    """Oldest first for each source. The failure of a check that is no longer asked for is over."""
    query = "SELECT source, cursor FROM cursors WHERE task = ? ORDER BY source"
    return [
        FailedCheck(
            source,
            datetime.fromisoformat(each["since"]),
            datetime.fromisoformat(each["last"]),
            each["over"] or not getattr(config.sources.get(source), "check_deletions", False),
            each["detail"],
        )
        for source, cursor in db.execute(query, [DELETIONS]).fetchall()
        for each in json.loads(cursor).get("failures", [])
    ]


def contact(db: Db, source: str) -> Contact | None:
    query = "SELECT * EXCLUDE (source) FROM contacts WHERE source = ?"
    rows = db.execute(query, [source]).fetchall()
    return Contact(*rows[0]) if rows else None


def note_contact(db: Db, source: str, *, seen: int, unreadable: int, now: datetime) -> None:
    db.execute(
        """
        MERGE INTO contacts USING (
            SELECT $source AS source, $now AS first_at, $now AS last_at, $now AS last_post_at,
                   $seen AS seen, $unreadable AS unreadable
        ) AS new
        USING (source)
        WHEN MATCHED THEN UPDATE SET
            last_at = new.last_at,
            last_post_at = if(new.seen > 0, new.last_post_at, contacts.last_post_at),
            seen = contacts.seen + new.seen,
            unreadable = contacts.unreadable + new.unreadable
        WHEN NOT MATCHED THEN INSERT
        """,
        {"source": source, "now": now, "seen": seen, "unreadable": unreadable},
    )
