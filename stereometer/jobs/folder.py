"""A study's folder, opened: its settings, its key and its database."""

import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path

from stereometer.config.reading import CONFIG_NAME, read_config
from stereometer.config.schema import Config
from stereometer.config.writing import to_toml
from stereometer.errors import StereometerError
from stereometer.storage import counts, meta
from stereometer.storage.store import Store

DATABASE_NAME = "study.duckdb"
KEY_NAME = "pseudonym.key"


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
        path.mkdir(parents=True, exist_ok=True)
        (path / CONFIG_NAME).write_text(to_toml(config), encoding="utf-8")
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> "StudyFolder":
        """A folder with only a study.toml gets its database and its key here."""
        config = read_config(path)
        path = path.resolve()
        folder = cls(path, config, Store(path / DATABASE_NAME))
        folder.store.upgrade()
        with folder.store.read() as db:
            period, has_key = meta.get(db, "period"), meta.get(db, "key_check") is not None
            changed = period not in (None, config.period) and counts.has_posts(db)
        if changed:
            raise StereometerError(
                f'{path / CONFIG_NAME}: period = "{config.period}": This study holds data by '
                f'{period}. Set it back to "{period}", or replay into a new study.'
            )
        if not has_key:
            folder._make_key()
        return folder

    @property
    def reports(self) -> Path:
        return self.path / "reports"

    @property
    def private_reports(self) -> Path:
        """Pages that quote posts. Erasing any text removes them all."""
        return self.reports / "private"

    @property
    def terms(self) -> dict[str, list[str]]:
        """Each group's. When they change, an archive has to be read again."""
        return {name: sorted(group.terms) for name, group in sorted(self.config.groups.items())}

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


def _key_check(key: bytes) -> str:
    return hashlib.sha256(b"check" + key).hexdigest()[:16]
