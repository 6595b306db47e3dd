"""Say what an archive holds, without a study."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from stereometer.collector.archives.archive import Archive, read_posts
from stereometer.collector.archives.first_look import UNDATED
from stereometer.collector.archives.options import ReadOptions
from stereometer.progress import OnProgress, Progress
from stereometer.records.archives import Tally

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


def inspect(
    path: Path,
    options: ReadOptions,
    *,
    each_post: Callable[[dict[str, Any]], object] | None,
    progress: OnProgress,
) -> tuple[Inspection, list[str]]:
    """What is there, and warnings of all that a replay would leave out."""
    tally = Tally()
    for count, post in enumerate(read_posts([path], options, tally=tally, allow_undated=True)):
        if count % _POSTS_BETWEEN_PROGRESS == 0:
            progress(Progress("Reading", count, posts=count))
        if each_post:
            each_post(asdict(post) | {"created_at": _dated(post.created_at)})
    name = Archive(path).name
    warnings = tally.warnings(name)
    if tally.first == UNDATED:
        warnings.append(f"{name} has posts with no dates. To replay it, give them one with --date.")
    formats = ", ".join(sorted(tally.formats)) or None
    counts = (tally.posts, tally.reposts, tally.deletions, tally.bad_lines)
    dates = (_dated(tally.first), _dated(tally.last))
    return Inspection(formats, *counts, tally.partial, *dates), warnings


def _dated(moment: datetime | None) -> datetime | None:
    return None if moment == UNDATED else moment
