"""Set the values of an attribute side by side, for each group."""

from dataclasses import replace

import pandas as pd

from stereometer.analysis.comparison import extremes
from stereometer.analysis.summary import voices_by_value
from stereometer.jobs.publish.contents import (
    of_groups,
    statements_of,
    summarise_span,
    uncorrected_of,
)
from stereometer.jobs.refresh.results import StudyResults
from stereometer.records.attributes import SOURCE
from stereometer.reports.chapters import Chapter
from stereometer.reports.quotes import choose_quotes
from stereometer.reports.results import Split, uncorrected_place
from stereometer.reports.spans import TimeSpan, hull
from stereometer.wording import label

MOST_VALUES = 12


def split_chapters(study: StudyResults, by: str, span: TimeSpan, *, private: bool) -> list[Chapter]:
    sources = study.sources_in(span)
    sets = [sources] if by == SOURCE else [[source] for source in sources]
    return [_chapter(study, each, by, span, private) for each in sets]


def _chapter(
    study: StudyResults, sources: list[str], by: str, span: TimeSpan, private: bool
) -> Chapter:
    settings, splits, quotes = study.folder.config.analysis, [], {}
    for group in study.folder.config.groups:
        rows = pd.concat(
            [statements_of(study, each, group, span, sentences=private, by=by) for each in sources],
            ignore_index=True,
        )
        counted = rows[rows["counted"]]
        sizes = voices_by_value(counted)
        enough = sizes[sizes >= settings.min_voices]
        without = pd.concat([uncorrected_of(study, each, group, span, by=by) for each in sources])
        shown = {}
        for value in enough.index[:MOST_VALUES]:
            name, own = f"{label(group)} ({value})", rows[rows["value"] == value]
            [result] = summarise_span(
                own.assign(group=name), name, span=span, settings=settings, term_themes=False
            )
            result.heading = name
            result.uncorrected = uncorrected_place(without, term="", value=value)
            shown[value] = result
            if private:
                quotes[name] = choose_quotes(result, own)
        rest, thin = len(enough) - len(shown), len(sizes) - len(enough)
        ends = extremes({value: result.place for value, result in shown.items()})
        splits.append(Split(group, shown, rest, thin, int(counted["value"].isna().sum()), ends))
    groups = [result for split in splits for result in split.values.values()]
    each = [of_groups(study, source, span, groups) for source in sources]
    results = replace(
        each[0],
        source=", ".join(sources),
        span=hull([part.span for part in each]),
        alerts=[],
        fates=[],
        gaps=[gap for part in each for gap in part.gaps],
        expired=sorted({period for part in each for period in part.expired}),
        unread=list({unread.name: unread for part in each for unread in part.unread}.values()),
        by=by,
        splits=splits,
    )
    return Chapter(results, quotes)
