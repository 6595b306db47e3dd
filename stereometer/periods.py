"""Periods: UTC days, ISO weeks, months, quarters and years, or all time, and their ids."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from stereometer.errors import UsageError

PeriodKind = Literal["day", "week", "month", "quarter", "year", "none"]

# The id of the one period of a study without time.
ALL = "all"
# Stands for a post's date in such a study, and is never shown.
NO_DATE = datetime(1700, 1, 1, tzinfo=UTC)
_ALL_START, _ALL_END = datetime(1000, 1, 1, tzinfo=UTC), datetime(9001, 1, 1, tzinfo=UTC)

_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_IDS: dict[PeriodKind, str] = {
    "day": r"(\d{4})-(\d\d)-(\d\d)",
    "week": r"(\d{4})-W(\d\d?)",
    "month": r"(\d{4})-(\d\d)",
    "quarter": r"(\d{4})-Q([1-4])",
    "year": r"(\d{4})",
}


@dataclass(frozen=True, order=True)
class Period:
    """The half-open range from `start` to `end`. Ids of one kind sort in time order."""

    start: datetime
    kind: PeriodKind

    @classmethod
    def containing(cls, moment: datetime, kind: PeriodKind) -> "Period":
        if kind == "none":
            return cls(_ALL_START, kind)
        moment = moment.astimezone(UTC)
        start = datetime(moment.year, moment.month, moment.day, tzinfo=UTC)
        if kind == "week":
            start -= timedelta(days=start.weekday())
        elif kind in _MONTHS:
            start = start.replace(day=1, month=start.month - (start.month - 1) % _MONTHS[kind])
        return cls(start, kind)

    @classmethod
    def parse(cls, text: str) -> "Period":
        """Read an id of any kind, such as `2013-W20`."""
        if text == ALL:
            return cls(_ALL_START, "none")
        for kind, shape in _IDS.items():
            if match := re.fullmatch(shape, text.strip().upper()):
                try:
                    day = _first_day(kind, *map(int, match.groups()))
                except ValueError as error:
                    raise UsageError(f"There is no {kind} {text!r}: {error}.") from None
                return cls(datetime(day.year, day.month, day.day, tzinfo=UTC), kind)
        raise UsageError(
            f"{text!r} is not a period. Write it like 2013-05-14, 2013-W20, 2013-05, 2013-Q2 "
            "or 2013."
        )

    @property
    def id(self) -> str:
        start = self.start
        if self.kind == "none":
            return ALL
        if self.kind == "week":
            year, week, _ = start.isocalendar()
            return f"{year:04}-W{week:02}"
        if self.kind == "quarter":
            return f"{start.year:04}-Q{(start.month + 2) // 3}"
        return start.date().isoformat()[: {"day": 10, "month": 7, "year": 4}[self.kind]]

    @property
    def end(self) -> datetime:
        return _ALL_END if self.kind == "none" else self.shifted(1).start

    def shifted(self, steps: int) -> "Period":
        """The period `steps` later, or earlier if negative. All time has no neighbours."""
        if self.kind in _DAYS:
            return Period(self.start + timedelta(days=steps * _DAYS[self.kind]), self.kind)
        years, month = divmod(self.start.month - 1 + steps * _MONTHS[self.kind], 12)
        return Period(self.start.replace(year=self.start.year + years, month=month + 1), self.kind)

    def is_closed(self, *, now: datetime, grace: timedelta) -> bool:
        return self.kind == "none" or self.end + grace <= now


def needs_time(what: str) -> UsageError:
    return UsageError(
        f'{what} needs dates, and this study has none (period = "none"). For that, start a study '
        "with a period, like: stereometer init DIR --period month"
    )


def _first_day(kind: PeriodKind, year: int, part: int = 1, day: int = 1) -> date:
    if not 1000 <= year <= 9000:
        raise ValueError("the year must be from 1000 to 9000")
    if kind == "week":
        return date.fromisocalendar(year, part, 1)
    return date(year, 3 * part - 2 if kind == "quarter" else part, day)
