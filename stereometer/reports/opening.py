"""The first thirty seconds of a report: a headline, a few plain sentences, and any warnings."""

from collections.abc import Sequence
from typing import NamedTuple

from stereometer.periods import Period
from stereometer.records import AXES
from stereometer.records.axes import PRIMARY, PRIMARY_ADVERB
from stereometer.reports import remarks
from stereometer.reports.corrections import corrected
from stereometer.reports.methods import shortfall
from stereometer.reports.results import PASSING, GroupResult, Row, SourceResults
from stereometer.reports.spans import during, in_words
from stereometer.wording import (
    count,
    counted,
    duration,
    label,
    listed,
    percent,
    scores,
    sentences,
    signed,
    typeset,
)

_MOST_NAMES = 5
_MOST_LINES = 3
_MOST_WORDS = 3
# For so many periods, a shift that has lasted is still the headline.
_STILL_NEWS = 13
# The last rank of headline that is about an alert.
_NEWS = 2
# Hedges' g from which a difference is called small, medium and large, after Cohen.
_SIZES = {0.8: "large", 0.5: "medium", 0.2: "small"}
# Where voices agree closely, even a gap that nobody would notice has a large g.
_LEAST_GAP = 0.05
_VERDICTS = {
    "steady": "no new shift",
    "continuing": "a move went further",
    "returned": "back after a move",
    "few_voices": "too few voices",
    "short_baseline": "too little past",
    "gap": "not tested: a gap",
    "": "not tested",
}


class Point(NamedTuple):
    heading: str
    lines: list[str]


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


def warnings(results: SourceResults) -> list[str]:
    span, found = results.span, []
    if results.having:
        untested = "" if span.is_timeless else " They are not tested for shifts."
        found += [f"Only posts with {results.scope}.{untested}", *uncounted(results)]
    if results.asked and results.is_cut:
        found.append(f"Of {results.asked.dates}, there are posts only for {span.dates}.")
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
        whole = results.asked or span
        share = f"{percent(results.lost / (whole.end - whole.start))} of this {span.noun}"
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


def uncounted(results: SourceResults) -> list[str]:
    """If a selection counts stances or aspects that the study leaves out."""
    usual = {"stance": results.config.filter.stances, "aspect": results.config.filter.aspects}
    named = [(each.name, value) for each in results.having if each.own for value in each.values]
    extra = [pair for pair in dict.fromkeys(named) if pair[1] not in usual.get(pair[0], pair)]
    if not extra:
        return []
    said = f"This takes in what the study does not count: {listed(value for _, value in extra)}."
    if any(name == "stance" for name, _ in extra):
        said += " Those scores are of what was quoted, denied or asked, not of what writers hold."
    return [said]


def comparison_warnings(results: SourceResults, at_one_mix: Sequence[Row]) -> list[str]:
    found = [
        f"The two sides have a different mix of {results.by}, and that changes the gap in "
        f"{row['axis']}. With the mix held constant, it is {signed(row['difference'])} (95% "
        f"interval {signed(row['low'])} to {signed(row['high'])})."
        for row in at_one_mix
        if row["differs"]
    ]
    if len({each.parts.get("pattern") for each in results.instruments}) > 1:
        found.append(
            "The two sides were filtered with different patterns, which can make a difference by "
            "itself."
        )
    if ", " in results.source:
        found.append("The sides are from different sources, which differ in who posts and how.")
    return found


def comparison_headline(results: SourceResults, differences: Sequence[Row]) -> str:
    first, second = results.groups
    if not differences:
        return f"Too little data to compare {first.label} with {second.label}"
    clear = [row for row in differences if is_clear(row)]
    if not clear:
        return f"No clear difference between {first.label} and {second.label}"
    if not (notable := [row for row in clear if size_of(row["difference"], row["effect"])]):
        return f"Little difference between {first.label} and {second.label}"
    how = listed(
        "slightly " * (size_of(row["difference"], row["effect"]) == "small")
        + AXES[row["axis"]].comparative(row["difference"])
        for row in notable
    )
    return f"{first.label} were described as {how} than {second.label}"


def verdict(row: Row) -> str:
    """On a difference between two sides."""
    if not is_clear(row):
        return "That could be chance."
    size = size_of(row["difference"], row["effect"])
    return f"That is a {size} difference." if size else "That is too small to matter."


def is_clear(row: Row) -> bool:
    return bool(row["low"] > 0 or row["high"] < 0)


def size_of(difference: float, effect: float) -> str:
    """Large, medium or small, or empty if it is too small to matter."""
    if abs(difference) < _LEAST_GAP:
        return ""
    # There is no effect size if all the voices of each side agree.
    return next((word for least, word in _SIZES.items() if not abs(effect) < least), "")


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
        + f" ({', '.join(row['words'].split(', ')[:_MOST_WORDS])})" * bool(row["words"])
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
        said.append(f"The test left out an unusually large thread on {_names(thinned)}.")
    if pooled := [each for each in groups if each.pooled > 1]:
        windows = listed((f"{each.pooled} for {each.label}" for each in pooled), _MOST_LINES)
        said.append(
            f"To have enough voices, the last few {kind}s were tested together ({windows}), so a "
            "very recent change may not show yet."
        )
    return " ".join(said)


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
        return 1, f"{_names_in(campaigns, 2)} were the subject of a copy campaign"
    if moving := _having(results, "continuing"):
        return 2, f"{_names(moving, 2)}: an earlier move went further"
    if lasting := results.lasting:
        event = lasting[0]
        if Period.parse(event[0]["period"]) >= first.shifted(-_STILL_NEWS):
            alike = [
                each[0]
                for each in lasting
                if (each[0]["since"], comparatives(each))
                == (event[0]["since"], comparatives(event))
            ]
            who, since = _names_in(alike, 2), in_words(event[0]["since"])
            return 2, f"{who} were still described as {comparatives(event)} than before {since}"
    if tested := _having(results, "steady", "returned"):
        if not results.measured:
            lately = f"no new shift for {_names(tested, 2)} in recent {results.span.noun}s"
            return 3, f"Too little data for this {results.span.noun} alone, and {lately}"
        if 2 * len(tested) > len(results.groups):
            return 3, f"No new shift was found this {results.span.noun}"
        return 3, f"No new shift for {_names(tested, 2)}, and no test for the rest"
    if ends := results.extremes.get(PRIMARY):
        low, high = (label(end.group) for end in ends)
        # The higher of two cold groups was not described warmly.
        if ends[1].mean <= 0:
            return 4, f"{low} were described as {AXES[PRIMARY].comparative(-1)} than {high}"
        if all(end.alone for end in ends) and len(results.measured) > 2:
            return 4, f"{high} were described most {PRIMARY_ADVERB}, and {low} least"
        return 4, f"{high} were described more {PRIMARY_ADVERB} than {low}"
    if measured := results.measured:
        return 5, f"How {_names(measured, 2)} were described"
    return 6, "Too little data to measure any group"


def _shift_headline(events: list[list[Row]]) -> str:
    who = _names_in([event[0] for event in events], 2)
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


def _changed(results: SourceResults) -> list[str]:
    ranked, dated = results.events, not results.span.period
    said = [
        _event(each, dated=dated) + (fate(results, each) or _unconfirmed(each[0]))
        for each in ranked[:_MOST_LINES]
    ]
    if dated and not results.shifts and not results.span.is_timeless:
        said.insert(0, f"{calm_range(results)} {reach(results)}".strip())
    if rest := [alerts[0] for alerts in ranked[_MOST_LINES:]]:
        said.append(f"There are more alerts below, on {_names_in(rest, _MOST_NAMES)}.")
    if moving := _having(results, "continuing"):
        said.append(f"An earlier move went further for {_names(moving)}.")
    if back := _having(results, "returned"):
        said.append(f"{_names(back)} went back to the earlier level, after a brief move.")
    if not said and (steady := _having(results, "steady")):
        where = "" if len(steady) == len(results.groups) else ", where a test was possible"
        return [f"Nothing {'new ' * bool(results.lasting)}beyond ordinary variation{where}."]
    return said


def _unconfirmed(alert: Row) -> str:
    return "".join(f" {each}" for each in remarks.among(alert["summary"], remarks.MAY_PASS))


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
    if len(periods) > _MOST_LINES:
        least, most = periods.min(), counted(periods.max(), kind)
        covered = f"{f'{least} to ' * bool(least < periods.max())}{most} for {len(periods)} groups"
    said = f"The tests covered {covered}."
    if never := [group for group in results.groups if group.name not in periods]:
        said += f" {_names(never, _MOST_LINES)} could not be tested."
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


def _lasted(results: SourceResults) -> list[str]:
    events = results.lasting
    said = [still(event, results) for event in events[:_MOST_LINES]]
    if rest := [event[0] for event in events[_MOST_LINES:]]:
        said.append(f"Earlier shifts have also lasted for {_names_in(rest, _MOST_NAMES)}.")
    return said + [unsettled(event) for event in results.unsettled[:_MOST_LINES]]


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
    if words := [f"“{word}”" for word in first["words_up"].split(", ")[:_MOST_WORDS] if word]:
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
    steady = [group for group in _having(results, "steady") if group.name not in shifted]
    if not steady:
        return []
    said = f"No new shift for {_names(steady)}."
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
        slight = " The gap is small." * bool(ends[1].mean - ends[0].mean < 2 * _LEAST_GAP)
        how = f"{most}, and {low} as {least}"
        if len(results.measured) == 2:
            how = f"{AXES[axis].comparative(1)} than {low}"
        said.append(f"{high} were described as {how}.{slight}")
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
            f"Even with earlier {config.period}s, {_names(untested)} had fewer than the "
            f"{config.alerts.min_voices} voices that a test for a shift needs."
        )
    if sizes := [size for group in few if (size := group.smallest)]:
        said.append(f"Even a test could have missed a jump of less than {min(sizes):.2f}.")
    elif said and results.span.period and not config.is_timeless:
        blind = [group for group in (*thin, *untested) if not group.tested]
        who = "them" if len(blind) == len(thin) + len(untested) else _names(blind)
        said += [f"For {who}, no shift of any size could have been seen."] * bool(blind)
    if young := _having(results, "short_baseline"):
        said.append(f"There is too little past to test {_names(young)} against.")
    if interrupted := _having(results, "gap"):
        said.append(f"Because of a gap, there was no test for {_names(interrupted)}.")
    return list(filter(None, [" ".join(said), _under_general([*thin, *untested])]))


def _under_general(thin: Sequence[GroupResult]) -> str:
    tried = [group for group in thin if group.prospect]
    if not tried:
        return ""
    if all(round(group.prospect["estimate"]) <= group.voices for group in tried):
        return f"The wider pattern, general, would probably give {_names(tried)} no more voices."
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


def smallest(groups: Sequence[GroupResult]) -> str:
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
