"""What the app needs beside the public API: a folder's files, and jobs in the background."""

from __future__ import annotations

import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from stereometer import arguments
from stereometer.collector.archives.options import ReadOptions
from stereometer.config.reading import default_config, read_config
from stereometer.config.schema import Config
from stereometer.config.sources import KINDS, token_from
from stereometer.config.writing import new_config
from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.background import files
from stereometer.jobs.background.files import File
from stereometer.jobs.background.records import Job, JobRecords, Kind
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.monitor_lock import is_monitored, monitor_owner
from stereometer.jobs.ingest.source_status import source_status
from stereometer.jobs.previewing import Preview, preview
from stereometer.storage import counts

__all__ = ["Job", "Preview", "Workspace"]

# The options of `Study.replay` that say how a file is read, and whether it is `dated`.
Reading = Mapping[str, Any]

_MONITOR = "monitor"


class Workspace:
    """A folder that holds a study, or is about to. A `file` is the `path` of one of its `files`."""

    upload_limit = files.UPLOAD_LIMIT

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._records = JobRecords(self.path)

    def settings(self, *, default: bool = False) -> dict[str, Any]:
        """Those of study.toml or, if `default`, of a new study with a source of every kind."""
        config = _every_default() if default else read_config(self.path)
        return config.model_dump(mode="json")

    def files(self, under: str = "") -> list[File]:
        """What may be an archive in a folder, and its folders. The top one has the uploads too."""
        return files.listing(self.path, under)

    def file(self, file: str) -> File:
        """It is an error to name anything but an archive in the folder or an upload."""
        path = files.locate(self.path, file)
        if not path.is_file():
            raise StereometerError(f"{file or self.path} is not a file. Choose one inside it.")
        return files.described(self.path, path)

    def upload(self, name: str, stream: IO[bytes], size: int) -> File:
        """Keep a copy of `size` bytes until it has been measured. Too many are refused unread."""
        return files.receive(self.path, name, stream, size)

    def discard(self, file: str) -> None:
        """Delete an upload."""
        files.discard(self.path, file)

    def preview(self, file: str, reading: Reading) -> Preview:
        """How its first records are read, or why they cannot be."""
        options = ReadOptions.checked(**arguments.reading(**reading))
        return preview(self.path / self.file(file).path, options)

    def start_discover(self, file: str, reading: Reading | None = None) -> Job:
        """Its result has the `rows` and `attrs` of `discover`."""
        return self._look("discover", self._archive(file, reading))

    def start_yield(
        self, file: str, groups: Mapping[str, Sequence[str]], reading: Reading | None = None
    ) -> Job:
        """Its result has the `rows` and `attrs` of `likely_yield`."""
        config = new_config(period="week", pattern="general", groups=groups, sources=())
        terms = {name: list(group.terms) for name, group in config.groups.items()}
        return self._look("yield", self._archive(file, reading) | {"groups": terms})

    def start_measuring(
        self, archives: Mapping[str, Reading | None] | None = None, *, rescore: bool = False
    ) -> Job:
        """Rescore if asked, replay each file, and delete those of them that are uploads."""
        is_timeless = StudyFolder.open(self.path).config.is_timeless
        checked = [self._archive(*each) for each in (archives or {}).items()]
        if not is_timeless and not all(each["reading"]["dated"] for each in checked):
            raise UsageError("This study needs dates. Give the posts a `date`, not dated=False.")
        return self._records.start(
            secrets.token_hex(6), "measure", {"archives": checked, "rescore": rescore}
        )

    def start_monitor(self) -> Job:
        """It runs until it is cancelled."""
        StudyFolder.open(self.path)
        return self._records.start(_MONITOR, "monitor", {})

    def jobs(self) -> list[Job]:
        """As they are now, the latest first."""
        return self._records.jobs()

    def job(self, id: str) -> Job:
        return self._records.job(id)

    def cancel(self, id: str) -> None:
        """Ask a job to stop. What it has finished is kept."""
        self._records.cancel(id)

    def resume(self, id: str) -> Job:
        """Go on with a job that was cancelled or interrupted, or try a failed one again."""
        job = self.job(id)
        return job if job.state == "done" else self._records.start(job.id, job.kind, job.arguments)

    def live(self) -> dict[str, Any]:
        """The `sources` of `Study.status`, quickly, and the process of any `monitor`, in words.

        Each source also has its stored `posts` and `statements`, its `token_env`, and whether this
        process `has_token` there.
        """
        folder = StudyFolder.open(self.path, to_read=True)
        sources = source_status(folder, now=datetime.now(UTC))
        with folder.store.read() as db:
            stored = counts.by_source(db).set_index("source")
        for each in sources:
            each |= {n: int(stored[n].get(each["name"], 0)) for n in ("posts", "statements")}
            variable = getattr(folder.config.sources[each["name"]], "token_env", None)
            each |= {"token_env": variable, "has_token": bool(variable and token_from(variable))}
        owner = monitor_owner(folder) if is_monitored(folder) else None
        return {"sources": sources, "monitor": owner}

    def _archive(self, file: str, reading: Reading | None) -> dict[str, Any]:
        checked = arguments.reading(**reading or {})
        ReadOptions.checked(**checked)
        return {"file": self.file(file).path, "reading": checked}

    def _look(self, kind: Kind, given: dict[str, Any]) -> Job:
        """The same question of the same file is answered once."""
        stat = (self.path / given["file"]).stat()
        asked = json.dumps([kind, given, stat.st_size, stat.st_mtime_ns])
        id = hashlib.sha256(asked.encode()).hexdigest()[:12]
        done = [job for job in self.jobs() if (job.id, job.state) == (id, "done")]
        return done[0] if done else self._records.start(id, kind, given)


def _every_default() -> Config:
    period, pattern = default_config().period, default_config().pattern
    return new_config(period=period, pattern=pattern, groups=None, sources=list(KINDS))
