"""Short turns at the database, so that a monitor and any other command can share it.

DuckDB lets one process at a time have a file open for writing, and then no reader. So nobody
keeps it open: each read or transaction takes the study's lock, opens the file and closes it.
Turns do not nest, and slow work belongs outside them.
"""

import re
import shutil
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from stereometer.errors import StereometerError
from stereometer.storage import migrations
from stereometer.storage.files import DatabaseFiles

Db = duckdb.DuckDBPyConnection

_TURN_WAIT_SECONDS = 900
_OUTSIDER_WAIT_SECONDS = 30
_POLL_SECONDS = 0.02
# DuckDB caches every block that it scans, so a monitor's memory would grow with its study. Each
# thread needs a share of the limit.
_WRITER_LIMITS = "SET memory_limit = '1GB'; SET threads = least(4, current_setting('threads'))"
# What DuckDB says, since it gives these no type of their own. The second is from Windows.
_LOCKED = re.compile("Could not set lock|File is already open in")
_DAMAGED = re.compile(
    "Corrupt database file|not a valid DuckDB database|Could not read enough bytes"
    "|Failure while replaying WAL|Serialization Error"
)
_INTERRUPTED = re.compile(r"\AQuery interrupted|KeyboardInterrupt:")
_WAYS_BACK = (
    "Put it back, or restore a backup. Or, to start afresh, copy only study.toml to a new folder "
    "and replay your archives there."
)


class StorageError(StereometerError):
    """The database could not be reached or written. What was committed before is safe."""


class DatabaseLost(StorageError):
    """Takes the database's path."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} is missing or empty, but this study has had a database. Nothing was "
            f"changed. {_WAYS_BACK}"
        )


class Store:
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        """If `read_only`, the first write makes a temporary copy, which lasts as long as this."""
        self.path = path
        self.files = DatabaseFiles.behind(path)
        self._used = self.files
        self._is_untouchable = read_only
        if read_only and self.files.is_misread:
            self._move_to_copy()

    def upgrade(self, *, create: bool = False) -> None:
        """Bring the database up to this release's format. With `create`, there need be none."""
        with self._turn():
            if create and self._used.is_missing:
                # Built aside, so that a kill cannot leave half a database in its place.
                with (
                    self._used.replacement() as spare,
                    spare.within_reach() as path,
                    closing(self._connect(path)) as db,
                ):
                    migrations.migrate(db, self.path)
                return
            with self._open(read_only=True, blank=create) as db:
                if migrations.is_current(db, self.path):
                    return
        with self._turn(writing=True), self._open(blank=create) as db:
            migrations.migrate(db, self.path)

    @contextmanager
    def read(self) -> Iterator[Db]:
        with self._turn(), self._open(read_only=True) as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        """One transaction, committed whole or not at all."""
        with self._turn(writing=True), self._open() as db:
            # A newer release may have upgraded the study under a long-running monitor.
            migrations.is_current(db, self.path)
            db.execute(_WRITER_LIMITS)
            db.begin()
            yield db
            db.commit()

    def compact(self, *, after: Callable[[Db], None]) -> None:
        """Rewrite the file, since DuckDB leaves deleted rows in its bytes.

        `after` edits the copy, so that its change and the rewrite take effect together.
        """
        with (
            self._turn(writing=True),
            self._used.replacement() as spare,
            spare.within_reach() as path,
            self._open() as db,
        ):
            db.execute("CHECKPOINT")
            name = db.execute("SELECT current_database()").fetchall()[0][0].replace('"', '""')
            db.execute("ATTACH '{}' AS \"the.spare\"".format(str(path).replace("'", "''")))
            self._used.give_access(path)
            db.execute(f'COPY FROM DATABASE "{name}" TO "the.spare"; USE "the.spare"')
            after(db)
            db.execute('CHECKPOINT "the.spare"')

    def _move_to_copy(self) -> None:
        if self.files.is_missing:
            raise DatabaseLost(self.path)
        folder = Path(tempfile.mkdtemp(prefix="stereometer-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        # While we have it open, its owner's monitor waits, and cannot write under the copy.
        with nullcontext() if self.files.is_misread else self._open(read_only=True):
            self._used = self.files.copy_to(folder)
        self._is_untouchable = False

    @contextmanager
    def _turn(self, *, writing: bool = False) -> Iterator[None]:
        with self._explained(), ExitStack() as held:
            if self._is_untouchable and writing:
                self._move_to_copy()
            if not self._is_untouchable:
                # The lock would make the folder, in the place of a disk that is not connected.
                if not self._used.database.parent.is_dir():
                    raise DatabaseLost(self.path)
                for lock in map(FileLock, self._used.locks()):
                    held.enter_context(
                        lock.acquire(timeout=_TURN_WAIT_SECONDS, poll_interval=_POLL_SECONDS)
                    )
                self._used.finish_replacement()
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise StorageError(
                f"Another command has held {self.path} for {_TURN_WAIT_SECONDS // 60} minutes. "
                "Let it finish or stop it, then try again."
            ) from None
        except (duckdb.Error, RuntimeError, OSError) as error:
            if _INTERRUPTED.search(str(error)):
                raise KeyboardInterrupt from None
            if damage := _DAMAGED.search(str(error)):
                raise StorageError(
                    f"{self.path} is damaged ({damage[0]}), and was left as it is. {_WAYS_BACK}"
                ) from None
            if isinstance(error, duckdb.OperationalError | duckdb.FatalException):
                raise StorageError(
                    f"Could not use {self.path}: {error}. What was committed before is safe. "
                    "Check that you may use the file, and that the disk has room."
                ) from None
            raise

    @contextmanager
    def _open(self, *, read_only: bool = False, blank: bool = False) -> Iterator[Db]:
        """DuckDB would make a new database in the place of a lost one."""
        if self._used.is_missing:
            raise DatabaseLost(self.path)
        with (
            self._used.within_reach() as path,
            closing(self._connect(path, read_only=read_only)) as db,
        ):
            if not blank and not migrations.stored_version(db):
                raise DatabaseLost(self.path)
            yield db

    def _connect(self, path: Path, *, read_only: bool = False) -> Db:
        deadline = time.monotonic() + _OUTSIDER_WAIT_SECONDS
        while True:
            try:
                db = duckdb.connect(
                    path, read_only=read_only, config={"autoinstall_known_extensions": False}
                )
            except (duckdb.IOException, duckdb.ConnectionException) as error:
                if isinstance(error, duckdb.IOException) and not _LOCKED.search(str(error)):
                    raise
                if time.monotonic() > deadline:
                    raise StorageError(
                        f"Another program has {self.path} open. Close it there, and use "
                        "`stereometer export` or Study.table() to read a study in use."
                    ) from None
                time.sleep(_POLL_SECONDS * 10)
            else:
                db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
                return db
