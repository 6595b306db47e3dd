"""Compare any two groups, terms or ranges."""

import difflib
from dataclasses import dataclass, replace

from stereometer.analysis.comparison import compare, counted_voices, typical_words
from stereometer.config.schema import Config
from stereometer.errors import UsageError
from stereometer.jobs.publish.contents import of_groups, statements_of, summarise_span
from stereometer.jobs.refresh.results import StudyResults
from stereometer.periods import needs_time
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
            if config.is_timeless:
                raise needs_time(f"--compare {text!r}")
            first, dots, last = dates.partition("..")
            span = TimeSpan.between(first, last if dots else first, within=study)
            name += (
                f" ({f'{first} to {last}' if first and last else span.dates if dots else first})"
            )
        return cls(group, term, span, name)


def comparison_chapters(
    study: StudyResults, first: Side, second: Side, *, private: bool
) -> list[Chapter]:
    if replace(first, name="") == replace(second, name=""):
        raise UsageError(
            f"--compare: Both sides are {first.name}. Name two groups or terms, or two ranges, "
            "like: --compare women@2012 women@2013"
        )
    sources = study.sources_in(first.span, second.span)
    return [_chapter(study, source, (first, second), private) for source in sources]


def _chapter(study: StudyResults, source: str, sides: tuple[Side, Side], private: bool) -> Chapter:
    settings, groups, counted, quotes = study.folder.config.analysis, [], [], {}
    for side in sides:
        rows = statements_of(study, source, side.group, side.span, sentences=private)
        rows = rows[rows["term"] == side.term] if side.term else rows
        named = rows.assign(group=side.name)
        [group] = summarise_span(named, side.name, span=side.span, settings=settings)
        group.span = side.span
        # The sides are compared with each other, and with nothing else.
        group.theme_searches = [each for each in group.theme_searches if not each.term]
        groups.append(group)
        counted.append(counted_voices(rows))
        if private:
            quotes[side.name] = choose_quotes(group, rows)
    spans = [side.span for side in sides]
    whole = TimeSpan(min(span.start for span in spans), max(span.end for span in spans))
    shown = of_groups(study, source, whole, groups)
    # What was missed between two ranges bears on neither.
    gaps = [(max(a, span.start), min(b, span.end)) for a, b in shown.gaps for span in spans]
    expired, unread = study.expired(source, *spans), study.unread(source, *spans)
    chapter = Chapter(replace(shown, expired=expired, alerts=[], gaps=gaps, unread=unread), quotes)
    if all(group.measured for group in groups):
        first, second = counted
        chapter.differences = compare(first, second).to_dict("records")
        chapter.marks = typical_words(first, second, min_voices=settings.min_word_voices)
    return chapter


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
