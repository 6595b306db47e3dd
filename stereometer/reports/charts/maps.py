"""Charts of the plane: where groups stand, and where their voices gather."""

from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stereometer.records.axes import ACROSS, AXES, PLANE, QUADRANTS, UP, poles_at
from stereometer.reports.charts import Caption, Chart
from stereometer.reports.charts.labels import label_points, place_labels
from stereometer.reports.charts.lettering import shorten, text_width
from stereometer.reports.charts.sheet import Box, KeyEntry, Limits, Plot, Sheet, Spot, around
from stereometer.reports.charts.style import ALERT, FAINT, MUTED, NARROW, PALETTE, POINT, WASH, WIDE
from stereometer.reports.results import Row
from stereometer.wording import counted, listed, percent, quadrant, scores, signed

# This many names fit on a phone's map, and on one that stands beside a report's opening.
FEW = 12

# What the theory says is felt towards each quadrant, by its signs.
_FEELINGS = {(1, 1): "admiration", (-1, 1): "envy", (-1, -1): "contempt", (1, -1): "pity"}
_TAIL = "#8d949a"
_NAMES_ROW = 17
# The columns' endings, for each end of a point's two intervals, and for its tail.
_STROKE_ENDS = (("_low", ""), ("_high", ""), ("", "_low"), ("", "_high"), ("_before", "_before"))
_MAX_CELLS = 400
_DOT_SIZES = 6


def group_map(places: pd.DataFrame, caption: Caption, *, period: str, among: int) -> Chart:
    """`places` has a `group`, `name` and `alert`, and each axis with its _low, _high and _before.

    `period` is the word for one, such as "week". The groups were chosen from `among` so many.
    """
    alerts, tails = places["alert"], places[f"{ACROSS}_before"].notna()
    key = [KeyEntry("Mean and 95% intervals", POINT)]
    if (tails & ~alerts).any():
        key.append(KeyEntry(f"The {period} before (most moves are chance)", _TAIL, hollow=True))
    if alerts.any():
        origin = ", from the group’s usual place" if (tails & alerts).any() else ""
        key.append(KeyEntry(f"A shift{origin}", ALERT, "D"))
    size = (640, 520) if len(places) <= FEW else (WIDE, 640 if len(places) <= 24 else 760)
    wide = _fit_map(places, *size, key, names=True)
    narrow = _fit_map(places, NARROW, 400, key, names=len(places) <= FEW)
    note = "Each statement is scored from −1 to +1, and each author counts once."
    if among > len(places):
        note += f" Of {among} groups, the {len(places)} with a shift or the most voices are drawn."
    data = places.drop(columns="group")
    return Chart(wide, caption, note=note, alt=_describe_map(places), data=data, narrow=narrow)


def _describe_map(places: pd.DataFrame) -> str:
    """A group is put in a quadrant only if both of its intervals are."""
    regions = defaultdict(list)
    for row in places.to_dict("records"):
        clear = all(row[f"{axis}_low"] * row[f"{axis}_high"] > 0 for axis in PLANE)
        region = quadrant(row[ACROSS], row[UP]) if clear else "not clearly in a quadrant"
        regions[region].append(f"{row['name']} ({signed(row[ACROSS])}, {signed(row[UP])})")
    said = [f"Means of {ACROSS}, then {UP}."]
    said += [f"{region.capitalize()}: {listed(regions[region])}." for region in sorted(regions)]
    if places["alert"].any():
        said.append(f"A shift for {listed(places['name'][places['alert']])}.")
    return " ".join(said)


def _fit_map(
    places: pd.DataFrame, width: int, height: int, key: list[KeyEntry], *, names: bool
) -> Sheet:
    """Names if they fit, else numbers and a list, on as tall a map as those need."""
    while (sheet := _draw_map(places, width, height, names=names)) is None:
        height, names = height if names else int(1.3 * height), False
    if not names:
        columns = width // 165
        rows = -(-len(places) // columns)
        for index, (name, alert) in enumerate(places[["name", "alert"]].to_numpy()):
            column, row = divmod(index, rows)
            left, top = column * width / columns, height + (row + 0.5) * _NAMES_ROW
            sheet.note(left + 16, top, str(index + 1), align="right")
            sheet.text(left + 22, top, shorten(name, 140, 11), size=11, bold=alert)
        sheet.height += rows * _NAMES_ROW
    sheet.height = sheet.key(key, top=sheet.height + 6, size=13)
    return sheet


def _draw_map(places: pd.DataFrame, width: int, height: int, *, names: bool) -> Sheet | None:
    sheet, rows = Sheet(width, height), places.to_dict("records")
    plot, corners = _plane(sheet, _extent(places, ACROSS), _extent(places, UP))
    points = plot.pixels(places[ACROSS], places[UP])
    ends = [plot.pixels(places[ACROSS + x], places[UP + y]) for x, y in _STROKE_ENDS]
    strokes = np.stack([np.hstack([points, end]) for end in ends])
    alerts = places["alert"].to_numpy()
    for alert in np.unique(alerts):
        size = 10 if alert or len(places) <= FEW or width > NARROW else 7
        _draw_points(sheet, strokes[:, alerts == alert], size, alert=alert)
    for row, point in zip(rows, points, strict=True):
        sheet.spots.append(Spot(row, f"{row['name']}: {scores(row)}.", around(*point)))

    size = 13 if width > NARROW and len(places) <= 24 else 11
    texts = [
        shorten(row["name"], 0.4 * width, size, row["alert"]) if names else str(number)
        for number, row in enumerate(rows, 1)
    ]
    # An alert's arrow weighs as much as several other strokes.
    inked = np.vstack([*strokes, *[strokes[-1, alerts]] * 4])
    fitted = label_points(plot, points, texts, size, avoid=corners, strokes=inked, alerts=alerts)
    return sheet if fitted else None


def _extent(places: pd.DataFrame, axis: str) -> Limits:
    """Room for every interval, and for all four quadrants' names."""
    values = [places[f"{axis}_{part}"].to_numpy(float) for part in ("low", "high", "before")]
    low, high = np.nanmin(values) - 0.1, np.nanmax(values) + 0.1
    return np.clip(low, -1.1, -0.3), np.clip(high, 0.3, 1.1)


def _draw_points(sheet: Sheet, strokes: Any, size: float, *, alert: bool) -> None:
    """`strokes` has the pixels from each point to each of _STROKE_ENDS."""
    left, right, down, up, before = strokes[..., 2:]
    points = strokes[0, :, :2]
    colour, reach, tail = (ALERT, "#e7b9cf", ALERT) if alert else (POINT, "#b9cbd9", _TAIL)
    sheet.join(np.vstack([left, down]), np.vstack([right, up]), reach, 2)
    known = ~np.isnan(before[:, 0])
    sheet.join(before[known], points[known], tail, 2 if alert else 0.8)
    for start, end in zip(before, points, strict=True):
        # An arrow's head stops just short of the point, if the way there is long enough.
        if alert and (length := np.hypot(*(end - start))) > 24:
            ahead = (end - start) / length
            base, aside = end - 20 * ahead, 5 * ahead[::-1] * (-1, 1)
            x, y = np.transpose([end - 7 * ahead, base + aside, base - aside])
            sheet.area(x, y, ALERT)
    sheet.dots(before[known, 0], before[known, 1], tail, 4.5, hollow=True)
    sheet.dots(points[:, 0], points[:, 1], colour, size, "D" if alert else "o")


def _plane(sheet: Sheet, x: Limits, y: Limits) -> tuple[Plot, list[Box]]:
    """The frame, scales and quadrants, and the boxes that the quadrants' names take."""
    box, roomy = Box(50, 4, sheet.width - 4, sheet.height - 40), sheet.width > NARROW
    plot = sheet.plot(box, x, y)
    sheet.box(box, WASH)
    plot.cross()
    plot.x_axis(46 if roomy else 35)
    plot.y_axis(40)
    for axis, left, top in (
        (ACROSS, (box.left + box.right) / 2, box.bottom + 29),
        (UP, 12, (box.top + box.bottom) / 2),
    ):
        look = {"colour": AXES[axis].colour, "align": "center", "bold": True, "upright": axis == UP}
        sheet.text(left, top, f"{axis.capitalize()} →", **look)
    corners, size = [], 13 if roomy else 10
    for across, up in QUADRANTS.values():
        words = ", ".join(poles_at(across, up)).capitalize()
        edge, align = (box.right - 7, "right") if across > 0 else (box.left + 7, "left")
        line = box.top + size if up > 0 else box.bottom - size
        sheet.text(edge, line, words, size=size, colour=MUTED, align=align, bold=roomy)
        if roomy:
            sheet.note(edge, line + 16 * up, _FEELINGS[across, up], align=align)
        left, right = sorted([edge, edge - across * text_width(words, size, roomy)])
        top, bottom = sorted([line - 9 * up, line + (24 if roomy else 8) * up])
        corners.append(Box(left, top, right, bottom))
    return plot, corners


def theme_colours(themes: list[Row]) -> dict[int, str]:
    """By number. A theme keeps its colour unless an older one has it. One that is gone is grey."""
    colours: dict[int, str] = {}
    present = sorted(row["theme"] for row in themes if row["status"] != "gone")
    usual = {number: PALETTE[(number - 1) % len(PALETTE)] for number in present}
    spare = [colour for colour in PALETTE if colour not in usual.values()]
    for number, colour in usual.items():
        colours[number] = spare.pop(0) if spare and colour in colours.values() else colour
    return {row["theme"]: colours.get(row["theme"], FAINT) for row in themes}


def theme_map(themes: list[Row], cells: pd.DataFrame, caption: Caption) -> Chart:
    """The paper's Figures 3 to 5: a dot's area is its voices, and its colour their theme."""
    themes = [row for row in themes if row["status"] != "gone"]
    colours = theme_colours(themes) | {0: FAINT}
    numbers = {row["cluster"]: row["theme"] for row in themes} | {0: 0}
    columns = {name: cells[name].to_numpy() for name in (*PLANE, "voices")}
    cells = pd.DataFrame({"theme": [numbers[n] for n in cells["cluster"]]} | columns)
    if len(cells) > _MAX_CELLS:
        wider = {axis: cells[axis].round(1) + 0.0 for axis in PLANE}
        cells = cells.assign(**wider).groupby(["theme", *PLANE], as_index=False).sum()
    sheet = Sheet(NARROW, 332)
    plot, corners = _plane(sheet, (-1.15, 1.15), (-1.15, 1.15))

    # Round-ended strokes of a few widths take half the bytes of a circle each.
    theme, voices = cells["theme"].to_numpy(), cells["voices"].to_numpy()
    grade = np.ceil(_DOT_SIZES * np.sqrt(voices / max(voices.max(), 9))).astype(int)
    points = plot.pixels(cells[ACROSS], cells[UP])
    for number, step in sorted(set(zip(theme, grade, strict=True))):
        at, look = points[(theme == number) & (grade == step)], {"solid_capstyle": "round"}
        sheet.join(at, at + np.array([0.2, 0]), colours[number], 1 + 2 * step, alpha=0.7, **look)
    # Beside each centre, since a number would hide a small theme, but not towards another.
    centres = plot.pixels([row[ACROSS] for row in themes], [row[UP] for row in themes])
    between = np.reshape(list(combinations(centres, 2)), (-1, 4))
    sizes = [(19.0, 19.0)] * len(themes)
    boxes = place_labels(centres, sizes, bounds=plot.box, avoid=corners, strokes=between)
    places = centres if boxes is None else (boxes[:, :2] + boxes[:, 2:]) / 2
    key = []
    for row, (left, top) in zip(themes, places, strict=True):
        number, share = row["theme"], percent(row["share"])
        sheet.dots(left, top, colours[number], 18, hollow=True)
        sheet.text(left, top, str(number), size=11, align="center", bold=True)
        said = f"Theme {number}, {counted(row['size'], 'voice')} ({share}): {scores(row)}."
        sheet.spots.append(Spot(row, said, around(left, top)))
        words = shorten(f"{number} ({share}) {row['words'] or ''}", NARROW - 13, 11)
        key.append(KeyEntry(words, colours[number]))
    alt = " ".join(spot.description for spot in sheet.spots)
    alt = alt or "The voices gather nowhere in particular."
    note = "A larger dot is more voices. Grey is in no theme."
    listing = pd.DataFrame(themes, columns=["theme", *PLANE, "size", "share", "status", "words"])
    parts = {"theme": listing.rename(columns={"size": "voices"}), "dot": cells}
    data = pd.concat([rows.assign(row=name) for name, rows in parts.items() if len(rows)])
    data = data.reindex(columns=["row", *cells.columns, "share", "status", "words"])
    return Chart(sheet, caption, note=note, key=key, alt=alt, data=data.reset_index(drop=True))
