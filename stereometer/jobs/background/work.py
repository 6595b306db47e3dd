"""What each kind of job does. Its result is plain values, with no post and no author."""

import json
import logging
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import pandas as pd

from stereometer.collector.archives.options import ReadOptions
from stereometer.config.reading import CONFIG_NAME, default_config, read_config
from stereometer.config.writing import new_config
from stereometer.errors import StereometerError
from stereometer.jobs.background import files
from stereometer.jobs.folder import StudyFolder
from stereometer.progress import Progress

if TYPE_CHECKING:
    from stereometer.jobs.background.process import Running

_YIELD_SAMPLE = 1_200
_DISCOVER_SAMPLE = 1_500


def work(running: "Running") -> None:
    kinds: dict[str, Callable[..., None]]
    kinds = {"discover": _discover, "yield": _yield, "measure": _measure, "monitor": _monitor}
    kinds[running.job.kind](running, **running.job.arguments)


def _discover(running: "Running", *, file: str, reading: dict[str, Any]) -> None:
    from stereometer.jobs.discovering import discover

    has_study = (running.folder / CONFIG_NAME).exists()
    path = files.locate(running.folder, file)
    table, _ = discover(
        [path],
        ReadOptions.checked(**reading),
        config=read_config(running.folder) if has_study else default_config(),
        folder=running.folder,
        suggest=True,
        sample=_DISCOVER_SAMPLE,
        seed=0,
        progress=running.progress,
    )
    running.change(result=_plain(table))


def _yield(
    running: "Running", *, file: str, reading: dict[str, Any], groups: dict[str, list[str]]
) -> None:
    from stereometer.jobs.yields import likely_yield

    table, _ = likely_yield(
        [files.locate(running.folder, file)],
        ReadOptions.checked(**reading),
        config=new_config(period="week", pattern="general", groups=groups, sources=()),
        sample=_YIELD_SAMPLE,
        seed=0,
        progress=running.progress,
    )
    running.change(result=_plain(table))


def _measure(running: "Running", *, archives: list[dict[str, Any]], rescore: bool) -> None:
    from stereometer.jobs.ingest import rescoring
    from stereometer.jobs.refresh import refresh
    from stereometer.storage import counts

    folder = StudyFolder.open(running.folder)
    if rescore:
        running.progress(Progress("Rescoring", 0))
        running.note(*filter(None, [rescoring.rescore(folder, progress=running.progress).notice]))
    read = [_replay(running, folder, **each) for each in archives]
    running.progress(Progress("Working out the results", 0))
    refresh(folder, ["estimates"], now=datetime.now(UTC))
    with folder.store.read() as db:
        stored = counts.by_source(db)[["posts", "statements"]].sum()
    result = {"read": sum(read), **{name: int(total) for name, total in stored.items()}}
    uploads = [each["file"] for each in archives if files.is_upload(each["file"])]
    # First, since a job that is run again needs its files.
    running.change(state="done", result=result | {"deleted": len(uploads)})
    running.save()
    for file in uploads:
        files.discard(folder.path, file)


def _replay(running: "Running", folder: StudyFolder, *, file: str, reading: dict[str, Any]) -> int:
    from stereometer.jobs.ingest.replaying import replay

    path = files.locate(folder.path, file)

    def shortened(message: str) -> str:
        return message.replace(str(path), path.name)

    def progress(now: Progress) -> None:
        running.progress(now._replace(step=now.step.replace("Reading", f"Reading {path.name}")))

    progress(Progress("Reading", 0))
    unused = ("dated", "date", "date_order", "zone") if folder.config.is_timeless else ("dated",)
    options = {name: value for name, value in reading.items() if name not in unused}
    try:
        result = replay(folder, [path], **options, progress=progress, tell=running.note)
    except StereometerError as error:
        raise StereometerError(shortened(str(error))) from None
    running.note(*map(shortened, result.warnings()))
    return sum(each.tally.posts for each in result.inputs)


def _monitor(running: "Running") -> None:
    from stereometer.jobs.ingest import monitor

    log = logging.getLogger("stereometer")
    log.setLevel(logging.INFO)
    log.addHandler(_Notes(running))
    monitor.run(StudyFolder.open(running.folder), stop=running.stop)
    running.change(state="cancelled")


class _Notes(logging.Handler):
    def __init__(self, running: "Running") -> None:
        super().__init__()
        self._running = running

    def emit(self, record: logging.LogRecord) -> None:
        self._running.note(f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC: {record.getMessage()}")


def _plain(table: pd.DataFrame) -> dict[str, Any]:
    attrs = {str(name): value for name, value in table.attrs.items()}
    return attrs | {"rows": json.loads(table.to_json(orient="records"))}
