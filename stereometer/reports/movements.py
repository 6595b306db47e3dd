"""Shifts, other alerts and the tests for them, in words."""

from collections.abc import Sequence

from stereometer.periods import Period
from stereometer.records import AXES
from stereometer.reports import remarks
from stereometer.reports.naming import (
    MOST_LINES,
    MOST_WORDS,
    names,
)
from stereometer.reports.results import GroupResult, Row, SourceResults
from stereometer.reports.spans import during, in_words
from stereometer.wording import (
    counted,
    label,
    listed,
    percent,
    sentences,
    signed,
    typeset,
)

_VERDICTS = {
    "steady": "no new shift",
    "continuing": "a move went further",
    "returned": "back after a move",
    "few_voices": "too few voices",
    "short_baseline": "too little past",
    "gap": "not tested: a gap",
    "": "not tested",
}


def comparatives(event: Sequence[Row]) -> str:
    """Colder and less competent. Empty for a split."""
    moved = {shift["axis"]: shift["change"] for shift in event if shift["shape"] != "split"}
    return listed(AXES[axis].comparative(moved[axis]) for axis in AXES if axis in moved)


def fate(results: SourceResults, event: Sequence[Row]) -> str:
    """What became of a shift by the span's end, if that is known."""
    found = {row["fate"] for row in results.fates if row["event"] == event[0]["event"]}
    if "lasting" in found:
        return " It has lasted."
    if found == {"return"}:
        return " That undid an earlier shift."
    return " It did not last." if found == {"ended"} else ""


def passing(event: Sequence[Row], *, when: str = "") -> str:
    """A move that is not called a shift."""
    first, how = event[0], comparatives(event)
    who, noun = label(first["group"]), Period.parse(first["period"]).kind
    span = f"one {noun}" if first["since"] == first["period"] else f"two {noun}s"
    return {
        "spike": f"{who} were described as {how} for {span} only",
        # The other voices may have moved too, so the thread is not named as the cause.
        "thread": f"Counting one very large thread, {who} were described as {how}",
        "mix": f"A new mix of communities made talk of {who} look {how}",
        "season": f"As at this time last year, {who} were described as {how}",
    }[first["kind"]] + f", {when}" * bool(when)


def against_past(results: SourceResults, group: GroupResult) -> str:
    """What came of a group's test that raised no alert, for its row in a table."""
    held = [event for event in results.lasting if event[0]["group"] == group.name]
    if held and group.status in ("steady", "few_voices", "short_baseline"):
        return f"still {comparatives(held[0])}"
    said = _VERDICTS[group.status]
    if group.status == "steady" and group.pooled > 1:
        said += f" over {counted(group.pooled, results.config.period)}"
    return said


def explanation(results: SourceResults, alert: Row) -> list[str]:
    """An alert finds themes of its own. A page speaks only of those in its table of themes."""
    its_own = remarks.among(alert["explanation"], remarks.THEMES)
    said = [typeset(each) for each in sentences(alert["explanation"]) if each not in its_own]
    own = [each for each in results.groups if each.name == alert["group"] and alert["axis"]]
    themes = [
        f"theme {row['theme']}"
        + f" ({', '.join(row['words'].split(', ')[:MOST_WORDS])})" * bool(row["words"])
        + f" is {row['status']}"
        + f", at {percent(row['share'])} of voices" * bool(row["size"])
        for group in own
        for search in group.theme_searches
        for row in search.themes
        if row["status"] not in ("first", "steady")
    ]
    return said + [f"In the group’s table of themes, {'; '.join(themes)}."] * bool(themes)


def pooling(results: SourceResults, groups: Sequence[GroupResult]) -> str:
    """Which of these groups' tests left out a thread, or took several periods together."""
    kind, said = results.config.period, []
    if thinned := [each for each in groups if each.set_aside and each.status != "thread"]:
        said.append(f"The test left out an unusually large thread on {names(thinned)}.")
    if pooled := [each for each in groups if each.pooled > 1]:
        windows = listed((f"{each.pooled} for {each.label}" for each in pooled), MOST_LINES)
        said.append(
            f"To have enough voices, the last few {kind}s were tested together ({windows}), so a "
            "very recent change may not show yet."
        )
    return " ".join(said)


def calm_range(results: SourceResults) -> str:
    kind, tests = results.config.period, results.tests_run
    if tests.empty:
        return f"No {kind} could be tested for a shift."
    tested = counted(tests["period"].nunique(), kind)
    return f"No shift was found in the {tested} that could be tested."


def reach(results: SourceResults) -> str:
    """How much a range's tests could have seen."""
    kind, tests = results.config.period, results.tests_run
    if results.span.period or tests.empty:
        return ""
    periods = tests.groupby("group")["period"].nunique().sort_values(ascending=False, kind="stable")
    covered = listed(f"{counted(n, kind)} for {label(str(name))}" for name, n in periods.items())
    if len(periods) > MOST_LINES:
        least, most = periods.min(), counted(periods.max(), kind)
        covered = f"{f'{least} to ' * bool(least < periods.max())}{most} for {len(periods)} groups"
    said = f"The tests covered {covered}."
    if never := [group for group in results.groups if group.name not in periods]:
        said += f" {names(never, MOST_LINES)} could not be tested."
    # No jump is larger than the scale is long.
    if (usual := tests.groupby(["group", "period"])["smallest"].max().median()) <= 2:
        said += f" A typical test could have missed a jump of less than {usual:.2f}."
    return said


def unsettled(event: Sequence[Row]) -> str:
    first = event[0]
    return (
        f"{label(first['group'])} were described as {comparatives(event)} "
        f"{during(first['since'], first['period'])}. Too few voices have been heard since to tell "
        "whether that has lasted."
    )


def still(event: Sequence[Row], results: SourceResults) -> str:
    """A shift that has lasted."""
    first, last = event[0], results.span.last_period(results.config.period).id
    levels = "; ".join(
        f"{row['axis']} was {signed(row['before'])}, and is {signed(row['level'])}"
        + f" (its mean since {in_words(row['level_since'])})" * (row["level_since"] != last)
        for row in event
    )
    return (
        f"{label(first['group'])} are still described as {comparatives(event)} than before "
        f"{in_words(first['since'])}: {levels}."
    )


def smallest(groups: Sequence[GroupResult]) -> str:
    sizes = sorted(size for group in groups if (size := group.smallest))
    if not sizes:
        return ""
    least, most = f"{sizes[0]:.2f}", f"{sizes[-1]:.2f}"
    return f"{least} or more" if least == most else f"{least} to {most}, depending on the group,"
