"""The Python API. Each method imports its job, so that a quick one never waits for a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import pandas as pd

from stereometer import arguments
from stereometer.arguments import Place, When, optional
from stereometer.config.writing import new_config
from stereometer.errors import warn_caller
from stereometer.jobs.folder import StudyFolder
from stereometer.progress import OnProgress

if TYPE_CHECKING:
    from stereometer import results

_YEARS = range(1000, 9999)
_SEEDS = range(2**32)


class Study:
    """A study's folder. Each call reads study.toml afresh, and leaves nothing open."""

    def __init__(self, path: Place = ".") -> None:
        self.path = StudyFolder.open(arguments.path("path", path), to_read=True).path

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    @classmethod
    def create(
        cls,
        path: Place,
        *,
        period: str = "week",
        pattern: str = "adjective",
        groups: Mapping[str, Sequence[str]] | None = None,
        sources: Sequence[str] = (),
    ) -> Study:
        """Start a study, as `stereometer init` does. `groups` maps each name to its terms."""
        config = new_config(
            period=period,
            pattern=pattern,
            groups=arguments.keyed("groups", groups, example='{"nurses": ["nurses", "midwives"]}'),
            sources=arguments.texts("sources", sources),
        )
        return cls(StudyFolder.create(arguments.path("path", path), config).path)

    @classmethod
    def demo(cls, path: Place = "demo", *, progress: OnProgress | None = None) -> Study:
        """Start a study of half a year of generated posts, or bring an earlier one up to date."""
        from stereometer.jobs.demo import demo_study

        return cls(demo_study(arguments.path("path", path), arguments.progress(progress)).path)

    def replay(
        self,
        *files: Place | Iterable[Place] | pd.DataFrame,
        workers: int | None = None,
        cluster: str | None = None,
        mapping: Mapping[str, str] | None = None,
        source: str | None = None,
        date: str | date | None = None,
        date_order: str | None = None,
        keep: str | Iterable[str] | Mapping[str, str] | None = None,
        zone: str | None = None,
        progress: OnProgress | None = None,
    ) -> pd.DataFrame:
        """Read archives or DataFrames, as `stereometer replay` does. Warns of all that is left out.

        Returns a row for each file: name, state, posts, reposts, deletions, bad_lines. Its `attrs`
        hold the whole replay's stored, statements, removed, clean and summary.
        """
        from stereometer.jobs.ingest.replaying import replay

        notices: list[str] = []
        try:
            result = replay(
                self._folder(),
                arguments.inputs("files", files),
                workers=optional(arguments.number, "workers", workers),
                cluster=optional(arguments.text, "cluster", cluster),
                mapping=arguments.mapping(mapping),
                source=optional(arguments.text, "source", source),
                date=optional(arguments.when, "date", date),
                date_order=optional(arguments.text, "date_order", date_order),
                keep=arguments.keep(keep),
                zone=optional(arguments.text, "zone", zone),
                progress=arguments.progress(progress),
                tell=notices.append,
            )
        finally:
            # Only the first try says where the figures from before an upgrade are saved.
            warn_caller(notices)
        warn_caller(result.warnings())
        return result.table()

    def run(self, *, once: bool = False, stop: Event | None = None) -> results.MonitorRun:
        """Monitor the live sources until `stop` is set or, if `once`, until what is due is done.

        It tells what it does to the logger "stereometer".
        """
        from stereometer.jobs.ingest import monitor

        return monitor.run(self._folder(), once=once, stop=stop)

    def backfill(
        self,
        first: str | date,
        last: str | date,
        *,
        source: str | None = None,
        progress: OnProgress | None = None,
    ) -> results.Added:
        """Fetch days from X's full archive, both included. X charges for each post."""
        from stereometer.jobs.ingest.live.backfill import backfill

        return backfill(
            self._folder(),
            first_day=arguments.day("first", first),
            last_day=arguments.day("last", last),
            source=optional(arguments.text, "source", source),
            now=_now(),
            progress=arguments.progress(progress),
        )

    def edit(
        self,
        *,
        groups: Mapping[str, Mapping[str, Any] | None] | None = None,
        sources: Mapping[str, Mapping[str, Any] | None] | None = None,
        save: bool = True,
        version: str | None = None,
    ) -> results.Edit:
        """Change settings of groups and sources in study.toml, by name. None takes one out.

        It keeps the comments. Unless `save`, it only says what would change. Given the `version`
        of such a preview, it refuses a study.toml that has changed since.
        """
        from stereometer.jobs.editing import edit

        return edit(
            self._folder(to_read=not save),
            groups=arguments.changes("groups", groups, example='{"dads": {"terms": ["dads"]}}'),
            sources=arguments.changes("sources", sources, example='{"bluesky": {}}'),
            save=save,
            version=optional(arguments.text, "version", version),
        )

    def rescore(self, *, progress: OnProgress | None = None) -> int:
        """Move to the instrument now in study.toml. Returns the number of posts rescored."""
        from stereometer.jobs.ingest.rescoring import rescore

        result = rescore(self._folder(), progress=arguments.progress(progress))
        warn_caller(result.warnings())
        return result.posts

    def forget(self, *, posts: Iterable[str] = (), authors: Iterable[str] = ()) -> int:
        """Erase posts and authors, by id, name or link, for good. Returns the posts erased.

        Warns of each that matched nothing.
        """
        from stereometer.jobs.ingest.forgetting import forget

        problems: list[str] = []
        erased = forget(
            self._folder(),
            post_ids=arguments.texts("posts", posts),
            authors=arguments.texts("authors", authors),
            now=_now(),
            warn=problems.append,
        )
        warn_caller(problems)
        return erased

    def correct(
        self,
        post_id: str,
        *,
        reason: str,
        keep: bool | None = None,
        stance: str | None = None,
        aspect: str | None = None,
        grades: Mapping[str, float] | None = None,
        source: str | None = None,
        group: str | None = None,
        position: int | None = None,
        sentence: str | None = None,
    ) -> int:
        """Leave a statement out, let a candidate in, or change one. Returns a number to undo by.

        `grades` go from -10 to 10. If the post has several candidates, the last four arguments say
        which: `sentence` is any part of its sentence.
        """
        from stereometer.jobs.correcting import WhichCandidate, correct

        notices: list[str] = []
        number = correct(
            self._folder(),
            WhichCandidate(
                arguments.text("post_id", post_id),
                source=optional(arguments.text, "source", source),
                group=optional(arguments.text, "group", group),
                position=optional(arguments.number, "position", position),
                sentence=optional(arguments.text, "sentence", sentence),
            ),
            reason=arguments.text("reason", reason),
            keep=optional(arguments.flag, "keep", keep),
            stance=optional(arguments.text, "stance", stance),
            aspect=optional(arguments.text, "aspect", aspect),
            grades=arguments.grades(grades),
            now=_now(),
            warn=notices.append,
        )
        warn_caller(notices)
        return number

    def undo_correction(self, correction: int) -> None:
        """Take a correction back, by its number. It stays in the log."""
        from stereometer.jobs.correcting import undo

        undo(self._folder(), arguments.number("correction", correction), now=_now())

    def status(self) -> dict[str, Any]:
        """What `stereometer status --json` prints."""
        from stereometer.jobs.status import status

        return status(self._folder(to_read=True), now=_now())

    def table(
        self,
        name: str,
        *,
        by: str | None = None,
        where: arguments.Where | None = None,
        private: bool = False,
    ) -> pd.DataFrame:
        """A table of `stereometer export`, brought up to date."""
        from stereometer.jobs.publish.exports import table

        notices: list[str] = []
        found = table(
            self._folder(to_read=True),
            arguments.text("name", name),
            by=optional(arguments.text, "by", by),
            where=arguments.where(where),
            private=private,
            now=_now(),
            warn=notices.append,
        )
        warn_caller(notices)
        return found

    def export(
        self,
        name: str,
        output: Place,
        *,
        by: str | None = None,
        where: arguments.Where | None = None,
        private: bool = False,
    ) -> int:
        """Write a table to a .csv, .jsonl or .parquet file. Returns its number of rows."""
        from stereometer.jobs.publish.outputs import check_output
        from stereometer.reports.exports import write_table

        folder, path = self._folder(to_read=True), arguments.path("output", output)
        check_output(folder, path)
        frame = self.table(name, by=by, where=where, private=private)
        write_table(frame, path)
        return len(frame)

    def select(
        self,
        *,
        start: When | None = None,
        end: When | None = None,
        source: str | None = None,
        groups: Sequence[str] = (),
        terms: Sequence[str] = (),
        where: arguments.Where | None = None,
        stances: Sequence[str] = (),
        aspects: Sequence[str] = (),
    ) -> results.Selection:
        """Some of one source's statements, to view or to read. By default, the largest source's.

        `stances` and `aspects` take the place of those that the study counts.
        """
        from stereometer.jobs.explore.scope import Scope
        from stereometer.selection import Selection

        checked = partial(
            Scope.checked,
            start=optional(arguments.when, "start", start),
            end=optional(arguments.when, "end", end),
            groups=arguments.texts("groups", groups),
            terms=arguments.texts("terms", terms),
            where=arguments.where(where),
            stances=arguments.texts("stances", stances),
            aspects=arguments.texts("aspects", aspects),
        )
        return Selection(
            lambda source: checked(self._folder(to_read=True), source=source),
            optional(arguments.text, "source", source),
        )

    def report(
        self,
        *,
        period: When | None = None,
        all: bool = False,
        start: When | None = None,
        end: When | None = None,
        compare: Sequence[str] | None = None,
        by: str | None = None,
        where: arguments.Where | None = None,
        private: bool = False,
        brief: bool = False,
        output: Place | None = None,
        progress: OnProgress | None = None,
    ) -> list[Path]:
        """Write the latest period's page, or those named, and the index. Returns their paths.

        `start` and `end` are `--from` and `--to`: days or periods, both included. `compare` names
        two sides, like `("women", "men")` or `("women@2012", "women@2013")`. `brief` writes one
        printable page for a newcomer instead.
        """
        from stereometer.jobs.publish.reports import report

        return report(
            self._folder(to_read=True),
            period=optional(arguments.when, "period", period),
            all=all,
            start=optional(arguments.when, "start", start),
            end=optional(arguments.when, "end", end),
            compare=optional(arguments.texts, "compare", compare),
            by=optional(arguments.text, "by", by),
            where=arguments.where(where),
            private=private,
            brief=brief,
            output=optional(arguments.path, "output", output),
            now=_now(),
            progress=arguments.progress(progress),
        )

    def alerts(self) -> results.AlertList:
        """Test the closed periods not yet tested, and list all alerts. Notifies nobody."""
        from stereometer.jobs.publish.alert_list import AlertList
        from stereometer.jobs.publish.exports import tables

        folder = self._folder(to_read=True)
        alerts, tests = tables(folder, ["alerts", "shift_tests"], now=_now()).values()
        return AlertList(alerts, tests, folder.config.is_timeless)

    def send_test_alert(self) -> dict[str, bool]:
        """Send a test message to $STEREOMETER_NOTIFY. Returns whether each target took it."""
        from stereometer.jobs.publish.notifications import send_test_message

        return send_test_message(self._folder(to_read=True))

    def draw_sample(
        self,
        output: Place | None = None,
        *,
        size: int = 300,
        seed: int = 0,
        groups: Sequence[str] = (),
    ) -> results.Sample:
        """Draw a blind, stratified sample of sentences. `output` is a sheet: .xlsx or .csv."""
        from stereometer.validation.samples import draw_sample

        return draw_sample(
            self._folder(),
            optional(arguments.path, "output", output),
            size=arguments.number("size", size),
            seed=arguments.number("seed", seed),
            groups=arguments.texts("groups", groups),
        )

    def read_coding(self, *files: Place | Iterable[Place]) -> results.Validation:
        """Compare every coder's copy of a sheet with the instrument, and store the result."""
        from stereometer.validation.samples import read_coding

        validation = read_coding(self._folder(), arguments.paths("files", files))
        warn_caller(validation.notes)
        return validation

    def samples(self) -> list[results.Coding]:
        """The samples of the instruments in use, the last drawn first, to code without a sheet."""
        from stereometer.coding import codings

        return codings(self._folder())

    def adjusted_means(
        self,
        *,
        start: When | None = None,
        end: When | None = None,
        by: str | None = None,
        where: arguments.Where | None = None,
    ) -> pd.DataFrame:
        """Each group's mean, adjusted for the instrument's error by the coded sample.

        `by` is "period" or an attribute. It is empty until a sample has been coded and read.
        """
        from stereometer.validation.adjusted import adjusted_means

        notices: list[str] = []
        found = adjusted_means(
            self._folder(to_read=True),
            start=optional(arguments.when, "start", start),
            end=optional(arguments.when, "end", end),
            by=optional(arguments.text, "by", by),
            where=arguments.where(where),
            warn=notices.append,
        )
        warn_caller(notices)
        return found

    def cite(self, output: Place | None = None, *, progress: OnProgress | None = None) -> Path:
        """Write a paper's supplement, by default to reports/supplement.zip."""
        from stereometer.validation.citing import cite

        notices: list[str] = []
        path = cite(
            self._folder(to_read=True),
            optional(arguments.path, "output", output),
            now=_now(),
            progress=arguments.progress(progress),
            warn=notices.append,
        )
        warn_caller(notices)
        return path

    def import_history(
        self,
        *paths: Place | Iterable[Place],
        name: str | None = None,
        year: int | None = None,
        traits: Place | None = None,
        norms: Place | None = None,
        progress: OnProgress | None = None,
    ) -> results.StoredCorpus:
        """Analyse a series of embeddings, from files or by its name, and store the results."""
        from stereometer.history.importing import import_embeddings

        corpus = import_embeddings(
            self._folder(),
            arguments.paths("paths", paths),
            name=optional(arguments.text, "name", name),
            year=None if year is None else arguments.number("year", year, _YEARS),
            traits=optional(arguments.path, "traits", traits),
            norms=optional(arguments.path, "norms", norms),
            progress=arguments.progress(progress),
        )
        warn_caller(corpus.warnings())
        return corpus

    def train_history(
        self,
        *files: Place | Iterable[Place],
        name: str | None = None,
        period: str | None = None,
        source: str | None = None,
        seed: int = 0,
        mapping: Mapping[str, str] | None = None,
        date_order: str | None = None,
        traits: Place | None = None,
        norms: Place | None = None,
        progress: OnProgress | None = None,
    ) -> results.StoredCorpus:
        """Train embeddings for each period of some archives, or of the study's own posts."""
        from stereometer.history.training import train_embeddings

        corpus = train_embeddings(
            self._folder(),
            arguments.paths("files", files) if files else [],
            name=optional(arguments.text, "name", name),
            period=optional(arguments.text, "period", period),
            source=optional(arguments.text, "source", source),
            seed=arguments.number("seed", seed, _SEEDS),
            mapping=arguments.mapping(mapping),
            date_order=optional(arguments.text, "date_order", date_order),
            traits=optional(arguments.path, "traits", traits),
            norms=optional(arguments.path, "norms", norms),
            progress=arguments.progress(progress),
        )
        warn_caller(corpus.warnings())
        return corpus

    def report_history(
        self,
        name: str | None = None,
        *,
        output: Place | None = None,
        progress: OnProgress | None = None,
    ) -> Path:
        """Write the page on one corpus or on all, by default to reports/history.html."""
        from stereometer.history.pages.page import write_history_page

        return write_history_page(
            self._folder(to_read=True),
            name=optional(arguments.text, "name", name),
            output=optional(arguments.path, "output", output),
            progress=arguments.progress(progress),
        )

    def compare_history(self, name: str) -> results.Replication:
        """Set a corpus's results beside each figure of the published tables."""
        from stereometer.history.corpora import compare_with_published

        return compare_with_published(self._folder(to_read=True), name=arguments.text("name", name))

    def remove_history(self, name: str) -> None:
        """Remove a corpus's results from the study."""
        from stereometer.history.corpora import remove_corpus

        remove_corpus(self._folder(), name=arguments.text("name", name))

    def _folder(self, *, to_read: bool = False) -> StudyFolder:
        return StudyFolder.open(self.path, to_read=to_read)


def _now() -> datetime:
    return datetime.now(UTC)
