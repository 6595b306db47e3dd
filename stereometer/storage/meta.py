"""Single named values: facts fixed when the study began, and flags."""

from stereometer.storage.store import Db


def get(db: Db, key: str) -> str | None:
    rows = db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchall()
    return rows[0][0] if rows else None


def put(db: Db, key: str, value: str) -> None:
    drop(db, key)
    db.execute("INSERT INTO meta VALUES (?, ?)", [key, value])


def drop(db: Db, key: str) -> None:
    db.execute("DELETE FROM meta WHERE key = ?", [key])
