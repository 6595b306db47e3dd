"""What the public page of a period is made from."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import version

import pandas as pd

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh.results import StudyResults
from stereometer.jobs.refresh.stamps import digest, first_open_period
from stereometer.periods import Period
from stereometer.records.series import Slice
from stereometer.reports.spans import TimeSpan
from stereometer.storage import summaries

# A page shows these tables' earlier periods too.
_WITH_PAST = ("estimates", "alerts", "uncorrected")


def stale_pages(results: StudyResults, links: Mapping[str, object]) -> dict[str, str]:
    """`links` has those of each period to check. Returns what each stale page is made from."""
    folder, config = results.folder, results.folder.config
    settings = config.model_dump_json(exclude={"sources", "retention_days"})
    shared = settings, version("stereometer"), results.validation.to_csv(), results.history_stamp
    checksums = {name: _checksums(table) for name, table in results.tables.items()}
    first_open, stale = first_open_period(config, results.now), {}
    for id, its_links in links.items():
        period = Period.parse(id)
        rows = [
            total
            for name, by_period in checksums.items()
            for each, total in by_period.items()
            if each == id or (each < id and name in _WITH_PAST)
        ]
        gaps = [
            (source, start, min(end, period.end))
            for source, its_gaps in results.gaps.items()
            for start, end in its_gaps
            if start < period.end
        ]
        unread = [results.unread(source, TimeSpan.of(period)) for source in results.sources]
        open_from = first_open if first_open <= id else None
        made_from = digest(shared, rows, gaps, unread, open_from, its_links)
        content = folder.page(id).read_bytes() if folder.page(id).is_file() else b""
        if results.page_stamps.get(_key(id)) != page_stamp(made_from, content):
            stale[id] = made_from
    return stale


def page_stamp(made_from: str, content: bytes) -> str:
    """With the file's bytes, since a page can be deleted, or put back from an older backup."""
    return digest(made_from, hashlib.sha256(content).digest())


def note_pages(folder: StudyFolder, stamps: Mapping[str, str]) -> None:
    with folder.store.write() as db:
        summaries.replace(db, "pages", {_key(id): stamp for id, stamp in stamps.items()}, {})


def _key(period: str) -> Slice:
    return Slice(source="", period=period, group="")


def _checksums(table: pd.DataFrame) -> dict[str, int]:
    """Of the rows of each period."""
    hashes = pd.util.hash_pandas_object(table, index=False).groupby(table["period"])
    return {str(period): int(each.to_numpy().sum()) for period, each in hashes}
