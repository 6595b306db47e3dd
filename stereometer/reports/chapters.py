"""A report's pages, put together: a chapter for each source, within one size for the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from markupsafe import Markup

from stereometer.reports import caveats, comparisons, figures, headlines, movements, opening
from stereometer.reports.charts import Chart, csv_link
from stereometer.reports.charts.maps import FEW, theme_colours
from stereometer.reports.methods import methods
from stereometer.reports.page import render
from stereometer.reports.quotes import Quotes
from stereometer.reports.results import KINDS, PASSING, GroupResult, Row, SourceResults
from stereometer.reports.spans import hull

MAX_PAGE_BYTES = 2_900_000


@dataclass
class Chapter:
    results: SourceResults
    # By group, in a private report.
    quotes: Mapping[str, Quotes] = field(default_factory=dict)
    history: Markup | None = None
    # In a comparison: a row for each axis, and the words that mark out each side.
    differences: Sequence[Row] = ()
    marks: Sequence[Sequence[str]] = ()
    at_one_mix: Sequence[Row] = ()
    charts: dict[figures.Key, Chart | None] = field(default_factory=dict)
    # The page with the groups' sections: empty for this one, and None if it has not been written.
    page: str | None = ""

    @cached_property
    def detailed(self) -> list[GroupResult]:
        """The groups that have a section of their own, those with a shift first."""
        quoted = {name for name, quotes in self.quotes.items() if quotes.counted}
        groups = self.results.by_importance
        return [group for group in groups if group.has_detail or group.name in quoted]

    def anchor(self, *names: str) -> str:
        return figures.slug(self.results.source, *names)

    def section(self, group: str) -> str:
        """The address of a group's section, if it has one."""
        if self.page is None or all(each.name != group for each in self.detailed):
            return ""
        return f"{self.page}#{self.anchor('group', group)}"


def report_page(chapters: Sequence[Chapter], *, reasons: Mapping[str, str], **context: Any) -> str:
    """The page of a period or a range. `reasons` puts the filter's reasons into words."""
    return _page("report.html", chapters, figures.report_plans, reasons=reasons, **context)


def comparison_page(chapters: Sequence[Chapter], **context: Any) -> str:
    def plans(results: SourceResults) -> list[figures.Plan]:
        return [figures.map_plan(results, "The two sides"), figures.detail_plan(results)]

    def saved(chapter: Chapter) -> str:
        results, table = chapter.results, pd.DataFrame(chapter.differences)
        first, second = (side.label for side in results.groups)
        table.insert(1, "first_side", first)
        table.insert(2, "second_side", second)
        return csv_link(table, figures.caption(results, (), f"{first} less {second}", results.span))

    return _page("comparison.html", chapters, plans, csv_link=saved, **context)


def split_page(chapters: Sequence[Chapter], **context: Any) -> str:
    def plans(results: SourceResults) -> list[figures.Plan]:
        return [figures.split_plan(results), figures.detail_plan(results)]

    return _page("split.html", chapters, plans, **context)


def index_page(chapters: Sequence[Chapter], **context: Any) -> str:
    """The page that one opens first. Each chapter is a source's latest period."""

    def plans(results: SourceResults) -> list[figures.Plan]:
        return [figures.map_plan(results), figures.trend_plan(results, whole=True)]

    return _page("index.html", chapters, plans, **context)


def _page(
    template: str,
    chapters: Sequence[Chapter],
    plans: Callable[[SourceResults], list[figures.Plan]],
    **context: Any,
) -> str:
    context |= {
        "chapters": chapters,
        "generated": any(chapter.results.is_generated for chapter in chapters),
        "span": hull([each.results.span for each in chapters]) if chapters else None,
        "caveats": caveats,
        "headlines": headlines,
        "movements": movements,
        "opening": opening,
        "comparisons": comparisons,
        "kinds": KINDS,
        "passing": PASSING,
        "methods": methods,
        "totals": _totals,
        "theme_colours": theme_colours,
        "few": FEW,
        "max_mapped": figures.MAX_MAPPED,
    }
    # The words and tables come first. Figures share what they leave, the smallest source's first,
    # so that a larger one has what it does not need.
    room: float = MAX_PAGE_BYTES - len(render(template, **context).encode(errors="replace"))
    by_size = sorted(chapters, key=lambda chapter: len(chapter.results.measured))
    for done, chapter in enumerate(by_size):
        share = room / (len(chapters) - done)
        chapter.charts = figures.draw(chapter.results, *plans(chapter.results), room=share)
        room -= sum(chart.size for chart in chapter.charts.values() if chart)
    return render(template, **context)


def _totals(funnel: pd.DataFrame, column: str) -> list[tuple[Any, int]]:
    """Candidates for each value of a column, the commonest first."""
    sums = funnel.groupby(column)["candidates"].sum().sort_values(ascending=False, kind="stable")
    return list(sums.items())
