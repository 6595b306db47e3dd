"""Delimited tables as people save them: any usual separator, title rows, case and empty rows."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from statistics import multimode
from typing import NamedTuple

from stereometer.text import NOT_UTF8, RECORD_BYTES, TOO_LONG, is_utf8, numbered_lines

CUT_SHORT = "it is cut short"
OPEN_QUOTE = 'it has a quote (") that is not closed or not doubled'

_SEPARATORS = (",", "\t", ";", "|")
# The header is looked for in this many lines.
_HEADER_LINES = 50
_HEADER_LENGTH = 2**16


class Row(NamedTuple):
    # The line of the file that it starts on, from 1.
    line: int
    # Those of the wanted columns, by heading and without padding; none if there is a problem.
    cells: dict[str, str]
    # Why it could not be read.
    problem: str | None = None


# The same, with every cell as it was written.
Split = tuple[int, list[str], str | None]


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What a name is compared by: `Created At`, `createdAt` and `created_at` are one."""
    return re.sub(r"[\W_]+", "", name.casefold())


class Table:
    """The rows under the line that has the most of the `wanted` column names. Raises NotText.

    A line under one that is plainly a header is a row, whatever words its cells hold.
    """

    def __init__(self, stream: io.BufferedReader, *, wanted: Collection[str]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), RECORD_BYTES))
        lines = numbered_lines(stream)
        head = list(islice(_until_long(lines), _HEADER_LINES))
        keys = {column_key(name) for name in wanted}
        self.columns: list[str]
        _, place, self.separator, self.columns = max(
            _headers(head, keys), key=lambda header: header[0], default=((), 0, ",", [])
        )
        self._wanted = [(n, at) for at, n in enumerate(self.columns) if column_key(n) in keys]
        self._usual_cells = _usual_cells(head[place + 1 :], self.separator)
        self._above_rows = place + 1
        self._lines = chain(head, lines)
        # False while the latest row has no line end, as when a download broke off inside it.
        self.row_ended = True

    def headed(self, *names: str) -> list[str]:
        """The headings that mean the first of these names that the table has."""
        found = ([c for c in self.columns if column_key(c) == column_key(name)] for name in names)
        return next(filter(None, found), [])

    def rows(self, *, typed: bool = False) -> Iterator[Row]:
        """In a table that is `typed` by hand, no empty or missing last cell is a sign of damage."""
        width, names, wanted = len(self.columns), sorted(self.columns), self._wanted
        deque(islice(self._lines, self._above_rows), maxlen=0)
        for line, cells, problem in self.split():
            if problem:
                yield Row(line, {}, problem)
            elif not any(map(str.strip, cells)):
                continue
            # Files that were joined end to end repeat the header, not always in the same order.
            elif (header := self._as_header(cells)) and sorted(header) == names:
                wanted = [(name, header.index(name)) for name, _ in wanted]
            elif len(cells) != width and (problem := self._misfit(cells, typed=typed)):
                yield Row(line, {}, problem)
            else:
                # Some programs leave out empty cells at the end of a row.
                cells += [""] * (width - len(cells))
                used = {name: cells[place].strip() for name, place in wanted}
                is_sound = is_utf8("".join(used.values()))
                yield Row(line, used) if is_sound else Row(line, {}, NOT_UTF8)

    def _misfit(self, cells: list[str], *, typed: bool) -> str | None:
        width = len(self.columns)
        # One row's spare cell, even an empty one, may come from a separator in its text.
        has_spare = len(cells) > max(width, self._usual_cells) and not typed
        if has_spare or any(map(str.strip, cells[width:])):
            cause = f"it has {len(cells)} cells, and the header has {width}"
            return f"{cause}; put quotes around text that has the separator"
        return CUT_SHORT if len(cells) < width and not (self.row_ended or typed) else None

    def _as_header(self, cells: list[str]) -> list[str] | None:
        first = cells[0].strip('\ufeff" ')
        return [first, *map(str.strip, cells[1:])] if first in self.columns else None

    def _are_unquoted_rows(self, lines: list[tuple[int, str]]) -> bool:
        """In TSV with no quoting, one post may start with a quote and a later one end with one."""
        tabs = len(self.columns) - 1
        return self.separator == "\t" and all(
            # Each row has an id or a date, which a line of quoted text with tabs seldom has.
            text.count("\t") == tabs and re.search(r"\d", text)
            for _, text in lines
        )

    def split(self) -> Iterator[Split]:
        """Every row, titles and header included, for a list that need not have a header.

        A stray quote swallows the lines after it, so those get a second reading.
        """
        again: deque[tuple[int, str]] = deque()
        taken: list[tuple[int, str]] = []
        reread_to = 0
        while True:
            try:
                for cells in self._reader(again, taken):
                    self.row_ended = taken[-1][1].endswith(("\n", "\r"))
                    if len(taken) > 1 and self._are_unquoted_rows(taken):
                        yield from ((n, self._unquoted(text), None) for n, text in taken)
                    else:
                        yield taken[0][0], cells, None
                    taken.clear()
                return
            except (csv.Error, OverflowError) as error:
                too_long = isinstance(error, OverflowError)
            (line, text), *swallowed = taken
            self.row_ended = text.endswith(("\n", "\r"))
            cells = self._unquoted(text)
            if too_long and not swallowed:
                yield line, [], TOO_LONG
            elif self.separator == "\t" and len(cells) == len(self.columns):
                # TSV is often written with no quoting at all.
                yield line, cells, None
            else:
                yield line, cells, OPEN_QUOTE
            if swallowed and line > reread_to:
                reread_to = swallowed[-1][0]
                again.extendleft(reversed(swallowed))
            else:
                for number, _ in swallowed:
                    yield number, [], f"it is inside a quote that line {line} opens"
            taken.clear()

    def _unquoted(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self.separator)

    def _reader(
        self, again: deque[tuple[int, str]], taken: list[tuple[int, str]]
    ) -> Iterator[list[str]]:
        def feed() -> Iterator[str]:
            size = 0
            while numbered := (again.popleft() if again else next(self._lines, None)):
                size = len(numbered[1]) + (size if taken else 0)
                taken.append(numbered)
                if size >= RECORD_BYTES:
                    raise OverflowError
                yield numbered[1]

        return csv.reader(feed(), delimiter=self.separator, skipinitialspace=True, strict=True)


def _until_long(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for numbered in lines:
        yield numbered
        if len(numbered[1]) > _HEADER_LENGTH:
            return


def _usual_cells(head: list[tuple[int, str]], separator: str) -> int:
    """Some programs end every row with a separator, but not the header."""
    rows = csv.reader((line[:_HEADER_LENGTH] for _, line in head), delimiter=separator)
    return min(multimode(len(cells) for cells in rows if any(cells)), default=0)


def _headers(
    head: list[tuple[int, str]], keys: set[str]
) -> Iterator[tuple[tuple[int, int], int, str, list[str]]]:
    """Each way to read each line as the header, with its merit. The first of equals wins."""
    for place, (_, line) in enumerate(head):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[:_HEADER_LENGTH]], delimiter=separator, skipinitialspace=True), []
            )
            names = [cell.strip() for cell in cells]
            # `"text": {` is a line of JSON, however like a name it is.
            if any(names) and not names[0].endswith("{"):
                known = len(keys & set(map(column_key, names)))
                # With no known name, the first line of several cells is shown to the user.
                yield (known, min(sum(map(bool, names)), 2)), place, separator, names
                if known and _is_plain_header(names, head[place + 1 :], separator):
                    return


def _is_plain_header(names: list[str], below: list[tuple[int, str]], separator: str) -> bool:
    """It gives each column a name of its own, which no title does. An index may have none."""
    return (
        len(set(names)) == len(names) > 2
        and all(names[1:])
        and not any(name[:1].isdigit() for name in names)
        and len(names) >= _usual_cells(below, separator)
    )
