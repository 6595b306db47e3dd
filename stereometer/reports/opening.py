"""The first thirty seconds of a report: a headline, a few plain sentences, and any warnings."""

from collections.abc import Sequence
from typing import NamedTuple

from stereometer.records import AXES
from stereometer.reports.evidence import Evidence, GroupResult, Row
from stereometer.reports.wording import counted, duration, label, listed, percent, signed

# For each axis, the words for a fall and for a rise.
DIRECTIONS = {"warmth": ("colder", "warmer"), "competence": ("less competent", "more competent")}

_MOST_NAMES = 5
_MOST_ALERTS = 4


class Point(NamedTuple):
    heading: str
    text: str


def headline(sources: Sequence[Evidence]) -> str:
    """The most notable thing that can be said of any one source."""
    found = [(*_headline(each), each.source) for each in sources]
    _, text, source = min(found, key=lambda candidate: candidate[0])
    return f"{text} ({source})" if len(sources) > 1 else text


def points(evidence: Evidence) -> list[Point]:
    found = [
        Point("What changed", _changed(evidence)),
        Point("What did not", _unchanged(evidence)),
        Point("Where groups stand", _standing(evidence)),
        Point("Too little data", _thin(evidence)),
    ]
    return [point for point in found if point.text]


def warnings(evidence: Evidence) -> list[str]:
    span, found = evidence.span, []
    if evidence.is_open:
        untested = ", and it has not been tested for shifts" if span.period else ""
        found.append(f"This {span.noun} is still open. Its figures will change{untested}.")
    if expired := evidence.expired:
        which = expired[0] if len(expired) == 1 else f"{expired[0]} to {expired[-1]}"
        found.append(
            f"Missing from this range: {counted(len(expired), evidence.config.period)} ({which}) "
            "whose text has expired. Only trends, alerts and those periods’ own reports cover them."
        )
    if evidence.lost:
        share = percent(evidence.lost / (span.end - span.start))
        found.append(
            f"The source was not read for {duration(evidence.lost)} ({share} of this "
            f"{span.noun}). That is a gap in collection, not a quiet spell."
        )
    elif span.period:
        found += [alert["summary"] for alert in evidence.alerts_in_span("source")]
    if evidence.anonymous and evidence.measured:
        share = "All" if evidence.anonymous == 1 else percent(evidence.anonymous)
        found.append(
            f"{share} of the counted posts have no author. Each counts as a voice of its own, so "
            "the intervals are too narrow if one person wrote several."
        )
    return found


def comparison_headline(evidence: Evidence, differences: Sequence[Row]) -> str:
    first, second = evidence.groups
    if not differences:
        return f"Too little data to compare {first.label} with {second.label}"
    clear = [row for row in differences if row["low"] > 0 or row["high"] < 0]
    if not clear:
        return f"No clear difference between {first.label} and {second.label}"
    how = listed(DIRECTIONS[row["axis"]][row["difference"] > 0] for row in clear)
    return f"{first.label} were described as {how} than {second.label}"


def _headline(evidence: Evidence) -> tuple[int, str]:
    """The text, after its rank: the lower, the more notable."""
    if evidence.span.period:
        if shifts := evidence.alerts_in_span("shift"):
            return 0, _shift_headline(shifts)
        if campaigns := evidence.alerts_in_span("campaign"):
            return 1, f"{_names_in(campaigns, 2)} were the subject of a copy campaign"
        if moving := _having(evidence, "continuing"):
            return 2, f"{_names(moving, 2)}: an earlier shift went further"
        if _having(evidence, "steady", "returned"):
            return 3, f"No new shift was found this {evidence.span.noun}"
    if ends := _extremes(evidence, "warmth"):
        return 4, f"{ends[1]['label']} were described most warmly, and {ends[0]['label']} least"
    if measured := evidence.measured:
        return 5, f"Enough data to measure {_names(measured, 2)}"
    return 6, "Too little data to measure any group"


def _shift_headline(shifts: list[Row]) -> str:
    who = _names_in(shifts, 2)
    if len({shift["group"] for shift in shifts}) > 1:
        return f"{who} were described differently than before"
    moved = {shift["axis"]: shift["change"] > 0 for shift in shifts if shift["shape"] != "split"}
    if not moved:
        return f"{who} divided opinion more than before"
    how = listed(DIRECTIONS[axis][moved[axis]] for axis in AXES if axis in moved)
    return f"{who} were described as {how} than before"


def _changed(evidence: Evidence) -> str:
    shifts, campaigns = (evidence.alerts_in_span(kind) for kind in ("shift", "campaign"))
    alerts = sorted(shifts, key=lambda alert: -abs(alert["effect"])) + campaigns
    dated = "" if evidence.span.period else "{period}: "
    said = [dated.format_map(alert) + alert["summary"] for alert in alerts[:_MOST_ALERTS]]
    if rest := alerts[_MOST_ALERTS:]:
        said.append(f"There is more on {_names_in(rest, _MOST_NAMES)} under Alerts.")
    if moving := _having(evidence, "continuing"):
        said.append(f"An earlier shift went further for {_names(moving)}.")
    if back := _having(evidence, "returned"):
        said.append(f"{_names(back)} went back to the earlier level, after a brief shift.")
    if not said and _having(evidence, "steady"):
        return "Nothing that ordinary variation would not explain."
    return " ".join(said)


def _unchanged(evidence: Evidence) -> str:
    steady = _having(evidence, "steady")
    if not steady:
        return ""
    said = f"No new shift for {_names(steady)}."
    if sizes := _smallest(steady):
        said += f" A jump of {sizes} would probably have been seen; a smaller one may be missed."
    return said


def _standing(evidence: Evidence) -> str:
    said = []
    for axis, words in zip(
        AXES, (("warmest", "coldest"), ("most competent", "least")), strict=True
    ):
        if ends := _extremes(evidence, axis):
            low, high = (f"{end['label']} ({signed(end[axis])})" for end in ends)
            said.append(f"Described as {words[0]}: {high}; as {words[1]}: {low}.")
    if said or not evidence.measured:
        return " ".join(said)
    if len(evidence.measured) > 1:
        return "The groups’ intervals overlap, so they are not ranked."
    (only,) = evidence.measured
    scores = listed(f"{axis} {signed(only.place[axis])}" for axis in AXES)
    return f"{only.label}: {scores}, on scales from −1 to +1."


def _thin(evidence: Evidence) -> str:
    config, said = evidence.config, []
    thin = [group for group in evidence.groups if not group.measured]
    if thin:
        who = _names(sorted(thin, key=lambda group: -group.voices))
        who = who if evidence.measured else "Every group"
        said.append(
            f"{who} had fewer than {config.analysis.min_voices} voices, too few to measure."
        )
    few = _having(evidence, "few_voices")
    if untested := [group for group in few if group.measured]:
        said.append(
            f"{_names(untested)} had fewer than the {config.alerts.min_voices} voices that a test "
            "for a shift needs."
        )
    if sizes := _smallest(few):
        said.append(f"With so few, only a jump of {sizes} could have been seen.")
    elif said and evidence.span.period:
        said.append("For them, no shift of any size could have been seen.")
    if young := _having(evidence, "short_baseline"):
        said.append(f"There is too little past to test {_names(young)} against.")
    if interrupted := _having(evidence, "gap"):
        said.append(f"Because of a gap, there was no test for {_names(interrupted)}.")
    return " ".join(said)


def _extremes(evidence: Evidence, axis: str) -> tuple[Row, Row] | None:
    """The lowest and the highest group, if their intervals are apart."""
    ranked = [group.place | {"label": group.label} for group in evidence.measured]
    ranked.sort(key=lambda place: place[axis])
    if ranked and ranked[0][f"{axis}_high"] < ranked[-1][f"{axis}_low"]:
        return ranked[0], ranked[-1]
    return None


def _smallest(groups: Sequence[GroupResult]) -> str:
    # No jump is larger than the scale is long.
    sizes = sorted(size for group in groups if (size := group.smallest) and size <= 2)
    if not sizes:
        return ""
    least, most = f"{sizes[0]:.2f}", f"{sizes[-1]:.2f}"
    return f"{least} or more" if least == most else f"{least} to {most}, depending on the group,"


def _having(evidence: Evidence, *statuses: str) -> list[GroupResult]:
    return [group for group in evidence.groups if group.status in statuses]


def _names(groups: Sequence[GroupResult], most: int = _MOST_NAMES) -> str:
    return listed((group.label for group in groups), most)


def _names_in(alerts: Sequence[Row], most: int) -> str:
    return listed(dict.fromkeys(label(alert["group"]) for alert in alerts), most)
