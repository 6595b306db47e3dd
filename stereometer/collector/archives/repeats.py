"""Number the rows that repeat others, where no id or time of day could tell them apart.

Survey answers repeat, and each is somebody's. The numbers are not those of lines, so a file that
is sorted or added to, and replayed again, doubles nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import orjson

from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.paths import Getter, Keys

# They take about 80 MB. Repeats of any later row count once, and the replay says so.
_ROWS_REMEMBERED = 1_000_000


def numbered(chunks: Iterable[Chunk], columns: Sequence[str]) -> Iterator[Chunk]:
    """The chunks of one file, whose rows are known by these columns."""
    seen: dict[int, int] = {}
    getters: dict[tuple[str, ...], Iterable[Getter]] = {}
    for chunk in chunks:
        repeats = {}
        for number, line in zip(chunk.numbers, chunk.lines.split(b"\n"), strict=False):
            row = None
            with suppress(orjson.JSONDecodeError):
                row = orjson.loads(line)
            if type(row) is not dict:
                continue
            if (names := tuple(row)) not in getters:
                getters[names] = Keys(names).find(columns).values()
            if not (cells := [get(row) for get in getters[names]]):
                continue
            if (key := hash(repr(cells))) in seen:
                seen[key] = repeats[number] = seen[key] + 1
            elif len(seen) < _ROWS_REMEMBERED:
                seen[key] = 1
        yield replace(chunk, repeats=repeats)
