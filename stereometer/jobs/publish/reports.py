"""Write a study's reports: a page for each period, range or comparison, and the index."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial
from itertools import pairwise
from operator import call
from pathlib import Path
from typing import Any

from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.processes import in_processes
from stereometer.jobs.publish.comparison import Side, comparison_chapters
from stereometer.jobs.publish.outputs import check_private_output, destination, require_writable
from stereometer.jobs.publish.results import Ledger
from stereometer.jobs.refresh.summaries import refresh_summaries
from stereometer.periods import Period
from stereometer.pipeline.filter.reasons import REASONS
from stereometer.reports import figures, ownership
from stereometer.reports.chapters import Chapter, comparison_page, index_page, report_page
from stereometer.reports.charts import Chart
from stereometer.reports.methods import methods
from stereometer.reports.page import write_page
from stereometer.reports.quotes import choose_quotes
from stereometer.reports.results import SourceResults
from stereometer.reports.spans import TimeSpan
from stereometer.storage import inputs, summaries
from stereometer.storage.files import can_write

log = logging.getLogger(__name__)

Progress = Callable[[int, int], None]

_INDEX_LINK = ("All reports", "index")
_RECENT_ALERTS = 10
_PAGES_A_WORKER = 8


def report(
    folder: StudyFolder,
    *,
    period: str | None = None,
    all: bool = False,
    start: str | None = None,
    end: str | None = None,
    compare: Sequence[str] | None = None,
    private: bool = False,
    output: Path | None = None,
    now: datetime,
    progress: Progress | None = None,
) -> list[Path]:
    """Write the pages asked for, by default the latest period's. Returns them, then the index.

    A page is passed over if a person's file has its name, and the index if it is read-only.
    `start` and `end` are days or periods, both included. `compare` names two sides.
    """
    _check_options(period, all, bool(start or end), compare, output)
    if output is None:
        require_writable(folder.private_reports if private else folder.reports)
    elif private:
        check_private_output(output)
    named = None if period is None else Period.parse(period)
    if named and (compare or named.kind != folder.config.period):
        named, start, end = None, period, period
    if not (start or end or compare):
        # Asking now for what the pages are likely to need saves reading the statements twice.
        with folder.store.read() as db:
            likely = [named.id] if named else summaries.periods_with_text(db)[-1:]
        refresh_summaries(folder, details=None if all else likely)
    ledger = Ledger(folder, now=now)
    writer = _Writer(ledger, private=private, output=output)
    if not ledger.periods:
        if period or start or end or compare or output:
            raise StereometerError(
                "No post in this study mentions a group yet. Start with: stereometer replay FILE"
            )
        written = []
    elif compare:
        written = [writer.comparison(compare, TimeSpan.between(start, end, within=ledger.span))]
    elif start or end:
        written = [writer.range(TimeSpan.between(start, end, within=ledger.span))]
    elif named:
        _require_overlap(TimeSpan.of(named), ledger)
        written = writer.period(named.id)
    elif all:
        written = writer.periods(writer.free(ledger.periods), progress)
    else:
        written = writer.period(ledger.latest())
    return written + _write_index(ledger)


def write_due_reports(folder: StudyFolder, *, now: datetime) -> list[Path]:
    """Write the pages of closed periods that are missing or out of date, and then the index."""
    folder.refuse_if_emptied()
    ledger = Ledger(folder, now=now)
    writer = _Writer(ledger, private=False, output=None)
    if writer.published and not ledger.periods:
        # Every post has been deleted, so there is not even a source to write an empty page for.
        for id in writer.published:
            (folder.reports / f"{id}.html").unlink(missing_ok=True)
        return _write_index(ledger)
    # A page whose posts have all been deleted is out of date too.
    known = writer.free(sorted({*ledger.periods, *writer.published}))
    if not (due := writer.out_of_date([id for id in known if ledger.is_closed(id)])):
        return []
    return writer.periods(due, None) + _write_index(ledger)


def supplement(folder: StudyFolder, *, now: datetime) -> tuple[str, list[Chart]]:
    """For a paper: a methods paragraph for each source, and the figures of the whole study."""
    ledger = Ledger(folder, now=now)
    sources = ledger.of_range(ledger.span) if ledger.periods else []
    plans = [(each, [*figures.main_plans(each), figures.detail_plan(each)]) for each in sources]
    charts = [chart for each, its in plans for chart in figures.draw(each, *its).values() if chart]
    return "\n\n".join(map(methods, sources)), charts


class _Writer:
    def __init__(self, ledger: Ledger, *, private: bool, output: Path | None) -> None:
        self._ledger, self._private, self._output = ledger, private, output
        folder = ledger.folder
        self._home = folder.private_reports if private else folder.reports
        pages = ownership.period_pages(folder.reports, folder.config.period)
        self._stamps = {id: head.stamp for id, head in pages.items()}

    @property
    def published(self) -> dict[str, str | None]:
        return {} if self._alone else self._stamps

    def free(self, ids: Sequence[str]) -> list[str]:
        """The periods whose page would not replace a person's file."""
        return [id for id in ids if _is_free(self._path(id))]

    def period(self, id: str) -> list[Path]:
        self._claim(id)
        return self.periods([id], None)

    def out_of_date(self, ids: Sequence[str]) -> list[str]:
        links = self._links(ids)
        return [
            id
            for id in ids
            if self.published.get(id) != self._ledger.stamp(id, links[id])
            or not self._ledger.is_closed(id)
        ]

    def periods(self, ids: Sequence[str], progress: Progress | None) -> list[Path]:
        links, due = self._links(ids), self.out_of_date(ids)
        details = self._ledger.details(due) if due else {}

        def prepare(id: str) -> Callable[[], str]:
            chapters = [self._chapter(each) for each in self._ledger.of_period(id, details)]
            frame = self._frame(self._ledger.stamp(id, links[id]), links[id])
            return partial(report_page, chapters, reasons=REASONS, **frame)

        pages = in_processes(call, map(prepare, due), workers=len(due) // _PAGES_A_WORKER)
        for done, (id, page) in enumerate(zip(due, pages, strict=True), 1):
            write_page(self._path(id), page)
            if progress:
                progress(done, len(due))
        return [self._path(id) for id in ids]

    def range(self, span: TimeSpan) -> Path:
        _require_overlap(span, self._ledger)
        path = self._claim(f"range-{span.id}")
        chapters = [self._chapter(each) for each in self._ledger.of_range(span)]
        write_page(path, report_page(chapters, reasons=REASONS, **self._frame()))
        return path

    def comparison(self, texts: Sequence[str], span: TimeSpan) -> Path:
        ledger = self._ledger
        first, second = (
            Side.parse(text, ledger.folder.config, span=span, study=ledger.span) for text in texts
        )
        chapters = comparison_chapters(ledger, first, second, private=self._private)
        whole = chapters[0].results.span
        title = f"{first.name} compared with {second.name}, {whole.dates}"
        path = self._claim(f"compare-{figures.slug(*texts)}-{whole.id}")
        write_page(path, comparison_page(chapters, title=title, **self._frame()))
        return path

    def _chapter(self, evidence: SourceResults) -> Chapter:
        chapter, source, span = Chapter(evidence), evidence.source, evidence.span
        if span.period:
            chapter.history = self._ledger.history(source, span.id)
        if self._private:
            chapter.quotes = {
                group.name: choose_quotes(
                    group, self._ledger.statements(source, group.name, span, sentences=True)
                )
                for group in evidence.groups
                if group.place or group.facets
            }
        return chapter

    def _links(self, ids: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
        """Each page's links to the index and to the pages before and after it."""
        order = sorted({*ids, *self.published})
        links = {id: [_INDEX_LINK] for id in order}
        for earlier, later in pairwise(order):
            links[later].insert(0, (f"← {earlier}", earlier))
            links[earlier].append((f"{later} →", later))
        return links

    def _frame(
        self, stamp: str = ownership.ALWAYS, links: Sequence[tuple[str, str]] = (_INDEX_LINK,)
    ) -> dict[str, Any]:
        if self._alone:
            stamp, links = ownership.ALWAYS, []
        return {"private": self._private, "stamp": stamp, "links": links}

    @property
    def _alone(self) -> bool:
        """A private page, or one saved elsewhere, has no neighbours to link to."""
        return self._private or self._output is not None

    def _claim(self, name: str) -> Path:
        """Check the place of the one page that was asked for."""
        usual = self._home / f"{name}.html"
        if destination(self._ledger.folder, self._output, usual=usual) == usual:
            self._output = None
        return self._path(name)

    def _path(self, name: str) -> Path:
        return self._output or self._home / f"{name}.html"


def _is_free(path: Path) -> bool:
    if taken := ownership.is_taken(path):
        _say_once(path, path.lstat().st_mtime_ns)
    return not taken


@cache
def _say_once(path: Path, _changed: int) -> None:
    log.warning(
        "%s is a file that this study does not manage, so it was left alone. Move it, and the "
        "study will write its own page there.",
        path,
    )


def _write_index(ledger: Ledger) -> list[Path]:
    path = ledger.folder.reports / ownership.INDEX_NAME
    if not can_write(path.parent) or not _is_free(path):
        return []
    folder, periods = ledger.folder, ledger.overview()
    with folder.store.read() as db:
        read = int(inputs.inputs(db)["posts"].sum())
    chapters = []
    for source in ledger.sources:
        rows = [row for row in periods if row["source"] == source]
        # The latest period that has closed, and that has something to show, if there is one.
        shown = max(rows, key=lambda row: (row["measured"] > 0, not row["open"]))
        evidence = ledger.of_period(shown["period"], {})
        chapters += [Chapter(each) for each in evidence if each.source == source]
    page = index_page(
        chapters,
        study=ledger.span if periods else None,
        kind=folder.config.period,
        periods=periods,
        read=read,
        recent_alerts={
            source: ledger.alerts(source)[::-1][:_RECENT_ALERTS] for source in ledger.sources
        },
        pages=ownership.period_pages(folder.reports, folder.config.period),
        others=ownership.other_pages(folder.reports, folder.config.period),
        has_history=ownership.is_ours(folder.reports / ownership.HISTORY_NAME),
    )
    write_page(path, page)
    return [path]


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


def _require_overlap(span: TimeSpan, ledger: Ledger) -> None:
    if span.end <= ledger.span.start or ledger.span.end <= span.start:
        raise UsageError(
            f"This study has no posts in {span.title}. It covers {ledger.periods[0]} to "
            f"{ledger.periods[-1]}."
        )
