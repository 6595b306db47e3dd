"""What a replay read and stored, as a table and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from stereometer.records.archives import Tally
from stereometer.storage.posts import Added
from stereometer.wording import counted, listed

_INPUTS_LISTED = 20
_STATES = {"read": "", "resumed": " (resumed)", "skipped": " (already replayed, so skipped)"}
_COUNTS = {"posts": "post", "reposts": "repost", "deletions": "deletion", "bad_lines": "bad line"}

# `skipped` was replayed before, and `refused` has its reason in the tally's faults.
State = Literal["read", "resumed", "skipped", "refused"]


@dataclass(frozen=True)
class InputResult:
    name: str
    state: State
    # Of the whole input, including what an earlier replay read.
    tally: Tally
    # What may have been misread. It grows as the input is read.
    cautions: Sequence[str] = ()


@dataclass(frozen=True)
class ReplayResult:
    inputs: list[InputResult]
    # What this replay changed in the study.
    added: Added
    # The names given to `--keep`.
    kept: Sequence[str] = ()

    def table(self) -> pd.DataFrame:
        """`attrs` holds only plain values, since `to_parquet` writes them as JSON."""
        rows = [(i.name, i.state, *(getattr(i.tally, n) for n in _COUNTS)) for i in self.inputs]
        frame = pd.DataFrame(rows, columns=["name", "state", *_COUNTS])
        frame.attrs = {
            "stored": self.added.posts,
            "statements": self.added.statements,
            "removed": self.added.removed,
            "clean": all(each.tally.clean for each in self.inputs),
            "summary": self.summary(),
        }
        return frame

    def summary(self) -> str:
        added, read = self.added, [each for each in self.inputs if each.state != "refused"]
        if len(read) > _INPUTS_LISTED:
            skipped = sum(each.state == "skipped" for each in read)
            name = f"{len(read):,} files" + (f" ({skipped:,} already replayed)" if skipped else "")
            lines = [f"{name}: {_counts(read)}"]
        else:
            lines = [f"{each.name}{_STATES[each.state]}: {_counts([each])}" for each in read]
        removed = f" Deletions removed {counted(added.removed, 'post')}." if added.removed else ""
        lines.append(
            f"Stored {counted(added.posts, 'new post')} naming a group, with "
            f"{counted(added.statements, 'counted statement')}.{removed}"
        )
        if self.kept:
            lines.append(f"Kept {listed(self.kept)} with these files' posts, new or stored before.")
        return "\n".join(lines)

    def warnings(self) -> list[str]:
        """All that was left out, and why."""
        lines = []
        for each in self.inputs:
            if each.state == "refused":
                lines.append(f"{each.name} was not read: {each.tally.faults[0]}")
            elif each.tally == Tally():
                lines.append(f"{each.name} is empty")
            else:
                lines += each.tally.warnings(each.name)
        cautions = [f"{each.name}: {text}." for each in self.inputs for text in each.cautions]
        lines += cautions[:_INPUTS_LISTED]
        if self.added.conflicts:
            lines.append(
                f"Posts left out for having the id of a different post: {self.added.conflicts:,}. "
                "If files number their posts separately, replay them into a new study, each with "
                "its own --source. If the wrong field was taken for the id, use --map id=PATH."
            )
        if self.added.repeats:
            lines.append(
                "Rows left out for having no id, and the time, author and text of another: "
                f"{self.added.repeats:,}. If they are not copies, give every row an id of its own "
                "and replay them into a new study."
            )
        if self.added.clashes:
            lines.append(
                f"Attributes for which a post came with two values: {self.added.clashes:,}. The "
                "value that sorts first was kept. To store a corrected column, give it a new name "
                "with --keep NEW=COLUMN."
            )
        if self.added.expired:
            lines.append(
                "Posts left out because their period's text has expired and its figures are "
                f"frozen: {self.added.expired:,}."
            )
        return lines


def _counts(inputs: list[InputResult]) -> str:
    totals = {noun: sum(getattr(i.tally, name) for i in inputs) for name, noun in _COUNTS.items()}
    return ", ".join(counted(n, noun) for noun, n in totals.items() if n or noun == "post")
