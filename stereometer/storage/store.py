"""Short turns at the database, so that a monitor and any other command can share it.

DuckDB lets one process at a time have a file open for writing, and then no reader. So nobody
keeps it open: each read or transaction takes the study's lock, opens the file and closes it.
Turns do not nest, and slow work belongs outside them.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from stereometer.errors import StereometerError
from stereometer.storage import migrations

Db = duckdb.DuckDBPyConnection

_TURN_WAIT_SECONDS = 900
_OUTSIDER_WAIT_SECONDS = 30
_POLL_SECONDS = 0.02
# DuckDB caches every block that it scans, so a monitor's memory would grow with its study. Each
# thread needs a share of the limit.
_WRITER_LIMITS = "SET memory_limit = '1GB'; SET threads = least(4, current_setting('threads'))"


class StorageError(StereometerError):
    """The database could not be reached or written. What was committed before is safe."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    def upgrade(self) -> None:
        """Create the database, or bring it up to this release's format."""
        with self._turn():
            if not self.path.exists():
                # Built aside, so that a kill cannot leave half a database in its place.
                with self._replacement() as spare, closing(self._open(spare)) as db:
                    migrations.migrate(db, self.path)
                return
            with closing(self._open(self.path, read_only=True)) as db:
                if migrations.is_current(db, self.path):
                    return
            with closing(self._open(self.path)) as db:
                migrations.migrate(db, self.path)

    @contextmanager
    def read(self) -> Iterator[Db]:
        with self._turn(), closing(self._open(self.path, read_only=True)) as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        """One transaction, committed whole or not at all."""
        with self._turn(), closing(self._open(self.path)) as db:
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
        with self._turn(), self._replacement() as spare, closing(self._open(self.path)) as db:
            db.execute("CHECKPOINT")
            (name,) = db.execute("SELECT current_database()").fetchall()[0]
            db.execute("ATTACH '{}' AS spare".format(str(spare).replace("'", "''")))
            db.execute(f'COPY FROM DATABASE "{name}" TO spare; USE spare')
            after(db)
            db.execute("CHECKPOINT spare")

    @contextmanager
    def _replacement(self) -> Iterator[Path]:
        spare = self.path.with_suffix(".new")
        leftovers = (spare, spare.with_suffix(".new.wal"))
        for path in leftovers:
            path.unlink(missing_ok=True)
        try:
            yield spare
            spare.replace(self.path)
        finally:
            for path in leftovers:
                path.unlink(missing_ok=True)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        lock = FileLock(self.path.with_suffix(".lock"))
        try:
            with lock.acquire(timeout=_TURN_WAIT_SECONDS, poll_interval=_POLL_SECONDS):
                yield
        except Timeout:
            raise StorageError(
                f"Another command has held {self.path} for {_TURN_WAIT_SECONDS // 60} minutes. "
                "Let it finish or stop it, then try again."
            ) from None
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise StorageError(
                f"Could not use {self.path}: {error}. What was committed before is safe. Check "
                "that the disk has room and that the file is a study's database."
            ) from None

    def _open(self, path: Path, *, read_only: bool = False) -> Db:
        deadline = time.monotonic() + _OUTSIDER_WAIT_SECONDS
        while True:
            try:
                db = duckdb.connect(
                    path, read_only=read_only, config={"autoinstall_known_extensions": False}
                )
            except (duckdb.IOException, duckdb.ConnectionException) as error:
                if isinstance(error, duckdb.IOException) and "lock" not in str(error).lower():
                    raise
                if time.monotonic() > deadline:
                    raise StorageError(
                        f"Another program has {path} open. Close it there, and use "
                        "`stereometer export` or Study.table() to read a study in use."
                    ) from None
                time.sleep(_POLL_SECONDS * 10)
            else:
                db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
                return db
