"""Place labels beside points, so that none covers a point or another label."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from stereometer.reports.charts.lettering import text_width
from stereometer.reports.charts.sheet import Plot
from stereometer.reports.charts.style import ALERT, INK

# Rows of left, top, right and bottom, in pixels.
Boxes = NDArray[np.float64]

_POINT_RADIUS = 6
_GAPS = (7, 14, 24, 38, 56, 80, 110, 150)
# The diagonals come first, since a point's intervals run along the axes.
_ANGLES = np.radians([-35, 35, -145, 145, -60, 60, -120, 120, -15, 15, -165, 165, -90, 90, 0, 180])
# What it costs for a leader to cross a label or point, in pixels of extra distance.
_CROSSING_COST = 60
_COVERING_COST = 9


def label_points(
    plot: Plot,
    points: NDArray[np.float64],
    texts: Sequence[str],
    size: float,
    *,
    avoid: Sequence[Sequence[float]],
    strokes: NDArray[np.float64],
    alerts: Iterable[bool] = repeat(False),
) -> bool:
    """Write each text by its point, with a leader if it is far. False if there is no room."""
    labels = list(zip(texts, alerts, strict=False))
    sizes = [(text_width(text, size, alert) + 2, size + 4.0) for text, alert in labels]
    boxes = place_labels(points, sizes, bounds=plot.box, avoid=avoid, strokes=strokes)
    if boxes is None:
        return False
    meets = _nearest(points, boxes)
    far = np.hypot(*(meets - points).T) > 10
    plot.sheet.join(points[far], meets[far], INK, 0.7, dashes=(1, 1.4))
    for point, box, (text, alert) in zip(points, boxes, labels, strict=True):
        # A browser's letters are narrower than those measured, so a label leans to its point.
        side = int(np.searchsorted(box[::2], point[0]))
        x, align = ((box[0], "left"), (box[::2].mean(), "center"), (box[2], "right"))[side]
        look = {"size": size, "colour": ALERT if alert else INK, "bold": alert}
        plot.sheet.text(x, box[1::2].mean(), text, align=align, **look)
    return True


def place_labels(
    points: NDArray[np.float64],
    sizes: Sequence[tuple[float, float]],
    *,
    bounds: Sequence[float],
    avoid: Sequence[Sequence[float]],
    strokes: NDArray[np.float64],
) -> Boxes | None:
    """A box of each size, near its point and inside `bounds`. None if there is no room.

    No box meets one to `avoid`. `strokes` (rows of x, y, x, y) are covered only in a crowd.
    """
    along = np.linspace(0, 1, 25)[:, None, None]
    inked = np.tile(strokes[:, :2] * along + strokes[:, 2:] * (1 - along), 2)
    taken = np.vstack([np.hstack([points - _POINT_RADIUS, points + _POINT_RADIUS]), *avoid])
    leaders = np.empty((0, 2))
    boxes = np.zeros((len(points), 4))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    # The most crowded points have the fewest choices, so they choose first.
    for index in np.argsort(-np.exp(-distances / 50).sum(axis=1), kind="stable"):
        half = np.array(sizes[index]) / 2
        options = _free(_rings(points[index], half), half, taken, bounds)
        if not len(options):
            options = _free(_everywhere(bounds), half, taken, bounds)
        if not len(options):
            return None
        reach = _nearest(points[index], options) - points[index]
        cost = np.hypot(*reach.T).round(3)
        steps = np.linspace(0.1, 0.95, 12)[:, None, None]
        paths = points[index] + steps * reach
        others = np.delete(taken, index, axis=0)
        cost += _CROSSING_COST * _overlap(np.dstack([paths, paths]), others).any(axis=0).sum(axis=1)
        cost += _CROSSING_COST * _overlap(options, np.hstack([leaders, leaders])).any(axis=1)
        covered = _overlap(options, inked.reshape(-1, 4)).reshape(len(options), *inked.shape[:2])
        cost += _COVERING_COST * covered.any(axis=1).sum(axis=1)
        best = cost.argmin()
        boxes[index] = options[best]
        taken = np.vstack([taken, options[best]])
        leaders = np.vstack([leaders, paths[:, best]])
    return boxes


def _nearest(points: NDArray[np.float64], boxes: Boxes) -> NDArray[np.float64]:
    """Where a leader from each point meets its box."""
    return np.clip(points, boxes[..., :2], boxes[..., 2:])


def _rings(point: NDArray[np.float64], half: NDArray[np.float64]) -> NDArray[np.float64]:
    """The centres of boxes around a point."""
    gaps = np.repeat(_GAPS, len(_ANGLES))[:, None]
    towards = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
    centres: NDArray[np.float64] = point + towards * gaps + np.sign(towards.round(6)) * half
    return centres


def _everywhere(bounds: Sequence[float]) -> NDArray[np.float64]:
    left, top, right, bottom = bounds
    return np.dstack(np.meshgrid(np.arange(left, right, 12), np.arange(top, bottom, 8))).reshape(
        -1, 2
    )


def _free(
    centres: NDArray[np.float64], half: NDArray[np.float64], taken: Boxes, bounds: Sequence[float]
) -> Boxes:
    boxes = np.hstack([centres - half, centres + half])
    inside = (boxes[:, :2] >= bounds[:2]).all(axis=1) & (boxes[:, 2:] <= bounds[2:]).all(axis=1)
    free: Boxes = boxes[inside & ~_overlap(boxes, taken).any(axis=1)]
    return free


def _overlap(first: Boxes, second: Boxes) -> NDArray[np.bool_]:
    a = first[..., None, :]
    meets: NDArray[np.bool_] = (a[..., 0] < second[:, 2]) & (a[..., 2] > second[:, 0])
    return meets & (a[..., 1] < second[:, 3]) & (a[..., 3] > second[:, 1])
