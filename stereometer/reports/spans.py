"""The stretch of time that a page covers: one period, or any range of days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from stereometer.errors import UsageError
from stereometer.periods import ALL, Period, PeriodKind

# Not the locale's, so that every machine writes the same page.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


@dataclass(frozen=True)
class TimeSpan:
    """From `start` up to `end`, which is excluded. `period` is None for a range."""

    start: datetime
    end: datetime
    period: Period | None = None

    @classmethod
    def of(cls, period: Period) -> "TimeSpan":
        return cls(period.start, period.end, period)

    @classmethod
    def between(cls, first: str | None, last: str | None, *, within: "TimeSpan") -> "TimeSpan":
        """From the start of one day or period to the end of another; `within` fills a blank."""
        if ALL in (first, last):
            raise UsageError(
                f"{ALL!r} is not a period of this study. For a page on each period, use --all."
            )
        start = Period.parse(first).start if first else within.start
        end = Period.parse(last).end if last else within.end
        if end <= start:
            raise UsageError(
                f"The range from {first or 'the start'} to {last or 'the end'} is empty. Give the "
                f"earlier date first. The study covers {within.dates}."
            )
        return cls(start, end)

    @property
    def is_timeless(self) -> bool:
        whole = Period.parse(ALL)
        return (self.start, self.end) == (whole.start, whole.end)

    @property
    def last_day(self) -> datetime:
        return self.end - timedelta(days=1)

    @property
    def id(self) -> str:
        if self.is_timeless:
            return ALL
        return self.period.id if self.period else f"{self.start.date()}_{self.last_day.date()}"

    @property
    def noun(self) -> str:
        if self.is_timeless:
            return "study"
        return self.period.kind if self.period else "range"

    @property
    def dates(self) -> str:
        """13–19 May 2013, or 29 April – 5 May 2013."""
        if self.is_timeless:
            return "all posts"
        first, last = (
            [str(day.day), MONTHS[day.month - 1], str(day.year)]
            for day in (self.start, self.last_day)
        )
        while first and first[-1] == last[len(first) - 1]:
            first.pop()
        dash = " – " if len(first) > 1 else "–"
        return dash.join(" ".join(parts) for parts in (first, last) if parts)

    @property
    def title(self) -> str:
        if self.is_timeless:
            return self.dates.capitalize()
        if self.period is None or self.period.kind in ("day", "year"):
            return self.dates
        return f"{self.period.id}, {self.dates}"

    def within(self, other: "TimeSpan") -> "TimeSpan":
        """The part that lies in `other`, or the whole if none does."""
        start, end = max(self.start, other.start), min(self.end, other.end)
        return TimeSpan(start, end) if start < end else self

    def overlaps(self, period: Period) -> bool:
        return period.start < self.end and self.start < period.end

    def first_period(self, kind: PeriodKind) -> Period:
        return Period.containing(self.start, kind)

    def last_period(self, kind: PeriodKind) -> Period:
        return Period.containing(self.last_day, kind)


def hull(spans: Sequence[TimeSpan]) -> TimeSpan:
    """The shortest span that covers them all."""
    if len(set(spans)) == 1:
        return spans[0]
    return TimeSpan(min(span.start for span in spans), max(span.end for span in spans))


def in_words(id: str) -> str:
    """A period without its code: the week of 13 May 2013, May 2013, or April – June 2013."""
    period = Period.parse(id)
    start = period.start
    month = f"{MONTHS[start.month - 1]} {start.year}"
    return {
        "day": f"{start.day} {month}",
        "week": f"the week of {start.day} {month}",
        "month": month,
        "quarter": f"{MONTHS[start.month - 1]} – {MONTHS[(start.month + 1) % 12]} {start.year}",
    }.get(period.kind, id)


def during(first: str, last: str) -> str:
    """In the week of 13 May 2013, on 13 May 2013, or over 13 May – 2 June 2013."""
    period = Period.parse(first)
    if first != last:
        return f"over {TimeSpan(period.start, Period.parse(last).end).dates}"
    return f"{'on' if period.kind == 'day' else 'in'} {in_words(first)}"
