"""What every chart is drawn on: a sheet, in pixels, and plots on it, in the data's units.

Both add matplotlib's artists straight to a figure. An Axes takes several times as long as a whole
chart does, and a report has dozens. Each artist is given every property that shows, since
matplotlib's defaults are global, and belong to the user's notebook.
"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import NDArray

from stereometer.reports.charts.lettering import font_file, text_width
from stereometer.reports.charts.style import FAINT, INK, MUTED, RULE
from stereometer.reports.charts.svg import SvgRenderer, element, escape
from stereometer.reports.results import Row
from stereometer.wording import signed

Limits = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def around(x: float, y: float, reach: float = 10) -> Box:
    return Box(x - reach, y - reach, x + reach, y + reach)


class KeyEntry(NamedTuple):
    """A marker, or a line if it has `dashes`, and what that means."""

    text: str
    colour: str
    marker: str = "o"
    hollow: bool = False
    dashes: tuple[float, ...] | None = None
    text_colour: str = MUTED


class Spot(NamedTuple):
    """Where a chart shows one thing: a group, period, term or theme."""

    row: Row
    description: str
    box: Box


class _Surface:
    """Later marks cover earlier ones. Widths and sizes are always in pixels."""

    def __init__(self, figure: Figure, transform: Transform) -> None:
        self.figure, self._transform = figure, transform

    def line(
        self,
        x: Any,
        y: Any,
        colour: str,
        width: float = 1,
        *,
        dashes: Sequence[float] = (),
        **style: Any,
    ) -> None:
        """A NaN breaks the line."""
        unit = width if rcParams["lines.scale_dashes"] else 1
        pattern = (0, [each / unit for each in dashes]) if dashes else "-"
        usual = {
            "linestyle": pattern,
            "marker": "",
            "solid_capstyle": "butt",
            "dash_capstyle": "butt",
        }
        style = usual | style
        if np.size(x):
            x, y = np.array(np.broadcast_arrays(np.ravel(x), np.ravel(y)), dtype=float)
            self._add(Line2D(x, y, color=colour, linewidth=width, **style))

    def strokes(
        self, x0: Any, y0: Any, x1: Any, y1: Any, colour: str, width: float = 1, **style: Any
    ) -> None:
        """Many separate strokes, as one path."""
        x0, y0, x1, y1, lift = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
        x, y = np.column_stack([x0, x1, lift]), np.column_stack([y0, y1, lift])
        self.line(x, y, colour, width, **style)

    def join(self, starts: Any, ends: Any, colour: str, width: float = 1, **style: Any) -> None:
        """Strokes between two lists of points."""
        self.strokes(starts[:, 0], starts[:, 1], ends[:, 0], ends[:, 1], colour, width, **style)

    def dots(
        self, x: Any, y: Any, colour: str, size: float, marker: str = "o", hollow: bool = False
    ) -> None:
        face, edge = ("white", colour) if hollow else (colour, "white")
        look: dict[str, Any] = {"mfc": face, "mec": edge, "mew": 1, "fillstyle": "full"}
        self.line(x, y, colour, linestyle="", marker=marker, markersize=size, **look)

    def area(self, x: Any, y: Any, colour: str, alpha: float = 1) -> None:
        corners = np.column_stack([x, y])
        self._add(Polygon(corners, facecolor=colour, edgecolor="none", linewidth=0, alpha=alpha))

    def _add(self, artist: Artist) -> None:
        artist.set_transform(self._transform)
        artist.set_zorder(1)
        # Snapping to whole pixels would drop the shortest strokes from a PNG.
        artist.set_snap(False)
        artist.set_path_effects([])
        artist.set_sketch_params(None)
        self.figure.add_artist(artist)


class Sheet(_Surface):
    """Pixels count from the top left."""

    def __init__(self, width: float, height: float) -> None:
        self._pixels = Affine2D()
        figure = Figure(dpi=72, frameon=False)
        figure.set_layout_engine("none")
        super().__init__(figure, self._pixels)
        self.width, self.height = width, height
        self.spots: list[Spot] = []

    def plot(self, box: Box, x: Limits, y: Limits) -> "Plot":
        return Plot(self, box, x, y)

    def box(self, box: Box, colour: str) -> None:
        left, top, right, bottom = box
        self.area([left, right, right, left], [top, top, bottom, bottom], colour)

    def text(self, x: float, y: float, text: str, **look: Any) -> None:
        """One line, whose small letters are centred on `y`. `look` sets the fields of _Label."""
        self._add(_Label(x, y, " ".join(text.split()), **look))

    def note(self, x: float, y: float, text: str, align: str = "left") -> None:
        self.text(x, y, text, size=11, colour=MUTED, align=align)

    def key(
        self, entries: Iterable[KeyEntry], *, left: float = 0, top: float = 0, size: float = 11
    ) -> float:
        """In as many rows as it needs. Returns where it ends."""
        x, row, bottom = left, size + 5, top
        for entry in entries:
            mark = 13 if entry.dashes is None else 19
            width = mark + text_width(entry.text, size)
            if bottom == top or x + width > self.width:
                x, bottom = left, bottom + row
            y = bottom - row / 2
            if entry.dashes is None:
                self.dots(
                    x + 5, y, entry.colour, 6 if entry.hollow else 8, entry.marker, entry.hollow
                )
            else:
                self.line([x, x + 15], y, entry.colour, 1.8, dashes=entry.dashes)
            self.text(x + mark, y, entry.text, size=size, colour=entry.text_colour)
            x += width + 6
        return bottom

    def png(self, box: Box, scale: float) -> bytes:
        sheet, stream = deepcopy(self), BytesIO()
        sheet.box(box, "white")
        sheet.figure.artists[-1].set_zorder(0)
        sheet._pixels.translate(-box.left, -box.bottom).scale(scale, -scale)
        sheet.figure.set_dpi(72 * scale)
        sheet.figure.set_size_inches((box.right - box.left) / 72, (box.bottom - box.top) / 72)
        FigureCanvasAgg(sheet.figure).print_png(stream)  # type: ignore[no-untyped-call]
        return stream.getvalue()


class Plot(_Surface):
    """The part of a sheet that `box` encloses, where `x` runs to the right and `y` upwards."""

    def __init__(self, sheet: Sheet, box: Box, x: Limits, y: Limits) -> None:
        stretch = (box.right - box.left) / (x[1] - x[0]), (box.top - box.bottom) / (y[1] - y[0])
        self._to_sheet = Affine2D().translate(-x[0], -y[0]).scale(*stretch)
        self._to_sheet.translate(box.left, box.bottom)
        super().__init__(sheet.figure, self._to_sheet + sheet._transform)
        self.sheet, self.box, self.x, self.y = sheet, box, x, y

    def pixels(self, x: Any, y: Any) -> NDArray[np.float64]:
        """A row for each point."""
        return self._to_sheet.transform(np.column_stack(np.broadcast_arrays(x, y)).astype(float))

    def cross(self) -> None:
        """The two lines through zero."""
        (left, right), (low, high) = self.x, self.y
        self.strokes([0, left], [low, 0], [0, right], [high, 0], FAINT)

    def x_axis(self, apart: float, *, grid: bool = False) -> None:
        """Round values, at least `apart` pixels from each other."""
        ticks = _ticks(self.x, (self.box.right - self.box.left) / apart)
        if grid:
            self.strokes(list(ticks), self.y[0], list(ticks), self.y[1], RULE, 0.6)
            self.line([0, 0], self.y, FAINT)
        for (x, _), label in zip(self.pixels(list(ticks), 0), ticks.values(), strict=True):
            if x <= self.sheet.width - 14:
                self.sheet.note(x, self.box.bottom + 11, label, align="center")

    def y_axis(self, apart: float, *, grid: bool = False) -> None:
        ticks = _ticks(self.y, (self.box.bottom - self.box.top) / apart)
        if grid:
            self.strokes(self.x[0], list(ticks), self.x[1], list(ticks), RULE, 0.6)
            self.line(self.x, [0, 0], FAINT)
        for (_, y), label in zip(self.pixels(0, list(ticks)), ticks.values(), strict=True):
            if y >= 8:
                self.sheet.note(self.box.left - 5, y, label, align="right")


def _ticks(limits: Limits, most: float) -> dict[float, str]:
    values = np.round(MaxNLocator(int(most), steps=[1, 2, 5, 10]).tick_values(*limits), 9)
    digits = max(0, -int(np.floor(np.log10(values[1] - values[0]) + 1e-6)))
    return {each: signed(each, digits) for each in values if limits[0] <= each <= limits[1]}


@dataclass(eq=False)
class _Label(Artist):
    """In SVG the browser lays a text out, which saves most of matplotlib's time on a chart."""

    x: float
    y: float
    text: str
    size: float = 12
    colour: str = INK
    align: str = "left"
    bold: bool = False
    upright: bool = False

    def __post_init__(self) -> None:
        super().__init__()

    def draw(self, renderer: RendererBase) -> None:
        x, y = self.x, self.y + 0.34 * self.size
        if isinstance(renderer, SvgRenderer):
            look: dict[str, Any] = {
                "font_size": self.size,
                "fill": self.colour,
                "font_weight": "bold" if self.bold else None,
                "text_anchor": {"center": "middle", "right": "end"}.get(self.align),
                "transform": f"rotate(-90 {x:.1f} {y:.1f})" if self.upright else None,
            }
            renderer.elements.append(element("text", escape(self.text), x=x, y=y, **look))
            return
        font = FontProperties(fname=font_file(self.bold), size=self.size)
        look = {"color": self.colour, "ha": self.align, "rotation": 90 * self.upright}
        look |= {"rotation_mode": "anchor", "usetex": False, "parse_math": False}
        text = Text(x, y, self.text, fontproperties=font, **look)
        text.set(figure=self.figure, transform=self.get_transform(), path_effects=[])
        text.draw(renderer)
