"""Code a sample without a sheet: a row at a time, with the answers kept in the study."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from stereometer import arguments
from stereometer.errors import UsageError, warn_caller
from stereometer.jobs.folder import StudyFolder
from stereometer.records import ASPECTS, AXES, TOP_GRADE
from stereometer.storage import coding, instruments, validations
from stereometer.validation.coding_sheet import context, instructions
from stereometer.validation.samples import FILE_CODER, Validation, read_stored
from stereometer.wording import listed

MAX_LABEL = 40


@dataclass(frozen=True)
class Coding:
    """A sample, as it was when `Study.samples` gave it. It tells nothing of the instrument."""

    name: str
    seed: int
    # Each group's pattern.
    groups: dict[str, str]
    # Paragraphs. A heading starts with #.
    instructions: list[str]
    _folder: StudyFolder = field(repr=False)
    _sentences: pd.DataFrame = field(repr=False)
    _answers: pd.DataFrame = field(repr=False)

    @property
    def sentences(self) -> int:
        """Fewer than were drawn, if some posts were erased since."""
        return len(self._sentences)

    @property
    def unread(self) -> int:
        """The answers that the stored results do not yet rest on."""
        return int((~self._answers["is_read"] & self._answers["keep"].notna()).sum())

    @property
    def coders(self) -> pd.DataFrame:
        """A row a coder: the rows `coded` and `skipped`, and whether they came `from_file`."""
        given = self._answers
        stays = given["item"].isin(self._sentences["item"])
        marks = {"coded": given["keep"].notna() & stays, "skipped": given["keep"].isna() & stays}
        counts = given.assign(**marks).groupby("coder", as_index=False)
        return counts.agg({"coded": "sum", "skipped": "sum", "from_file": "any"})

    def row(self, coder: str, number: int | None = None) -> dict[str, Any] | None:
        """The row of this `number`, from 1, with the coder's own `answer` if they gave one.

        By default it is the first that they have not seen, or None if there is none.
        """
        coder, rows = self._label(coder), self._sentences
        own = self._answers[self._answers["coder"] == coder].set_index("item")
        if number is None:
            unseen = rows.index[~rows["item"].isin(own.index)]
            if unseen.empty:
                return None
            number = int(unseen[0]) + 1
        row = rows.iloc[arguments.number("number", number, range(1, len(rows) + 1)) - 1]
        answer = own.reindex([row["item"]]).iloc[0][list(coding.ANSWER)].dropna().to_dict()
        return {
            **{name: row[name] for name in ("item", "term", "sentence")},
            "coder": coder,
            "number": number,
            "pattern": self.groups[row["group"]],
            # Every second part is the term.
            "parts": re.split(rf"(?i)\b({re.escape(row['term'])})\b", row["sentence"]),
            "context": context(row["sentence"], row["text"]),
            "answer": answer if row["item"] in own.index else None,
        }

    def answer(
        self,
        coder: str,
        item: str,
        *,
        keep: bool | None,
        grades: Mapping[str, float] | None = None,
        aspect: str | None = None,
    ) -> None:
        """Store an answer, in the place of any earlier one. `keep=None` skips the row."""
        coder, graded = self._label(coder), arguments.grades(grades)
        keep = arguments.optional(arguments.flag, "keep", keep)
        if item not in set(self._sentences["item"]):
            raise UsageError(f"This sample has no item {item!r}. Its post may have been erased.")
        if keep and (graded.keys() != AXES.keys() or aspect not in ASPECTS):
            raise UsageError(
                f"With a yes, grade {listed(AXES)} from -{TOP_GRADE} to {TOP_GRADE}, and choose an "
                f"aspect from: {', '.join(ASPECTS)}."
            )
        if not keep and (graded or aspect):
            raise UsageError("Only a yes has grades and an aspect. Leave them out.")
        row = {"item": item, "coder": coder, "keep": keep, "aspect": aspect, **graded}
        given = pd.DataFrame([row], columns=["item", "coder", *coding.ANSWER])
        given = given.astype(dict.fromkeys(("keep", *AXES), float) | {"aspect": "str"})
        with self._folder.store.write() as db:
            coding.add_answers(db, given, from_file=False)

    def remove(self, coder: str) -> None:
        """Erase a coder's answers, and the results that rested on them."""
        with self._folder.store.write() as db:
            if coder not in set(coding.answers(db, self.name)["coder"]):
                raise UsageError(f"This sample has no coder {coder!r}.")
            coding.remove_answers(db, self.name, coder=coder)
            coding.remove_results(db, self.name)

    def read(self) -> Validation:
        """Compare every coder's answers with the instrument, and store the result."""
        validation = read_stored(self._folder, self.name)
        warn_caller(validation.notes)
        return validation

    def _label(self, coder: str) -> str:
        """As it was first typed, so that other capitals do not make one coder two."""
        label = " ".join(arguments.text("coder", coder).split())
        if not (0 < len(label) <= MAX_LABEL and label.isprintable()):
            raise UsageError(f"Give the coder a label of 1 to {MAX_LABEL} characters, such as AB.")
        if re.fullmatch(FILE_CODER.format(r"\d+"), label, re.IGNORECASE):
            raise UsageError(f"{label!r} is the label of a sheet that was read. Choose another.")
        known = {each.casefold(): each for each in self._answers["coder"].unique()}
        return str(known.get(label.casefold(), label))


def codings(folder: StudyFolder) -> list[Coding]:
    """The samples of the instruments in use, the last drawn first."""
    found = []
    with folder.store.read() as db:
        instruments.refuse_if_mixed(db)
        parts = {each.group: each.parts for each in instruments.read(db)}
        for each in coding.samples(db, validations.current_samples(db)):
            name, stances = each["sample"], parts[each["groups"][0]]["stances"].split(", ")
            groups = {group: parts[group]["pattern"] for group in each["groups"]}
            stored = coding.sentences(db, name), coding.answers(db, name)
            steps = instructions(set(groups.values()), stances)
            found.append(Coding(name, each["seed"], groups, steps, folder, *stored))
    return found
