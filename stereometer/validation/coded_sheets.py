"""Coding sheets, as they come back from coders' spreadsheets."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import pandas as pd

from stereometer.errors import StereometerError
from stereometer.records import ASPECTS, AXES, TOP_GRADE
from stereometer.tables.cells import YES_OR_NO, grade, plain
from stereometer.tables.delimited import Row
from stereometer.tables.sheets import read_sheets

_MISTAKES_SHOWN = 20
_SKIPPED = frozenset(["", "-", "--", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none"])


def _yes_or_no(cell: str) -> float:
    answer = YES_OR_NO.get(cell, grade(cell))
    if answer is None or answer not in (0, 1):
        raise ValueError("Write yes or no, or leave it empty")
    return float(bool(answer))


def _grade(cell: str) -> float:
    number = grade(cell)
    if number is None or abs(number) > TOP_GRADE:
        raise ValueError(f"Write a number from -{TOP_GRADE} to {TOP_GRADE}, or leave it empty")
    return number


def _aspect(cell: str) -> str:
    for aspect in ASPECTS:
        if aspect.startswith(cell.removesuffix("s") or cell):
            return aspect
    raise ValueError(f"Write one of {', '.join(ASPECTS)}, or leave it empty")


_QUESTIONS: dict[str, Callable[[str], float | str]] = {
    "keep": _yes_or_no,
    **dict.fromkeys(AXES, _grade),
    "aspect": _aspect,
}
_COLUMNS = ("item", *_QUESTIONS, "coder")


def read_answers(paths: Sequence[Path], *, items: Collection[str]) -> pd.DataFrame:
    """A row for each `coder` and `item` with an answer: `keep` (1 or 0), grades and `aspect`.

    Each file, worksheet, and name in a `coder` column is one coder. `items` are the known ids.
    """
    rows: list[dict[str, object]] = []
    mistakes: list[str] = []
    for path in paths:
        before = len(rows) + len(mistakes)
        for place, table in read_sheets(path, _COLUMNS[:2], _COLUMNS[2:]).items():
            rows += _answers(place, table, items, mistakes)
        if len(rows) + len(mistakes) == before:
            mistakes.append(f"{path} has no answers. Fill in its `keep` column, and save it.")
    answers = pd.DataFrame(rows, columns=[*_COLUMNS, "place"])
    answers = answers.astype(dict.fromkeys(("keep", *AXES), float) | {"aspect": "str"})
    answers = answers.drop_duplicates(list(_COLUMNS))
    for place, item in answers[answers.duplicated(["coder", "item"])][["place", "item"]].to_numpy():
        mistakes.append(
            f"{place}: {item} is there twice, with different answers. Keep one row, or name each "
            "row's coder in a column `coder`."
        )
    if mistakes:
        more = len(mistakes) - _MISTAKES_SHOWN
        shown = mistakes[:_MISTAKES_SHOWN] + [f"... and {more:,} more."] * (more > 0)
        raise StereometerError("\n".join(shown))
    return answers.drop(columns="place")


def _answers(
    place: str, table: list[Row], items: Collection[str], mistakes: list[str]
) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for line, written, problem in table:
        here = f"{place}, row {line}"
        if problem:
            mistakes.append(f"{here}: {problem}. Save the file again from a spreadsheet.")
            continue
        said = {key: plain(cell) for key, cell in written.items()}
        asked = [key for key in _QUESTIONS if said.get(key, "") not in _SKIPPED]
        if said["item"] not in items:
            if asked:
                mistakes.append(
                    f"{here}: item {written['item'][:40]!r} is in no sample of this study. Restore "
                    "the id, delete the row, or name the study that the sheet came from."
                )
            continue
        coder = f"{place} ({said['coder']})" if said.get("coder") else place
        row: dict[str, object] = {"item": said["item"], "coder": coder, "place": here}
        for key in asked:
            try:
                row[key] = _QUESTIONS[key](said[key])
            except ValueError as fix:
                row[key] = None
                mistakes.append(f"{here}: {key} = {written[key][:40]!r}. {fix}.")
        rows.append(row)
    answered = [row for row in rows if row.keys() & _QUESTIONS]
    # Reading the blanks as skipped would make the filter's precision 100%.
    if {row.get("keep", "blank") for row in rows} == {1.0, "blank"}:
        mistakes.append(
            f"{place}: `keep` is yes or empty in every row, and an empty cell does not mean no. "
            "Write no where that was meant, and delete the rows that were not coded."
        )
    # And here, 0%.
    if {row.get("keep", "blank") for row in answered} == {0.0, "blank"}:
        mistakes.append(
            f"{place}: `keep` is no or empty in every row, and a grade does not mean yes. Write "
            "yes where that was meant."
        )
    return answered
