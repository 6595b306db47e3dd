"""What the start of an archive shows: whether it is understood, and how its dates are written."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from stereometer.collector.archives.attributes import Keeper
from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.dates import DateReader, ask_order
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape

# Stands for the date of posts that have none, where they are only looked at.
UNDATED = datetime.min.replace(tzinfo=UTC)

# A bundle may start with notes and pictures. After this many, it is taken to hold no posts.
_FILES_TRIED = 1000
# It may also start with undated files. So many of their chunks are held while dates are looked for.
_UNDATED_CHUNKS = 32
# A slip in `--keep` should not take a reading of a whole dump to show.
_KEEP_CHUNKS = 64


def recognised(chunks: Iterator[Chunk], options: ReadOptions) -> Iterator[Chunk]:
    """Raises UnknownShape if nothing in a file's first chunk is understood."""
    for first in chunks:
        line = _first_line(first, options)
        is_clear = line.tally.formats and not line.unknown_shape()
        if not is_clear and (error := Decoded(first, options).unknown_shape()):
            raise error
        yield first
        yield from chunks


def settle(
    chunks: Iterator[Chunk], again: Iterable[Chunk], options: ReadOptions, *, allow_undated: bool
) -> tuple[ReadOptions, list[Chunk]]:
    """The options to decode by, and the chunks that were taken to tell. Raises UnknownShape.

    `again` is a second reading of the whole archive, where one is possible.
    """
    taken, undated = [], []
    for chunk in islice(chunks, _FILES_TRIED):
        taken.append(chunk)
        if chunk.faults:
            continue
        if dates := _dates(chunk, options):
            needs_order = dates.evidence and options.date_order is None
            return _with_date_order(options, dates, again) if needs_order else options, taken
        undated.append(chunk)
        if not chunk.member or len(undated) == _UNDATED_CHUNKS:
            break
    if undated and allow_undated:
        return replace(options, date=UNDATED), taken
    if undated:
        raise UnknownShape(
            f"{_inside(undated[0])}its posts have no dates. Give them all one with --date "
            "2023-05-14 or, if a field holds it, name that with --map created_at=PATH"
        )
    if taken:
        raise UnknownShape(taken[0].faults[0])
    return options, taken


def check_kept(inputs: Iterable[Iterable[Chunk]], options: ReadOptions) -> None:
    """Refuse a `--keep` that no input has near its start, or that holds authors or text."""
    keeper, columns = Keeper(options.keep), dict[str, None]()
    options = replace(options, date=UNDATED, date_order=options.date_order or "dmy")
    for chunks in inputs:
        for chunk in islice(chunks, _KEEP_CHUNKS):
            Decoded(chunk, options, keeper=keeper)
            keeper.check_values()
            columns |= dict.fromkeys(chunk.columns)
            if keeper.has_found_all:
                return
    keeper.check_found(columns)


def _dates(chunk: Chunk, options: ReadOptions) -> DateReader | None:
    """What reading a chunk's dates showed. None if no post of it has one."""
    sample = _first_line(chunk, options)
    if not sample.posts or sample.dates.evidence or chunk.table:
        sample = Decoded(chunk, options)
    if sample.undated and not sample.posts and not sample.dates.evidence:
        return None
    if chunk.table and sample.posts[1:] and not any(post.text for post in sample.posts):
        raise UnknownShape(
            f"{_inside(chunk)}its text column is empty. Name another with --map text=COLUMN"
        )
    return sample.dates


def _with_date_order(options: ReadOptions, seen: DateReader, again: Iterable[Chunk]) -> ReadOptions:
    """A date that fits one order, anywhere in the file, settles how the others are read."""
    evidence, ambiguous = seen.evidence, seen.ambiguous
    for chunk in again:
        dates = Decoded(chunk, options).dates
        evidence, ambiguous = evidence | dates.evidence, ambiguous or dates.ambiguous
    fitting = frozenset.intersection(*evidence)
    if len(fitting) == 1:
        return replace(options, date_order=min(fitting))
    if ambiguous:
        orders = fitting or frozenset.union(*evidence)
        others = "no other date gives the order" if fitting else "the other dates disagree"
        raise UnknownShape(f"{others}, so {ambiguous} may have {ask_order(orders)}")
    return options


def _first_line(first: Chunk, options: ReadOptions) -> Decoded:
    """It nearly always tells, and one process may have thousands of files to open."""
    return Decoded(replace(first, lines=first.lines.lstrip().partition(b"\n")[0]), options)


def _inside(chunk: Chunk) -> str:
    return f"{chunk.member}: " if chunk.member else ""
