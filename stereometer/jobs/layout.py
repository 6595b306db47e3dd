"""The files that a study keeps in its folder."""

from pathlib import Path

from stereometer.config.reading import CONFIG_NAME
from stereometer.reports import ownership
from stereometer.storage.files import DatabaseFiles

DATABASE_NAME = "study.duckdb"
KEY_NAME = "pseudonym.key"
REPORTS_NAME = "reports"
SUPERSEDED_NAME = "superseded"
MONITOR_LOCK_NAME = "monitor.lock"
MONITOR_OWNER_NAME = "monitor.owner"
# Hidden, so that a replay of the whole folder passes over it.
WORK_NAME = ".stereometer"
JOBS_NAME, UPLOADS_NAME = f"{WORK_NAME}/jobs", f"{WORK_NAME}/uploads"


def own_files(study: Path) -> list[Path]:
    """The files and folders that a study keeps for itself, but for its reports, behind any link."""
    names = (CONFIG_NAME, KEY_NAME, SUPERSEDED_NAME, MONITOR_LOCK_NAME, MONITOR_OWNER_NAME)
    database = study / DATABASE_NAME
    return [
        *((study / name).resolve() for name in names),
        *DatabaseFiles(database).all,
        *DatabaseFiles.behind(database).all,
    ]


def has_had_database(study: Path, kind: str) -> bool:
    """A key alone does not show it: a new study may be given another's, to share pseudonyms."""
    database = study / DATABASE_NAME
    files = DatabaseFiles.behind(database)
    was_opened = files.lock.exists() or database.is_symlink()
    return (
        ((study / KEY_NAME).exists() and was_opened)
        or files.wal.exists()
        or bool(ownership.period_pages(study / REPORTS_NAME, kind))
    )
