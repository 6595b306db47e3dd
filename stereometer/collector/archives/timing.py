"""A record's time, from its date, clock and zone, or from a more exact time beside them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from stereometer.collector.archives import values, zones
from stereometer.collector.archives.dates import DateReader, Exactness, exactness
from stereometer.collector.archives.paths import Getter, first
from stereometer.collector.platforms.fields import BadRecord, Json

MIDNIGHT = re.compile(r"[ T]0?0:00(:00(\.0+)?)?( AM)?$")
# A spreadsheet puts a bare clock on its day zero.
_DAY_ZERO = re.compile(r"^(1899-12-3[01]|1900-01-01)[ T]")
_CLOCK = re.compile(r"\d\d?(:\d\d| ?[apAP]\.?[mM])")
_BARE_CLOCK = re.compile(r"\d\d?:[\d:.]+ ?[a-zA-Z.]*")
HALF = re.compile(r"(?i)[ap]\.?m\.?")
_NO_COLONS = re.compile(r"(?i)\d\d?(h\d\d|\.\d\d\.\d\d|\.\d\d(\.\d\d)? ?[ap]\.?m\.?)")
# These names say that the time is not local.
UNIVERSAL = re.compile(r"(?i)utc|unix|epoch|gmt")
# Two times that are further apart are not one moment by two clocks.
_SAME_MOMENT = timedelta(hours=38)


class Timing:
    def __init__(
        self,
        times: dict[str, Getter],
        clocks: list[Getter],
        zone_names: list[Getter],
        dates: DateReader,
    ) -> None:
        """The first of `times` is the record's date, and the others may be more exact."""
        (self._name, self._get), *self._others = times.items()
        self._clocks, self._zones, self._dates = clocks, zone_names, dates
        self._is_alone = not (self._others or clocks or zone_names)

    def read_all(self, rows: list[Json]) -> list[datetime]:
        """Raises BadRecord, for a missing date too."""
        written = list(map(self._get, rows))
        if quick := self._dates.read_utc(written):
            return quick
        is_unix = (
            set(map(type, written)) <= {int, float} and 1e9 <= min(written) <= max(written) < 1e10
        )
        if is_unix or (self._is_alone and not self._dates.zone):
            return list(map(self._dates.read, written))
        return [self.read(row) or self._dates.read(None) for row in rows]

    def read(self, row: Json) -> datetime | None:
        name, value = self.choose(row)
        if value is None:
            return None
        if not (self._zones or self._dates.zone):
            return self._dates.read(value)
        if UNIVERSAL.search(name):
            return self._dates.read(value, UTC)
        is_local = self._zones and exactness(value) < Exactness.UNIVERSAL
        return self._dates.read(value, self._zone(row) if is_local else None)

    def choose(self, row: Json) -> tuple[str, Any]:
        """The column that tells the time best, and its value with the clock."""
        name, value = self._name, first([self._get], row)
        if self._is_alone:
            return name, value
        if isinstance(value, str) and self._clocks:
            value = _with_clock(value, first(self._clocks, row))
        best = _exactness(name, value)
        for other, get in self._others if best < Exactness.UNIVERSAL else ():
            found = first([get], row)
            if (level := _exactness(other, found)) > best and agree(value, found, other):
                name, value, best = other, found, level
        return name, value

    def _zone(self, row: Json) -> tzinfo | None:
        if (name := first(self._zones, row)) is None:
            return None
        if (found := zones.zone(str(name)[:80]) or self._dates.zone) is None:
            raise BadRecord("its zone is not clear; give it like --zone Europe/London")
        return found


def from_parts(year: Getter, month: Getter, day: Getter) -> Getter:
    def get(row: Json) -> str | None:
        y, m, d = (values.attribute(part(row)) for part in (year, month, day))
        if not (y and m and d):
            return None
        return f"{y}-{m:0>2}-{d:0>2}" if m.isdecimal() else f"{d} {m} {y}"

    return get


def from_hour(hour: Getter, minute: Getter | None) -> Getter:
    def get(row: Json) -> str | None:
        h, m = values.attribute(hour(row)), minute and values.attribute(minute(row))
        return f"{h}:{m or 0:0>2}" if h and h.isdecimal() else h

    return get


def as_clock(clock: Getter, half: Getter | None, *, is_named: bool) -> Getter:
    """With colons, and the AM or PM of another column. Bare figures may be a duration."""

    def get(row: Json) -> Any:
        value = clock(row)
        if is_named and (figures := from_figures(value)):
            value = figures
        if type(value) is not str:
            return value
        if match := _NO_COLONS.fullmatch(value):
            value = re.sub(r"(?<=\d)[.h](?=\d)", ":", match[0])
        suffix = str(half(row)).strip() if half else ""
        return f"{value} {suffix}" if HALF.fullmatch(suffix) and value[-1:].isdigit() else value

    return get


def from_figures(value: Any) -> str | None:
    """09:30 from 930, 093000, 9.30, or a spreadsheet's fraction of a day."""
    text = str(value)
    if re.fullmatch(r"0\.(\d|\d{3,})", text):
        return str(timedelta(seconds=min(round(float(text) * 86400), 86399)))
    match = re.fullmatch(r"([01]?\d|2[0-3])\.?([0-5]\d)([0-5]\d)?", text)
    return match and ":".join(match.groups("00"))


def _with_clock(value: str, clock: Any) -> str:
    if isinstance(clock, str) and _CLOCK.match(clock := _DAY_ZERO.sub("", clock.strip())):
        # pandas and Excel write a bare date as its midnight.
        day = MIDNIGHT.sub("", value.strip())
        if ":" not in day and not re.fullmatch(r"\d{9,}(\.\d+)?", day):
            return f"{day} {clock}"
    return value


def _exactness(name: str, value: Any) -> Exactness:
    level = Exactness.NOTHING if _BARE_CLOCK.fullmatch(str(value)) else exactness(value)
    if level is Exactness.LOCAL and MIDNIGHT.search(value):
        return Exactness.DAY
    return Exactness.UNIVERSAL if level is Exactness.LOCAL and UNIVERSAL.search(name) else level


def agree(value: Any, other: Any, other_name: str = "") -> bool:
    """A `timestamp` may be that of the download, and `time` a duration."""
    readings = []
    for order in ("dmy", "mdy", "ymd"):
        with suppress(BadRecord):
            reader = DateReader(order, zone=UTC)
            readings.append(abs(reader.read(value) - reader.read(other)) <= _SAME_MOMENT)
            if readings[-1]:
                return True
    return not readings and bool(UNIVERSAL.search(other_name))
