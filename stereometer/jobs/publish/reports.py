"""Write the report that was asked for: on periods, a range or a comparison."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from stereometer.analysis.mix import LEAST_VOICES
from stereometer.errors import StereometerError, UsageError
from stereometer.history.then_and_now import Books
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.comparison import Side, comparison_chapters
from stereometer.jobs.publish.contents import history_of, of_range, quotes_of
from stereometer.jobs.publish.exports import narrowed
from stereometer.jobs.publish.index import write_index
from stereometer.jobs.publish.narrowing import check_public, checked_name, checked_where
from stereometer.jobs.publish.outputs import (
    check_private_output,
    destination,
    is_free,
    require_writable,
)
from stereometer.jobs.publish.periods import index_link, period_brief, write_periods
from stereometer.jobs.publish.splits import split_chapters
from stereometer.jobs.refresh import refresh
from stereometer.jobs.refresh.results import StudyResults, refreshed_results
from stereometer.jobs.refresh.uncorrected import uncorrected
from stereometer.periods import ALL, Period, needs_time
from stereometer.pipeline.filter.reasons import REASONS
from stereometer.progress import OnProgress, unwatched
from stereometer.records.attributes import Where
from stereometer.reports import figures, ownership
from stereometer.reports.brief import brief_page
from stereometer.reports.chapters import Chapter, comparison_page, report_page, split_page
from stereometer.reports.charts import Chart
from stereometer.reports.methods import methods
from stereometer.reports.page import write_page
from stereometer.reports.spans import TimeSpan, hull
from stereometer.storage import summaries
from stereometer.storage.statements import Criteria


def report(
    folder: StudyFolder,
    *,
    period: str | None = None,
    all: bool = False,
    start: str | None = None,
    end: str | None = None,
    compare: Sequence[str] | None = None,
    by: str | None = None,
    where: Sequence[tuple[str, str]] = (),
    private: bool = False,
    brief: bool = False,
    output: Path | None = None,
    now: datetime,
    progress: OnProgress = unwatched,
) -> list[Path]:
    """Write the pages asked for, by default the latest period's. Returns them, then the index.

    A page is passed over if a person's file has its name, and the index if it is read-only.
    `start` and `end` are days or periods, both included. `compare` names two sides.
    """
    _check_options(period, all, bool(start or end), compare, output)
    if all and (by is not None or where):
        raise UsageError("--all takes neither --by nor --where. Name one --period, or a range.")
    if all and brief:
        raise UsageError("--brief is one page, so it does not take --all. Use --from and --to.")
    by, having = None if by is None else checked_name(folder, by), checked_where(folder, where)
    from_statements = compare or by or having
    if output is None:
        require_writable(folder.private_reports if private else folder.reports)
    elif private:
        check_private_output(output)
    if folder.config.is_timeless:
        if start or end or period not in (None, ALL):
            raise needs_time("A report on a period or a range")
        period = None if from_statements else period
    named = None if period is None else Period.parse(period)
    if named and (from_statements or named.kind != folder.config.period):
        named, start, end = None, period, period
    if not (start or end or from_statements):
        # Asking now for what the pages are likely to need saves reading the statements twice.
        with folder.store.read() as db:
            likely = [named.id] if named else summaries.periods_with_text(db)[-1:]
        refresh(folder, ["estimates", "clusters"], now=now, details=None if all else likely)
    study = refreshed_results(folder, now=now)
    if not study.periods:
        if period or start or end or compare or output or brief:
            raise StereometerError(
                "No post in this study mentions a group yet. Start with: stereometer replay FILE"
            )
        return write_index(study)
    request = Request(replace(study, having=having), private, brief, output)
    span = TimeSpan.between(start, end, within=study.span)
    if compare:
        first, second = (Side.parse(each, folder, span=span, study=study.span) for each in compare)
        paths = [request.comparison(first, second, by)]
    elif by:
        paths = [request.split(by, span)]
    elif start or end or having:
        paths = [request.range(span)]
    elif all:
        paths = request.every_period(progress)
    else:
        paths = [request.period(named or Period.parse(study.latest))]
    return paths + write_index(study)


def supplement(folder: StudyFolder, *, now: datetime) -> tuple[str, list[Chart]]:
    """For a paper: a methods paragraph for each source, and the figures of the whole study."""
    study = refreshed_results(folder, now=now)
    sources = [of_range(study, source, study.span) for source in study.sources]
    drawn = [figures.draw(each, *figures.report_plans(each)) for each in sources]
    charts = [chart for each in drawn for chart in each.values() if chart]
    return "\n\n".join(map(methods, sources)), charts


@dataclass(frozen=True)
class Request:
    study: StudyResults
    private: bool
    brief: bool
    output: Path | None

    def period(self, period: Period) -> Path:
        self._require_posts(TimeSpan.of(period))
        path = self._claim(period.id)
        if self.brief:
            write_page(path, period_brief(self.study, period.id, private=self.private))
        else:
            write_periods(self.study, {period.id: path}, private=self.private)
        return path

    def every_period(self, progress: OnProgress) -> list[Path]:
        usual = {id: self.study.folder.page(id, private=self.private) for id in self.study.periods}
        paths = {id: path for id, path in usual.items() if is_free(path)}
        write_periods(self.study, paths, private=self.private, progress=progress)
        return list(paths.values())

    def range(self, span: TimeSpan) -> Path:
        self._require_posts(span)
        self._check_public(span)
        study, name = self.study, f"range-{span.id}"
        sources = study.sources_in(span)
        if study.having:
            name = f"where-{figures.slug(*self._conditions)}-{span.id}"
            estimates = narrowed(study.folder, "estimates", study.having)
            tables = {"estimates": estimates, "alerts": study.tables["alerts"][:0]}
            tables["uncorrected"] = uncorrected(study.folder, Criteria(having=study.having))
            study = replace(study, tables=study.tables | tables)
        path = self._claim(name)
        shown = [of_range(study, source, span) for source in sources]
        chapters = [Chapter(each, quotes_of(study, each) if self._quotes else {}) for each in shown]
        books = Books(study.folder)
        for chapter in [] if self.brief else chapters:
            chapter.history = history_of(study, books, chapter.results)
        title = ", ".join([*self._conditions, _covered(chapters).title])
        return self._write(path, name, partial(report_page, reasons=REASONS), chapters, title)

    def split(self, by: str, span: TimeSpan) -> Path:
        self._require_posts(span)
        self._check_public(span)
        name = f"by-{figures.slug(by, *self._conditions)}-{span.id}"
        path = self._claim(name)
        chapters = split_chapters(self.study, by, span, private=self._quotes)
        title = ", ".join([f"By {by}", *self._conditions, _covered(chapters).dates])
        return self._write(path, name, split_page, chapters, title)

    def comparison(self, first: Side, second: Side, by: str | None) -> Path:
        study = self.study
        for side in (first, second):
            self._check_public(side.span, side.having)
        chapters = comparison_chapters(study, first, second, private=self._quotes, by=by)
        sides = f"{first.name} compared with {second.name}"
        title = ", ".join([sides, *self._conditions, _covered(chapters).dates])
        slug = figures.slug(first.key, second.key, *self._conditions, *filter(None, [by]))
        name = f"compare-{slug}-{hull([first.span, second.span]).id}"
        page = partial(comparison_page, least_shared=LEAST_VOICES)
        return self._write(self._claim(name), name, page, chapters, title)

    @property
    def _quotes(self) -> bool:
        return self.private and not self.brief

    @property
    def _conditions(self) -> list[str]:
        return [str(each) for each in self.study.having]

    def _check_public(self, span: TimeSpan, having: Where = ()) -> None:
        if not self.private:
            check_public(self.study.folder, self.study.having + having, span)

    def _usual(self, name: str) -> Path:
        prefix = ownership.BRIEF_PREFIX if self.brief else ""
        return self.study.folder.page(prefix + name, private=self.private)

    def _claim(self, name: str) -> Path:
        return destination(self.study.folder, self.output, usual=self._usual(name))

    def _write(
        self, path: Path, name: str, page: Callable[..., str], chapters: list[Chapter], title: str
    ) -> Path:
        """A page that is saved elsewhere has no index to link to."""
        links = [index_link(private=self.private)] if path == self._usual(name) else []
        frame: dict[str, Any] = {"private": self.private, "stamp": ownership.ALWAYS, "links": links}
        write_page(path, (brief_page if self.brief else page)(chapters, title=title, **frame))
        return path

    def _require_posts(self, span: TimeSpan) -> None:
        whole, periods = self.study.span, self.study.periods
        if span.end <= whole.start or whole.end <= span.start:
            raise UsageError(
                f"This study has no posts in {span.title}. It covers {periods[0]} to {periods[-1]}."
            )


def _covered(chapters: Sequence[Chapter]) -> TimeSpan:
    return hull([chapter.results.span for chapter in chapters])


def _check_options(
    period: str | None,
    all: bool,
    ranged: bool,
    compare: Sequence[str] | None,
    output: Path | None,
) -> None:
    if sum([period is not None, all, ranged]) > 1:
        raise UsageError("Give only one of --period, --all, or a range with --from and --to.")
    if all and (output or compare):
        raise UsageError(
            "--all writes a page for each period, so it takes neither -o nor --compare. For one "
            "page on many periods, use --from and --to."
        )
    if compare is not None and (isinstance(compare, str) or len(compare) != 2):
        raise UsageError("A comparison has two sides, like: --compare women men")
    if output and (output.is_dir() or output.suffix.lower() not in (".html", ".htm")):
        raise UsageError(f"-o {output}: A report is a web page. Name a file that ends in .html.")
