"""Compare any two groups, terms or ranges."""

import difflib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stereometer.analysis.comparison import compare
from stereometer.analysis.voices import voices
from stereometer.analysis.words import WordUse, pmi_words
from stereometer.config.schema import Config
from stereometer.errors import UsageError
from stereometer.jobs.publish.results import Ledger, summarise_span
from stereometer.reports.chapters import Chapter
from stereometer.reports.quotes import choose_quotes
from stereometer.reports.spans import TimeSpan
from stereometer.wording import label

_TERM = "term:"


@dataclass(frozen=True)
class Side:
    group: str
    # Empty for the whole group.
    term: str
    span: TimeSpan
    name: str

    @classmethod
    def parse(cls, text: str, config: Config, *, span: TimeSpan, study: TimeSpan) -> "Side":
        """NAME, NAME@PERIOD or NAME@FIRST..LAST. A side with no dates of its own takes `span`."""
        who, at, dates = text.rpartition("@")
        if not at or _find(text, config):
            who, dates = text, ""
        if not (found := _find(who, config)):
            known = [*config.groups, *(t for group in config.groups.values() for t in group.terms)]
            close = difflib.get_close_matches(who.lower(), known, n=1)
            fix = (
                f"Did you mean {close[0]!r}?"
                if close
                else f"Its groups: {', '.join(config.groups)}."
            )
            raise UsageError(
                f"--compare {text!r}: {who!r} is no group or term of this study. {fix}"
            )
        group, term = found
        name = f"“{term}”" if term else label(group)
        if dates := dates.strip():
            first, dots, last = dates.partition("..")
            span = TimeSpan.between(first, last if dots else first, within=study)
            name += (
                f" ({f'{first} to {last}' if first and last else span.dates if dots else first})"
            )
        return cls(group, term, span, name)


def comparison_chapters(
    ledger: Ledger, first: Side, second: Side, *, private: bool
) -> list[Chapter]:
    if replace(first, name="") == replace(second, name=""):
        raise UsageError(
            f"--compare: Both sides are {first.name}. Name two groups or terms, or two ranges, "
            "like: --compare women@2012 women@2013"
        )
    sources = {source for side in (first, second) for source in ledger.sources_in(side.span)}
    return [
        _chapter(ledger, source, (first, second), private)
        for source in sorted(sources) or ledger.sources
    ]


def _chapter(ledger: Ledger, source: str, sides: tuple[Side, Side], private: bool) -> Chapter:
    groups, counted, quotes = [], [], {}
    for side in sides:
        rows = ledger.statements(source, side.group, side.span, sentences=private)
        rows = rows[rows["term"] == side.term] if side.term else rows
        named, settings = rows.assign(group=side.name), ledger.folder.config.analysis
        groups += summarise_span(named, side.name, span=side.span, settings=settings)
        groups[-1].span = side.span
        # The sides are compared with each other, and with nothing else.
        groups[-1].theme_searches = [each for each in groups[-1].theme_searches if not each.term]
        if private:
            quotes[side.name] = choose_quotes(groups[-1], rows)
        # Over a range, an author counts once.
        rows = rows[rows["counted"]].assign(period=side.span.id)
        counted.append(rows.assign(voice=voices(rows)))
    spans = [side.span for side in sides]
    whole = TimeSpan(min(span.start for span in spans), max(span.end for span in spans))
    evidence = ledger.evidence(source, whole, groups, posts=0, funnel=None)
    expired = sorted({period for span in spans for period in ledger.expired(source, span)})
    # What was missed between two ranges bears on neither.
    gaps = [(max(a, span.start), min(b, span.end)) for a, b in evidence.gaps for span in spans]
    unread = ledger.unread(source, *spans)
    evidence = replace(evidence, expired=expired, alerts=[], gaps=gaps, unread=unread)
    chapter = Chapter(evidence, quotes)
    if all(group.measured for group in groups):
        chapter.differences = compare(*counted).to_dict("records")
        chapter.marks = _marks(
            counted[0], counted[1], ledger.folder.config.analysis.min_word_voices
        )
    return chapter


def _marks(first: pd.DataFrame, second: pd.DataFrame, min_voices: int) -> list[list[str]]:
    """The words that are more typical of each side."""
    offset = first["voice"].max() + 1
    voice = np.concatenate([first["voice"], second["voice"] + offset])
    use = WordUse.of(pd.concat([first["masked"], second["masked"]])).by_voice(voice)
    is_first = np.arange(voice.max() + 1) < offset
    return [pmi_words(use, inside, min_voices=min_voices) for inside in (is_first, ~is_first)]


def _find(name: str, config: Config) -> tuple[str, str] | None:
    """A group and a term. A name that is both means the group, unless it is written term:NAME."""
    if name in config.groups:
        return name, ""
    plain = " ".join(name.lower().replace("’", "'").split())
    for group in config.groups:
        if plain in (group.lower(), label(group).lower()):
            return group, ""
    term = plain.removeprefix(_TERM).strip()
    owners = [group for group, settings in config.groups.items() if term in settings.terms]
    return (owners[0], term) if owners else None
