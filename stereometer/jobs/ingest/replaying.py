"""Decide what is left to read, and commit the results, as the study's one writer."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pandas as pd

from stereometer.collector.archives.archive import (
    Archive,
    UnreadableArchive,
    check_keep,
    find_archives,
)
from stereometer.collector.archives.options import ReadOptions
from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.dataframes import saved
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.jobs.ingest.replay_result import InputResult, ReplayResult, State
from stereometer.jobs.ingest.rescoring import move_posts
from stereometer.jobs.ingest.trying import try_general
from stereometer.jobs.ingest.workers.cluster import measure_on_cluster
from stereometer.jobs.ingest.workers.pool import measure_here
from stereometer.jobs.ingest.workers.work import Input, Measured
from stereometer.jobs.layout import own_files
from stereometer.periods import NO_DATE, needs_time
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.records import Batch
from stereometer.records.archives import InputReading, Tally
from stereometer.storage import inputs, posts
from stereometer.storage.posts import Added

# A commit has a fixed cost, so it waits for one of these. An interruption loses no more.
_COMMIT_SECONDS = 3
_COMMIT_RECORDS = 50_000


def replay(
    folder: StudyFolder,
    paths: Iterable[str | Path | pd.DataFrame],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    mapping: Mapping[str, str] | None = None,
    source: str | None = None,
    date: str | datetime | None = None,
    date_order: str | None = None,
    keep: Iterable[tuple[str, str]] = (),
    zone: str | None = None,
    progress: OnProgress = unwatched,
    tell: Callable[[str], None] = lambda _: None,
) -> ReplayResult:
    """Read files, folders, frames or `-` (standard input), going on from any earlier try.

    An input that can't be read at all is refused in the result; if all are, that is an error.
    """
    options = ReadOptions.checked(
        mapping=mapping, source=source, date=date, date_order=date_order, keep=keep, zone=zone
    )
    if folder.config.is_timeless:
        if date or date_order or zone:
            raise needs_time("Each of --date, --date-order and --zone")
        options = replace(options, date=NO_DATE, timeless=True)
    own = [*own_files(folder.path), folder.reports.resolve()]
    given = list(paths)
    frames = [each for each in given if isinstance(each, pd.DataFrame)]
    if cluster and frames:
        raise UsageError("A cluster needs files. Save the DataFrame first, with .to_parquet().")
    files = [each for each in given if not isinstance(each, pd.DataFrame)]
    with saved(frames) as names:
        archives = find_archives([*files, *names], skip=lambda path: _is_part_of(own, path))
        for archive in archives:
            archive.name = names.get(archive.path, archive.name)
        return _replay(folder, archives, options, workers, cluster, progress, tell)


def _replay(
    folder: StudyFolder,
    archives: list[Archive],
    options: ReadOptions,
    workers: int | None,
    cluster: str | None,
    progress: OnProgress,
    tell: Callable[[str], None],
) -> ReplayResult:
    if workers is not None and (workers < 1 or cluster):
        raise UsageError("--workers takes a number from 1 up, and does not go with --cluster.")
    if cluster and not all(archive.is_file for archive in archives):
        raise UsageError("--cluster needs files, since its workers can't read a pipe.")
    check_keep(archives, options)
    adoption = adopt(folder)
    if adoption.notice:
        tell(adoption.notice)
        for done, total in move_posts(folder, adoption):
            progress(Progress("Measuring the stored posts again", done, total))
    recipe = adoption.recipe
    run = _Run(folder, archives, options, Batch(instruments=dict(recipe.instruments)))
    if cluster:
        results = measure_on_cluster(run.unfinished(), recipe, cluster)
    else:
        results = measure_here(run.unfinished(), recipe, workers)
    with closing(results):
        for each, measured in results:
            run.take(each, measured)
            progress(run.progress())
    run.commit()
    result = run.result()
    try_general(folder)
    return result


class _Run:
    def __init__(
        self, folder: StudyFolder, archives: list[Archive], options: ReadOptions, empty: Batch
    ) -> None:
        self._folder = folder
        self._terms = json.dumps(folder.terms)
        self._archives = archives
        self._options = options
        self._read_early: set[str] = set()
        # An input that is read again, as for new terms, repeats its own rows.
        self._rereads = False
        # Each input's options, without the order of dates that its own start settled.
        self._asked: dict[Archive, ReadOptions] = {}
        self._outcomes: list[InputResult] = []
        self._added = Added()
        self._batch = empty
        self._changed: dict[str, InputReading] = {}
        self._committed_at = time.monotonic()
        self._positions: dict[Input, int] = {}
        self._bytes_done = self._posts_read = 0
        sizes = [archive.size for archive in archives]
        self._bytes_total = None if None in sizes else sum(filter(None, sizes))

    def unfinished(self) -> Iterator[Input]:
        """Checksums are taken one by one, as the workers get to each input."""
        with self._folder.store.read() as db:
            readings = inputs.readings(db)
        seen: set[str] = set()
        first_rules = replace(self._options, first_rules=True, keep=())
        # Only readings under the first rules have such a key.
        early = [each for each in readings.values() if _posts_key(each) == _key(each, first_rules)]
        self._read_early = {each.name for each in early} | {each.sha256 for each in early}
        for archive in self._archives:
            try:
                yield from self._start(archive, readings, seen)
            except UnreadableArchive as error:
                self._pass_over(archive, "refused", Tally(faults=[error.cause]))
            except (PermissionError, FileNotFoundError) as error:
                self._pass_over(archive, "refused", Tally(faults=[str(error.strerror)]))

    def _start(
        self, archive: Archive, readings: dict[str, InputReading], seen: set[str]
    ) -> Iterator[Input]:
        reading = InputReading("", Path(archive.name).name, "", 0, self._terms)
        if archive.is_file:
            reading.sha256, reading.size = archive.sha256(), archive.size or 0
        # By its name too, since it may have grown. Its stored posts must keep their ids and texts.
        is_early = not self._read_early.isdisjoint([reading.sha256, reading.name])
        options = replace(self._options, first_rules=is_early)
        if archive.is_file:
            _give_keys(reading, options)
            reading = readings.setdefault(reading.key, reading)
            if reading.complete or reading.key in seen:
                self._pass_over(archive, "skipped", reading.tally)
                return
        settled, chunks = archive.open(options)
        if any(
            each.complete and _posts_key(each) == reading.posts_key for each in readings.values()
        ):
            settled = replace(settled, is_known=True)
        seen.add(reading.key)
        self._rereads |= any(
            each.sha256 == reading.sha256 and each is not reading for each in readings.values()
        )
        state: State = "resumed" if reading.chunks else "read"
        self._outcomes.append(InputResult(archive.name, state, reading.tally, archive.cautions))
        self._asked[archive] = options
        yield Input(archive, settled, reading, chunks)

    def take(self, each: Input, measured: Measured | None) -> None:
        reading, batch = each.reading, self._batch
        before = self._positions.pop(each, 0)
        if measured is None:
            if not each.archive.is_file:
                reading.sha256, reading.size = each.archive.sha256(), each.archive.position
                _give_keys(reading, self._asked[each.archive])
            reading.complete = True
            self._bytes_done += reading.size - before
        else:
            reading.chunks += 1
            reading.tally.add(measured.tally)
            batch.posts.extend(measured.batch.posts)
            batch.deletions.extend(measured.batch.deletions)
            batch.known.extend(measured.batch.known)
            self._positions[each] = measured.position
            self._bytes_done += measured.position - before
            self._posts_read += measured.tally.posts
        if reading.key:
            self._changed[reading.key] = reading
        is_due = time.monotonic() - self._committed_at > _COMMIT_SECONDS
        if is_due or len(batch.posts) + len(batch.deletions) + len(batch.known) >= _COMMIT_RECORDS:
            self.commit()

    def commit(self) -> None:
        if self._changed or self._batch.posts or self._batch.deletions:
            with self._folder.store.write() as db:
                added = posts.add(db, self._batch)
                inputs.save(db, list(self._changed.values()))
            self._added += added
        self._batch, self._changed = replace(self._batch, posts=[], deletions=[], known=[]), {}
        self._committed_at = time.monotonic()

    def progress(self) -> Progress:
        return Progress("Reading", self._bytes_done, self._bytes_total, self._posts_read)

    def result(self) -> ReplayResult:
        outcomes = self._outcomes
        if outcomes and all(each.state == "refused" for each in outcomes):
            raise UnreadableArchive(outcomes[0].name, outcomes[0].tally.faults[0])
        added = replace(self._added, repeats=0) if self._rereads else self._added
        return ReplayResult(outcomes, added, [name for name, _ in self._options.keep])

    def _pass_over(self, archive: Archive, state: State, tally: Tally) -> None:
        self._outcomes.append(InputResult(archive.name, state, tally))
        self._bytes_done += archive.size or 0


def _give_keys(reading: InputReading, options: ReadOptions) -> None:
    reading.posts_key = _key(reading, replace(options, keep=()))
    # The first release kept no attributes, so its reading of the input does not stand for this one.
    reading.key = _key(reading, options) + ("+" if options.first_rules else "")


def _posts_key(reading: InputReading) -> str:
    return reading.posts_key or reading.key


def _key(reading: InputReading, options: ReadOptions) -> str:
    parts = (reading.sha256, reading.terms, options.digest)
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:32]


def _is_part_of(own: list[Path], path: Path) -> bool:
    """A folder of archives may hold the study too, or be its folder."""
    return any(map(path.resolve().is_relative_to, own))
