"""Delimited tables as people save them: any usual separator, title rows, case and empty rows."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat
from statistics import multimode
from typing import NamedTuple

from stereometer.text import NOT_UTF8, RECORD_BYTES, TOO_LONG, is_utf8, numbered_lines

CUT_SHORT = "it is cut short"
OPEN_QUOTE = 'it has a quote (") that is not closed or not doubled'

_SEPARATORS = (",", "\t", ";", "|")
# The header is looked for in this many lines.
_HEADER_LINES = 50
# And in so many characters of them, or in a first line of up to this many.
_HEADER_LENGTH = 2**21
_SAMPLE_ROWS = 50
_NAME = re.compile(r"(?!\d)(\w[\w.()#/: -]{0,39}|[\w.]+)?")
# Qualtrics follows its header with a row of questions and, in CSV, a row of its own ids.
_IMPORT_ID = re.compile(r'\{"?ImportId|\{\'ImportId')
_IMPORT_ZONE = re.compile(r'"timeZone":\s*"([^"]+)"')
_LABELS = {
    **{f"{word}Date": f"{word} Date" for word in ("Start", "End", "Recorded")},
    **{"ResponseId": "Response ID", "V1": "ResponseID"},
}
# SurveyMonkey follows it with each question's kind.
_OPEN_ENDED = "Open-Ended Response"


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
    If it is `numbered`, its columns are called 1, 2 and so on, and it need not have a header.
    """

    def __init__(
        self, stream: io.BufferedReader, *, wanted: Collection[str], numbered: bool = False
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), RECORD_BYTES))
        lines = numbered_lines(stream)
        head = list(islice(_until_long(lines), _HEADER_LINES))
        keys = {column_key(name) for name in wanted}
        self.columns: list[str]
        _, place, self.separator, self.columns = max(
            _headers(head, keys), key=lambda header: header[0], default=((), 0, ",", [])
        )
        self._head, self._keys = head, keys
        # pandas heads columns that have no names 0, 1 and so on.
        if numbered and self.columns != list(map(str, range(len(self.columns)))):
            self.separator, rows = _regular(head)
            place = 0 if _is_header(rows, keys) else -1
            self.columns = [str(n + 1) for n in range(max(map(len, rows[:1]), default=0))]
        self._wanted = [(n, at) for at, n in enumerate(self.columns) if column_key(n) in keys]
        self._usual_cells = _usual_cells(head[place + 1 :], self.separator)
        self._above_rows = place + 1
        self._lines = chain(head, lines)
        # False while the latest row has no line end, as when a download broke off inside it.
        self.row_ended = True
        # The time zone that its header names. `sample` and `rows` find it.
        self.zone: str | None = None

    def has_header(self) -> bool:
        """Whether `columns` are names, rather than the cells of a row."""
        start = [cells for (_, cells, _), _ in self._body[0]]
        return _is_header([self.columns, *start], self._keys)

    def sample(self) -> list[dict[str, str]]:
        """The first rows, with all their cells."""
        return _named(self.columns, [cells for (_, cells, bad), _ in self._body[0] if not bad])

    def sample_by_number(self) -> list[dict[str, str]]:
        rows = _regular(self._head)[1]
        return _named([str(n + 1) for n in range(max(map(len, rows[:1]), default=0))], rows)

    @cached_property
    def _body(self) -> tuple[list[tuple[Split, bool]], Iterator[tuple[Split, bool]]]:
        """The first rows under the header, and the rest, each with whether it has a line end."""
        deque(islice(self._lines, self._above_rows), maxlen=0)
        rest = ((row, self.row_ended) for row in self.split() if row[2] or "".join(row[1]).strip())
        start = list(islice(rest, _SAMPLE_ROWS))
        for count, ((_, cells, _), _) in reversed(list(enumerate(start[:2], 1))):
            labels = dict(zip(self.columns, cells, strict=False))
            is_header = any(_LABELS.get(a) == b for a, b in labels.items()) or _OPEN_ENDED in cells
            # In another language, it shows by a date that has no digit.
            is_header |= bool(re.fullmatch(r"\D{5,}", labels.get("RecordedDate", "")))
            if is_header or any(map(_IMPORT_ID.match, cells)):
                found = _IMPORT_ZONE.search("".join(cells))
                self.zone = found[1] if found else None
                return start[count:], rest
        return start, rest

    def headed(self, *names: str) -> list[str]:
        """The headings that mean the first of these names that the table has."""
        found = ([c for c in self.columns if column_key(c) == column_key(name)] for name in names)
        return next(filter(None, found), [])

    def distinct_columns(self) -> list[str]:
        """A heading that comes again is numbered: note, note.1."""
        names: dict[str, None] = {}
        for heading in self.columns:
            name, number = heading, 0
            while name in names or (number and name in self.columns):
                number += 1
                name = f"{heading}.{number}"
            names[name] = None
        return list(names)

    def rows(self, *, typed: bool = False, every: bool = False) -> Iterator[Row]:
        """In a table that is `typed` by hand, no empty or missing last cell is a sign of damage.

        With `every`, a row has the cells of all the `distinct_columns`, wanted or not.
        """
        width, names, wanted = len(self.columns), sorted(self.columns), self._wanted
        if every:
            wanted = [(name, at) for at, name in enumerate(self.distinct_columns())]
        for (line, cells, problem), ended in chain(*self._body):
            self.row_ended = ended
            if problem:
                yield Row(line, {}, problem)
            # Files that were joined end to end repeat the header, not always in the same order.
            elif (header := self._as_header(cells)) and sorted(header) == names:
                wanted = [
                    (name, header.index(name) if name in header else at) for name, at in wanted
                ]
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


def looks_like_table(lines: Sequence[str]) -> bool:
    """Short names stand above rows of as many cells. In prose, a space follows a comma."""
    for separator in _SEPARATORS:
        start = (line[:2000] for line in lines[:20] if line)
        names, *rows = list(csv.reader(start, delimiter=separator)) or [[]]
        are_names = all(name.count(" ") < 4 and not name.startswith(" ") for name in names)
        if names[1:] and are_names and 2 * sum(len(r) == len(names) for r in rows) > len(rows):
            return True
    return False


def _until_long(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    size = 0
    for numbered in lines:
        yield numbered
        if (size := size + len(numbered[1])) > _HEADER_LENGTH:
            return


def _named(names: list[str], rows: list[list[str]]) -> list[dict[str, str]]:
    """Bytes that are not UTF-8 become question marks."""
    return [
        {
            name: cell.strip().encode(errors="replace").decode()
            for name, cell in zip(names, chain(cells, repeat("")), strict=False)
        }
        for cells in rows
    ]


def _regular(head: list[tuple[int, str]]) -> tuple[str, list[list[str]]]:
    """The separator that cuts the most lines into the same number of cells, and those lines."""

    def merit(reading: tuple[str, list[list[str]]]) -> tuple[int, int]:
        widths = Counter(len(cells) for cells in reading[1] if cells[1:])
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    lines = [line[:_HEADER_LENGTH] for _, line in head]
    readings = ((each, csv.reader(lines, delimiter=each)) for each in _SEPARATORS)
    separator, rows = max(((each, list(filter(any, rows))) for each, rows in readings), key=merit)
    later = [cell for cells in rows for cell in cells[1:]]
    is_ragged = merit((separator, rows))[0] < 0.9 * len(rows)
    if is_ragged and separator != "\t" and sum(c[:1] == " " for c in later) > 0.7 * len(later):
        # A text on each line, with the commas of prose.
        return "\t", [[line.strip()] for line in lines if line.strip()]
    return separator, rows


def _is_header(rows: list[list[str]], keys: set[str]) -> bool:
    """The first row has usual names, or has no number or date and stands above some."""
    names, *below = [[cell.strip() for cell in cells] for cells in rows] or [[]]
    if any(map(_is_figure, names)):
        return len(keys.intersection(map(column_key, names))) > 1
    columns = zip(*(cells for cells in below if len(cells) == len(names)), strict=True)
    # "Comment" or "post" may be a label, which then comes again.
    usual = [at for at, name in enumerate(names) if column_key(name) in keys]
    return (
        any(all(cells[at : at + 1] != [names[at]] for cells in below) for at in usual)
        or any(all(map(_is_figure, column)) for column in columns)
        or (all(map(_NAME.fullmatch, names)) and all(name.count(" ") < 2 for name in names))
    )


def _is_figure(cell: str) -> bool:
    return bool(re.match(r"[-+]?\d[\d.,/-]*($|[ T]\d)|.{,20}\d:\d\d", cell))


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
