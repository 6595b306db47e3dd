"""The first thirty seconds of a report: a headline, a few plain sentences, and any warnings."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from stereometer.records import AXES
from stereometer.records.axes import PRIMARY, PRIMARY_ADVERB
from stereometer.reports.corrections import corrected
from stereometer.reports.methods import shortfall
from stereometer.reports.results import GroupResult, Row, SourceResults
from stereometer.wording import count, counted, duration, label, listed, percent, scores, signed

_MOST_NAMES = 5
_MOST_LINES = 3
_MOST_WORDS = 3


class Point(NamedTuple):
    heading: str
    lines: list[str]


def headline(sources: Sequence[SourceResults]) -> str:
    """The most notable thing that can be said of any one source."""
    found = [(*_headline(each), each.source) for each in sources]
    _, text, source = min(found, key=lambda candidate: candidate[0])
    return f"{text} ({source})" if len(sources) > 1 else text


def points(results: SourceResults) -> list[Point]:
    found = [
        Point("What changed", _changed(results)),
        Point("What did not", _unchanged(results)),
        Point("Where groups stand", _standing(results)),
        Point("Too little data", _thin(results)),
    ]
    # Only the whole of a source is tested for shifts.
    return [point for point in found[2 if results.having else 0 :] if point.lines]


def warnings(results: SourceResults) -> list[str]:
    span, found = results.span, []
    if results.having:
        untested = "" if span.is_timeless else " They are not tested for shifts."
        found.append(f"Only posts with {results.scope}.{untested}")
    if results.is_open:
        untested = ", and it has not been tested for shifts" if span.period else ""
        found.append(f"This {span.noun} is still open. Its figures will change{untested}.")
    if expired := results.expired:
        others = "" if results.having else "trends, alerts and "
        which = expired[0] if len(expired) == 1 else f"{expired[0]} to {expired[-1]}"
        found.append(
            f"Missing from this range: {counted(len(expired), results.config.period)} ({which}) "
            f"whose text has expired. Only {others}those periods’ own reports cover them."
        )
    if results.lost:
        share = f"{percent(results.lost / (span.end - span.start))} of this {span.noun}"
        within = "in the dates compared" if results.funnel is None else share
        found.append(
            f"The source was not read for {duration(results.lost)} ({within}). That is a gap in "
            "collection, not a quiet spell."
        )
    elif span.period:
        found += [alert["summary"] for alert in results.alerts_in_span("source")]
    if results.unread:
        found.append(f"{shortfall(results)} The command stereometer status names what to replay.")
    if said := corrected(results):
        found.append(said)
    if results.anonymous and results.measured:
        some = f"{percent(results.anonymous)} of the counted posts have no author"
        found.append(
            f"{'No counted post has an author' if results.anonymous == 1 else some}. Each counts "
            "as a voice of its own, so the intervals are too narrow if one person wrote several."
        )
    return found


def comparison_headline(results: SourceResults, differences: Sequence[Row]) -> str:
    first, second = results.groups
    if not differences:
        return f"Too little data to compare {first.label} with {second.label}"
    clear = [row for row in differences if row["low"] > 0 or row["high"] < 0]
    if not clear:
        return f"No clear difference between {first.label} and {second.label}"
    how = listed(AXES[row["axis"]].comparative(row["difference"]) for row in clear)
    return f"{first.label} were described as {how} than {second.label}"


def _headline(results: SourceResults) -> tuple[int, str]:
    """The text, after its rank: the lower, the more notable."""
    if results.span.period:
        if shifts := results.alerts_in_span("shift"):
            return 0, _shift_headline(shifts)
        if campaigns := results.alerts_in_span("campaign"):
            return 1, f"{_names_in(campaigns, 2)} were the subject of a copy campaign"
        if moving := _having(results, "continuing"):
            return 2, f"{_names(moving, 2)}: an earlier shift went further"
        if tested := _having(results, "steady", "returned"):
            if 2 * len(tested) > len(results.groups):
                return 3, f"No new shift was found this {results.span.noun}"
            return 3, f"No new shift for {_names(tested, 2)}, and no test for the rest"
    if ends := results.extremes.get(PRIMARY):
        low, high = (label(end.group) for end in ends)
        if all(end.alone for end in ends) and len(results.measured) > 2:
            return 4, f"{high} were described most {PRIMARY_ADVERB}, and {low} least"
        return 4, f"{high} were described more {PRIMARY_ADVERB} than {low}"
    if measured := results.measured:
        return 5, f"How {_names(measured, 2)} were described"
    return 6, "Too little data to measure any group"


def _shift_headline(shifts: list[Row]) -> str:
    who = _names_in(shifts, 2)
    if len({shift["group"] for shift in shifts}) > 1:
        return f"{who} were described differently than before"
    moved = {shift["axis"]: shift["change"] for shift in shifts if shift["shape"] != "split"}
    if not moved:
        return f"{who} divided opinion more than before"
    how = listed(AXES[axis].comparative(moved[axis]) for axis in AXES if axis in moved)
    return f"{who} were described as {how} than before"


def _changed(results: SourceResults) -> list[str]:
    # A shift on several axes is one event.
    events = defaultdict(list)
    for alert in sorted(results.alerts_in_span("shift"), key=lambda alert: -abs(alert["effect"])):
        events[alert["event"]].append(alert)
    ranked = [*events.values(), *([alert] for alert in results.alerts_in_span("campaign"))]
    said = [_event(alerts, dated=not results.span.period) for alerts in ranked[:_MOST_LINES]]
    if rest := [alerts[0] for alerts in ranked[_MOST_LINES:]]:
        said.append(f"There are more alerts below, on {_names_in(rest, _MOST_NAMES)}.")
    if moving := _having(results, "continuing"):
        said.append(f"An earlier shift went further for {_names(moving)}.")
    if back := _having(results, "returned"):
        said.append(f"{_names(back)} went back to the earlier level, after a brief shift.")
    if not said and (steady := _having(results, "steady")):
        where = "" if len(steady) == len(results.groups) else ", where a test was possible"
        return [f"Nothing beyond ordinary variation{where}."]
    return said


def _event(alerts: Sequence[Row], *, dated: bool) -> str:
    first = alerts[0]
    if first["kind"] == "campaign":
        return str(first["summary"]).replace("" if dated else f" in {first['period']}", "")
    moves = listed(_move(alert) for axis in AXES for alert in alerts if alert["axis"] == axis)
    said = f"{label(first['group'])}{', in ' + first['period'] if dated else ''}: {moves}."
    if words := [f"“{word}”" for word in first["words_up"].split(", ")[:_MOST_WORDS] if word]:
        said += f" A larger share of voices said {listed(words)}."
    return said


def _move(shift: Row) -> str:
    if shift["shape"] == "split":
        return f"voices moved apart on {shift['axis']}"
    way = "rose" if shift["change"] > 0 else "fell"
    pace = " gradually" if shift["shape"] == "drift" else ""
    said = f"{shift['axis']} {way}{pace} from {signed(shift['before'])} to {signed(shift['after'])}"
    # Over several periods, the new level is not the figure that the map and the table give.
    return (
        said if shift["since"] == shift["period"] else f"{said} (its mean since {shift['since']})"
    )


def _unchanged(results: SourceResults) -> list[str]:
    steady = _having(results, "steady")
    if not steady:
        return []
    said = f"No new shift for {_names(steady)}."
    if sizes := _smallest(steady):
        said += f" A jump of {sizes} would probably have been seen."
    return [said]


def _standing(results: SourceResults) -> list[str]:
    said = []
    for axis, ends in results.extremes.items():
        low, high = (f"{label(end.group)} ({signed(end.mean)})" for end in ends)
        least, most = (
            word if end.alone else f"among the {word}"
            for end, word in zip(ends, AXES[axis].superlatives, strict=True)
        )
        said.append(f"{high} were described as {most}, and {low} as {least}.")
    if said:
        return said
    largest = sorted(results.measured, key=lambda group: -group.voices)[:_MOST_LINES]
    said = [f"{group.label}: {scores(group.place)}." for group in largest]
    return said + ["No group is clearly the highest or the lowest."] * (len(said) > 1)


def _thin(results: SourceResults) -> list[str]:
    config, said = results.config, []
    if thin := [group for group in results.groups if not group.measured]:
        who = _names(sorted(thin, key=lambda group: -group.voices))
        who = who if results.measured else "Every group"
        said.append(
            f"{who} had fewer than {config.analysis.min_voices} voices, too few to measure."
        )
    few = _having(results, "few_voices")
    if untested := [group for group in few if group.measured]:
        said.append(
            f"{_names(untested)} had fewer than the {config.alerts.min_voices} voices that a test "
            "for a shift needs."
        )
    if sizes := [size for group in few if (size := group.smallest)]:
        said.append(f"Even a test could have missed a jump of less than {min(sizes):.2f}.")
    elif said and results.span.period and not config.is_timeless:
        said.append("For them, no shift of any size could have been seen.")
    if young := _having(results, "short_baseline"):
        said.append(f"There is too little past to test {_names(young)} against.")
    if interrupted := _having(results, "gap"):
        said.append(f"Because of a gap, there was no test for {_names(interrupted)}.")
    return list(filter(None, [" ".join(said), _under_general([*thin, *untested])]))


def _under_general(thin: Sequence[GroupResult]) -> str:
    tried = [group for group in thin if group.prospect]
    if not tried:
        return ""
    tried.sort(key=lambda group: -group.prospect["estimate"])
    gains = listed(
        f"{group.label} about {counted(round(group.prospect['estimate']), 'voice')} "
        f"({count(group.prospect['low'])} to {count(group.prospect['high'])}; now {group.voices})"
        for group in tried[:_MOST_NAMES]
    )
    rest = " The command stereometer status lists the others." * (len(tried) > _MOST_NAMES)
    return (
        f"By an estimate from a sample of the stored posts, the pattern general would give {gains}."
        f'{rest} To use it, set pattern = "general" for the group in study.toml, and run '
        "stereometer rescore."
    )


def _smallest(groups: Sequence[GroupResult]) -> str:
    sizes = sorted(size for group in groups if (size := group.smallest))
    if not sizes:
        return ""
    least, most = f"{sizes[0]:.2f}", f"{sizes[-1]:.2f}"
    return f"{least} or more" if least == most else f"{least} to {most}, depending on the group,"


def _having(results: SourceResults, *statuses: str) -> list[GroupResult]:
    return [group for group in results.groups if group.status in statuses]


def _names(groups: Sequence[GroupResult], most: int = _MOST_NAMES) -> str:
    return listed((group.label for group in groups), most)


def _names_in(alerts: Sequence[Row], most: int) -> str:
    return listed(dict.fromkeys(label(alert["group"]) for alert in alerts), most)
