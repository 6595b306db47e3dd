"""Numbers and names as a reader meets them."""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

from stereometer.records.axes import AXES, poles_at


def signed(value: float, digits: int = 2) -> str:
    """+0.31, −0.05 or 0.00, with a true minus sign."""
    if math.isnan(value):
        return "–"
    text = f"{abs(value):.{digits}f}"
    return text if float(text) == 0 else ("+" if value > 0 else "−") + text


def typeset(text: str) -> str:
    """An alert's text is written for plain mail, with hyphens for minus signs."""
    return re.sub(r"(?<!\w)-(?=\d+\.\d)", "−", text)


def sentences(text: str) -> list[str]:
    """A name in curly quotes, such as “St. Louis”, stays whole."""
    return re.split(r"(?<=\.) (?=[A-Z]|\d{4}\b)(?![^“”]*”)", text)


def count(number: float) -> str:
    return f"{number:,.0f}"


def plural(number: float, noun: str) -> str:
    return noun if number == 1 else f"{noun}s"


def counted(number: float, noun: str, *, one: str = "1") -> str:
    """1 voice, or 1,204 voices."""
    return f"{one if number == 1 else count(number)} {plural(number, noun)}"


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def label(name: str) -> str:
    """A group's name in study.toml, as a heading: older_adults is Older adults."""
    words = " ".join(name.replace("_", " ").split()).replace(" american", " American") or name
    return words[:1].upper() + words[1:]


def listed(items: Iterable[str], most: int | None = None) -> str:
    """A, B and C; or, past `most`, A, B and 5 others."""
    names = list(items)
    if most is not None and len(names) > most + 1:
        names[most:] = [f"{len(names) - most} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def scores(place: Mapping[Any, Any]) -> str:
    """warmth +0.31, competence −0.05."""
    return ", ".join(f"{axis} {signed(place[axis])}" for axis in AXES if axis in place)


def quadrant(across: float, up: float) -> str:
    return listed(poles_at(across, up))


def duration(length: timedelta) -> str:
    minutes = length / timedelta(minutes=1)
    if minutes < 120:
        return counted(max(round(minutes), 1), "minute")
    return counted(minutes / 60, "hour") if minutes < 72 * 60 else counted(minutes / 1440, "day")
