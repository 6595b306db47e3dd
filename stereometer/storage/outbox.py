"""Which events are to be notified, and how far each has got with each target."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from stereometer.storage.store import Db


@dataclass(frozen=True, slots=True)
class Delivery:
    """The attempts to send one event to one target. `retry_at` is None once one succeeded."""

    failures: int
    retry_at: datetime | None


def announced(db: Db) -> set[tuple[str, str]]:
    return set(db.execute("SELECT source, period FROM announced").fetchall())


def events(db: Db) -> dict[str, bool]:
    """Every event ever queued, and whether it is done."""
    return dict(db.execute("SELECT event, done FROM outbox").fetchall())


def queue(
    db: Db, new_events: Collection[str], periods: Collection[tuple[str, str]], *, done: bool
) -> None:
    """Add events, and mark these sources' periods as announced."""
    db.execute("INSERT INTO outbox SELECT unnest(?::VARCHAR[]), ?", [list(new_events), done])
    for source, period in periods:
        db.execute("INSERT INTO announced VALUES (?, ?)", [source, period])


def deliveries(db: Db) -> dict[tuple[str, str], Delivery]:
    """By event and target."""
    rows = db.execute("SELECT event, target, failures, retry_at FROM deliveries").fetchall()
    return {(event, target): Delivery(*rest) for event, target, *rest in rows}


def record(db: Db, event: str, target: str, delivery: Delivery) -> None:
    db.execute("DELETE FROM deliveries WHERE event = ? AND target = ?", [event, target])
    db.execute(
        "INSERT INTO deliveries VALUES (?, ?, ?, ?)",
        [event, target, delivery.failures, delivery.retry_at],
    )


def finish(db: Db, finished: Collection[str]) -> None:
    among = "list_contains(?::VARCHAR[], event)"
    db.execute(f"UPDATE outbox SET done = true WHERE {among}", [list(finished)])
    db.execute(f"DELETE FROM deliveries WHERE {among}", [list(finished)])
