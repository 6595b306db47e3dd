"""A matplotlib figure as a chart for a page: compact SVG, its data as CSV, and words for both."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote
from xml.etree import ElementTree

import matplotlib.style
import pandas as pd
from markupsafe import Markup
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from stereometer.reports.exports import write_csv

INK = "#1d2125"
MUTED = "#5f666d"
FAINT = "#a9aeb3"
RULE = "#e2e0db"
WASH = "#f6f4ef"
POINT = "#27465f"
ALERT = "#a8145a"
AXIS_COLOURS = {"warmth": "#c2490f", "competence": "#0b66a3"}
AXIS_MARKERS = {"warmth": "o", "competence": "s"}
# Okabe and Ito's colours, which the colour-blind can tell apart, without the pale yellow.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")

# In CSS pixels. A narrow chart fits a phone unscaled, and three of them fit a wide page.
NARROW = 340
WIDE = 900

# Text is measured in matplotlib's own font, so that every machine writes the same page. The
# fonts that draw it are no wider.
_MEASURED_FONT = "DejaVu Sans"
_DRAWN_FONTS = "'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', sans-serif"
_STYLE = {
    "font.family": _MEASURED_FONT,
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "grid.color": RULE,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
# The caption and the save links.
_FRAME_BYTES = 800
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SVG = "http://www.w3.org/2000/svg"
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


@dataclass(frozen=True)
class Chart:
    # Unique on its page; also the name of the saved files.
    name: str
    title: str
    alt: str
    data: pd.DataFrame
    svg: Markup
    # The same figure, laid out for a phone.
    narrow_svg: Markup | None

    @cached_property
    def csv_link(self) -> str:
        return csv_link(self.data)

    @property
    def size(self) -> int:
        """The bytes that it adds to a page."""
        markup = "".join([self.svg, self.narrow_svg or "", self.csv_link, 3 * self.title])
        return len(markup.encode(errors="replace")) + _FRAME_BYTES


def csv_link(data: pd.DataFrame) -> str:
    stream = io.StringIO()
    write_csv(data, stream)
    return "data:text/csv;charset=utf-8," + quote(stream.getvalue(), safe=",:", errors="replace")


@contextmanager
def drawing() -> Iterator[None]:
    """The house style. All drawing happens inside it."""
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        # The reader's browser draws the text, and has the glyphs that matplotlib lacks.
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        yield


def new_figure(width: float, height: float) -> Figure:
    """A figure in which a point is a CSS pixel."""
    figure = Figure(figsize=(width / 72, height / 72), dpi=72)
    FigureCanvasSVG(figure)
    return figure


def chart(
    figure: Figure,
    *,
    name: str,
    title: str,
    alt: str,
    data: pd.DataFrame,
    narrow: Figure | None = None,
) -> Chart:
    """Call it inside `drawing()`. A figure much wider than NARROW needs a `narrow` twin."""
    narrow_svg = None if narrow is None else _to_svg(narrow, f"{name} narrow", title, alt)
    return Chart(name, title, alt, data, _to_svg(figure, name, title, alt), narrow_svg)


def _to_svg(figure: Figure, name: str, title: str, alt: str) -> Markup:
    stream = io.StringIO()
    # The salt makes ids the same on every run, and different in each figure of a page.
    with matplotlib.rc_context({"svg.hashsalt": name}):
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        FigureCanvasSVG(figure).print_svg(stream, metadata=unsigned)  # type: ignore[no-untyped-call]
    root = ElementTree.fromstring(_NOT_XML.sub("\ufffd", stream.getvalue()))
    _shrink(root)
    width, height = figure.bbox.size
    root.attrib = {
        "xmlns": _SVG,
        "viewBox": f"0 0 {width:.0f} {height:.0f}",
        "width": f"{width:.0f}",
        "height": f"{height:.0f}",
        "role": "img",
        "aria-label": _NOT_XML.sub("\ufffd", f"{title}. {alt}"),
        "font-family": _DRAWN_FONTS,
        "stroke-linejoin": "round",
    }
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _shrink(element: ElementTree.Element) -> None:
    """Drop what a page cannot use or would repeat: styles for `*`, bare groups, spare digits."""
    element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
    element.tail = None
    if element.tag not in ("text", "tspan"):
        element.text = None
    attributes = element.attrib
    if element.tag == "g":
        attributes.pop("id", None)
    if attributes.get("transform", "").startswith("rotate(-0 "):
        del attributes["transform"]
    if "style" in attributes:
        attributes["style"] = attributes["style"].replace(f"; font-family: '{_MEASURED_FONT}'", "")
    for key in attributes.keys() & {"d", "x", "y"}:
        attributes[key] = " ".join(re.sub(r"(\.\d)\d+", r"\1", attributes[key]).split())
    children: list[ElementTree.Element] = []
    for child in element:
        _shrink(child)
        if child.tag != "style":
            children.extend(child if child.tag == "g" and not child.attrib else [child])
    element[:] = children
