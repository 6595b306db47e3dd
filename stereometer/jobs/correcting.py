"""Make a correction, or undo one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import pandas as pd

from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.fingerprints import fingerprint
from stereometer.records import ASPECTS, AXES, STANCES, TOP_GRADE
from stereometer.storage import corrections, instruments
from stereometer.storage.corrections import CHANGES
from stereometer.wording import listed

MAX_REASON = 1_000
_CHOICES_SHOWN = 8
_PLACE = ("source", "post_id", "group", "position")


@dataclass(frozen=True)
class WhichCandidate:
    """A candidate of a post. What is None need not be said, if only one candidate fits."""

    post_id: str
    source: str | None = None
    group: str | None = None
    position: int | None = None
    # Words that its sentence holds.
    sentence: str | None = None


def correct(
    folder: StudyFolder,
    which: WhichCandidate,
    *,
    reason: str,
    keep: bool | None,
    stance: str | None,
    aspect: str | None,
    grades: Mapping[str, float],
    now: datetime,
    warn: Callable[[str], object],
) -> int:
    """Returns the correction's number. It takes over whatever an earlier one changed."""
    reason = _checked_reason(reason)
    for name, value, known in (("stance", stance, STANCES), ("aspect", aspect, ASPECTS)):
        if value is not None and value not in known:
            raise UsageError(f"There is no {name} {value!r}. Choose from: {', '.join(known)}.")
    scores = {axis: grade / TOP_GRADE for axis, grade in grades.items()}
    given = {"keep": keep, "stance": stance, "aspect": aspect, **scores}
    asked = {name: value for name, value in given.items() if value is not None}
    with folder.store.write() as db:
        instruments.refuse_if_mixed(db)
        found = _only(corrections.choices(db, which.post_id), which)
        earlier = corrections.standing(db, *(found[name] for name in _PLACE))
        changes = _changes(found, earlier, asked)
        place = ("source", "post_id", "digest", "group", "term", "mention")
        row = {name: found[name] for name in place} | changes
        row |= {"fingerprint": fingerprint(found["text"]), "reason": reason, "made_at": now}
        number = corrections.add(db, row)
    outcome, counts = _outcome(found, changes), folder.config.filter
    if keep and not (outcome["stance"] in counts.stances and outcome["aspect"] in counts.aspects):
        warn(
            f"It is a statement now, but this study does not count one that is {outcome['stance']} "
            f"and has the aspect {outcome['aspect']}."
        )
    return number


def undo(folder: StudyFolder, correction: int, *, now: datetime) -> None:
    """It stays in the log. Undoing it again changes nothing."""
    with folder.store.write() as db:
        status = corrections.log(db).set_index("correction")["status"].get(correction)
        if status is None:
            raise UsageError(
                f"This study has no correction {correction}. Its post may have been erased. To "
                "list them, run: stereometer export corrections"
            )
        if status == "replaced":
            raise UsageError(
                f"A later correction took the place of correction {correction}. Undo that first."
            )
        if status != "undone":
            corrections.undo(db, correction, now=now)


def _checked_reason(reason: str) -> str:
    if len(reason := reason.strip()) > MAX_REASON:
        raise UsageError(f"The reason has {len(reason):,} characters. Cut it to {MAX_REASON:,}.")
    if not reason:
        raise UsageError("Give a reason for the correction, so that others can judge it.")
    return reason.encode(errors="replace").decode()


def _only(choices: pd.DataFrame, which: WhichCandidate) -> dict[Any, Any]:
    every = choices.to_dict("records")
    if not every:
        raise UsageError(
            f"This study has no candidate in a post {which.post_id!r}. The post may have been "
            "edited, erased or expired. Give a post_id from `stereometer export statements`."
        )
    fitting = [
        row
        for row in every
        if all(getattr(which, name) in (None, row[name]) for name in _PLACE)
        and (which.sentence or "") in row["sentence"]
    ]
    if len(fitting) == 1:
        return fitting[0]
    shown = "; ".join(
        f"source {row['source']}, group {row['group']}, position {row['position']}"
        for row in (fitting or every)[:_CHOICES_SHOWN]
    )
    if fitting:
        raise UsageError(f"That fits {len(fitting)} candidates. Say which one: {shown}.")
    raise UsageError(
        f"Post {which.post_id!r} has no such candidate. If it was edited or measured again, read "
        f"it once more. It has: {shown}."
    )


def _changes(
    found: Mapping[str, Any], earlier: Mapping[str, object], asked: Mapping[str, object]
) -> dict[str, object]:
    """All that the new correction changes of the instrument's verdict."""
    before = _outcome(found, earlier)
    if asked.get("keep") is False:
        if len(asked) > 1:
            raise UsageError(
                "What is left out has no stance, aspect or grades. Give only a reason."
            )
        if not found["is_statement"]:
            raise UsageError(
                "The instrument already drops this candidate. If it was let in, undo that."
            )
        changes = dict(asked)
    elif asked.get("keep"):
        usual = {"stance": "asserted"} | ({} if found["is_statement"] else {"aspect": "trait"})
        changes = {**usual, **earlier, **asked}
    elif asked and not before["keep"]:
        raise UsageError("This candidate is not a statement. Let it in, with its grades.")
    else:
        changes = {**earlier, **asked}
    after = _outcome(found, changes)
    if after["keep"] and (missing := [axis for axis in AXES if pd.isna(after[axis])]):
        raise UsageError(
            f"The instrument dropped this candidate, so it has no score. Grade its "
            f"{listed(missing)}, from -{TOP_GRADE} to {TOP_GRADE}."
        )
    if after == before or not (after["keep"] or before["keep"]):
        raise UsageError(
            "That would change nothing. Leave it out, let it in, or give another stance, aspect or "
            "grade."
        )
    return changes


def _outcome(found: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    measured = {**found, "keep": found["is_statement"]}
    return {name: changes.get(name, measured[name]) for name in CHANGES}
