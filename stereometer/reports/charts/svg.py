"""A matplotlib renderer that writes SVG for a web page.

matplotlib's own takes its ids and its handling of text from settings that all threads share, and
writes `style` attributes, which a strict content security policy blocks. This has neither ids nor
styles, so any number of charts can stand on one page.
"""

import html
import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Transform

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def markup(artists: Iterable[Artist]) -> str:
    renderer = SvgRenderer()
    for artist in artists:
        artist.draw(renderer)
    return "".join(renderer.elements)


def element(tag: str, content: str = "", **attributes: str | float | None) -> str:
    """`content` is markup. `font_size` stands for font-size, and None is left out."""
    pairs = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else _short(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{pairs}>{content}</{tag}>" if content else f"<{tag}{pairs}/>"


def escape(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text), quote=False).replace('"', "&quot;")


class SvgRenderer(RendererBase):
    """For straight paths and markers, in pixels from the top left."""

    def __init__(self) -> None:
        super().__init__()
        self.elements: list[str] = []

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        outline = _outline(transform.transform(path.vertices))
        self.elements.append(element("path", d=outline, **_paint(gc, rgbFace)))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        shape = marker_trans.transform(marker_path.vertices) * (1, -1)
        is_round = Path.CURVE4 in np.asarray(marker_path.codes)
        marks = (
            element("circle", cx=at[0], cy=at[1], r=shape[:, 1].max())
            if is_round
            else element("path", d=_outline(at + shape[:-1]) + "Z")
            for at in trans.transform(path.vertices)
            if np.isfinite(at).all()
        )
        self.elements.append(element("g", "".join(marks), **_paint(gc, rgbFace)))


def _outline(points: Any) -> str:
    """A NaN lifts the pen."""
    steps, last = [], None
    for x, y in points.round(1).tolist():
        if math.isnan(x + y):
            last = None
            continue
        if last is None:
            steps.append(f"M{x:g} {y:g}")
        else:
            steps.append(f"H{x:g}" if y == last[1] else f"L{x:g} {y:g}")
        last = x, y
    return "".join(steps)


def _paint(gc: GraphicsContextBase, face: Any) -> dict[str, Any]:
    paint: dict[str, Any] = {"fill": None if face is None else to_hex(face)}
    if (alpha := (face or gc.get_rgb())[3]) < 1:
        paint["opacity"] = f"{alpha:g}"
    if width := gc.get_linewidth():
        dashes: Any = gc.get_dashes()[1]
        paint |= {
            "stroke": to_hex(gc.get_rgb()),
            "stroke_width": None if width == 1 else width,
            "stroke_linecap": "round" if gc.get_capstyle() == "round" else None,
            "stroke_dasharray": " ".join(map(_short, dashes)) if dashes else None,
        }
    return paint


def _short(number: float) -> str:
    return f"{round(float(number), 1):g}"
