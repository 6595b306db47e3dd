"""The times that programs write: ISO 8601, Unix time, and Twitter's old spelling."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from stereometer.collector.platforms.fields import BadRecord

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# Old enough for a corpus of books. The margin ahead covers a wrong clock on this machine.
_FIRST_YEAR = 1500
_LAST_YEAR = datetime.now(UTC).year + 2
# Nine digits reach 1973 in seconds. Fewer are a year, a compact date or a placeholder such as 0.
_UNIX = re.compile(r"\d{9,19}(\.\d+)?", re.ASCII)
_TWITTER = re.compile(r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d [+-]\d{4} \d{4}", re.ASCII)


class BadDate(BadRecord):
    """It is missing, or not spelled as its platform does."""


def moment(value: Any) -> datetime:
    """A time in UTC. One with no zone is taken to be in UTC."""
    if (found := standard_time(value)) is None:
        raise BadDate("it has no date" if value is None else "its date is not a date")
    return found


def standard_time(value: Any) -> datetime | None:
    """As `moment`, but None for any other spelling."""
    if isinstance(value, str):
        if value[4:5] == "-":
            try:
                return plausible(datetime.fromisoformat(value))
            except BadRecord:
                raise
            except ValueError:
                return None
        if _UNIX.fullmatch(value):
            return _unix_time(float(value))
        if _TWITTER.fullmatch(value):
            with suppress(ValueError):
                value = parsedate_to_datetime(value)
    elif type(value) in (int, float) and 1e8 <= value < 1e19:
        return _unix_time(value)
    return plausible(value) if isinstance(value, datetime) else None


def plausible(found: datetime) -> datetime:
    """The same time in UTC, unless no post could have it."""
    if not _FIRST_YEAR <= found.year <= _LAST_YEAR:
        raise BadRecord(f"its date, {found.date()}, is not plausible")
    if found.tzinfo is UTC:
        return found
    return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)


def _unix_time(number: float) -> datetime | None:
    """Seconds, or milli-, micro- or nanoseconds: only one of them gives a date of our era."""
    if number < 1e10:
        return plausible(datetime.fromtimestamp(number, UTC))
    for per_second in (10**3, 10**6, 10**9):
        # Not before 1989, or 202310100757 would be a day in 1976.
        if 6e8 <= number / per_second < 1e10:
            return plausible(EPOCH + timedelta(microseconds=round(number) * 10**6 // per_second))
    return None
