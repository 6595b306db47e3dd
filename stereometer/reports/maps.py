"""Charts of the warmth and competence plane: where groups stand, and where their voices gather."""

from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stereometer.records import AXES
from stereometer.reports import charts
from stereometer.reports.canvas import Canvas, Scale, shorten, text_width
from stereometer.reports.charts import ALERT, FAINT, INK, MUTED, NARROW, WASH, WIDE, Chart
from stereometer.reports.labels import nearest, place_labels
from stereometer.reports.results import Row
from stereometer.wording import counted, listed, percent, quadrant, signed

# Each quadrant's name, the feeling that goes with it in the theory, and its signs.
_QUADRANTS = (
    ("Cold, competent", "envy", -1, 1),
    ("Warm, competent", "admiration", 1, 1),
    ("Cold, incompetent", "contempt", -1, -1),
    ("Warm, incompetent", "pity", 1, -1),
)
# This many names fit on a phone's map, and on one that stands beside a report's opening.
FEW = 12

_LEFT, _TOP, _RIGHT, _BOTTOM = 50, 4, 4, 40
_KEY_ROW = 17
# The columns' endings, for each end of a point's two intervals, and for its tail.
_STROKE_ENDS = (("_low", ""), ("_high", ""), ("", "_low"), ("", "_high"), ("_before", "_before"))
_MAX_CELLS = 400
_DOT_SIZES = 6


def group_map(places: pd.DataFrame, *, name: str, title: str) -> Chart:
    """`places` has a row a point: `name`, `alert`, and each axis with its _low, _high, _before."""
    size = (640, 520) if len(places) <= FEW else (WIDE, 640 if len(places) <= 24 else 760)
    return charts.chart(
        _fit_map(places, *size, names=True),
        narrow=_fit_map(places, NARROW, 400, names=len(places) <= FEW),
        name=name,
        title=title,
        alt=_describe_map(places),
        data=places,
    )


def _describe_map(places: pd.DataFrame) -> str:
    """A group is put in a quadrant only if both of its intervals are."""
    regions = defaultdict(list)
    for row in places.to_dict("records"):
        clear = all(row[f"{axis}_low"] * row[f"{axis}_high"] > 0 for axis in AXES)
        region = (
            quadrant(row["warmth"], row["competence"]) if clear else "not clearly in a quadrant"
        )
        regions[region].append(
            f"{row['name']} ({signed(row['warmth'])}, {signed(row['competence'])})"
        )
    said = ["Means of warmth, then competence."]
    said += [f"{region.capitalize()}: {listed(regions[region])}." for region in sorted(regions)]
    if places["alert"].any():
        said.append(f"A shift for {listed(places['name'][places['alert']])}.")
    return " ".join(said)


def _fit_map(places: pd.DataFrame, width: int, height: int, *, names: bool) -> Figure:
    """Names if they fit, else numbers and a key, on as tall a map as those need."""
    while (figure := _draw_map(places, width, height, names=names)) is None:
        height, names = height if names else int(1.3 * height), False
    return figure


def _draw_map(places: pd.DataFrame, width: int, height: int, *, names: bool) -> Figure | None:
    columns = width // 165
    key_rows = 0 if names else -(-len(places) // columns)
    canvas = Canvas(width, height + key_rows * _KEY_ROW + 4)
    x = Scale(*_extent(places, "warmth"), _LEFT, width - _RIGHT)
    y = Scale(*_extent(places, "competence"), height - _BOTTOM, _TOP)
    corners = _draw_plane(canvas, x, y, feelings=width > NARROW)

    size = 13 if width > NARROW and len(places) <= 24 else 11
    alerts = places["alert"].tolist()
    texts = [
        shorten(name, 0.4 * width, size, bold) if names else str(number)
        for number, (name, bold) in enumerate(zip(places["name"], alerts, strict=True), 1)
    ]
    points = np.column_stack([x(places["warmth"]), y(places["competence"])])
    sizes = [(text_width(t, size, b) + 2, size + 4.0) for t, b in zip(texts, alerts, strict=True)]
    ends = [
        np.column_stack([x(places[f"warmth{across}"]), y(places[f"competence{up}"])])
        for across, up in _STROKE_ENDS
    ]
    strokes = np.vstack([np.hstack([points, end]) for end in ends])
    # An alert's arrow weighs as much as several other strokes.
    arrows = np.hstack([points, ends[-1]])[alerts]
    strokes = np.vstack([strokes, *[arrows] * 4])
    bounds = (x.start, y.end, x.end, y.start)
    boxes = place_labels(points, sizes, bounds=bounds, avoid=corners, strokes=strokes)
    if boxes is None:
        return None

    _draw_points(canvas, places, x, y)
    meets = nearest(points, boxes)
    far = np.hypot(*(meets - points).T) > 10
    (x0, y0), (x1, y1) = points[far].T, meets[far].T
    canvas.segments(x0, y0, x1, y1, INK, 0.7, linestyle=(0, (1.5, 2)))
    for point, box, text, alert in zip(points, boxes, texts, alerts, strict=True):
        # A browser's letters are narrower than those measured, so a label leans to its point.
        side = int(np.searchsorted(box[::2], point[0]))
        at = (box[0], box[::2].mean(), box[2])[side]
        look: dict[str, Any] = {"size": size, "colour": ALERT if alert else INK, "bold": alert}
        canvas.text(at, box[1::2].mean(), text, align=("left", "center", "right")[side], **look)
    for index, name in enumerate([] if names else places["name"]):
        column, row = divmod(index, key_rows)
        left, top = column * width / columns, height + (row + 0.5) * _KEY_ROW
        canvas.note(left + 16, top, str(index + 1), align="right")
        canvas.text(left + 22, top, shorten(name, 140, 11), size=11, bold=alerts[index])
    return canvas.figure


def _extent(places: pd.DataFrame, axis: str) -> tuple[float, float]:
    """Room for every interval, and for all four quadrants' names."""
    values = places[[f"{axis}_{part}" for part in ("low", "high", "before")]].to_numpy(float)
    low, high = np.nanmin(values) - 0.1, np.nanmax(values) + 0.1
    return np.clip(low, -1.1, -0.3), np.clip(high, 0.3, 1.1)


def _draw_points(canvas: Canvas, places: pd.DataFrame, x: Scale, y: Scale) -> None:
    for alert, rows in places.groupby("alert"):
        colour, reach = (ALERT, "#e7b9cf") if alert else (charts.POINT, "#b9cbd9")
        across, up = x(rows["warmth"]).to_numpy(), y(rows["competence"]).to_numpy()
        canvas.segments(x(rows["warmth_low"]), up, x(rows["warmth_high"]), up, reach, 2)
        low, high = y(rows["competence_low"]), y(rows["competence_high"])
        canvas.segments(across, low, across, high, reach, 2)
        was = x(rows["warmth_before"]).to_numpy(), y(rows["competence_before"]).to_numpy()
        known = ~np.isnan(was[0])
        tail = colour if alert else "#8d949a"
        x0, y0, x1, y1 = (part[known] for part in (*was, across, up))
        canvas.segments(x0, y0, x1, y1, tail, 2 if alert else 0.8)
        if alert:
            for start, end in zip(np.column_stack(was), np.column_stack([across, up]), strict=True):
                _draw_arrowhead(canvas, start, end)
        canvas.dots(was[0][known], was[1][known], tail, 4.5, hollow=True)
        size = 10 if alert or len(places) <= FEW or x.end > NARROW else 7
        canvas.dots(across, up, colour, size, marker="D" if alert else "o")


def _draw_arrowhead(canvas: Canvas, start: Any, end: Any) -> None:
    """Just short of the point at `end`, if the way there is long enough."""
    if (length := np.hypot(*(end - start))) > 24:
        ahead = (end - start) / length
        aside = 5 * np.array([-ahead[1], ahead[0]])
        corners = np.array([end - 7 * ahead, end - 20 * ahead + aside, end - 20 * ahead - aside])
        canvas.area(corners[:, 0], corners[:, 1], ALERT)


def _draw_plane(canvas: Canvas, x: Scale, y: Scale, *, feelings: bool) -> list[list[float]]:
    """The frame, scales and quadrants. Returns the boxes that the quadrants' names take."""
    canvas.box(x.start, y.end, x.end, y.start, WASH)
    canvas.segments([x(0), x.start], [y.start, y(0)], [x(0), x.end], [y.end, y(0)], FAINT)
    step = 0.2 if feelings or x.high - x.low <= 1.5 else 0.5
    for tick in x.ticks(step):
        if x(tick) < x.end - 10:
            canvas.note(x(tick), y.start + 11, signed(tick, 1), align="center")
    for tick in y.ticks(step):
        if y(tick) > y.end + 4:
            canvas.note(x.start - 5, y(tick), signed(tick, 1), align="right")
    look: dict[str, Any] = {"align": "center", "bold": True}
    across, up = (x.start + x.end) / 2, (y.start + y.end) / 2
    canvas.text(across, y.start + 29, "Warmth →", colour=charts.AXIS_COLOURS["warmth"], **look)
    canvas.text(
        12, up, "Competence →", colour=charts.AXIS_COLOURS["competence"], rotation=90, **look
    )
    boxes = []
    for words, feeling, warm, able in _QUADRANTS:
        size = 13 if feelings else 10
        edge = x.end - 7 if warm > 0 else x.start + 7
        line = y.end + size if able > 0 else y.start - size
        align = "right" if warm > 0 else "left"
        canvas.text(edge, line, words, size=size, colour=MUTED, align=align, bold=feelings)
        if feelings:
            canvas.note(edge, line + 16 * able, feeling, align=align)
        left, right = sorted([edge, edge - warm * text_width(words, size, feelings)])
        top, bottom = sorted([line - 9 * able, line + (24 if feelings else 8) * able])
        boxes.append([left, top, right, bottom])
    return boxes


def theme_colours(themes: list[Row]) -> dict[int, str]:
    """By number. A theme keeps its colour unless an older one has it. One that is gone is grey."""
    colours: dict[int, str] = {}
    present = sorted(row["theme"] for row in themes if row["status"] != "gone")
    usual = {number: charts.PALETTE[(number - 1) % len(charts.PALETTE)] for number in present}
    spare = [colour for colour in charts.PALETTE if colour not in usual.values()]
    for number, colour in usual.items():
        colours[number] = spare.pop(0) if spare and colour in colours.values() else colour
    return {row["theme"]: colours.get(row["theme"], FAINT) for row in themes}


def theme_map(themes: list[Row], cells: pd.DataFrame, *, name: str, title: str) -> Chart:
    """The paper's Figures 3 to 5: a dot's area is its voices, and its colour their theme."""
    themes = [row for row in themes if row["status"] != "gone"]
    colours = theme_colours(themes) | {0: FAINT}
    numbers = {row["cluster"]: row["theme"] for row in themes} | {0: 0}
    columns = {name: cells[name].to_numpy() for name in (*AXES, "voices")}
    cells = _coarsen(pd.DataFrame({"theme": [numbers[n] for n in cells["cluster"]]} | columns))
    canvas = Canvas(NARROW, 332)
    x, y = Scale(-1.15, 1.15, _LEFT, NARROW - _RIGHT), Scale(-1.15, 1.15, 332 - _BOTTOM, _TOP)
    corners = _draw_plane(canvas, x, y, feelings=False)

    # Round-ended strokes of a few widths take a fifth of the bytes of a circle each.
    theme, voices = cells["theme"].to_numpy(), cells["voices"].to_numpy()
    grade = np.ceil(_DOT_SIZES * np.sqrt(voices / max(voices.max(), 9))).astype(int)
    across, up = x(cells["warmth"].to_numpy()), y(cells["competence"].to_numpy())
    for number, step in sorted(set(zip(theme, grade, strict=True))):
        at = (theme == number) & (grade == step)
        colour, look = colours[number], {"solid_capstyle": "round", "alpha": 0.7, "snap": False}
        canvas.segments(across[at], up[at], across[at] + 0.2, up[at], colour, 1 + 2 * step, **look)
    # Beside each centre, since a number would hide a small theme, but not towards another.
    centres = np.array([(x(row["warmth"]), y(row["competence"])) for row in themes]).reshape(-1, 2)
    bounds, sizes = (x.start, y.end, x.end, y.start), [(19.0, 19.0)] * len(themes)
    between = np.reshape(list(combinations(centres, 2)), (-1, 4))
    boxes = place_labels(centres, sizes, bounds=bounds, avoid=corners, strokes=between)
    places = centres if boxes is None else (boxes[:, :2] + boxes[:, 2:]) / 2
    for row, (left, top) in zip(themes, places, strict=True):
        canvas.dots(left, top, colours[row["theme"]], 18, hollow=True)
        canvas.text(left, top, str(row["theme"]), size=11, align="center", bold=True)
    alt = " ".join(map(_describe_theme, themes)) or "The voices gather nowhere in particular."
    return charts.chart(canvas.figure, name=name, title=title, alt=alt, data=cells)


def _coarsen(cells: pd.DataFrame) -> pd.DataFrame:
    if len(cells) <= _MAX_CELLS:
        return cells
    wider = {axis: cells[axis].round(1) + 0.0 for axis in AXES}
    return cells.assign(**wider).groupby(["theme", *AXES], as_index=False).sum()


def _describe_theme(row: Row) -> str:
    return (
        f"Theme {row['theme']}, {counted(row['size'], 'voice')} ({percent(row['share'])}), lies at "
        f"warmth {signed(row['warmth'])} and competence {signed(row['competence'])}."
    )
