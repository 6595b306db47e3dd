"""A blind sample as a spreadsheet for coders, with their instructions."""

import re
import textwrap
from collections.abc import Collection
from difflib import SequenceMatcher
from pathlib import Path

import pandas as pd
from openpyxl import Workbook
from openpyxl.styles import DEFAULT_FONT, Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from stereometer.errors import StereometerError, UsageError
from stereometer.records import ASPECTS, AXES, TOP_GRADE
from stereometer.reports.exports import write_csv

# Each column's width in characters.
_WIDTHS: dict[str, int] = {
    "item": 15,
    "term": 14,
    "pattern": 10,
    "sentence": 45,
    "context": 60,
    "keep": 8,
    **{axis: len(axis) + 3 for axis in AXES},
    "aspect": 14,
    "notes": 30,
}
_CHOICES: dict[str, list[str]] = {
    "keep": ["yes", "no"],
    **{axis: [str(grade) for grade in range(-TOP_GRADE, TOP_GRADE + 1)] for axis in AXES},
    "aspect": list(ASPECTS),
}
_BOLD = Font("Calibri", 11, bold=True)
# In points: a line of that font, and the tallest row that Excel allows.
_LINE_HEIGHT, _MAX_HEIGHT = 15, 409
_CONTEXT_CHARACTERS = 200
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")

_PREAMBLE = (
    "# Coding sheet",
    "Some posts may be offensive. Keep the file private, and delete it when the work is done.",
    "Work alone, in your own copy, from the top down. You may stop early. Leave the item column as "
    "it is. The context is the post around the sentence; ¶ is a line break. An empty cell does not "
    "mean no, but that you skipped the row.",
)
_PATTERNS = {
    "adjective": 'only "are" and an adjective phrase: Pilots are calm, or more likely to wait.',
    "copula": '"are" and an adjective or a noun phrase: Pilots are calm. Pilots are legends.',
    "subject": "anything: Pilots are calm. Pilots work hard. Pilots are on strike today.",
    "general": "what they are like, do or undergo as a rule, with any verb: Pilots are calm. "
    "Pilots never listen. Pilots keep raising their fees. Pilots are paid less. The subject may be "
    'a later "they", even in the context: I know pilots. They are saints. Not one event or a '
    "passing state (Pilots are on strike today), what they should or might do (Pilots should "
    "rest), or a view that is only implied (lazy pilots; I hate pilots).",
}
_STANCES = {
    "asserted": 'the author\'s own claim, also after "I think" and with "not" inside it.',
    "reported": "quoted, or given as someone else's view, as a myth, or in sarcasm.",
    "denied": "denied or doubted: I don't think pilots are calm.",
    "question": "asked: Why are pilots so calm?",
    "conditional": "supposed or wished: If pilots are calm, we are safe.",
}
_AXIS_LINES = "\n".join(
    f"{name}: high is {axis.traits[1]}. Low is {axis.traits[0]}." for name, axis in AXES.items()
)
_GRADING = f"""\
# Step 2. Only where you wrote yes: {", ".join(AXES)} and aspect
Read the statement as if it were about a group you know nothing about. Grade the impression that \
it gives, not whether it is true or polite. Grade both axes, from -{TOP_GRADE} to {TOP_GRADE}: 0 \
is no hint, about 3 is slight, 6 is clear, and 9 is as strong as language gets.
{_AXIS_LINES}
General praise or abuse moves both. "Not" reverses a trait and weakens it. In a comparison, grade \
the term's group. If the sentence has several statements about the term, give their average.
aspect is one of:
    trait: character, ability, behaviour, taste or worth, and neutral remarks.
    appearance: looks, body or dress. Keep warmth within ±4, and competence within ±1.
    circumstance: what happens to them, such as pay, risk or treatment. Sympathy is not contempt: \
keep warmth within ±2, and competence within ±4."""


def sheet_files(path: Path) -> list[Path]:
    """The files that a sheet at this path is written to. An existing one may be a coder's work."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise UsageError(f"Cannot tell a format from {path}. End it in .xlsx or .csv.")
    if path.exists():
        raise StereometerError(f"{path} exists, and may hold answers. Move it, or use -o FILE.")
    guide = path.with_name(f"{path.stem}-instructions.txt")
    return [path, guide] if path.suffix.lower() == ".csv" else [path]


def write_sheet(sample: pd.DataFrame, path: Path, *, stances: Collection[str]) -> list[Path]:
    """Of `sample`, only `item`, `term`, `pattern`, `sentence` and the post's `text` are shown."""
    files = sheet_files(path)
    sheet = sample[["item", "term", "pattern"]].assign(
        sentence=sample["sentence"].map(_one_line),
        context=[context(*pair) for pair in zip(sample["sentence"], sample["text"], strict=True)],
    )
    sheet = sheet.reindex(columns=list(_WIDTHS))
    lines = [*_PREAMBLE, *instructions(set(sample["pattern"]), stances)]
    if len(files) == 1:
        _write_workbook(sheet, lines, path)
    else:
        # Without the byte order mark, Excel garbles every accent and emoji.
        with path.open("w", encoding="utf-8-sig", newline="") as stream:
            write_csv(sheet, stream)
        files[1].write_text("\n\n".join(lines) + "\n", encoding="utf-8")
    return files


def instructions(patterns: Collection[str], stances: Collection[str]) -> list[str]:
    """Paragraphs. A heading starts with #."""
    stance_lines = [
        f"    {'Yes' if stance in stances else 'No'}, if it is {meaning}"
        for stance, meaning in _STANCES.items()
    ]
    return [
        "# Step 1. In every row: keep, yes or no",
        "Write yes if the sentence has a clause that passes all three tests. Otherwise write no.",
        "1. The row's term is its subject, and stands for the whole group.",
        "    Yes: Pilots are… / All or most pilots are… / Pilots and chefs are… / In Peru, pilots "
        "are… / Pilots these days are…",
        "    Yes, when all of them are meant: We pilots are… / You pilots are… / The Swiss are… "
        'But "the" often means particular people, or an army or a party doing something: The '
        "pilots were late. The Swiss are sending troops.",
        "    No: Some, many, these or my pilots are… / Tall pilots are… / Pilots who drink are… / "
        "Pilots in Peru are… / Pilots' hats are… / a name, or another sense of the word.",
        "2. What it says of them fits the row's pattern.",
        *(f"    {name}: {rule}" for name, rule in _PATTERNS.items() if name in patterns),
        "3. The author's stance is one that this study counts.",
        *stance_lines,
        *_GRADING.splitlines(),
    ]


def context(sentence: str, text: str) -> str:
    """The post around the sentence, which the filter has tidied and so may not match exactly."""
    match = SequenceMatcher(None, text, sentence, autojunk=False).find_longest_match()
    start = max(0, match.a - match.b - _CONTEXT_CHARACTERS)
    end = match.a - match.b + len(sentence) + _CONTEXT_CHARACTERS
    shown = text[start:end]
    if start > 0:
        shown = "… " + shown.partition(" ")[2]
    if end < len(text):
        shown = shown.rpartition(" ")[0] + " …"
    return _one_line(shown)


def _one_line(text: str) -> str:
    lines = filter(None, map(str.strip, text.splitlines()))
    return _UNPRINTABLE.sub(" ", " ¶ ".join(lines))


def _write_workbook(sheet: pd.DataFrame, instructions: list[str], path: Path) -> None:
    book = Workbook()
    book.remove(book.worksheets[0])
    guide = book.create_sheet("Instructions")
    guide.column_dimensions["A"].width = 110
    guide.sheet_view.showGridLines = False
    for row, line in enumerate(instructions, 1):
        cell = guide.cell(row, 1, line.lstrip("# "))
        cell.font = _BOLD if line.startswith("#") else DEFAULT_FONT
        cell.alignment = Alignment("left", "top", wrap_text=True, indent=2 * line.startswith(" "))
    coding = book.create_sheet("Coding")
    coding.freeze_panes = "A2"
    for number, name in enumerate(sheet.columns, 1):
        _write_column(coding, number, name, sheet[name])
    for each in (guide, coding):
        _fit_rows(each)
    book.save(path)


def _fit_rows(sheet: Worksheet) -> None:
    """Not every spreadsheet makes room for wrapped text when it opens a file."""
    widths = [column.width for column in sheet.column_dimensions.values()]
    for number, row in enumerate(sheet.values, 1):
        cells = zip(row, widths, strict=True)
        lines = max(len(textwrap.wrap(str(text), int(width))) for text, width in cells)
        sheet.row_dimensions[number].height = min(_LINE_HEIGHT * (lines + 0.4), _MAX_HEIGHT)


def _write_column(coding: Worksheet, number: int, name: str, values: pd.Series) -> None:
    letter = get_column_letter(number)
    coding.column_dimensions[letter].width = _WIDTHS[name]
    header = coding.cell(1, number, name)
    header.font = _BOLD
    header.fill = PatternFill("solid", fgColor="FFE9A8" if name in _CHOICES else "E2E0DB")
    for row, text in enumerate(values.dropna(), 2):
        cell = coding.cell(row, number, text)
        # Text stays text, even if it starts with = and a coder clicks into it.
        cell.data_type, cell.quotePrefix = "s", True
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    if name in _CHOICES:
        choices = DataValidation(
            "list", f'"{",".join(_CHOICES[name])}"', allow_blank=True, showErrorMessage=True
        )
        choices.add(f"{letter}2:{letter}{len(values) + 1}")
        coding.add_data_validation(choices)
