"""A study's folder, opened: its settings, its key and its database."""

from dataclasses import dataclass
from pathlib import Path

from stereometer.config.reading import CONFIG_NAME, read_config
from stereometer.config.schema import Config
from stereometer.config.writing import to_toml
from stereometer.errors import StereometerError
from stereometer.jobs import keys
from stereometer.jobs.layout import DATABASE_NAME, KEY_NAME, REPORTS_NAME, has_had_database
from stereometer.reports import ownership
from stereometer.storage import counts, meta
from stereometer.storage.files import DatabaseFiles, can_write
from stereometer.storage.store import DatabaseLost, Db, Store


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
        if has_had_database(path, config.period):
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
        database, is_new = path / DATABASE_NAME, not has_had_database(path, config.period)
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
        with folder.store.read() as db:
            folder.refuse_if_emptied(db)
            period, has_key = meta.get(db, "period"), keys.has_key(db)
            changed = period not in (None, config.period) and counts.has_posts(db)
        if changed:
            raise StereometerError(
                f'{path / CONFIG_NAME}: period = "{config.period}": This study holds data by '
                f'{period}. Set it back to "{period}", or replay into a new study.'
            )
        if not has_key and not fixed:
            with folder.store.write() as db:
                keys.adopt_key(db, path / KEY_NAME)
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

    def page(self, name: str, *, private: bool = False) -> Path:
        return (self.private_reports if private else self.reports) / f"{name}.html"

    def refuse_if_emptied(self, db: Db) -> None:
        """Pages of periods, beside a database that never held anything, came from another."""
        if counts.is_unused(db) and ownership.period_pages(self.reports, self.config.period):
            raise DatabaseLost(self.store.path)

    def key(self) -> bytes:
        with self.store.read() as db:
            return keys.read_key(db, self.path / KEY_NAME)
