"""The work on one chunk, and the queue of such work. Both are the same wherever it runs."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from stereometer.collector.archives.archive import Archive
from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.options import ReadOptions
from stereometer.jobs.ingest.workers.sieve import Sieve
from stereometer.pipeline.measuring import Recipe, measurer
from stereometer.pipeline.pseudonyms import pseudonymise_post
from stereometer.records import Batch
from stereometer.records.archives import InputReading, Tally

Label = TypeVar("Label")


@dataclass(eq=False)
class Input:
    """An archive that has chunks left to measure."""

    archive: Archive
    options: ReadOptions
    reading: InputReading
    # All its chunks, those that `reading` has already got past included.
    chunks: Generator[Chunk]


class Measured(NamedTuple):
    tally: Tally
    batch: Batch
    # How many bytes of the input had been read by the end of the chunk.
    position: int


# Each input's chunks come in order, and None marks its end.
Results = Generator[tuple[Input, Measured | None]]


def in_order(
    submissions: Iterable[tuple[Label, Future[Measured | None]]], *, ahead: int
) -> Iterator[tuple[Label, Future[Measured | None]]]:
    """Keep up to `ahead` tasks submitted. `Executor.map` would submit a whole archive at once."""
    queued: deque[tuple[Label, Future[Measured | None]]] = deque()
    for submission in submissions:
        queued.append(submission)
        while queued and (len(queued) >= ahead or queued[0][1].done()):
            yield queued.popleft()
    yield from queued


def measure_chunk(
    chunk: Chunk | None, position: int, options: ReadOptions, recipe: Recipe, threads: int = 1
) -> Measured | None:
    if chunk is None:
        return None
    decoded = Decoded(chunk, options, _sieve(recipe, threads))
    if options.is_known:
        described = [post for post in decoded.posts if post.attributes and not post.repost]
        known = [pseudonymise_post(post, recipe.key) for post in described]
        return Measured(decoded.tally, Batch(known=known), position)
    batch = measurer(recipe, threads).measure([*decoded.posts, *decoded.deletions])
    return Measured(decoded.tally, batch, position)


@lru_cache(maxsize=2)
def _sieve(recipe: Recipe, threads: int) -> Sieve:
    return Sieve(recipe.config.groups, measurer(recipe, threads).matcher)
