"""A study's folder, opened: its settings, its key and its database."""

import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path

from stereometer.config.reading import CONFIG_NAME, read_config
from stereometer.config.schema import Config
from stereometer.config.writing import to_toml
from stereometer.errors import StereometerError
from stereometer.reports import ownership
from stereometer.storage import counts, meta
from stereometer.storage.files import DatabaseFiles, can_write
from stereometer.storage.store import DatabaseLost, Store

DATABASE_NAME = "study.duckdb"
KEY_NAME = "pseudonym.key"
REPORTS_NAME = "reports"
SUPERSEDED_NAME = "superseded"
MONITOR_LOCK_NAME = "monitor.lock"
MONITOR_OWNER_NAME = "monitor.owner"


@dataclass(frozen=True)
class StudyFolder:
    path: Path
    config: Config
    store: Store

    @classmethod
    def create(cls, path: Path, config: Config) -> "StudyFolder":
        if path.is_file():
            raise StereometerError(f"{path} is a file. Name a new folder for the study.")
        for name in (CONFIG_NAME, DATABASE_NAME):
            if (path / name).exists():
                raise StereometerError(
                    f"{path} already holds a study ({name}). Edit its {CONFIG_NAME}, or choose "
                    "another folder."
                )
        if _has_had_database(path, config):
            raise StereometerError(
                f"{path} holds what is left of another study: its key or its reports. Choose "
                "another folder."
            )
        path.mkdir(parents=True, exist_ok=True)
        (path / CONFIG_NAME).write_text(to_toml(config), encoding="utf-8")
        return cls.open(path)

    @classmethod
    def open(cls, path: Path, *, to_read: bool = False) -> "StudyFolder":
        """A folder with only a study.toml gets its database and its key here.

        A read-only study opens only `to_read`. What is then computed goes in a temporary copy.
        """
        config = read_config(path)
        path = path.resolve()
        database, is_new = path / DATABASE_NAME, not _has_had_database(path, config)
        files = DatabaseFiles.behind(database)
        if files.is_missing and not is_new:
            raise DatabaseLost(database)
        needed = (path, files.database.parent, files.database, files.wal, files.lock)
        fixed = next((each for each in needed if not can_write(each)), None)
        if fixed and (files.is_missing or not to_read):
            raise StereometerError(
                f"{fixed} is read-only, and this has to change the study. Get permission to "
                "write to it, or work on a copy of the study's folder."
            )
        folder = cls(path, config, Store(database, read_only=fixed is not None))
        folder.store.upgrade(create=is_new)
        folder.refuse_if_emptied()
        with folder.store.read() as db:
            period, has_key = meta.get(db, "period"), meta.get(db, "key_check") is not None
            changed = period not in (None, config.period) and counts.has_posts(db)
        if changed:
            raise StereometerError(
                f'{path / CONFIG_NAME}: period = "{config.period}": This study holds data by '
                f'{period}. Set it back to "{period}", or replay into a new study.'
            )
        if not has_key and not fixed:
            folder._make_key()
        return folder

    @property
    def reports(self) -> Path:
        return self.path / REPORTS_NAME

    @property
    def private_reports(self) -> Path:
        """Pages that quote posts. Erasing any text removes them all."""
        return self.reports / ownership.PRIVATE_NAME

    @property
    def terms(self) -> dict[str, list[str]]:
        """Each group's. When they change, an archive has to be read again."""
        return {name: sorted(group.terms) for name, group in sorted(self.config.groups.items())}

    def refuse_if_emptied(self) -> None:
        """Pages of periods, beside a database that never held anything, came from another."""
        with self.store.read() as db:
            is_unused = counts.is_unused(db)
        if is_unused and ownership.period_pages(self.reports, self.config.period):
            raise DatabaseLost(self.store.path)

    def key(self) -> bytes:
        path = self.path / KEY_NAME
        key = path.read_bytes().strip() if path.exists() else b""
        with self.store.read() as db:
            expected = meta.get(db, "key_check")
        if _key_check(key) != expected:
            raise StereometerError(
                f"{path} is missing, or is not the key this study began with. Restore it from a "
                "backup: with another key, each author would count as two."
            )
        return key

    def _make_key(self) -> None:
        path = self.path / KEY_NAME
        with self.store.write() as db:
            if not path.exists() or not path.read_bytes().strip():
                path.touch(mode=0o600)
                path.write_text(secrets.token_hex(32) + "\n", encoding="ascii")
            meta.put(db, "key_check", _key_check(path.read_bytes().strip()))


def own_files(study: Path) -> list[Path]:
    """The files and folders that a study keeps for itself, but for its reports, behind any link."""
    names = (CONFIG_NAME, KEY_NAME, SUPERSEDED_NAME, MONITOR_LOCK_NAME, MONITOR_OWNER_NAME)
    database = study / DATABASE_NAME
    return [
        *((study / name).resolve() for name in names),
        *DatabaseFiles(database).all,
        *DatabaseFiles.behind(database).all,
    ]


def _has_had_database(study: Path, config: Config) -> bool:
    """A key alone does not show it: a new study may be given another's, to share pseudonyms."""
    database = study / DATABASE_NAME
    files = DatabaseFiles.behind(database)
    was_opened = files.lock.exists() or database.is_symlink()
    return (
        ((study / KEY_NAME).exists() and was_opened)
        or files.wal.exists()
        or bool(ownership.period_pages(study / REPORTS_NAME, config.period))
    )


def _key_check(key: bytes) -> str:
    return hashlib.sha256(b"check" + key).hexdigest()[:16]
