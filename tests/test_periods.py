from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.errors import UsageError
from stereometer.periods import Period

KINDS = ["day", "week", "month", "quarter", "year"]


def test_ids():
    moment = datetime(2013, 5, 14, tzinfo=UTC)
    ids = [Period.containing(moment, kind).id for kind in KINDS]
    assert ids == ["2013-05-14", "2013-W20", "2013-05", "2013-Q2", "2013"]


def test_weeks_are_iso_and_utc():
    sunday_night_in_toronto = datetime(2021, 1, 3, 22, tzinfo=timezone(timedelta(hours=-5)))
    assert Period.containing(sunday_night_in_toronto, "week").id == "2021-W01"
    assert Period.containing(datetime(2021, 1, 3, tzinfo=UTC), "week").id == "2020-W53"


@given(st.integers(-(10**10), 10**10), st.sampled_from(KINDS))
def test_periods_tile_time_and_their_ids_sort(seconds, kind):
    moment = datetime(2000, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    period = Period.containing(moment, kind)
    assert period.start <= moment < period.end
    assert Period.parse(period.id.lower()) == period
    assert Period.containing(period.end, kind).shifted(-1) == period
    assert period.id < period.shifted(1).id


@pytest.mark.parametrize("text", ["2013-W54", "2013-13", "2013-Q5", "last week", "0000", "9999"])
def test_a_bad_id_is_named(text):
    with pytest.raises(UsageError, match=text):
        Period.parse(text)


def test_a_period_closes_after_its_grace():
    week, grace = Period.parse("2024-W01"), timedelta(hours=6)
    assert not week.is_closed(now=datetime(2024, 1, 8, 5, tzinfo=UTC), grace=grace)
    assert week.is_closed(now=datetime(2024, 1, 8, 6, tzinfo=UTC), grace=grace)
