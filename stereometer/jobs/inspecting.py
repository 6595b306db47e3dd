"""Say what an archive holds, without a study."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from stereometer.collector.archives.archive import Archive, read_posts
from stereometer.collector.archives.first_look import UNDATED
from stereometer.collector.archives.options import ReadOptions
from stereometer.progress import OnProgress, Progress
from stereometer.records.archives import MAX_PROBLEMS, Tally

_POSTS_BETWEEN_PROGRESS = 10_000


@dataclass(frozen=True)
class Inspection:
    format: str | None
    # As found: reposts and duplicates included.
    posts: int
    reposts: int
    deletions: int
    bad_lines: int
    # Whether a file could not be read to its end.
    partial: bool
    first: datetime | None
    last: datetime | None
    # For tables and plain JSON: the column taken for each field.
    columns: dict[str, str] = field(default_factory=dict)


def inspect(
    path: Path,
    options: ReadOptions,
    *,
    each_post: Callable[[dict[str, Any]], object] | None,
    progress: OnProgress,
) -> tuple[Inspection, list[str]]:
    """What is there, and warnings of all that a replay would leave out."""
    tally, opened = Tally(), list[Archive]()
    posts = read_posts([path], options, tally=tally, allow_undated=True, opened=opened)
    for count, post in enumerate(posts):
        if count % _POSTS_BETWEEN_PROGRESS == 0:
            progress(Progress("Reading", count, posts=count))
        if each_post:
            each_post(asdict(post) | {"created_at": _dated(post.created_at)})
    name = Archive(path).name
    warnings = tally.warnings(name)
    cautions = [f"{each.name}: {caution}." for each in opened for caution in each.cautions]
    warnings += cautions[:MAX_PROBLEMS]
    taken: dict[str, dict[str, None]] = {}
    for each in opened:
        for kind, names in each.columns.items():
            taken.setdefault(kind, {}).update(dict.fromkeys(names))
    columns = {kind: ", ".join(names) for kind, names in taken.items()}
    if tally == Tally():
        warnings.append(f"{name} is empty")
    if tally.first == UNDATED:
        warnings.append(f"{name} has posts with no dates. To replay it, give them one with --date.")
    formats = ", ".join(sorted(tally.formats)) or None
    counts = (tally.posts, tally.reposts, tally.deletions, tally.bad_lines)
    dates = (_dated(tally.first), _dated(tally.last))
    return Inspection(formats, *counts, tally.partial, *dates, columns), warnings


def _dated(moment: datetime | None) -> datetime | None:
    return None if moment == UNDATED else moment
