"""The key that turns authors into pseudonyms. The database holds only a check of it."""

import hashlib
import secrets
from pathlib import Path

from stereometer.errors import StereometerError
from stereometer.storage import meta
from stereometer.storage.store import Db

CHECK = "key_check"


def has_key(db: Db) -> bool:
    return meta.get(db, CHECK) is not None


def adopt_key(db: Db, path: Path) -> None:
    """The one in this file, or else a new one."""
    if not _contents(path):
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32) + "\n", encoding="ascii")
    meta.put(db, CHECK, _check(_contents(path)))


def read_key(db: Db, path: Path) -> bytes:
    key = _contents(path)
    if _check(key) != meta.get(db, CHECK):
        raise StereometerError(
            f"{path} is missing, or is not the key this study began with. Restore it from a "
            "backup: with another key, each author would count as two."
        )
    return key


def _contents(path: Path) -> bytes:
    return path.read_bytes().strip() if path.exists() else b""


def _check(key: bytes) -> str:
    return hashlib.sha256(b"check" + key).hexdigest()[:16]
