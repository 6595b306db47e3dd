"""Dates as people and spreadsheets spell them. Nothing that is missing or ambiguous is guessed."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

from dateutil import parser

from stereometer.collector.archives import zones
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
_UNIX = re.compile(r"\d{9,19}(\.\d+)?", re.ASCII)
# A Unix time as R and Java write it. With fewer digits, it has been rounded by hours or days.
_EXPONENT = re.compile(r"1\.\d{7,15}[eE]\+?(0?9|12)", re.ASCII)
_HAS_CLOCK = re.compile(r"(?i)\d:\d\d|\d ?[ap]\.?m\b|\dT\d{4}|^\d{12,14}$")
_TIME = r"(?i:(?:\d:\d\d|T\d{4})[\d.,:]*(?: ?[ap]\.?m\.?)?|\d ?[ap]\.?m\.?)"
_HAS_OFFSET = re.compile(rf"{_TIME} ?(?i:z\b|(utc|gmt)? ?[+-]\d)")
# As in "22:30:00 BRT", "22:30+02:00[Europe/Paris]" and "Mon May 11 03:17:40 PDT 2009".
_NAMED_ZONE = re.compile(
    rf"(?P<time>.*{_TIME}(?: ?[+-]\d\d:?\d\d)?)(?: [(\[]?|[(\[])"
    r"(?P<zone>(?!(?i:[ap]\.?m)\b)[A-Za-z](?:[A-Za-z_/. -]*[A-Za-z])?)[)\]]?(?P<year> \d{4})?"
)
_ORDINARY = re.compile(r"\d+[/-]\d+[/-]\d+( \d+:[\d:]+)?( [A-Z]+)?")
# Spellings that dateutil does not know, each with an example.
_RESPELLINGS = [
    (re.compile(spelling, re.IGNORECASE), usual)
    for spelling, usual in [
        # 1,368,523,800
        (r"^(\d)[, ](\d{3})[, ](\d{3})[, ](\d{3})(\.0+)?$", r"\1\2\3\4"),
        # 2013年5月14日
        (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?(.*)", r"\1-\2-\3 \4"),
        # 9:30 AM · May 14, 2013
        (
            r"^(\d\d?:[\d:]+(?: ?[ap]m)?)(?: [·-] |,? (?:on )?)(\S*\d.*|[a-z]{3,9}\.? \d.*)",
            r"\2 \1",
        ),
        # May 14, 2013 · 9:30 AM UTC, and [14/05/2013, 09:30:00]
        (r" · |^\[|(?<=[\dm])\]$", " "),
        # May 14, 2013 @ 09:30, and 4chan's 05/14/13(Tue)09:30
        (r" @ |(?<=\d)\([a-z]{3}\)(?=\d)", " "),
        # /Date(1368523800000)/
        (r"^/Date\((\d+)([+-]\d{4})?\)/$", r"\1"),
        # 2013:05:14 09:30:00, and 2013_05_14
        (r"^(\d{4})([:_])(\d\d)\2(\d\d)", r"\1-\3-\4"),
        # 14MAY13, and 14-MAY-13 09.30.00.000 AM
        (rf"^(\d\d?){_MONTH}(\d\d)(?:[: ]|$)", r"\1-\2-\3 "),
        (r"(?<=[a-z]-\d\d )(\d\d)\.(\d\d)\.(\d\d)", r"\1:\2:\3"),
        # Tue, 14/05/2013
        (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?=\d+[/.-]\d)", ""),
        # 14MAY2013:09:30:00 and 14/May/2013:09:30:00
        (rf"^(\d\d?)[/-]?{_MONTH}[/-]?(\d{{4}})[: ]?", r"\1 \2 \3 "),
        # 2013-05-14_09-30-00, and 14.5.2013 klo 9.30
        (r"^(\d{4}-\d\d-\d\d)[_T ](\d\d)[-.](\d\d)[-.](\d\d)$", r"\1 \2:\3:\4"),
        (r"(?<=\d{4}),? (?:klo |kl\. |um |à )?(\d\d?)[.:h](\d\d)(?: uhr)?$", r" \1:\2"),
        (r"^\s+|\s+$|\s+(?=\s)", ""),
    ]
]
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
_LONGEST = 80
# Day zero of Unix and of spreadsheets.
_PLACEHOLDERS = (EPOCH, datetime(1899, 12, 30, tzinfo=UTC), datetime(1900, 1, 1, tzinfo=UTC))


class Exactness(IntEnum):
    NOTHING = 0
    DAY = 1
    # A clock with no zone, or with one whose name is not clear.
    LOCAL = 2
    UNIVERSAL = 3


def exactness(value: Any) -> Exactness:
    """How much a value says of a time, by its form alone."""
    if not (text := _as_text(value)):
        return Exactness.NOTHING
    if _UNIX.fullmatch(text) and not _COMPACT.fullmatch(text):
        return Exactness.UNIVERSAL
    if not _HAS_CLOCK.search(text := _respelled(text)):
        return Exactness.DAY
    is_zoned = _HAS_OFFSET.search(text) or zones.zone(_named_zone(text)[1] or "")
    return Exactness.UNIVERSAL if is_zoned else Exactness.LOCAL


def is_date(value: Any) -> bool:
    for order in ("dmy", "mdy"):
        with suppress(BadRecord):
            return bool(DateReader(order, zone=UTC).read(value))
    return False


class DateReader:
    """Reads dates, and notes what they show of the order of day and month."""

    def __init__(
        self,
        order: DateOrder | None = None,
        *,
        historical: bool = False,
        zone: tzinfo | None = None,
    ) -> None:
        self._order = order
        self._placeholders = () if historical else _PLACEHOLDERS
        # That of times which have none, or whose own has an unclear name.
        self.zone = zone
        # Each set of orders that some date fits, and the first date that these read differently.
        self.evidence: set[frozenset[DateOrder]] = set()
        self.ambiguous: str | None = None

    def read(self, value: Any, zone: tzinfo | None = None) -> datetime:
        """A bare date stays its own day in any zone."""
        zone, name = zone or self.zone, None
        if (found := standard_time(value)) is None:
            text, name = _named_zone(_respelled(_as_text(value)))
            found = self._typed(text)
        if found.year <= 1970 and found in self._placeholders:
            raise BadRecord(f"its date, {found.date()}, is what programs write for no date")
        if name and (zone := zones.zone(name) or zone) is None:
            shown = f", {name}," if len(name) <= 5 else ""
            raise BadRecord(f"its time zone{shown} is not clear; name it like --zone Europe/London")
        if name or (zone and zone is not UTC and exactness(value) is Exactness.LOCAL):
            return plausible(found.replace(tzinfo=zone))
        return found

    def read_utc(self, values: list[Any]) -> list[datetime] | None:
        """As `read` on each but several times quicker, if all are ISO 8601 in UTC."""
        with suppress(TypeError, ValueError):
            found = list(map(datetime.fromisoformat, values))
            if set(map(attrgetter("tzinfo"), found)) == {UTC} and min(found) > EPOCH:
                plausible(max(found))
                return found
        return None

    def _typed(self, text: str) -> datetime:
        if not text:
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
            parser.parse(text, default=day, tzinfos=_offset, yearfirst=year_first)
            for day in _DEFAULTS
        )
    except (ValueError, ArithmeticError):
        return None
    return plausible(one) if one == other else None


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    if name and not (found := zones.zone(name)):
        raise ValueError(name)
    return found if name else None


def _as_text(value: Any) -> str:
    # MongoDB exports a time so.
    value = value.get("$date") if isinstance(value, dict) else value
    text = str(value).strip().lstrip("'") if type(value) in (str, int, float) else ""
    if _EXPONENT.fullmatch(text):
        return f"{float(text):.0f}"
    return text if len(text) <= _LONGEST else ""


@lru_cache(maxsize=64)
def _respelled(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    if not _ORDINARY.fullmatch(text):
        for spelling, usual in _RESPELLINGS:
            text = spelling.sub(usual, text)
    return text


def _named_zone(text: str) -> tuple[str, str | None]:
    """The time without the name of its zone, and that name unless an offset says more."""
    if (match := _NAMED_ZONE.fullmatch(text)) is None:
        return text, None
    time, name = match["time"] + (match["year"] or ""), match["zone"]
    if not (zones.zone(name) or re.fullmatch("[A-Z]{1,4}T|.+/.+|.+ [Tt]ime", name)):
        return text, None
    return time, None if _HAS_OFFSET.search(time) else name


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
