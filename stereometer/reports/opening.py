"""The few plain sentences under a report's headline."""

from collections.abc import Sequence
from typing import NamedTuple

from stereometer.records import AXES
from stereometer.reports import remarks
from stereometer.reports.comparisons import LEAST_GAP
from stereometer.reports.movements import (
    calm_range,
    fate,
    passing,
    pooling,
    reach,
    smallest,
    still,
    unsettled,
)
from stereometer.reports.naming import (
    MOST_LINES,
    MOST_NAMES,
    MOST_WORDS,
    names,
    names_in,
    with_status,
)
from stereometer.reports.results import PASSING, GroupResult, Row, SourceResults
from stereometer.reports.spans import during, in_words
from stereometer.wording import (
    count,
    counted,
    label,
    listed,
    scores,
    signed,
)


class Point(NamedTuple):
    heading: str
    lines: list[str]


def points(results: SourceResults) -> list[Point]:
    found = [
        Point("What changed", _changed(results)),
        Point("Earlier shifts", _lasted(results)),
        Point("What did not change", _unchanged(results)),
        Point("Where groups stand", standing(results)),
        Point("Too little data", _thin(results)),
    ]
    # Only the whole of a source is tested for shifts.
    return [point for point in found[3 if results.having else 0 :] if point.lines]


def _changed(results: SourceResults) -> list[str]:
    ranked, dated = results.events, not results.span.period
    said = [
        _event(each, dated=dated) + (fate(results, each) or _unconfirmed(each[0]))
        for each in ranked[:MOST_LINES]
    ]
    if dated and not results.shifts and not results.span.is_timeless:
        said.insert(0, f"{calm_range(results)} {reach(results)}".strip())
    if rest := [alerts[0] for alerts in ranked[MOST_LINES:]]:
        said.append(f"There are more alerts below, on {names_in(rest, MOST_NAMES)}.")
    if moving := with_status(results, "continuing"):
        said.append(f"An earlier move went further for {names(moving)}.")
    if back := with_status(results, "returned"):
        said.append(f"{names(back)} went back to the earlier level, after a brief move.")
    if not said and (steady := with_status(results, "steady")):
        where = "" if len(steady) == len(results.groups) else ", where a test was possible"
        return [f"Nothing {'new ' * bool(results.lasting)}beyond ordinary variation{where}."]
    return said


def _unconfirmed(alert: Row) -> str:
    return "".join(f" {each}" for each in remarks.among(alert["summary"], remarks.MAY_PASS))


def _lasted(results: SourceResults) -> list[str]:
    events = results.lasting
    said = [still(event, results) for event in events[:MOST_LINES]]
    if rest := [event[0] for event in events[MOST_LINES:]]:
        said.append(f"Earlier shifts have also lasted for {names_in(rest, MOST_NAMES)}.")
    return said + [unsettled(event) for event in results.unsettled[:MOST_LINES]]


def _event(alerts: Sequence[Row], *, dated: bool) -> str:
    first = alerts[0]
    if first["kind"] == "campaign":
        return str(first["summary"]).replace("" if dated else f" in {first['period']}", "")
    moves = listed(
        _move(alert, dated=dated) for axis in AXES for alert in alerts if alert["axis"] == axis
    )
    when = during(first["since"], first["period"]) * dated
    if first["kind"] in PASSING:
        return f"{passing(alerts, when=when)}: {moves}. That is not counted as a shift."
    said = f"{label(first['group'])}{f', {when}' * dated}: {moves}."
    if words := [f"“{word}”" for word in first["words_up"].split(", ")[:MOST_WORDS] if word]:
        said += f" A larger share of voices said {listed(words)}."
    return said


def _move(shift: Row, *, dated: bool) -> str:
    if shift["shape"] == "split":
        return f"voices moved apart on {shift['axis']}"
    way = "rose" if shift["change"] > 0 else "fell"
    pace = " gradually" if shift["shape"] == "drift" else ""
    said = f"{shift['axis']} {way}{pace} from {signed(shift['before'])} to {signed(shift['after'])}"
    # Over several periods, the new level is not the figure that the map and the table give.
    if dated or shift["since"] == shift["period"]:
        return said
    return f"{said} (its mean since {in_words(shift['since'])})"


def _unchanged(results: SourceResults) -> list[str]:
    shifted = {event[0]["group"] for event in results.lasting + results.unsettled}
    steady = [group for group in with_status(results, "steady") if group.name not in shifted]
    if not steady:
        return []
    said = f"No new shift for {names(steady)}."
    if sizes := smallest(steady):
        said += f" A jump of {sizes} would probably have been seen."
    return [f"{said} {pooling(results, steady)}".strip()]


def standing(results: SourceResults) -> list[str]:
    said = []
    for axis, ends in results.extremes.items():
        low, high = (f"{label(end.group)} ({signed(end.mean)})" for end in ends)
        least, most = (
            word if end.alone else f"among the {word}"
            for end, word in zip(ends, AXES[axis].superlatives, strict=True)
        )
        slight = " The gap is small." * bool(ends[1].mean - ends[0].mean < 2 * LEAST_GAP)
        how = f"{most}, and {low} as {least}"
        if len(results.measured) == 2:
            how = f"{AXES[axis].comparative(1)} than {low}"
        said.append(f"{high} were described as {how}.{slight}")
    if said:
        return said
    largest = sorted(results.measured, key=lambda group: -group.voices)[:MOST_LINES]
    said = [f"{group.label}: {scores(group.place)}." for group in largest]
    return said + ["No group is clearly the highest or the lowest."] * (len(said) > 1)


def _thin(results: SourceResults) -> list[str]:
    config, said = results.config, []
    if thin := [group for group in results.groups if not group.measured]:
        who = names(sorted(thin, key=lambda group: -group.voices))
        who = who if results.measured else "Every group"
        said.append(
            f"{who} had fewer than {config.analysis.min_voices} voices, too few to measure."
        )
    few = with_status(results, "few_voices")
    if untested := [group for group in few if group.measured]:
        said.append(
            f"Even with earlier {config.period}s, {names(untested)} had fewer than the "
            f"{config.alerts.min_voices} voices that a test for a shift needs."
        )
    if sizes := [size for group in few if (size := group.smallest)]:
        said.append(f"Even a test could have missed a jump of less than {min(sizes):.2f}.")
    elif said and results.span.period and not config.is_timeless:
        blind = [group for group in (*thin, *untested) if not group.tested]
        who = "them" if len(blind) == len(thin) + len(untested) else names(blind)
        said += [f"For {who}, no shift of any size could have been seen."] * bool(blind)
    if young := with_status(results, "short_baseline"):
        said.append(f"There is too little past to test {names(young)} against.")
    if interrupted := with_status(results, "gap"):
        said.append(f"Because of a gap, there was no test for {names(interrupted)}.")
    return list(filter(None, [" ".join(said), _under_general([*thin, *untested])]))


def _under_general(thin: Sequence[GroupResult]) -> str:
    tried = [group for group in thin if group.prospect]
    if not tried:
        return ""
    if all(round(group.prospect["estimate"]) <= group.voices for group in tried):
        return f"The wider pattern, general, would probably give {names(tried)} no more voices."
    tried.sort(key=lambda group: -group.prospect["estimate"])
    gains = listed(
        f"{group.label} about {counted(round(group.prospect['estimate']), 'voice')} "
        f"({count(group.prospect['low'])} to {count(group.prospect['high'])}; now {group.voices})"
        for group in tried[:MOST_NAMES]
    )
    rest = " The command stereometer status lists the others." * (len(tried) > MOST_NAMES)
    return (
        f"By an estimate from a sample of the stored posts, the pattern general would give {gains}."
        f'{rest} To use it, set pattern = "general" for the group in study.toml, and run '
        "stereometer rescore."
    )
