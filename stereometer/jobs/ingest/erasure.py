"""Take text out of a study for good, once it is deleted or has expired."""

from datetime import datetime

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh import DERIVED, refresh
from stereometer.periods import Period
from stereometer.reports.ownership import remove_private_pages
from stereometer.storage import (
    clearings,
    coding,
    instruments,
    meta,
    posts,
    summaries,
    tombstones,
    watchlist,
)
from stereometer.storage.store import Db


def expire(folder: StudyFolder, *, now: datetime) -> int:
    """Apply `retention_days`, and clear deleted text from the file. Returns the posts expired."""
    expired = 0
    with folder.store.write() as db:
        tombstones.drop_lapsed(db, now=now)
        # A period is frozen with the figures of one instrument, so it waits for a rescore to end.
        can_freeze = not instruments.are_mixed(db)
    if (keep := folder.config.retention) and can_freeze:
        with folder.store.read() as db:
            stored = summaries.periods_with_text(db)
        if due := [id for id in stored if Period.parse(id).is_closed(now=now, grace=keep)]:
            expired = _freeze(folder, due, now=now)
    erase_leftovers(folder, now=now)
    return expired


def _freeze(folder: StudyFolder, periods: list[str], *, now: datetime) -> int:
    """Compute all that will be wanted of these periods, then erase their text."""
    with folder.store.read() as db:
        before = summaries.revisions(db)
    refresh(folder, DERIVED, now=now, details=periods)
    with folder.store.write() as db:
        # A late post would be missing from the aggregates for good, so the next round takes it.
        if any(
            key.period in periods for key, _ in summaries.revisions(db).items() - before.items()
        ):
            return 0
        posts.mark_unerased(db)
        return summaries.freeze(db, periods)


def erase_leftovers(folder: StudyFolder, *, now: datetime) -> None:
    """Clear deleted text from the aggregates, the private pages and the file's bytes."""
    with folder.store.read() as db:
        mark = meta.get(db, posts.UNERASED)
        detailed = {key.period for key in summaries.stamps(db, "details")}
        is_part_way = instruments.are_mixed(db)
    if mark is None:
        return
    with folder.store.write() as db:
        clearings.begin(db)
    # Stored phrases, cluster labels and explanations may hold the erased posts' words.
    if not is_part_way:
        refresh(folder, DERIVED, now=now, details=detailed)
    remove_private_pages(folder.private_reports)
    with folder.store.write() as db:
        if is_part_way:
            summaries.drop_words(db)
        watchlist.prune(db)
        posts.prune_edits(db)
        coding.prune(db)

    def unmark(db: Db) -> None:
        # The words of a post that was deleted meanwhile may still be in the aggregates.
        if meta.get(db, posts.UNERASED) == mark:
            meta.drop(db, posts.UNERASED)

    folder.store.compact(after=unmark)
