"""The sentences of a brief, for someone who has never heard of the model or its statistics."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import pandas as pd

from stereometer.records import AXES
from stereometer.records.axes import PRIMARY
from stereometer.reports import caveats, comparisons, headlines, movements, opening, remarks
from stereometer.reports.chapters import Chapter
from stereometer.reports.results import PASSING, GroupResult, Row, SourceResults
from stereometer.reports.spans import during, in_words
from stereometer.wording import (
    count,
    counted,
    label,
    listed,
    percent,
    plural,
    sentences,
    signed,
    typeset,
)

Part = Literal["what", "sure", "why"]

_MOST_EVENTS = 4
_MOST_WORDS = 4
# A theme that is nearer to zero than this has no clear tone.
_CLEAR_TONE = 0.3
# A theme with a smaller share of the voices does not speak for a group's score.
_LEAST_THEME = 0.1
_INTERVAL = re.compile(r" \([^()]*95% interval[^()]*\)")
# A period's code, or else a user's words, which may look like one.
_CODE = re.compile(r"“[^”]*”|(\b\d{4}-(?:W\d\d|Q\d|\d\d(?:-\d\d)?)\b)")


class Line(NamedTuple):
    part: Part
    # When the page is full, the lines of the highest rank are left out.
    rank: int
    text: str
    # What the rank rises by, for any source but the first.
    yields: int = 4
    # Whether the page has to say so if it leaves this out.
    missed: bool = False


def headings(results: SourceResults, group: str) -> dict[Part, str]:
    if results.funnel is None:
        return {"what": "What differs", "sure": "How sure we are", "why": "Why"}
    return {
        "what": "What changed" if is_followed(results) else "What we found",
        "sure": "How sure we are",
        "why": "Why" if _cause(results, group) else "What lies behind the scores",
    }


def is_followed(results: SourceResults) -> bool:
    """Whether the page is about change over time."""
    return not (results.funnel is None or results.span.is_timeless or results.having)


def subject(results: SourceResults, group: str) -> str:
    """The group that the news is about, if there is any."""
    events = _leading(results, group)
    return str(events[0][0]["group"]) if events else ""


def foremost(results: SourceResults) -> list[GroupResult]:
    """The measured groups: those of the headline, the other extremes, and then the largest."""
    ends = [end.group for pair in results.extremes.values() for end in pair]
    if results.splits:
        ends = [
            split.values[end.group].name
            for split in results.splits
            for pair in split.extremes.values()
            for end in pair
        ]
    headed = [] if results.splits else [end.group for end in results.extremes.get(PRIMARY, ())]
    return sorted(
        results.measured,
        key=lambda each: (each.name not in headed, each.name not in ends, -each.voices),
    )


def cautions(results: SourceResults) -> Iterator[Line]:
    for warning in caveats.warnings(results):
        yield Line("sure", 1, warning, yields=2, missed=True)


def of_span(chapter: Chapter, *, group: str) -> Iterator[Line]:
    """A period or a range."""
    results = chapter.results
    events, lasting = _news(results, group), results.lasting
    if not results.shifts and is_followed(results):
        yield Line("what", 0, _calm(results), yields=1)
    for at, event in enumerate(events[:_MOST_EVENTS]):
        if event in lasting:
            text = movements.still(event, results)
        elif event in results.unsettled:
            text = movements.unsettled(event)
        else:
            text = _event(event) + movements.fate(results, event)
        yield Line("what", 2 + at if at else 0, text, yields=1, missed=True)
    if rest := events[_MOST_EVENTS:]:
        names = listed(dict.fromkeys(label(event[0]["group"]) for event in rest), 3)
        text = f"The full report has {counted(len(rest), 'more alert')}, on {names}."
        yield Line("what", 2, text, missed=True)
    cause = _cause(results, group)
    if cause and cause[0]["kind"] == "shift":
        yield from _of_shift(cause, results)
    else:
        if not cause or len(results.measured) > 1:
            yield from (Line("what", 2, line) for line in opening.standing(results))
        yield from _of_calm(results)
        yield from _reasons(cause[0]) if cause else _commonest(results)
    if thin := [each.label for each in results.groups if not each.measured]:
        who, least = listed(thin, 3) if results.measured else "Every group", _least(results)
        alone = f" this {results.span.noun} alone" * bool(is_followed(results))
        yield Line("sure", 3, f"{who} had fewer than {least} voices, too few to measure{alone}.")


def of_comparison(chapter: Chapter) -> Iterator[Line]:
    results = chapter.results
    first, second = results.groups
    heard = f"{first.label} had {counted(first.voices, 'voice')}, and {second.label} had "
    heard += count(second.voices)
    if not chapter.differences:
        yield Line("what", 0, "Nothing can be said of a difference.", yields=2)
        yield Line("sure", 0, f"{heard}. Each side needs {_least(results)}.", yields=2)
        return
    for row in chapter.differences:
        yield Line(
            "what",
            0,
            f"On {row['axis']}, {first.label} scored {signed(row['first'])} and {second.label} "
            f"{signed(row['second'])}. {comparisons.verdict(row)}",
            yields=2,
            missed=True,
        )
    yield Line("sure", 0, " ".join([f"{heard}.", *map(_gap, chapter.differences)]))
    for warning in caveats.comparison_warnings(results, chapter.at_one_mix):
        yield Line("sure", 1, warning, yields=2, missed=True)
    marked = [
        f"of {side.label}: {_quoted(words)}"
        for side, words in zip(results.groups, chapter.marks, strict=True)
        if words
    ]
    for each in marked:
        yield Line("why", 2, f"Said more {each}.")
    if marked:
        yield Line("why", 2, "These words are hints. They were not tested, and some may be chance.")
    else:
        yield Line("why", 2, "No word that several voices share marks out either side.")
    yield from (Line("why", 3, said) for said in map(_strongest_theme, results.groups) if said)


def of_split(chapter: Chapter) -> Iterator[Line]:
    results = chapter.results
    for at, split in enumerate(each for each in results.splits if each.extremes):
        found = "; ".join(
            f"{AXES[axis].comparative(1)} in {high.group} ({signed(high.mean)}) than in "
            f"{low.group} ({signed(low.mean)})"
            for axis, (low, high) in split.extremes.items()
        )
        text = f"{label(split.group)} were described as {found}."
        yield Line("what", 3 + at // 2 if at else 0, text, yields=2, missed=True)
    for compared, verdict in {
        True: "no clear difference",
        False: "too few voices to compare",
    }.items():
        rest = [s for s in results.splits if not s.extremes and (len(s.values) > 1) == compared]
        if rest:
            yield Line("what", 2, f"{listed((label(s.group) for s in rest), 5)}: {verdict}.")
    yield Line(
        "sure",
        0,
        f"Only the highest and the lowest {results.by} are named, and only if their 95% intervals "
        "are apart. Among many, some will differ by chance.",
    )
    yield from _commonest(results)


def trend_legend(results: SourceResults, data: pd.DataFrame) -> str:
    period = results.config.period
    line = f"Each line is the average score, {period} by {period}"
    if f"smoothed_{PRIMARY}" in data:
        line = f"Most {period}s had few voices, so the lines are smoothed, which rounds off a jump"
        line += f". A dot is one {period}’s own average" * bool(data[PRIMARY].notna().any())
    ends = listed(axis.comparative(1) for axis in AXES.values()).replace(" and ", " or ")
    return f"{line}. Higher is {ends}. The band is the range in which the score very likely lies."


def _news(results: SourceResults, group: str) -> list[list[Row]]:
    """In the order of the headline, but for those on `group`."""
    events = [*results.events, *results.lasting, *results.unsettled]
    return sorted(events, key=lambda event: event[0]["group"] != group)


def _leading(results: SourceResults, group: str) -> list[list[Row]]:
    """The news, unless neither the headline nor the reader is concerned with it."""
    events = _news(results, group)
    return (
        events if headlines.has_news(results) or (events and events[0][0]["group"] == group) else []
    )


def _cause(results: SourceResults, group: str) -> list[Row]:
    """The move that the brief explains, if there is one."""
    return next((each for each in _leading(results, group) if each[0]["kind"] != "campaign"), [])


def _calm(results: SourceResults) -> str:
    if not results.span.period:
        return movements.calm_range(results)
    by_status = {
        status: listed((each.label for each in results.groups if each.status == status), 3)
        for status in ("continuing", "returned")
    }
    if moving := by_status["continuing"]:
        return f"No new shift was found, but an earlier move went further for {moving}."
    if back := by_status["returned"]:
        return f"No new shift was found. {back} went back to the earlier level, after a brief move."
    if not any(each.tested for each in results.groups):
        return f"No group could be tested for a change this {results.span.noun}."
    if results.alerts_in_span(*PASSING) or results.lasting or results.unsettled:
        return "No new shift was found."
    return "No group that could be tested moved beyond its ordinary ups and downs."


def _event(event: Sequence[Row]) -> str:
    first = event[0]
    who, when = label(first["group"]), during(first["since"], first["period"])
    if first["kind"] == "campaign":
        return (
            f"{count(first['accounts'])} accounts pasted the same text about {who} {when}. Copies "
            "count as one voice, so they barely move the scores."
        )
    if not (how := movements.comparatives(event)):
        return f"Opinion on {who} was more divided {when}: voices moved apart on {first['axis']}."
    moves = [shift for shift in event if shift["shape"] != "split"]
    told = listed(
        f"{shift['axis']} {'rose' if shift['change'] > 0 else 'fell'} from "
        f"{signed(shift['before'])} to {signed(shift['after'])}"
        for shift in moves
    )
    if first["kind"] in PASSING:
        return f"{movements.passing(event, when=when)}: {told}. That is not counted as a shift."
    size = comparisons.size_of(moves[0]["change"], moves[0]["effect"]) or "very small"
    pace = "gradual, " * (moves[0]["shape"] == "drift")
    return f"{who} were described as {how} {when}: {told}. That is a {pace}{size} change."


def _of_shift(event: Sequence[Row], results: SourceResults) -> Iterator[Line]:
    first, allowed = event[0], results.config.alerts.false_alerts_per_year
    who = label(first["group"])
    way = "rise" if first["change"] > 0 else "fall"
    what = "the spread of " * (first["shape"] == "split") + first["axis"]
    yield Line(
        "sure",
        0,
        f"The shift for {who} rests on {counted(first['voices'], 'voice')}. The {way} in {what} "
        f"is very likely {_between(first, first['change'])} (a 95% interval). Our test is set so "
        f"that chance alone raises about {allowed:g} false {plural(allowed, 'alert')} a year, "
        "over all groups.",
    )
    if not movements.fate(results, event):
        said = remarks.among(first["summary"], remarks.MAY_PASS, remarks.CONFIRMED)
        yield from (Line("sure", 1, each, missed=True) for each in said)
    yield from _reasons(first)


def _reasons(first: Row) -> Iterator[Line]:
    explained = sentences(first["explanation"])
    if first["kind"] in ("thread", "mix"):
        # The thread's size or the communities that moved, and then how the others spoke.
        summary, name = first["summary"], first["group"]
        own = summary.replace(f" {name.replace('_', ' ')} as ", f" {label(name)} as ")
        said = [own] if first["kind"] == "thread" else remarks.among(summary, remarks.COMMUNITIES)
        yield from (Line("why", 0, _retold(each)) for each in said)
        yield Line("why", 1, _retold(explained.pop(0)))
    words = [
        f"{share} share of voices said {_quoted(first[column].split(', '))}"
        for share, column in (("a larger", "words_up"), ("a smaller", "words_down"))
        if first[column]
    ]
    if words:
        yield Line("why", 0, f"Of {label(first['group'])}, {', and '.join(words)}.")
    doubts = list(filter(remarks.is_caution, explained))
    yield from (Line("sure", 1, _retold(each), missed=True) for each in doubts)
    rest = [text for each in explained if each not in doubts and (text := _retold(each))]
    yield from (Line("why", 3 if at else 1, text) for at, text in enumerate(rest))
    yield Line("why", 3, "This shows how the talk changed. It cannot show what caused that.")


def _retold(sentence: str) -> str:
    """An alert's sentence in plain words, without intervals or the codes of periods."""
    sentence = typeset(remarks.retold(sentence))
    said = _CODE.sub(lambda found: in_words(found[1]) if found[1] else found[0], sentence)
    return _INTERVAL.sub("", said[:1].upper() + said[1:])


def _of_calm(results: SourceResults) -> Iterator[Line]:
    if tested := [each for each in results.groups if each.tested]:
        some = f"{len(tested)} of the {len(results.groups)} groups"
        who = listed(each.label for each in tested) if len(tested) < 3 else some
        said = f"{who} could be tested for a shift."
        if sizes := movements.smallest(tested):
            said += (
                f" A jump of {sizes} would probably have been seen. A smaller one may be missed."
            )
        yield Line("sure", 0, said)
        if pooled := movements.pooling(results, tested):
            yield Line("sure", 2, pooled)
    if is_followed(results) and (said := movements.reach(results)):
        yield Line("sure", 1, said)
    if measured := results.measured:
        fewest, most = (count(pick(each.voices for each in measured)) for pick in (min, max))
        margin = max(
            each.place[f"{axis}_high"] - each.place[f"{axis}_low"]
            for each in measured
            for axis in AXES
        )
        yield Line(
            "sure",
            2 if tested else 0,
            f"Each score rests on {fewest if fewest == most else f'{fewest} to {most}'} "
            f"voices. By the chance of who posted, a score may be off by up to {margin / 2:.2f}.",
        )


def _commonest(results: SourceResults) -> Iterator[Line]:
    worded = [each for each in foremost(results) if each.phrases.get("counted")]
    for at, each in enumerate(worded[:3]):
        words = _quoted([row["phrase"] for row in each.phrases["counted"]])
        said = _strongest_theme(each) or f"{each.label}: the commonest words were {words}."
        yield Line("why", 4 + at if at else 2, said)


def _strongest_theme(group: GroupResult) -> str:
    """The theme that pulls a mean furthest from zero, if any has a clear tone."""
    pulls = [
        (row["share"] * abs(row[axis]), axis, row)
        for search in group.theme_searches
        # Not one that had to draw on earlier periods.
        if not search.term and search.voices == group.voices
        for row in search.themes
        for axis in AXES
        if row["share"] >= _LEAST_THEME and row["words"] and abs(row[axis]) >= _CLEAR_TONE
        if row[axis] * group.place[axis] > 0
    ]
    if not pulls:
        return ""
    _, axis, row = max(pulls, key=lambda each: each[0])
    pole, words = AXES[axis].poles[int(row[axis] > 0)], _quoted(row["words"].split(", "))
    return (
        f"{group.label}: one cluster, of {percent(row['share'])} of voices, described them as "
        f"{pole}, with words like {words}."
    )


def _gap(row: Row) -> str:
    if comparisons.is_clear(row):
        size = _between(row, row["difference"])
        return f"The gap in {row['axis']} is very likely {size} (a 95% interval)."
    most = max(abs(row["low"]), abs(row["high"]))
    return f"The gap in {row['axis']} could go either way, and is very likely at most {most:.2f}."


def _between(row: Row, change: float) -> str:
    """The size of a change, counted in its own direction."""
    least, most = sorted(row[end] * (1 if change > 0 else -1) for end in ("low", "high"))
    return typeset(f"between {least:.2f} and {most:.2f}")


def _quoted(words: Sequence[str]) -> str:
    return listed(f"“{word}”" for word in words[:_MOST_WORDS])


def _least(results: SourceResults) -> int:
    return results.config.analysis.min_voices
