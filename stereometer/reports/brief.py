"""The brief: one A4 page, with one figure, on which the lines that matter most find room."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from stereometer.reports import comparisons, figures, headlines, plainly
from stereometer.reports.chapters import Chapter
from stereometer.reports.charts import Chart, bars
from stereometer.reports.charts.lettering import shorten, text_width
from stereometer.reports.page import render
from stereometer.reports.plainly import Line
from stereometer.reports.results import SourceResults
from stereometer.reports.spans import hull
from stereometer.wording import listed

# In CSS pixels, as brief.css lays the page out. The figure takes whatever the text leaves.
_WIDTH, _FONT, _LINE, _BETWEEN = 688, 13, 18, 4
_ROOM = 396
_HEADLINE_FONT, _HEADLINE_LINE = 26, 30
# A line of text ends short of the margin by about half a word.
_FILLED = 0.97
_LONGEST_LINES = 4
_MOST_ROWS = 10


def brief_page(chapters: Sequence[Chapter], *, group: str = "", **context: Any) -> str:
    """Of a period, a range, a split or a comparison. What concerns `group` comes first."""
    shown = [chapter.results for chapter in chapters]
    if shown[0].splits:
        headline, said = f"How each group was described, by {shown[0].by}", plainly.of_split
    elif shown[0].funnel is None:
        chapters = sorted(
            chapters, key=lambda chapter: -min(g.voices for g in chapter.results.groups)
        )
        first, said = chapters[0], plainly.of_comparison
        headline = comparisons.comparison_headline(first.results, first.differences)
        headline += f" ({first.results.source})" * (len(chapters) > 1)
    else:
        chapters = [Chapter(each) for each in headlines.by_news(shown)]
        headline, said = headlines.headline(shown), partial(plainly.of_span, group=group)
    lines = []
    for place, chapter in enumerate(chapters):
        for line in [*said(chapter), *plainly.cautions(chapter.results)]:
            text = f"{chapter.results.source}: {line.text}" if len(chapters) > 1 else line.text
            text = shorten(text, _LONGEST_LINES * _FILLED * _WIDTH, _FONT)
            lines.append(line._replace(text=text, rank=line.rank + min(place, 1) * line.yields))
    headline = shorten(headline, 2.6 * _WIDTH, _HEADLINE_FONT, True)
    taken = _HEADLINE_LINE * _rows(headline, _HEADLINE_FONT, bold=True)
    kept, lead = _fitting(lines, _ROOM - taken), chapters[0].results
    chart, legend = _figure(lead, group, several=len(chapters) > 1)
    return render(
        "brief.html",
        generated=any(each.is_generated for each in shown),
        headline=headline,
        dates=hull([each.span for each in shown]).dates,
        sources=shorten(listed((each.source for each in shown), 3), 380, _FONT),
        headings=plainly.headings(lead, group),
        followed=plainly.is_followed(lead),
        lines=kept,
        more=[line for line in lines if line not in kept and line.missed],
        chart=chart,
        legend=legend,
        **context,
    )


def _fitting(lines: Sequence[Line], room: float) -> list[Line]:
    """In their own order. Once a line is left out, so is every less important one."""
    kept = set()
    for at, line in sorted(enumerate(lines), key=lambda each: each[1].rank):
        room -= _LINE * _rows(line.text, _FONT) + _BETWEEN
        if room < 0:
            break
        kept.add(at)
    return [line for at, line in enumerate(lines) if at in kept]


def _rows(text: str, size: float, *, bold: bool = False) -> int:
    return int(text_width(text, size, bold) // (_FILLED * _WIDTH)) + 1


def _figure(results: SourceResults, group: str, *, several: bool) -> tuple[Chart | None, str]:
    """The trend of the group that the news is about, or else the groups side by side."""
    source = f", in {results.source}" * several
    name = plainly.subject(results, group)
    if not name and results.funnel is not None and len(results.measured) < 2:
        heard = results.series.groupby("group")["voices"].sum()
        name = max(
            results.groups, key=lambda each: (each.measured, each.tested, heard.get(each.name, 0))
        ).name
    if name:
        plan = figures.trend_plan(results, only=name, width=_WIDTH)
        for key, make, title, span in plan:
            title = shorten(f"{title}, {span.dates}{source}", _WIDTH, _FONT, True)
            chart = figures.draw(results, iter([(key, make, title, span)]))[key]
            assert chart
            return chart, plainly.trend_legend(results, chart.data)
    measured = results.measured
    if not measured:
        return None, ""
    ranked = plainly.foremost(results)[:_MOST_ROWS]
    rows = [each.place | {"name": each.label} for each in measured if each in ranked]
    make = partial(bars.side_by_side, pd.DataFrame(rows), width=_WIDTH)
    title = shorten(f"How each was described{source}", _WIDTH, _FONT, True)
    chart = figures.draw(results, iter([(("groups",), make, title, results.span)]))["groups",]
    legend = "A dot is the average score. Its bar is the range in which that very likely lies."
    return chart, legend + f" {len(rows)} of {len(measured)} are shown." * (
        len(rows) < len(measured)
    )
