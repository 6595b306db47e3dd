"""Dates as people and spreadsheets spell them. Nothing that is missing or ambiguous is guessed."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

from dateutil import parser

from stereometer.collector.platforms.fields import BadRecord
from stereometer.collector.platforms.times import EPOCH, plausible, standard_time

DateOrder = Literal["dmy", "mdy"]

_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b(.*)", re.ASCII)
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
        # An example of each kind of date met: "dmy" or "mdy" if only that order fits it, "either"
        # if both do, and "neither" if it has nothing to show.
        self.evidence: dict[str, str] = {}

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
        if found := _spelled(text):
            return found
        raise _not_a_date(text)

    def _day_and_month(self, match: re.Match[str]) -> datetime:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if year < 100:
            # The pivot of POSIX strptime.
            year += 2000 if year < 69 else 1900
        if first == second or not 0 < min(first, second) <= 12:
            shown = "neither"
        else:
            shown = "dmy" if first > 12 else "mdy" if second > 12 else "either"
        example = match[0][: match.end(4)]
        self.evidence.setdefault(shown, example)
        if self._order is None and shown == "either":
            raise BadRecord(
                f"its date, {example}, may have the day or the month first; add --date-order dmy "
                "or --date-order mdy"
            )
        day, month = (first, second) if (self._order or shown) == "dmy" else (second, first)
        if month > 12 and self._order and shown != "neither":
            raise BadRecord(f"its date, {example}, is not in the order {self._order}")
        if month <= 12 and (found := _spelled(f"{year}-{month:02}-{day:02}{match[5]}")):
            return found
        raise _not_a_date(match[0])


@lru_cache(maxsize=4096)
def _spelled(text: str) -> datetime | None:
    text = _ZONE_NOISE.sub("", text)
    if not _ONE_ORDER.search(text):
        return None
    try:
        # It fills a missing part from the default, so two defaults show that none was missing.
        one, other = (parser.parse(text, default=day, tzinfos=_zone) for day in _DEFAULTS)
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
    looks_like_one = len(text) <= 32 and (_CLOCK.search(text) or _NUMBER.fullmatch(text))
    shown = f", {text}," if looks_like_one and sum(map(str.isalpha, text)) <= 9 else ""
    return BadRecord(
        f"its date{shown} can't be read; write it like 2013-05-14T09:30:00Z, or name another "
        "field with --map created_at=PATH"
    )
