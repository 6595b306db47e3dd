"""How each live source stands."""

from datetime import UTC, datetime
from typing import Any

from stereometer.config.sources import XSettings
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.monitor_lock import is_monitored
from stereometer.storage import cursors, gaps, spend
from stereometer.storage.store import Db


def source_status(folder: StudyFolder, *, now: datetime) -> list[dict[str, Any]]:
    """One JSON-ready entry for each source in study.toml.

    `state` is the reason of the open gap, which `detail` explains. With none, it is "collecting"
    or "stopped". Every post before `read_until` has been asked for. `deletions_failing` is None
    unless the check for deletions is failing, and `spend` is None where reading is free.
    """
    if not folder.config.sources:
        return []
    usual = "collecting" if is_monitored(folder) else "stopped"
    entries = []
    with folder.store.read() as db:
        troubles = gaps.still_open(db)
        failures = cursors.failed_checks(db, folder.config)
        failing = {each.source: each for each in failures if not each.is_over}
        for name, settings in folder.config.sources.items():
            contact, gap = cursors.contact(db, name), troubles.get(name)
            position, failure = cursors.read_until(db, name), failing.get(name)
            entries.append(
                {
                    "name": name,
                    "kind": settings.kind,
                    "state": gap.reason if gap else usual,
                    "detail": gap.detail if gap else "",
                    "last_contact": contact and contact.last_at.isoformat(timespec="seconds"),
                    "read_until": position and position.isoformat(timespec="seconds"),
                    "posts_seen": contact.seen if contact else 0,
                    "unreadable": contact.unreadable if contact else 0,
                    "deletions_checked": cursors.get(db, name, cursors.DELETIONS).get("checked"),
                    "deletions_failing": failure
                    and {"since": failure.started_at.isoformat(), "detail": failure.detail},
                    "spend": _spend(db, name, settings, now)
                    if isinstance(settings, XSettings)
                    else None,
                }
            )
    return entries


def _spend(db: Db, name: str, settings: XSettings, now: datetime) -> dict[str, float]:
    spent = spend.read(db, name, now.astimezone(UTC).date())
    return {
        "posts_today": spent.day,
        "daily_cap": settings.daily_cap,
        "dollars_today": round(spent.day * settings.dollars_per_post, 3),
        "posts_this_month": spent.month,
        "monthly_cap": settings.monthly_cap,
        "dollars_this_month": round(spent.month * settings.dollars_per_post, 3),
    }
