"""The database's files where they really lie, behind any link, and how to replace them."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from stereometer.errors import StereometerError

# DuckDB takes `?` for the start of a query and `\` for a separator, and needs valid Unicode.
_MISREAD = re.compile(r"[?\\\ud800-\udfff]")


@dataclass(frozen=True)
class DatabaseFiles:
    database: Path

    @classmethod
    def behind(cls, path: Path) -> "DatabaseFiles":
        return cls(Path(os.path.realpath(path)))

    @property
    def wal(self) -> Path:
        return Path(f"{self.database}.wal")

    @property
    def lock(self) -> Path:
        return self._beside("lock")

    @property
    def all(self) -> list[Path]:
        """Every name that may be in use. The one that ends in .tmp is a folder."""
        return [self.lock, self._old, *self._of_duckdb, *self._spare._of_duckdb]

    @property
    def is_missing(self) -> bool:
        return not self.database.is_file() or not self.database.stat().st_size

    @property
    def is_misread(self) -> bool:
        return _is_misread(self.database)

    def locks(self) -> list[Path]:
        """Hard links cannot find each other's folders, so they also share a lock by inode."""
        with suppress(FileNotFoundError):
            if (stat := self.database.stat()).st_nlink > 1:
                name = f"stereometer-{stat.st_dev}-{stat.st_ino}.lock"
                return [self.lock, Path(tempfile.gettempdir(), name)]
        return [self.lock]

    def copy_to(self, folder: Path) -> "DatabaseFiles":
        copy = DatabaseFiles.behind(folder / "study.duckdb")
        if self.wal.exists():
            shutil.copyfile(self.wal, copy.wal)
        # Last, since closing the file gives up the lock that DuckDB holds on it.
        shutil.copyfile(self.database, copy.database)
        return copy

    @contextmanager
    def within_reach(self) -> Iterator[Path]:
        """A path that DuckDB reads rightly: this one, or a hard link to it in a folder above."""
        if not self.is_misread:
            yield self.database
            return
        above = next(folder for folder in self.database.parents if not _is_misread(folder))
        digest = hashlib.sha256(os.fsencode(self.database)).hexdigest()[:16]
        link = DatabaseFiles(above / f".stereometer-{digest}" / "study.duckdb")
        pairs = [(self.database, link.database), (self.wal, link.wal)]
        folder = link.database.parent
        shutil.rmtree(folder, ignore_errors=True)  # what a kill left
        try:
            folder.mkdir(mode=0o700)
            for real, linked in pairs:
                if real.exists():
                    linked.hardlink_to(real)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise StereometerError(
                f"DuckDB cannot read the name of {self.database.parent}, and a link to it could "
                f"not be made in {above}: {error.strerror}. Rename the folder, without ? or \\."
            ) from None
        try:
            yield link.database
        finally:
            if not link.wal.exists():
                self.wal.unlink(missing_ok=True)
            for real, linked in pairs:
                if linked.exists():
                    linked.replace(real)
            shutil.rmtree(folder)

    @contextmanager
    def replacement(self) -> Iterator["DatabaseFiles"]:
        """A spare to build, which then takes the database's place, whole or not at all."""
        spare = self._spare
        _remove(spare._of_duckdb)
        try:
            yield spare
            if not self.is_missing and self.database.stat().st_nlink > 1:
                self._old.hardlink_to(self.database)
            spare.database.replace(self.database)
        finally:
            _remove(spare._of_duckdb)
        _remove(self._of_duckdb[1:])
        self.finish_replacement()

    def finish_replacement(self) -> None:
        """Put the new bytes in the file that other hard links still name, and rejoin them."""
        if not self._old.exists() or self.is_missing:
            return
        if not self._old.samefile(self.database):
            shutil.copyfile(self.database, self._old)
            with self._old.open("rb+") as file:
                os.fsync(file.fileno())
            self._old.replace(self.database)
        self._old.unlink(missing_ok=True)

    def give_access(self, other: Path) -> None:
        """The same mode, and the same owner and group as far as the system allows."""
        stat = self.database.stat()
        if hasattr(os, "chown"):
            for owner in (-1, stat.st_uid):
                with suppress(PermissionError):
                    os.chown(other, owner, stat.st_gid)
        with suppress(PermissionError):  # a disk that has no modes
            other.chmod(stat.st_mode)

    @property
    def _of_duckdb(self) -> list[Path]:
        endings = ("", ".wal", ".wal.checkpoint", ".wal.recovery", ".tmp")
        return [Path(f"{self.database}{ending}") for ending in endings]

    @property
    def _spare(self) -> "DatabaseFiles":
        return DatabaseFiles(self._beside("new"))

    @property
    def _old(self) -> Path:
        return self._beside("relinking")

    def _beside(self, ending: str) -> Path:
        return self.database.with_name(f"{self.database.name.removesuffix('.duckdb')}.{ending}")


def can_write(path: Path) -> bool:
    """Whether a file or folder can be changed or, if it is not there, made."""
    return os.access(next(each for each in (path, *path.parents) if each.exists()), os.W_OK)


def _is_misread(path: Path) -> bool:
    return any(_MISREAD.search(part) for part in path.parts[1:])


def _remove(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
