"""Marks placed by pixel on a matplotlib figure.

A report has dozens of small charts, and a matplotlib Axes takes several times longer to set up
than one of them takes to draw. So they use the artists directly.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from stereometer.reports.charts import INK, MUTED, new_figure


@dataclass(frozen=True)
class Scale:
    """Takes `low` to the pixel `start`, and `high` to the pixel `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: Any) -> Any:
        return self.start + (value - self.low) * (self.end - self.start) / (self.high - self.low)

    def ticks(self, step: float) -> list[float]:
        first, last = np.ceil(self.low / step - 1e-9), np.floor(self.high / step + 1e-9)
        return [step * number for number in range(int(first), int(last) + 1)]


class _Anchored(Text):
    """One line that the browser aligns, which saves matplotlib's costly layout of it."""

    def draw(self, renderer: RendererBase) -> None:
        context = renderer.new_gc()
        context.set_foreground(self.get_color())
        x, y = self.get_position()
        font, angle = self.get_fontproperties(), self.get_rotation()
        renderer.draw_text(context, x, y, self.get_text(), font, angle, mtext=self)


class Canvas:
    """Pixels count from the top left. Later marks cover earlier ones."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = new_figure(width, height)
        from_top = Affine2D().scale(1, -1).translate(0, height)
        self._common: dict[str, Any] = {"transform": from_top, "zorder": 1}

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1, **style: Any) -> None:
        """A NaN breaks the line."""
        style = {"solid_capstyle": "butt"} | style | self._common
        self.figure.add_artist(Line2D(x, y, color=colour, linewidth=width, **style))

    def segments(
        self, x0: Any, y0: Any, x1: Any, y1: Any, colour: str, width: float = 1, **style: Any
    ) -> None:
        """Many separate strokes, as one path."""
        x, y = (
            np.column_stack(np.broadcast_arrays(a, b, np.nan, x0, y0)[:3]).ravel()
            for a, b in ((x0, x1), (y0, y1))
        )
        if len(x):
            self.line(x, y, colour, width, **style)

    def dots(
        self, x: Any, y: Any, colour: str, size: float, marker: str = "o", hollow: bool = False
    ) -> None:
        face, edge = ("white", colour) if hollow else (colour, "white")
        look: dict[str, Any] = {"marker": marker, "markersize": size, "mfc": face, "mec": edge}
        if np.size(x):
            self.line(np.atleast_1d(x), np.atleast_1d(y), colour, linestyle="", **look)

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, alpha: float = 1) -> None:
        corners = np.column_stack([x, y])
        style: dict[str, Any] = {"facecolor": colour, "alpha": alpha} | self._common
        self.figure.add_artist(Polygon(corners, linewidth=0, **style))

    def box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        self.area([left, right, right, left], [top, top, bottom, bottom], colour)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = 12,
        colour: str = INK,
        align: str = "left",
        bold: bool = False,
        rotation: float = 0,
    ) -> None:
        """One line of text, whose small letters are centred on `y`."""
        style: dict[str, Any] = {"color": colour, "horizontalalignment": align} | self._common
        style |= {"rotation": rotation, "rotation_mode": "anchor"}
        font, line = _font(size, bold), " ".join(text.split())
        self.figure.add_artist(_Anchored(x, y + 0.34 * size, line, fontproperties=font, **style))

    def note(self, x: float, y: float, text: str, align: str = "left") -> None:
        self.text(x, y, text, size=11, colour=MUTED, align=align)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    line = " ".join(text.split())
    return text_to_path.get_text_width_height_descent(line, _font(size, bold), False)[0]


@cache
def _font(size: float, bold: bool) -> FontProperties:
    return FontProperties(size=size, weight="bold" if bold else "normal")


def shorten(text: str, width: float, size: float, bold: bool = False) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    # No visible letter is narrower than a fifth of its size.
    kept = text[: int(5 * width / size)]
    if kept == text and text_width(text, size, bold) <= width:
        return text
    while (needed := text_width(kept + "…", size, bold)) > width:
        kept = kept[: int(len(kept) * width / needed)]
    return kept + "…"
