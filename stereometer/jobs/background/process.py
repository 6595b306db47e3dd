"""A job's own process. It does the work, keeps the record, and ends with the one that started it.

Every kind of work may be stopped at any point, even by a kill, and goes on when it is run again.
"""

import os
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from stereometer.jobs.background.records import JobRecords
from stereometer.jobs.orphans import end_with_parent
from stereometer.progress import Progress

_LOOK_SECONDS = 0.3
# How long a cancelled job has to stop by itself. The monitor finishes the work in hand.
_GRACE_SECONDS = {"monitor": 20}
_USUAL_GRACE_SECONDS = 2
_NOTES = 40


class Cancelled(BaseException):
    """No handler of the work's own errors may take it."""


class Running:
    def __init__(self, records: JobRecords, id: str) -> None:
        self.job = records.stored(id)
        self.folder = records.folder
        self.stop = threading.Event()
        self._records = records
        self._changing = threading.RLock()

    def progress(self, now: Progress) -> None:
        if self.stop.is_set():
            raise Cancelled
        self.change(progress=now._asdict())

    def note(self, *lines: str) -> None:
        with self._changing:
            self.change(notes=[*self.job.notes, *lines][-_NOTES:])

    def change(self, **fields: Any) -> None:
        with self._changing:
            self.job = replace(self.job, **fields)

    def save(self) -> None:
        with self._changing:
            self._records.write(self.job)

    def watch(self) -> None:
        """Saves the record when it has changed, and carries out a cancellation."""
        saved, deadline = self.job, None
        while deadline is None or time.monotonic() < deadline:
            time.sleep(_LOOK_SECONDS)
            if self.job is not saved:
                try:
                    saved = self.job
                    self.save()
                except OSError:
                    pass  # a full disk is reported by the work itself
            if deadline is None and self._records.file(self.job.id, "cancel").exists():
                self.stop.set()
                grace = _GRACE_SECONDS.get(self.job.kind, _USUAL_GRACE_SECONDS)
                deadline = time.monotonic() + grace
        self.end(state="cancelled")

    def end(self, **fields: Any) -> None:
        """Leaves at once, since a library's thread may never end."""
        with self._changing:
            try:
                if self.job.active:
                    self.change(**fields)
                self.save()
            finally:
                os._exit(0)


def main(folder: Path, id: str, parent: int) -> None:
    records = JobRecords(folder)
    with FileLock(records.file(id, "lock")):
        running = Running(records, id)
        os.write(sys.stdout.fileno(), b"\n")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        end_with_parent(parent)
        threading.Thread(target=running.watch, daemon=True).start()
        # Only now, so that whoever started it does not wait for pandas.
        from stereometer.jobs.background.work import work
        from stereometer.jobs.ingest.live.measuring import describe

        try:
            work(running)
        except Cancelled:
            running.end(state="cancelled")
        except Exception as error:
            running.end(state="failed", error=describe(error))
        running.end(state="done")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
