"""The sentences of a brief, for someone who has never heard of the model or its statistics."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import pandas as pd

from stereometer.records import AXES
from stereometer.records.alerts import MOVES
from stereometer.records.axes import PRIMARY
from stereometer.reports import opening
from stereometer.reports.chapters import Chapter
from stereometer.reports.results import PASSING, GroupResult, Row, SourceResults
from stereometer.reports.spans import during
from stereometer.wording import count, counted, label, listed, sentences, signed, typeset

Part = Literal["what", "sure", "why"]

_MOST_EVENTS = 4
_MOST_WORDS = 4
_ASIDE = re.compile(r" \([^()]*\)")
# The sentences of an alert's explanation that bear on how sure it is.
_DOUBT = re.compile(r"season|pooled|may have begun|too narrow")


class Line(NamedTuple):
    part: Part
    # When the page is full, the lines of the highest rank are left out.
    rank: int
    text: str
    # What the rank rises by, for any source but the first.
    yields: int = 4
    # Whether the page has to say so if it leaves this out.
    missed: bool = False


def headings(results: SourceResults) -> dict[Part, str]:
    if results.funnel is None:
        return {"what": "What differs", "sure": "How sure we are", "why": "Why"}
    followed = not (results.span.is_timeless or results.having)
    return {
        "what": "What changed" if followed else "What we found",
        "sure": "How sure we are",
        "why": "Why"
        if results.alerts_in_span(*MOVES) or results.lasting
        else "What lies behind the scores",
    }


def subject(results: SourceResults, group: str) -> str:
    """The group that the news is about, if there is any."""
    events = _news(results, group)
    return str(events[0][0]["group"]) if events else ""


def cautions(results: SourceResults) -> Iterator[Line]:
    for warning in opening.warnings(results):
        yield Line("sure", 1, warning, yields=2, missed=True)


def of_span(chapter: Chapter, *, group: str) -> Iterator[Line]:
    """A period or a range."""
    results = chapter.results
    events, lasting = _news(results, group), results.lasting
    if not results.shifts and not (results.span.is_timeless or results.having):
        yield Line("what", 0, _calm(results), yields=1)
    for at, event in enumerate(events[:_MOST_EVENTS]):
        if event in lasting:
            text = opening.still(event, results)
        elif event in results.unsettled:
            text = opening.unsettled(event)
        else:
            text = _event(event) + opening.fate(results, event)
        yield Line("what", 2 + at if at else 0, text, yields=1, missed=True)
    if rest := events[_MOST_EVENTS:]:
        names = listed(dict.fromkeys(label(event[0]["group"]) for event in rest), 3)
        text = f"The full report has {counted(len(rest), 'more alert')}, on {names}."
        yield Line("what", 2, text, missed=True)
    moved = next((event for event in events if event[0]["kind"] == "shift"), None)
    if moved:
        yield from _of_shift(moved, results)
    else:
        yield from (Line("what", 2, line) for line in opening.standing(results))
        yield from _of_calm(results)
        if passing := [event[0] for event in events if event[0]["kind"] in PASSING]:
            yield from _reasons(passing[0])
        else:
            yield from _commonest(results)
    if thin := [each.label for each in results.groups if not each.measured]:
        who, least = listed(thin, 3) if results.measured else "Every group", _least(results)
        yield Line("sure", 3, f"{who} had fewer than {least} voices, too few to measure.")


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
            f"{signed(row['second'])}. {opening.verdict(row)}",
            yields=2,
            missed=True,
        )
    gaps = listed(map(_gap, chapter.differences))
    said = f"{heard}. Very likely, the true scores of {first.label} are {gaps} (95% intervals)."
    yield Line("sure", 0, said)
    for warning in opening.comparison_warnings(results, chapter.at_one_mix):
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


def of_split(chapter: Chapter) -> Iterator[Line]:
    results = chapter.results
    for at, split in enumerate(results.splits):
        found = "; ".join(
            f"{AXES[axis].comparative(1)} in {high.group} ({signed(high.mean)}) than in "
            f"{low.group} ({signed(low.mean)})"
            for axis, (low, high) in split.extremes.items()
        )
        if found:
            text = f"{label(split.group)} were described as {found}."
        elif len(split.values) > 1:
            text = f"{label(split.group)}: no clear difference among {len(split.values)}."
        else:
            text = f"{label(split.group)}: too few voices to compare."
        yield Line("what", 3 + at // 2 if at else 0, text, yields=2, missed=True)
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
        line = f"Each {period} had few voices, so the lines are smoothed, which rounds off a jump"
    ends = listed(axis.comparative(1) for axis in AXES.values()).replace(" and ", " or ")
    return f"{line}. Higher is {ends}. The band is the range in which the score very likely lies."


def _news(results: SourceResults, group: str) -> list[list[Row]]:
    """In the order of the headline, but for those on `group`."""
    events = [*results.events, *results.lasting, *results.unsettled]
    return sorted(events, key=lambda event: event[0]["group"] != group)


def _calm(results: SourceResults) -> str:
    if not results.span.period:
        return opening.calm_range(results)
    by_status = {
        status: listed((each.label for each in results.groups if each.status == status), 3)
        for status in ("continuing", "returned")
    }
    if moving := by_status["continuing"]:
        return f"No new shift was found, but an earlier move went further for {moving}."
    if back := by_status["returned"]:
        return f"No new shift was found. {back} went back to the earlier level, after a brief move."
    if results.alerts_in_span(*PASSING) or results.lasting or results.unsettled:
        return "No new shift was found."
    if any(each.tested for each in results.groups):
        return "No group that could be tested moved beyond its ordinary ups and downs."
    return f"No group could be tested for a change this {results.span.noun}."


def _event(event: Sequence[Row]) -> str:
    first = event[0]
    who, when = label(first["group"]), during(first["since"], first["period"])
    if first["kind"] == "campaign":
        return (
            f"{count(first['accounts'])} accounts pasted the same text about {who} {when}. Copies "
            "count as one voice, so they barely move the scores."
        )
    if not (how := opening.comparatives(event)):
        return f"Opinion on {who} was more divided {when}: voices moved apart on {first['axis']}."
    moves = [shift for shift in event if shift["shape"] != "split"]
    told = listed(
        f"{shift['axis']} {'rose' if shift['change'] > 0 else 'fell'} from "
        f"{signed(shift['before'])} to {signed(shift['after'])}"
        for shift in moves
    )
    if first["kind"] in PASSING:
        return f"{opening.passing(event, when=when)}: {told}. That is not counted as a shift."
    size = opening.size_of(moves[0]["change"], moves[0]["effect"]) or "very small"
    pace = "gradual, " * (moves[0]["shape"] == "drift")
    return f"{who} were described as {how} {when}: {told}. That is a {pace}{size} change."


def _of_shift(event: Sequence[Row], results: SourceResults) -> Iterator[Line]:
    first, allowed = event[0], results.config.alerts.false_alerts_per_year
    who = label(first["group"])
    what = "spread of " * (first["shape"] == "split") + first["axis"]
    yield Line(
        "sure",
        0,
        f"The shift for {who} rests on {counted(first['voices'], 'voice')}. The change in {what} "
        f"is very likely {_between(first)} (a 95% interval). It passed a test that is set to "
        f"raise at most {allowed:g} false {'alert' if allowed == 1 else 'alerts'} a year, over all "
        "groups.",
    )
    # The rest of an alert's summary says whether the next periods bore it out.
    if not opening.fate(results, event):
        yield from (Line("sure", 1, each) for each in sentences(first["summary"])[1:])
    yield from _reasons(first)


def _reasons(first: Row) -> Iterator[Line]:
    words = [
        f"{share} share of voices said {_quoted(first[column].split(', '))}"
        for share, column in (("a larger", "words_up"), ("a smaller", "words_down"))
        if first[column]
    ]
    if words:
        yield Line("why", 0, f"Of {label(first['group'])}, {', and '.join(words)}.")
    for at, sentence in enumerate(sentences(typeset(first["explanation"]))):
        if _DOUBT.search(sentence):
            yield Line("sure", 2, sentence)
        elif "by share of voices" not in sentence:
            yield Line("why", 3 if words or at else 0, _ASIDE.sub("", sentence))
    yield Line("why", 3, "This shows how the talk changed. It cannot show what caused that.")


def _of_calm(results: SourceResults) -> Iterator[Line]:
    if tested := [each for each in results.groups if each.tested]:
        said = f"{len(tested)} of {counted(len(results.groups), 'group')} could be tested."
        if sizes := opening.smallest(tested):
            said += (
                f" A jump of {sizes} would probably have been seen. A smaller one may be missed."
            )
        yield Line("sure", 0, said)
        if pooled := opening.pooling(results, tested):
            yield Line("sure", 2, pooled)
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
            f"A group’s scores rest on {fewest if fewest == most else f'{fewest} to {most}'} "
            f"voices. By the chance of who posted, a score may be off by up to {margin / 2:.2f}.",
        )


def _commonest(results: SourceResults) -> Iterator[Line]:
    ends = {end.group for pair in results.extremes.values() for end in pair}
    worded = [each for each in results.measured if each.phrases.get("counted")]
    worded.sort(key=lambda each: (each.name not in ends, -each.voices))
    for at, each in enumerate(worded[:3]):
        yield Line("why", 4 + at if at else 2, f"{each.label}: {_commonest_words(each)}.")


def _commonest_words(group: GroupResult) -> str:
    phrases = [row["phrase"] for row in group.phrases["counted"]]
    return f"the commonest words were {_quoted(phrases)}"


def _gap(row: Row) -> str:
    """0.08 to 0.15 colder, or from 0.02 colder to 0.05 warmer."""
    axis, low, high = AXES[row["axis"]], abs(row["low"]), abs(row["high"])
    if opening.is_clear(row):
        return f"{min(low, high):.2f} to {max(low, high):.2f} {axis.comparative(row['difference'])}"
    return f"from {low:.2f} {axis.comparatives[0]} to {high:.2f} {axis.comparatives[1]}"


def _between(row: Row) -> str:
    return f"between {signed(row['low'])} and {signed(row['high'])}"


def _quoted(words: Sequence[str]) -> str:
    return listed(f"“{word}”" for word in words[:_MOST_WORDS])


def _least(results: SourceResults) -> int:
    return results.config.analysis.min_voices
