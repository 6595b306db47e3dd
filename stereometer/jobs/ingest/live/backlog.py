"""How far each live source has been read, and what has to wait for the rest."""

from datetime import datetime, timedelta

from stereometer.jobs.folder import StudyFolder
from stereometer.periods import Period
from stereometer.storage import cursors
from stereometer.storage.store import Db

_STUCK = "stuck"
# Retention is a promise too, so a source that gets no further holds it up only this long.
_PATIENCE = timedelta(days=7)


def note_trouble(db: Db, source: str, *, now: datetime) -> None:
    """Remember since when the source has got no further."""
    position = str(cursors.read_until(db, source))
    if cursors.get(db, source, _STUCK).get("position") != position:
        cursors.put(db, source, _STUCK, {"position": position, "since": now.isoformat()})


def would_freeze_unread(folder: StudyFolder, *, now: datetime) -> bool:
    """Whether retention is due for a period whose posts a source may still bring."""
    config = folder.config
    if (keep := config.retention) is None:
        return False
    with folder.store.read() as db:
        return any(
            Period.containing(position, config.period).is_closed(now=now, grace=keep)
            for source in config.sources
            if (position := cursors.read_until(db, source))
            if not _is_given_up(db, source, position, now)
        )


def _is_given_up(db: Db, source: str, position: datetime, now: datetime) -> bool:
    stuck = cursors.get(db, source, _STUCK)
    is_still = stuck.get("position") == str(position)
    return is_still and now - datetime.fromisoformat(stuck["since"]) > _PATIENCE
