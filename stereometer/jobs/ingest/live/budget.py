"""A source's caps on paid reads. A read is booked before it is made, so a kill can't hide it."""

from datetime import UTC, datetime

from stereometer.collector.live.x_search import SMALLEST_PAGE, CapReached
from stereometer.config.sources import XSettings
from stereometer.storage import spend
from stereometer.storage.store import Store


class StoredBudget:
    def __init__(self, store: Store, name: str, settings: XSettings) -> None:
        self._store = store
        self._name = name
        self._settings = settings
        self._day = datetime.now(UTC).date()
        self._booked = 0

    def reserve(self, posts: int, *, shared_by: int) -> int:
        self._day = datetime.now(UTC).date()
        with self._store.write() as db:
            spent = spend.read(db, self._name, self._day)
            caps = {
                "monthly_cap": self._settings.monthly_cap - spent.month,
                "daily_cap": self._settings.daily_cap - spent.day,
            }
            for cap, left in caps.items():
                if left < SMALLEST_PAGE:
                    raise CapReached(
                        "budget",
                        f"The {cap} of {getattr(self._settings, cap):,} posts is spent. Raise it "
                        "in study.toml and start again, or wait until it renews.",
                    )
            self._booked = min(posts, max(SMALLEST_PAGE, min(caps.values()) // shared_by))
            spend.add(db, self._name, self._day, self._booked)
        return self._booked

    def settle(self, posts: int) -> None:
        if posts != self._booked:
            with self._store.write() as db:
                spend.add(db, self._name, self._day, posts - self._booked)
