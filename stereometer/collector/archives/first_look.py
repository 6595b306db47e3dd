"""What the start of an archive shows: whether it is understood, and how its dates are written."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain, groupby, islice
from operator import attrgetter

from stereometer.collector.archives.attributes import Keeper
from stereometer.collector.archives.chunks import SAMPLE, Chunk
from stereometer.collector.archives.dates import DateReader, ask_order
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.repeats import numbered
from stereometer.collector.archives.shapes import UnknownShape, suggestion
from stereometer.collector.archives.survey import Survey, survey

# Stands for the date of posts that have none, where they are only looked at.
UNDATED = datetime.min.replace(tzinfo=UTC)

# A bundle may start with notes and pictures. After this many, it is taken to hold no posts.
_FILES_TRIED = 1000
# It may also start with undated files. So many of their chunks are held while dates are looked for.
_UNDATED_CHUNKS = 32
# A slip in `--keep` should not take a reading of a whole dump to show.
_KEEP_CHUNKS = 64


def recognised(chunks: Iterator[Chunk], options: ReadOptions) -> Iterator[Chunk]:
    """A file's chunks, with what the start of it, or of each of its sheets, shows.

    Raises UnknownShape if nothing there is understood.
    """
    for _, group in groupby(chunks, attrgetter("member")):
        same = iter(group)
        first = next(same)
        start = _start(first, options)
        if not start.tally.formats or start.unknown_shape():
            start = Decoded(first, options)
            if error := start.unknown_shape():
                raise error
        elif start.rows and not first.table:
            start = _start(first, options, SAMPLE)
        rows = first.sample or start.rows
        found = survey(rows, options, in_table=bool(first.table)) if rows else Survey()
        first = replace(first, unused=found.unused, columns=found.columns)
        cautions = [*first.cautions, *found.cautions, *_of_the_rules(first, start, options)]
        first = replace(first, cautions=[_inside(first) + caution for caution in cautions])
        whole = chain([first], map(partial(replace, unused=found.unused), same))
        yield from numbered(whole, found.known_by) if found.known_by else whole


def _of_the_rules(first: Chunk, start: Decoded, options: ReadOptions) -> Iterator[str]:
    is_local = "telegram" in start.tally.formats and b'"date_unixtime"' not in first.lines
    if is_local and start.posts:
        yield (
            "its times are by the clock of the computer that exported it, and were read as UTC. "
            "Export it again, or name that zone, like --map text=text --zone Europe/London"
        )
    if "x-archive" in start.tally.formats and any(not post.author for post in start.posts):
        yield (
            "it does not say whose archive it is, so each post counts as another person's. Give "
            "tweets.js as X sent it"
        )
    if options.first_rules:
        now = Decoded(first, replace(options, first_rules=False))
        if now.posts != Decoded(first, options).posts:
            yield (
                "an earlier release read it into this study, so it is read as then. For its HTML, "
                "titles, authors and zones to be read as they are now, use a new study"
            )


def settle(
    chunks: Iterator[Chunk], again: Iterable[Chunk], options: ReadOptions, *, allow_undated: bool
) -> tuple[ReadOptions, list[Chunk]]:
    """The options to decode by, and the chunks that were taken to tell. Raises UnknownShape.

    `again` is a second reading of the whole archive, where one is possible.
    """
    taken, undated = [], []
    for chunk in islice(chunks, _FILES_TRIED):
        taken.append(chunk)
        if chunk.faults or (chunk.cautions and not chunk.lines):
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
        rows = undated[0].sample or Decoded(undated[0], options).rows
        found = suggestion(rows, options) if rows else ""
        raise UnknownShape(
            f"{_inside(undated[0])}its posts have no dates. Give them all one with --date "
            "2023-05-14 or, if a field holds it, name that with "
            + (found if "created_at=" in found else "--map created_at=PATH")
        )
    if faults := [fault for chunk in taken for fault in chunk.faults]:
        raise UnknownShape(faults[0])
    return options, taken


def check_kept(inputs: Iterable[Iterable[Chunk]], options: ReadOptions) -> None:
    """Refuse a `--keep` that no input has near its start, or that holds authors or text."""
    keeper, columns = Keeper(options.keep), dict[str, None]()
    options = replace(options, date=UNDATED, date_order=options.date_order or "dmy")
    for chunks in inputs:
        for chunk in islice(chunks, _KEEP_CHUNKS):
            Decoded(chunk, options, keeper=keeper)
            keeper.check_values()
            columns |= dict.fromkeys(chunk.sample[0] if chunk.sample else ())
            if keeper.has_found_all:
                return
    keeper.check_found(columns)


def _dates(chunk: Chunk, options: ReadOptions) -> DateReader | None:
    """What reading a chunk's dates showed. None if no post of it has one."""
    sample = _start(chunk, options)
    if not sample.posts or sample.dates.evidence or chunk.table:
        sample = Decoded(chunk, options)
    if sample.undated and not sample.posts and not sample.dates.evidence:
        return None
    if chunk.table and sample.posts[1:] and not any(post.text for post in sample.posts):
        raise UnknownShape(
            f"{_inside(chunk)}its text column is empty. Name another with "
            + (suggestion(chunk.sample, options) or "--map text=COLUMN")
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


def _start(first: Chunk, options: ReadOptions, lines: int = 1) -> Decoded:
    """One line nearly always tells, and one process may have thousands of files to open."""
    start = first.lines.lstrip().split(b"\n", lines)[:lines]
    return Decoded(replace(first, lines=b"\n".join(start)), options)


def _inside(chunk: Chunk) -> str:
    return f"{chunk.member}: " if chunk.member else ""
