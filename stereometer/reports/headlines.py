"""The one most notable thing that a report can say."""

from collections.abc import Sequence

from stereometer.periods import Period
from stereometer.records import AXES
from stereometer.records.axes import PRIMARY, PRIMARY_ADVERB
from stereometer.reports.movements import (
    comparatives,
    passing,
)
from stereometer.reports.naming import (
    names,
    names_in,
    with_status,
)
from stereometer.reports.results import PASSING, Row, SourceResults
from stereometer.reports.spans import in_words
from stereometer.wording import (
    label,
)

# For so many periods, a shift that has lasted is still the headline.
_STILL_NEWS = 13
# The last rank of headline that is about an alert.
_NEWS = 2


def headline(sources: Sequence[SourceResults]) -> str:
    """The most notable thing that can be said of any one source."""
    first = by_news(sources)[0]
    text = _headline(first)[1]
    return f"{text} ({first.source})" if len(sources) > 1 else text


def by_news(sources: Sequence[SourceResults]) -> list[SourceResults]:
    return sorted(sources, key=lambda each: _headline(each)[0])


def has_news(results: SourceResults) -> bool:
    """Whether the headline is about an alert."""
    return _headline(results)[0] <= _NEWS


def _headline(results: SourceResults) -> tuple[int, str]:
    """The text, after its rank: the lower, the more notable."""
    period = results.span.period
    if shifts := results.shifts:
        return 0, _shift_headline(shifts) if period else _range_headline(shifts)
    first = results.span.first_period(results.config.period)
    is_short = results.span.is_timeless or results.span.end <= first.shifted(_STILL_NEWS).end
    if is_short and results.alerts_in_span(*PASSING):
        return 1, passing(results.events[0])
    if campaigns := results.alerts_in_span("campaign"):
        return 1, f"{names_in(campaigns, 2)} were the subject of a copy campaign"
    if moving := with_status(results, "continuing"):
        return 2, f"{names(moving, 2)}: an earlier move went further"
    if lasting := results.lasting:
        event = lasting[0]
        if Period.parse(event[0]["period"]) >= first.shifted(-_STILL_NEWS):
            alike = [
                each[0]
                for each in lasting
                if (each[0]["since"], comparatives(each))
                == (event[0]["since"], comparatives(event))
            ]
            who, since = names_in(alike, 2), in_words(event[0]["since"])
            return 2, f"{who} were still described as {comparatives(event)} than before {since}"
    if tested := with_status(results, "steady", "returned"):
        if not results.measured:
            lately = f"no new shift for {names(tested, 2)} in recent {results.span.noun}s"
            return 3, f"Too little data for this {results.span.noun} alone, and {lately}"
        if 2 * len(tested) > len(results.groups):
            return 3, f"No new shift was found this {results.span.noun}"
        return 3, f"No new shift for {names(tested, 2)}, and no test for the rest"
    if ends := results.extremes.get(PRIMARY):
        low, high = (label(end.group) for end in ends)
        # The higher of two cold groups was not described warmly.
        if ends[1].mean <= 0:
            return 4, f"{low} were described as {AXES[PRIMARY].comparative(-1)} than {high}"
        if all(end.alone for end in ends) and len(results.measured) > 2:
            return 4, f"{high} were described most {PRIMARY_ADVERB}, and {low} least"
        return 4, f"{high} were described more {PRIMARY_ADVERB} than {low}"
    if measured := results.measured:
        return 5, f"How {names(measured, 2)} were described"
    return 6, "Too little data to measure any group"


def _shift_headline(events: list[list[Row]]) -> str:
    who = names_in([event[0] for event in events], 2)
    if len(events) > 1:
        return f"{who} were described differently than before"
    if how := comparatives(events[0]):
        return f"{who} were described as {how} than before"
    return f"{who} divided opinion more than before"


def _range_headline(events: list[list[Row]]) -> str:
    first, how = events[0][0], comparatives(events[0])
    what = f"were described as {how}" if how else "divided opinion more"
    others = f", the largest of {len(events)} shifts" * (len(events) > 1)
    return f"{label(first['group'])} {what} from {in_words(first['since'])}{others}"
