"""Dates as people and spreadsheets spell them. Nothing that is missing or ambiguous is guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

from dateutil import parser

from stereometer.collector.platforms.fields import BadRecord
from stereometer.collector.platforms.times import EPOCH, plausible, standard_time

DateOrder = Literal["dmy", "mdy", "ymd"]

_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b(.*)", re.ASCII)
_PLAIN_CLOCK = re.compile(r" (\d\d?):(\d\d)(?::(\d\d))?", re.ASCII)
_COMPACT = re.compile(r"\d{8}(\d{4}|\d{6})?", re.ASCII)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# The year leads, or the month has its name. For any other date, dateutil would pick an order.
_ONE_ORDER = re.compile(
    rf"^\d{{4}}|\s\d{{4}}[/.-]\d\d?[/.-]|{_MONTH}.*\d{{4}}|^\d\d?[ -]{_MONTH}", re.IGNORECASE
)
_NUMBER = re.compile(r"[\d.,+eE-]+")
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?")
# JavaScript writes "GMT+0200 (CEST)", and dateutil would give that offset the opposite sign.
_ZONE_NOISE = re.compile(r"\([\w ]+\)$|\b(GMT|UTC)(?=[+-]\d)")
# Hours from UTC. CST, IST and BST are missing because each names several zones.
_ZONES = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
_LONGEST = 80
# Day zero of Unix and of spreadsheets.
_PLACEHOLDERS = (EPOCH, datetime(1899, 12, 30, tzinfo=UTC), datetime(1900, 1, 1, tzinfo=UTC))


class DateReader:
    """Reads dates, and notes what they show of the order of day and month."""

    def __init__(self, order: DateOrder | None = None, *, historical: bool = False) -> None:
        self._order = order
        self._placeholders = () if historical else _PLACEHOLDERS
        # Each set of orders that some date fits, and the first date that these read differently.
        self.evidence: set[frozenset[DateOrder]] = set()
        self.ambiguous: str | None = None

    def read(self, value: Any) -> datetime:
        found = standard_time(value) or self._typed(value)
        if found.year <= 1970 and found in self._placeholders:
            raise BadRecord(f"its date, {found.date()}, is what programs write for no date")
        return found

    def read_all(self, values: list[Any]) -> list[datetime]:
        """As `read` on each, but several times quicker if all are ISO 8601 in UTC."""
        with suppress(TypeError, ValueError):
            found = list(map(datetime.fromisoformat, values))
            if set(map(attrgetter("tzinfo"), found)) == {UTC} and min(found) > EPOCH:
                plausible(max(found))
                return found
        return list(map(self.read, values))

    def _typed(self, value: Any) -> datetime:
        text = str(value).strip().lstrip("'") if type(value) in (str, int, float) else ""
        if not 0 < len(text) <= _LONGEST:
            raise _not_a_date("")
        if found := standard_time(text):
            return found
        if match := _DAY_AND_MONTH.fullmatch(text):
            return self._day_and_month(match)
        if _NUMBER.fullmatch(text) and not (_COMPACT.fullmatch(text) or text.count(".") == 2):
            raise _not_a_date(text)
        if found := _spelled(text, year_first=self._order == "ymd"):
            return found
        raise _not_a_date(text)

    def _day_and_month(self, match: re.Match[str]) -> datetime:
        example = match[0][: match.end(4)]
        if not (days := _readings(match[1], match[3], match[4])):
            raise _not_a_date(match[0])
        self.evidence.add(frozenset(days))
        if self._order is None and len(set(days.values())) > 1:
            self.ambiguous = self.ambiguous or example
            raise BadRecord(f"its date, {example}, may have {ask_order(days)}")
        if (day := days.get(self._order or min(days))) is None:
            raise BadRecord(f"its date, {example}, is not in the order {self._order}")
        # dateutil would take most of the time of reading such a table.
        if clock := _PLAIN_CLOCK.fullmatch(match[5] or " 0:00"):
            with suppress(ValueError):
                hour, minute, second = map(int, clock.groups("0"))
                return datetime(day.year, day.month, day.day, hour, minute, second, tzinfo=UTC)
        if found := _spelled(f"{day}{match[5]}"):
            return found
        raise _not_a_date(match[0])


def ask_order(orders: Iterable[DateOrder]) -> str:
    parts = {"dmy": "the day", "mdy": "the month", "ymd": "the year"}
    chosen = sorted(orders)
    options = " or ".join(f"--date-order {order}" for order in chosen)
    return f"{' or '.join(parts[order] for order in chosen)} first; add {options}"


@lru_cache(maxsize=4096)
def _readings(first: str, second: str, third: str) -> dict[DateOrder, date]:
    """The day that three numbers name in each order, where it is one that a post could have."""
    orders: dict[DateOrder, tuple[str, str, str]] = {
        "dmy": (third, second, first),
        "mdy": (third, first, second),
    }
    # Those who put the year first write two digits for each part.
    if len(first) == len(second) == len(third) == 2:
        orders["ymd"] = (first, second, third)
    days = {}
    for order, (digits, month, day) in orders.items():
        # The pivot of POSIX strptime.
        year = int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 69 else 1900)
        with suppress(ValueError):
            days[order] = plausible(datetime(year, int(month), int(day), tzinfo=UTC)).date()
    return days


@lru_cache(maxsize=4096)
def _spelled(text: str, *, year_first: bool = False) -> datetime | None:
    text = _ZONE_NOISE.sub("", text)
    if not _ONE_ORDER.search(text):
        return None
    try:
        # It fills a missing part from the default, so two defaults show that none was missing.
        one, other = (
            parser.parse(text, default=day, tzinfos=_zone, yearfirst=year_first)
            for day in _DEFAULTS
        )
    except (ValueError, ArithmeticError):
        return None
    return plausible(one) if one == other else None


def _zone(name: str | None, offset: int | None) -> timezone | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is None:
        return None
    if name not in _ZONES:
        raise ValueError(name)
    return timezone(timedelta(hours=_ZONES[name]))


def _not_a_date(text: str) -> BadRecord:
    if re.fullmatch(r"[345]\d{4}([.,]\d+)?", text):
        return BadRecord(
            f"its date, {text}, is a spreadsheet's day number; format that column as yyyy-mm-dd"
        )
    # A shifted column puts names and text here, so only what looks like a date is shown.
    looks_like_one = (
        len(text) <= 32 and text.isprintable() and (_CLOCK.search(text) or _NUMBER.fullmatch(text))
    )
    shown = f", {text}," if looks_like_one and sum(map(str.isalpha, text)) <= 9 else ""
    return BadRecord(
        f"its date{shown} can't be read; write it like 2013-05-14T09:30:00Z, or name another "
        "field with --map created_at=PATH"
    )
