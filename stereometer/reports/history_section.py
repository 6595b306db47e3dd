"""The "Then and now" section of a report: books and posts, side by side."""

from collections.abc import Sequence

from markupsafe import Markup

from stereometer.config.schema import Config
from stereometer.records.history import CITATION, ThenAndNow
from stereometer.records import AXES
from stereometer.reports.charts import Chart
from stereometer.reports.history_planes import DECADE_COLOURS, planes, reach_of
from stereometer.reports.page import render
from stereometer.reports.wording import label


def render_section(groups: Sequence[ThenAndNow], *, period: str, config: Config) -> Markup:
    html = render(
        "history_section.html",
        generated=False,
        groups=groups,
        charts=_charts(groups, period),
        period=period,
        axes=AXES,
        colours=DECADE_COLOURS,
        citation=CITATION,
        min_word_voices=config.analysis.min_word_voices,
        ordinal=_ordinal,
    )
    return Markup(html)


def _charts(groups: Sequence[ThenAndNow], period: str) -> dict[str, Chart]:
    """All the books' planes share a scale, and all the posts' planes another."""
    books = {
        each.group: tuple((*row[:3], " ".join(row[3])) for row in each.points.to_numpy())
        for each in groups
        if each.points is not None
    }
    books_reach = reach_of(x for points in books.values() for point in points for x in point[1:3])
    posts_reach = reach_of(x for each in groups for now in each.now.values() for x in now)
    charts = {}
    for number, each in enumerate(groups, 1):
        if each.group in books:
            posts = tuple(each.now.values())
            charts[each.group] = planes(
                f"then-and-now-{number}",
                f"{label(each.group)}, then and now",
                books=books[each.group],
                books_reach=books_reach,
                period=period if posts else None,
                posts=posts,
                posts_reach=posts_reach if posts else None,
            )
    return charts


def _ordinal(rank: int) -> str:
    ending = (
        "th" if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    )
    return f"{rank}{ending}"
