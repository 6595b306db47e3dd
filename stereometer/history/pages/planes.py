"""A group on two planes, side by side: in books, and in posts."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import IdentityTransform

from stereometer.history.records import Difference
from stereometer.records import AXES
from stereometer.reports.charts import (
    FAINT,
    INK,
    MUTED,
    NARROW,
    PALETTE,
    WASH,
    Chart,
    chart,
    drawing,
    new_figure,
)
from stereometer.wording import signed

# From 1800, the lightest, to 1990.
DECADE_COLOURS = ("#e3cfa3", "#c9a765", "#a37b35", "#6f4f1b", "#33230a")

Point = tuple[str, float, float, str]

_PIXELS = IdentityTransform()
_SIDE = 150
_BOTTOM = 18
_HEIGHT = 190


def reach_of(values: Iterable[float]) -> float:
    """Half the width of a plane that holds them all."""
    return max(0.2, math.ceil(max(map(abs, values), default=0) * 10.5) / 10)


# Books do not change from page to page, so a group with no posts is drawn once for a whole run.
@lru_cache(maxsize=64)
@drawing()
def planes(
    name: str,
    title: str,
    *,
    books: tuple[Point, ...],
    books_reach: float,
    period: str | None,
    posts: tuple[Difference, ...],
    posts_reach: float | None,
) -> Chart:
    """`posts` has a difference for each axis. Without it, `period` and `posts_reach` are None."""
    figure = new_figure(NARROW, _HEIGHT)
    _draw_books(_Plane(figure, 18, "Books", books_reach), books)
    rows = [("books", *point) for point in books]
    alt = "In books, " + "; ".join(f"{each[0]}: {_position(*each[1:3])}" for each in books)
    data = pd.DataFrame(rows, columns=["texts", "period", *AXES, "traits"])
    if posts_reach is not None:
        warmth, competence = posts
        plane = _Plane(figure, NARROW - _SIDE - 2, f"Posts, {period}", posts_reach)
        style = {"color": PALETTE[0], "linewidth": 1.5}
        plane.line([warmth.low, warmth.high], [competence.mean] * 2, **style)
        plane.line([warmth.mean] * 2, [competence.low, competence.high], **style)
        plane.dot(warmth.mean, competence.mean, PALETTE[0])
        alt += f". In posts: {_position(warmth.mean, competence.mean)}"
        row = {
            "texts": "posts",
            "period": period,
            "warmth": warmth.mean,
            "competence": competence.mean,
        }
        for axis, each in zip(AXES, posts, strict=True):
            row |= {f"{axis}_low": each.low, f"{axis}_high": each.high}
        data = pd.concat([data, pd.DataFrame([row])], ignore_index=True)
    else:
        _text(figure, NARROW - _SIDE / 2, _BOTTOM + _SIDE / 2, "Posts are\nnot placed", size=12)
    return chart(figure, name=name, title=title, alt=f"{alt}.", data=data)


class _Plane:
    """Drawn straight on the figure, at a fifth of the cost of a pair of axes."""

    def __init__(self, figure: Figure, left: float, title: str, reach: float) -> None:
        self.figure = figure
        self._centre = np.array([left + _SIDE / 2, _BOTTOM + _SIDE / 2])
        self._scale = _SIDE / 2 / reach
        figure.add_artist(Rectangle((left, _BOTTOM), _SIDE, _SIDE, color=WASH, transform=_PIXELS))
        self.line([-reach, reach, np.nan, 0, 0], [0, 0, np.nan, -reach, reach], color=FAINT, lw=0.7)
        _text(figure, left, _HEIGHT - 10, title, ha="left", size=12, color=INK, weight="bold")
        _text(figure, self._centre[0], 8, "warmth")
        _text(figure, left, 8, f"−{reach:g}", ha="left")
        _text(figure, left + _SIDE, 8, f"+{reach:g}", ha="right")
        _text(figure, left - 8, self._centre[1], "competence", rotation=90)

    def at(self, warmth: Any, competence: Any) -> Any:
        return self._centre + self._scale * np.column_stack([warmth, competence])

    def line(self, warmth: Sequence[float], competence: Sequence[float], **style: Any) -> None:
        x, y = self.at(warmth, competence).T
        self.figure.add_artist(Line2D(x, y, transform=_PIXELS, **style))

    def dot(self, warmth: float, competence: float, colour: str) -> None:
        self.line([warmth], [competence], marker="o", ms=9, mfc=colour, mec="white", mew=0.8)


def _draw_books(plane: _Plane, books: Sequence[Point]) -> None:
    decades, warmth, competence, _ = zip(*books, strict=True)
    plane.line(warmth, competence, color=DECADE_COLOURS[1], linewidth=0.8)
    for x, y, colour in zip(warmth, competence, DECADE_COLOURS, strict=True):
        plane.dot(x, y, colour)
    taken = plane.at(warmth, competence)
    offsets = np.array([(19, 0), (-19, 0), (0, 11), (0, -12), (16, 9), (-16, -10)])
    for end in (0, len(books) - 1):
        # The label goes where it is furthest from the dots and the other label. It is wide.
        spots = taken[end] + offsets
        spots = spots[(abs(spots - plane.at(0, 0)) < _SIDE / 2 - np.array([11, 3])).all(axis=1)]
        others = np.delete(taken, end, axis=0)
        room = (abs(spots[:, None] - others) / (2.2, 1)).max(axis=2).min(axis=1)
        taken = np.vstack([taken, spots[room.argmax()]])
        _text(plane.figure, taken[-1, 0], taken[-1, 1], decades[end], color=INK)


def _text(figure: Figure, x: float, y: float, text: str, **style: Any) -> None:
    usual: dict[str, Any] = {"ha": "center", "va": "center", "size": 10, "color": MUTED}
    figure.text(x, y, text, transform=_PIXELS, **usual | style)


def _position(warmth: float, competence: float) -> str:
    return f"warmth {signed(warmth)}, competence {signed(competence)}"
