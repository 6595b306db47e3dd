"""Charts. Each is drawn once, on a `Sheet`, and can then be shown, linked or saved."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

import pandas as pd
from markupsafe import Markup

from stereometer.reports.charts.lettering import BROWSER_FONTS, wrap
from stereometer.reports.charts.sheet import Box, KeyEntry, Sheet
from stereometer.reports.charts.style import BANNER, INK, MUTED
from stereometer.reports.charts.svg import element, escape, markup
from stereometer.reports.exports import write_csv
from stereometer.reports.results import Row

# The caption and the save links.
_FRAME_BYTES = 800
_MARGIN = 12
_DEMO = "Demo: generated posts, about no real group"


@dataclass(frozen=True)
class Caption:
    """What a chart shows. A page gives the title alone, and a saved figure all of it."""

    # Unique on its page; also the name of the saved files.
    name: str
    title: str
    dates: str
    source: str
    generated: bool = False

    @property
    def origin(self) -> str:
        return self.source if self.dates in self.title else f"{self.dates} · {self.source}"


class Chart:
    """A finished sheet, with its data and a text alternative.

    Only a saved figure has `note`, which says what the marks are, and `key`: a page says both in
    its own words. A sheet much wider than NARROW needs a `narrow` twin, laid out for a phone.
    """

    def __init__(
        self,
        sheet: Sheet,
        caption: Caption,
        *,
        note: str,
        alt: str,
        data: pd.DataFrame,
        key: Sequence[KeyEntry] = (),
        narrow: Sheet | None = None,
    ) -> None:
        self.name, self.title, self.alt, self.data = caption.name, caption.title, alt, data
        self._about = caption
        self._sheet, self._marks = sheet, markup(sheet.figure.artists)
        drawn = len(sheet.figure.artists)
        self._saved_box = left, top, right, bottom = _add_caption(sheet, caption, note, key)
        paper = element("rect", x=left, y=top, width=right - left, height=bottom - top, fill="#fff")
        self._caption = paper + markup(sheet.figure.artists[drawn:])
        # page.js saves the figure by showing this group, and widening the view to its paper.
        hidden = element("g", self._caption, display="none")
        self.svg = self._document(_whole(sheet), hidden + self._marks)
        self.narrow_svg = narrow and self._document(_whole(narrow), markup(narrow.figure.artists))

    @property
    def saved_svg(self) -> str:
        return str(self._document(self._saved_box, self._caption + self._marks))

    def png(self, scale: float = 3) -> bytes:
        """The saved figure, with `scale` dots to a pixel."""
        return self._sheet.png(self._saved_box, scale)

    def linked_svg(self, address: Callable[[Row], str]) -> Markup:
        """Each group, period, term or theme is a link to the `address` of its row."""
        links = ""
        for row, description, (left, top, right, bottom) in self._sheet.spots:
            size = {"x": left, "y": top, "width": right - left, "height": bottom - top}
            target = element("rect", "", pointer_events="all", **size)
            links += element("a", element("title", escape(description)) + target, href=address(row))
        return self._document(_whole(self._sheet), self._marks + links, role="group")

    @cached_property
    def csv_link(self) -> str:
        return csv_link(self.data, self._about)

    @property
    def size(self) -> int:
        """The bytes that it adds to a page."""
        text = "".join([self.svg, self.narrow_svg or "", self.csv_link, 3 * self.title])
        return len(text.encode(errors="replace")) + _FRAME_BYTES

    def _document(self, box: Box, content: str, role: str = "img") -> Markup:
        width, height = box.right - box.left, box.bottom - box.top
        root = element(
            "svg",
            content,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"{box.left:g} {box.top:g} {width:g} {height:g}",
            width=width,
            height=height,
            role=role,
            aria_label=f"{self.title}. {self.alt}",
            font_family=BROWSER_FONTS,
            fill="none",
            stroke_linejoin="round",
        )
        return Markup(root)


def csv_link(data: pd.DataFrame, caption: Caption) -> str:
    """The first row's `about` says what the file shows."""
    stream, about = io.StringIO(), [caption.title, caption.origin, _DEMO * caption.generated]
    column = [" · ".join(filter(None, about)), *[""] * len(data)]
    write_csv(data.assign(about=column[: len(data)]), stream)
    return "data:text/csv;charset=utf-8," + quote(stream.getvalue(), safe=",:", errors="replace")


def _whole(sheet: Sheet) -> Box:
    return Box(0, 0, sheet.width, sheet.height)


def _add_caption(sheet: Sheet, caption: Caption, note: str, key: Sequence[KeyEntry]) -> Box:
    """Above and below the sheet, where a page does not show it. Returns the box of the whole."""
    heading = [(line, 14, INK, True) for line in wrap(caption.title, sheet.width, 14, True)]
    heading += [(line, 11, MUTED, False) for line in wrap(caption.origin, sheet.width, 11)]
    top = -17 * len(heading) - 4
    for row, (line, size, colour, bold) in enumerate(heading):
        sheet.text(0, top + 17 * row + 8, line, size=size, colour=colour, bold=bold)
    bottom = sheet.key(key, top=sheet.height + 4)
    for line in wrap(note, sheet.width, 11):
        sheet.note(0, bottom + 8, line)
        bottom += 15
    if caption.generated:
        sheet.box(Box(0, bottom + 6, sheet.width, bottom + 26), BANNER)
        sheet.text(sheet.width / 2, bottom + 16, _DEMO, size=11, align="center", bold=True)
        bottom += 26
    return Box(-_MARGIN, top - _MARGIN, sheet.width + _MARGIN, bottom + _MARGIN)
