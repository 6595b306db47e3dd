"""What each pattern is likely to give, before there is a study.

Every post that names a group is counted, and a random sample of them goes through the pipeline.
"""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from itertools import islice
from pathlib import Path
from typing import get_args

import pandas as pd

from stereometer.analysis.prospects import enough_voices
from stereometer.analysis.yields import expected_voices, suggested_period
from stereometer.collector.archives.archive import Archive, read_posts
from stereometer.collector.archives.first_look import UNDATED
from stereometer.collector.archives.options import ReadOptions
from stereometer.config.schema import Config
from stereometer.jobs.ingest.workers.sieve import Sieve
from stereometer.periods import Period, PeriodKind
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.fingerprints import MIN_WORDS
from stereometer.pipeline.measuring import Measurer, Recipe
from stereometer.pipeline.pseudonyms import pseudonymise_post
from stereometer.progress import OnProgress, Progress
from stereometer.records import Pattern, Post
from stereometer.records.archives import Tally
from stereometer.wording import count

# A dump can take hours to read.
MOST_POSTS = 2_000_000
# The narrow patterns keep few posts and set most aside cheaply, so they read more.
_SHARES: dict[Pattern, int] = {"adjective": 3, "copula": 3, "subject": 1, "general": 1}
_FEWEST_A_GROUP = 30
_READ_AT_ONCE, _MEASURED_AT_ONCE = 5_000, 100
_COLUMNS = ["source", "group", "pattern", "period", "posts", "sampled", "periods"]
_FIGURES = ["voices", "low", "high", "enough"]


@dataclass
class _Naming:
    """The posts of one source that name one group, by their lots, which are in a random order."""

    speakers: dict[int, tuple[int, date]] = field(default_factory=dict)
    # A heap of those with the highest lots.
    drawn: list[tuple[int, Post]] = field(default_factory=list)

    def add(self, lot: int, post: Post, size: int) -> None:
        if lot not in self.speakers:
            self.speakers[lot] = _lot(post.author or lot), post.created_at.date()
            push = heapq.heappush if len(self.drawn) < size else heapq.heappushpop
            push(self.drawn, (lot, post))

    def sample(self, size: int) -> dict[int, Post]:
        return dict(heapq.nlargest(size, self.drawn))


Namings = dict[tuple[str, str], _Naming]


def likely_yield(
    paths: Sequence[Path],
    options: ReadOptions,
    *,
    config: Config,
    sample: int,
    seed: int,
    progress: OnProgress,
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each source, group, pattern and kind of period, and warnings."""
    tally, opened = Tally(), list[Archive]()
    size = max(sample // len(config.groups), _FEWEST_A_GROUP)
    posts = read_posts(paths, options, tally=tally, allow_undated=True, opened=opened)
    namings: Namings = defaultdict(_Naming)
    days: dict[str, set[date]] = defaultdict(set)
    matcher, read = TermMatcher(config.groups), 0
    sieve = Sieve(config.groups, matcher)
    while read < MOST_POSTS and (batch := list(islice(posts, _READ_AT_ONCE))):
        for post, may_name in zip(batch, sieve([each.text for each in batch]), strict=True):
            days[post.source].add(post.created_at.date())
            if may_name and not post.repost:
                for group in {mention.group for mention in matcher.mentions(post.text)}:
                    lot = _lot(seed, _identity(post))
                    namings[post.source, group].add(lot, post, size * max(_SHARES.values()))
        read += len(batch)
        progress(_reading(opened, read))
    is_whole = next(posts, None) is None

    is_dated = bool(days) and not options.timeless and tally.first != UNDATED
    kinds = get_args(PeriodKind) if is_dated else ("none",)
    counted = _counted(namings, config, size, progress)
    enough = enough_voices(config)
    rows = list(_rows(namings, counted, days, kinds, config))
    table = pd.DataFrame(rows, columns=[*_COLUMNS, *_FIGURES]).round(2)
    table.attrs = {
        "posts": read,
        "whole": is_whole,
        "voices_needed": enough,
        "period": suggested_period(table, kinds, enough=enough),
    }
    warnings = tally.warnings(Path(opened[0].name).name if len(opened) == 1 else "The input")
    if not is_whole:
        warnings.append(
            f"Only the first {count(read)} posts were read, and the rest will add more."
        )
    return table, warnings


def _identity(post: Post) -> str:
    """The copies of a long text are one voice. People write a short one independently."""
    return post.text if len(set(post.text.split(maxsplit=100))) >= MIN_WORDS else post.id


def _lot(*key: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(key).encode(), digest_size=7).digest())


def _reading(opened: list[Archive], posts: int) -> Progress:
    done, size = sum(each.position for each in opened), sum(each.size or 0 for each in opened)
    # It ends at the file's end or at the limit, whichever comes first.
    return Progress("Reading", max(done, size * posts // MOST_POSTS), size or None, posts)


def _counted(
    namings: Namings, config: Config, size: int, progress: OnProgress
) -> dict[tuple[str, str, Pattern], dict[int, bool]]:
    """Whether each sampled post has a statement that a study would count."""
    samples = {
        pattern: {key: naming.sample(size * share) for key, naming in namings.items()}
        for pattern, share in _SHARES.items()
    }
    posts = {
        pattern: {(key[0], lot): post for key, its in drawn.items() for lot, post in its.items()}
        for pattern, drawn in samples.items()
    }
    done, total = 0, sum(map(len, posts.values()))
    counted = {}
    for pattern, drawn in samples.items():
        groups = {n: g.model_copy(update={"pattern": pattern}) for n, g in config.groups.items()}
        measurer = Measurer(
            Recipe(config.model_copy(update={"groups": groups}), Path(), b"", ()), None
        )
        heard, left = set(), iter(posts[pattern].items())
        while batch := dict(islice(left, _MEASURED_AT_ONCE)):
            progress(Progress("Trying the patterns", done, total))
            measured = measurer.remeasure([pseudonymise_post(p, b"") for p in batch.values()]).posts
            for key, each in zip(batch, measured, strict=True):
                heard |= {(*key, found.candidate.group) for found in each.findings if found.counted}
            done += len(batch)
        for (source, group), its in drawn.items():
            counted[source, group, pattern] = {lot: (source, lot, group) in heard for lot in its}
    return counted


def _rows(
    namings: Namings,
    counted: dict[tuple[str, str, Pattern], dict[int, bool]],
    days: dict[str, set[date]],
    kinds: Sequence[PeriodKind],
    config: Config,
) -> Iterator[tuple[object, ...]]:
    for source in sorted(days):
        for kind in kinds:
            ids = {
                day: Period.containing(datetime.combine(day, time(), UTC), kind).id
                for day in days[source]
            }
            periods = len(set(ids.values()))
            for group in config.groups:
                named = namings.get((source, group), _Naming()).speakers
                posts = pd.DataFrame(named.values(), index=list(named), columns=["speaker", "day"])
                posts["period"] = posts["day"].map(ids)
                for pattern in _SHARES:
                    sample = counted.get((source, group, pattern), {})
                    figures = dict.fromkeys(_FIGURES, 0.0) | {"enough": 0}
                    if sample:
                        figures = expected_voices(
                            posts.assign(counted=pd.Series(sample, dtype=float)),
                            periods=periods,
                            enough=enough_voices(config),
                        )
                    place = source, group, pattern, kind
                    yield *place, len(named), len(sample), periods, *map(figures.get, _FIGURES)
