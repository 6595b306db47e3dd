"""Compare any two groups, terms or ranges."""

import difflib
import re
from dataclasses import dataclass, replace

from stereometer.analysis.comparison import compare, counted_voices, typical_words
from stereometer.analysis.mix import at_one_mix
from stereometer.config.schema import Config
from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.contents import (
    of_groups,
    statements_of,
    summarise_span,
    uncorrected_of,
    with_posts,
)
from stereometer.jobs.publish.narrowing import checked_where
from stereometer.jobs.refresh.results import StudyResults
from stereometer.periods import needs_time
from stereometer.records.attributes import SOURCE, Where
from stereometer.reports.chapters import Chapter
from stereometer.reports.quotes import choose_quotes
from stereometer.reports.results import uncorrected_place
from stereometer.reports.spans import TimeSpan, hull
from stereometer.wording import label

_TERM = "term:"
# Its mix is checked unasked.
_USUAL_MIX = "community"
_NARROWED = re.compile(r"(.*?)\[(.*)\]\s*(@.*)?")


@dataclass(frozen=True)
class Side:
    group: str
    # Empty for the whole group.
    term: str
    span: TimeSpan
    name: str
    having: Where
    # The same however the side was spelled. It goes into the page's file name.
    key: str
    # Empty to compare within each source.
    source: str = ""

    @classmethod
    def parse(cls, text: str, folder: StudyFolder, *, span: TimeSpan, study: TimeSpan) -> "Side":
        """NAME, NAME@PERIOD or NAME@FIRST..LAST. A side with no dates of its own takes `span`.

        Any number of [ATTRIBUTE=VALUE] may follow the name.
        """
        config, plain, pairs = folder.config, text, []
        if (parts := _NARROWED.fullmatch(text)) and not _find(text, config):
            plain, split = parts[1] + (parts[3] or ""), parts[2].split("][")
            if not all("=" in each for each in split):
                raise UsageError(f"--compare {text!r}: In brackets, write NAME=VALUE.")
            pairs = [(each.partition("=")[0], each.partition("=")[2]) for each in split]
        having = checked_where(folder, pairs, option="--compare")
        if any(each.name == SOURCE for each in having):
            raise UsageError(f"--compare {text!r}: To set sources side by side, use --by source.")
        who, at, dates = plain.rpartition("@")
        if not at or _find(plain, config):
            who, dates = plain, ""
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
        name += "".join(f" ({each})" for each in having)
        key = _TERM * (term in config.groups) + (term or group)
        key += "".join(f"[{each}]" for each in having)
        if dates := dates.strip().upper():
            key += f"@{dates}"
            if config.is_timeless:
                raise needs_time(f"--compare {text!r}")
            first, dots, last = dates.partition("..")
            span = TimeSpan.between(first, last if dots else first, within=study)
            name += (
                f" ({f'{first} to {last}' if first and last else span.dates if dots else first})"
            )
        return cls(group, term, span, name, having, key)


def comparison_chapters(
    study: StudyResults, first: Side, second: Side, *, private: bool, by: str | None
) -> list[Chapter]:
    if replace(first, name="", key="") == replace(second, name="", key=""):
        raise UsageError(
            f"--compare: Both sides are {first.name}. Name two groups or terms, or two ranges, "
            "like: --compare women@2012 women@2013"
        )
    if by == SOURCE:
        raise UsageError("--by source: A comparison never pools sources. Leave it out.")
    if first.source:
        return [_chapter(study, [first, second], private, by)]
    return [
        _chapter(study, [replace(side, source=source) for side in (first, second)], private, by)
        for source in study.sources_in(first.span, second.span)
    ]


def _chapter(study: StudyResults, sides: list[Side], private: bool, by: str | None) -> Chapter:
    settings, groups, counted, quotes = study.folder.config.analysis, [], [], {}
    for side in sides:
        source = side.source
        rows = statements_of(
            study,
            source,
            side.group,
            side.span,
            sentences=private,
            having=side.having,
            by=by or _USUAL_MIX,
        )
        rows = rows[rows["term"] == side.term] if side.term else rows
        named = rows.assign(group=side.name)
        [group] = summarise_span(
            named, side.name, span=side.span, settings=settings, term_themes=False
        )
        without = uncorrected_of(study, source, side.group, side.span, having=side.having)
        group.uncorrected = uncorrected_place(without, term=side.term)
        group.span = with_posts(study, side.span, source, side.having)
        group.heading = side.name if side.having or sides[0].source != sides[1].source else ""
        groups.append(group)
        counted.append(counted_voices(rows))
        if private:
            quotes[side.name] = choose_quotes(group, rows)
    shown = of_groups(study, sides[0].source, hull([side.span for side in sides]), groups)
    shown = replace(shown, source=", ".join(dict.fromkeys(side.source for side in sides)))
    # What was missed between two ranges bears on neither.
    gaps = [
        (max(start, side.span.start), min(end, side.span.end))
        for side in sides
        for start, end in study.gaps.get(side.source, [])
    ]
    expired = sorted({id for side in sides for id in study.expired(side.source, side.span)})
    unread = [*{u.name: u for side in sides for u in study.unread(side.source, side.span)}.values()]
    chapter = Chapter(
        replace(shown, expired=expired, alerts=[], fates=[], gaps=gaps, unread=unread), quotes
    )
    if all(group.measured for group in groups):
        first, second = counted
        chapter.differences = compare(first, second).to_dict("records")
        chapter.marks = typical_words(first, second, min_voices=settings.min_word_voices)
        if by or len({*first["value"].dropna(), *second["value"].dropna()}) > 1:
            held = at_one_mix(first, second, min_voices=settings.min_voices)
            chapter.at_one_mix = held.to_dict("records")
            narrowed = any(each.name == _USUAL_MIX for side in sides for each in side.having)
            if by or len(held) or not narrowed:
                chapter.results = replace(chapter.results, by=by or _USUAL_MIX)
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
