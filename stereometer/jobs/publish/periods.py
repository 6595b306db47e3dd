"""Write the pages of periods."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from itertools import pairwise
from operator import call
from pathlib import Path

from stereometer.history.then_and_now import Books
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.processes import in_processes
from stereometer.jobs.publish.contents import details_of, history_of, of_period, quotes_of
from stereometer.jobs.publish.index import write_index
from stereometer.jobs.publish.outputs import is_free
from stereometer.jobs.refresh.pages import note_pages, page_stamp, stale_pages
from stereometer.jobs.refresh.results import StudyResults, refreshed_results
from stereometer.periods import Period
from stereometer.pipeline.filter.reasons import REASONS
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.reports import ownership
from stereometer.reports.brief import brief_page
from stereometer.reports.chapters import Chapter, report_page
from stereometer.reports.page import write_page
from stereometer.reports.spans import TimeSpan

_PAGES_A_WORKER = 8
# A run that is stopped writes no more than these again.
_PAGES_A_NOTE = 16


def write_due_reports(folder: StudyFolder, *, now: datetime) -> list[Path]:
    """Write the pages of closed periods that are missing or out of date, and then the index."""
    with folder.store.read() as db:
        folder.refuse_if_emptied(db)
    study = refreshed_results(folder, now=now)
    published = ownership.period_pages(folder.reports, folder.config.period)
    if published and not study.periods:
        # Every post has been deleted, so there is not even a source to write an empty page for.
        for id in published:
            folder.page(id).unlink(missing_ok=True)
        return write_index(study)
    # A page whose posts have all been deleted is out of date too.
    known = [id for id in sorted({*study.periods, *published}) if is_free(folder.page(id))]
    written = write_periods(study, {id: folder.page(id) for id in known if study.is_closed(id)})
    return written and written + write_index(study)


def write_periods(
    study: StudyResults,
    paths: Mapping[str, Path],
    *,
    private: bool = False,
    progress: OnProgress = unwatched,
) -> list[Path]:
    """Write these periods' pages, except public ones that are fresh. Returns those written."""
    folder = study.folder
    # A page that is saved elsewhere has no neighbours to link to.
    usual = {id for id, path in paths.items() if path == folder.page(id, private=private)}
    home = folder.private_reports if private else folder.reports
    there = ownership.period_pages(home, folder.config.period)
    order, added = sorted(usual | there), usual - there
    # The neighbours of a new page have to link to it.
    usual |= {id for pair in pairwise(order) if added.intersection(pair) for id in pair}
    paths = {**paths} | {id: folder.page(id, private=private) for id in sorted(usual)}
    links = {id: own for id, own in _links(order, private=private).items() if id in usual}
    # Only public pages in their usual place have a stamp.
    stamped = {} if private else links
    stale = stale_pages(study, stamped)
    if not (due := [id for id in paths if id in stale or id not in stamped]):
        return []
    details, books = details_of(study, due), Books(folder)

    def prepare(id: str) -> Callable[[], str]:
        chapters = []
        for source in [each for period, each in study.heard if period == id] or study.sources:
            shown = of_period(study, source, id, details)
            history = history_of(study, books, shown)
            chapters.append(Chapter(shown, quotes_of(study, shown) if private else {}, history))
        page = partial(report_page, chapters, reasons=REASONS, private=private)
        stamp = ownership.PERIOD if id in stamped else ownership.ALWAYS
        return partial(page, stamp=stamp, links=links.get(id, []))

    pages = in_processes(call, map(prepare, due), workers=len(due) // _PAGES_A_WORKER)
    unnoted = {}
    for done, (id, page) in enumerate(zip(due, pages, strict=True), 1):
        write_page(paths[id], page)
        if id in stale:
            unnoted[id] = page_stamp(stale[id], page.encode(errors="replace"))
        if unnoted and (len(unnoted) == _PAGES_A_NOTE or done == len(due)):
            note_pages(folder, unnoted)
            unnoted.clear()
        progress(Progress("Writing reports", done, len(due)))
    return [paths[id] for id in due]


def period_brief(
    study: StudyResults, id: str, *, private: bool = False, source: str = "", group: str = ""
) -> str:
    """It links to nothing, so it can be sent. An alert's has its `source` and `group`."""
    details = details_of(study, [id])
    sources = [source] if source else [each for period, each in study.heard if period == id]
    chapters = [Chapter(of_period(study, each, id, details)) for each in sources or study.sources]
    title = TimeSpan.of(Period.parse(id)).title
    frame = {"private": private, "stamp": ownership.ALWAYS, "links": []}
    return brief_page(chapters, title=title, group=group, **frame)


def index_link(*, private: bool) -> tuple[str, str]:
    return "All reports", "../index" if private else "index"


def _links(order: list[str], *, private: bool) -> dict[str, list[tuple[str, str]]]:
    """Each page's links to the index and to the pages before and after it."""
    links = {id: [index_link(private=private)] for id in order}
    for earlier, later in pairwise(order):
        links[later].insert(0, (f"← {earlier}", earlier))
        links[earlier].append((f"{later} →", later))
    return links
