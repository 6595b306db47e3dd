"""Write the index of a study's reports."""

import threading
from pathlib import Path

from stereometer.jobs.publish.contents import of_period, with_posts
from stereometer.jobs.publish.outputs import is_free
from stereometer.jobs.refresh.results import StudyResults
from stereometer.periods import Period
from stereometer.reports import ownership
from stereometer.reports.chapters import Chapter, index_page
from stereometer.reports.page import write_page
from stereometer.reports.results import Row
from stereometer.reports.spans import TimeSpan, hull
from stereometer.storage import inputs
from stereometer.storage.files import can_write

_RECENT_ALERTS = 10
# The last thread to write the index has to be the last to have looked for pages.
_LISTING = threading.Lock()


def write_index(study: StudyResults) -> list[Path]:
    """Returns its path, or none if it is read-only or a person's file has its name."""
    folder, kind = study.folder, study.folder.config.period
    path = folder.reports / ownership.INDEX_NAME
    if not can_write(path.parent) or not is_free(path):
        return []
    with folder.store.read() as db:
        read = int(inputs.inputs(db)["posts"].sum())
    periods, chapters, recent = _overview(study), [], {}
    for source in study.sources:
        rows = [row for row in periods if row["source"] == source]
        # The latest period that has closed, and that has something to show, if there is one.
        shown = max(rows, key=lambda row: (row["measured"] > 0, not row["open"]))
        chapters.append(Chapter(of_period(study, source, shown["period"], {})))
        alerts = [alert for alert in reversed(study.alerts) if alert["source"] == source]
        recent[source] = alerts[:_RECENT_ALERTS]
    covered = [with_posts(study, study.span, source) for source in study.sources]
    with _LISTING:
        pages = ownership.period_pages(folder.reports, kind)
        for chapter in chapters:
            id = chapter.results.span.id
            chapter.page = f"{id}.html" if id in pages else None
        page = index_page(
            chapters,
            study=hull(covered) if periods else None,
            kind=kind,
            periods=periods,
            read=read,
            recent_alerts=recent,
            pages=pages,
            others=ownership.other_pages(folder.reports, kind),
            has_history=ownership.is_ours(folder.reports / ownership.HISTORY_NAME),
        )
        write_page(path, page)
    return [path]


def _overview(study: StudyResults) -> list[Row]:
    """A row for each period and source, the latest first."""
    keys, mentions = ["period", "source"], study.tables["mentions"]
    enough = study.series["voices"] >= study.folder.config.analysis.min_voices
    counts = study.series.assign(measured=enough).groupby(keys)[["statements", "measured"]].sum()
    columns = {
        "posts": mentions[mentions["group"] == ""].groupby(keys)["posts"].sum().to_dict(),
        **counts.to_dict(),
    }
    kinds = study.tables["alerts"].groupby(keys)["kind"].unique().to_dict()
    return [
        {"period": period, "source": source, "alerts": sorted(kinds.get((period, source), []))}
        | {"dates": TimeSpan.of(Period.parse(period)).dates, "open": not study.is_closed(period)}
        | {name: column.get((period, source), 0) for name, column in columns.items()}
        for period, source in sorted(study.heard, key=lambda pair: pair[0], reverse=True)
    ]
