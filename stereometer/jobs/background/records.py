"""A record of each job, as a file that its process keeps up to date and any other can read.

A job's process holds a lock of its own, which the system frees however the process ends. So a
record that says "running" beside a free lock is of a job that was interrupted.
"""

import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from stereometer.errors import StereometerError
from stereometer.jobs.layout import JOBS_NAME

Kind = Literal["discover", "yield", "measure", "monitor"]
State = Literal["running", "stopping", "done", "cancelled", "interrupted", "failed"]

# These only look at a file. A new one replaces any that is running, and few are remembered.
_LOOKS = ("discover", "yield")
_LOOKS_KEPT = 20


@dataclass(frozen=True)
class Job:
    id: str
    kind: Kind
    arguments: dict[str, Any]
    # In ISO format, for its latest start.
    started_at: str = ""
    state: State = "running"
    # The fields of its latest `Progress`.
    progress: dict[str, Any] | None = None
    # Why it failed.
    error: str | None = None
    # Its warnings or, for the monitor, the last lines of its log.
    notes: list[str] = field(default_factory=list)
    result: dict[str, Any] | None = None

    @property
    def active(self) -> bool:
        return self.state in ("running", "stopping")


class JobRecords:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._home = folder / JOBS_NAME

    def jobs(self) -> list[Job]:
        """The latest first."""
        with self._turn():
            return self._jobs()

    def job(self, id: str) -> Job:
        with self._turn():
            found = self._read(id) if re.fullmatch(r"[a-z0-9-]{1,40}", id) else None
        if found is None:
            raise StereometerError(f"This folder has no job {id!r}. It may be an old one.")
        return found

    def start(self, id: str, kind: Kind, arguments: dict[str, Any]) -> Job:
        """If that job is running already, it is left to run."""
        self._home.mkdir(parents=True, exist_ok=True)
        with self._turn():
            others = self._jobs()
            for other in (each for each in others if each.active):
                if other.id == id:
                    return other
                if other.kind in _LOOKS and "monitor" not in (kind, other.kind):
                    self.file(other.id, "cancel").touch()
                elif other.kind == kind:
                    raise StereometerError(
                        "Another job is measuring posts in this study. Let it finish or cancel "
                        "it, and then try again."
                    )
            for old in [each for each in others if each.kind in _LOOKS][_LOOKS_KEPT:]:
                for path in () if old.active else self._home.glob(f"{old.id}.*"):
                    path.unlink()
            self.file(id, "cancel").unlink(missing_ok=True)
            job = Job(id, kind, arguments, datetime.now(UTC).isoformat())
            self.write(job)
            if not self._launch(id):
                job = replace(job, state="failed", error="Its process could not start.")
                self.write(job)
        return job

    def cancel(self, id: str) -> None:
        if self.job(id).active:
            self.file(id, "cancel").touch()

    def file(self, id: str, ending: str) -> Path:
        return self._home / f"{id}.{ending}"

    def write(self, job: Job) -> None:
        draft = self.file(job.id, "new")
        draft.write_text(json.dumps(asdict(job)), encoding="utf-8")
        draft.replace(self.file(job.id, "json"))

    def stored(self, id: str) -> Job:
        return Job(**json.loads(self.file(id, "json").read_bytes()))

    def _jobs(self) -> list[Job]:
        found = filter(None, (self._read(path.stem) for path in self._home.glob("*.json")))
        return sorted(found, key=lambda job: job.started_at, reverse=True)

    def _read(self, id: str) -> Job | None:
        if not self.file(id, "json").exists():
            return None
        # The lock first: a job that ends between the two has by then written how.
        is_held = self._is_held(id)
        try:
            job = self.stored(id)
        except (OSError, ValueError, TypeError):
            return None
        if is_held:
            return replace(job, state="stopping" if self.file(id, "cancel").exists() else "running")
        return replace(job, state="interrupted") if job.active else job

    def _is_held(self, id: str) -> bool:
        try:
            with FileLock(self.file(id, "lock")).acquire(blocking=False):
                return False
        except Timeout:
            return True
        except OSError:  # the folder is read-only to us
            return False

    def _launch(self, id: str) -> bool:
        """Returns once the process holds its lock."""
        # With -P, a random.py among the user's files is not imported.
        command = [sys.executable, "-P", "-m", f"{__package__}.process"]
        process = subprocess.Popen(
            [*command, self.folder, id, str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # A library's own messages may quote a post or a token.
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert process.stdout is not None
        with process.stdout:
            has_started = bool(process.stdout.readline())
        threading.Thread(target=process.wait, daemon=True).start()
        return has_started

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Trying a job's lock holds it for an instant, which nobody else must take for the job."""
        with ExitStack() as held:
            if self._home.is_dir():
                with suppress(OSError):
                    held.enter_context(FileLock(self._home / "turn"))
            yield
