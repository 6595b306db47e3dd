"""The "Then and now" section of a report: books and posts, side by side."""

from collections.abc import Callable, Mapping, Sequence

from markupsafe import Markup

from stereometer.config.schema import Config
from stereometer.history.pages.charts import DECADE_COLOURS, Point, planes, reach_of
from stereometer.history.records import CITATION, SHORT_CITATION, ThenAndNow
from stereometer.records import AXES, GENERATED
from stereometer.records.axes import PLANE
from stereometer.reports.charts import Caption, Chart
from stereometer.reports.figures import slug
from stereometer.reports.page import render
from stereometer.wording import label, listed


def render_section(
    groups: Sequence[ThenAndNow],
    *,
    source: str,
    period: str,
    config: Config,
    missing_corpus: str | None = None,
    app: Mapping[str, Callable[..., str]] | None = None,
) -> Markup:
    """For the `app`, which gives the `address` of a group or its word, and links for `saving`."""
    anchor = slug(source, "history")
    html = render(
        "history_section.html",
        package=__package__,
        generated=False,
        groups=groups,
        anchor=anchor,
        missing_corpus=missing_corpus,
        charts=section_charts(groups, source=source, period=period),
        app=app,
        period=period,
        colours=DECADE_COLOURS,
        citation=CITATION,
        min_word_voices=config.analysis.min_word_voices,
        min_voices=config.history.min_voices,
        ordinal=_ordinal,
        verdict=_verdict,
    )
    return Markup(html)


def section_charts(groups: Sequence[ThenAndNow], *, source: str, period: str) -> dict[str, Chart]:
    """All the books' planes share a scale, and all the posts' planes another."""
    books: dict[str, tuple[Point, ...]] = {
        each.group: tuple(
            (decade, x, y, " ".join(traits)) for decade, x, y, traits in each.points.to_numpy()
        )
        for each in groups
        if each.points is not None
    }
    books_reach = reach_of(x for points in books.values() for point in points for x in point[1:3])
    posts_reach = reach_of(x for each in groups for now in each.now.values() for x in now)
    charts, anchor = {}, slug(source, "history")
    for number, each in enumerate(groups, 1):
        if each.group in books:
            posts = tuple(each.now[axis] for axis in PLANE if each.now)
            name, title = f"{anchor}-{number}", f"{label(each.group)}, then and now"
            dates = f"Books, 1800 to 1990, against “{each.baseline[1]}”" if each.baseline else ""
            sources = SHORT_CITATION
            if posts:
                dates += f"; posts, {period}, against {label(each.versus or '').lower()}"
                sources += f" and {source}"
            generated = bool(posts) and source == GENERATED
            charts[each.group] = planes(
                Caption(name, title, dates, f"Source: {sources}", generated),
                books=books[each.group],
                books_reach=books_reach,
                period=period if posts else None,
                posts=posts,
                posts_reach=posts_reach if posts else None,
            )
    return charts


def _verdict(group: ThenAndNow) -> str:
    """Only the axes whose intervals leave out zero."""
    clear = [
        AXES[axis].comparative(each.mean)
        for axis, each in group.now.items()
        if each.low > 0 or each.high < 0
    ]
    other = label(group.versus or "").lower()
    if not clear:
        return f"These posts do not set the group apart from {other} on any axis."
    return f"These posts describe the group as {listed(clear)} than {other}."


def _ordinal(rank: int) -> str:
    ending = (
        "th" if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    )
    return f"{rank}{ending}"
