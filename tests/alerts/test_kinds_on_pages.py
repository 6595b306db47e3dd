"""What a brief and a full page say of each kind of move, from its statements on."""

import re

import pytest

from stereometer.jobs.publish.reports import report
from tests.alerts.planting import HOSTILE, new_study, plant, weeks
from tests.alerts.test_alerting import only_alert
from tests.alerts.test_kinds import communities, viral
from tests.reports.talk import text_of
from tests.studies import NOW

CASES = {
    "thread": (
        lambda: weeks(range(9)) + viral(8),
        "Counting one very large thread",
        ["71% of the 210 voices in the week of 26 February 2024", "60 voices heard outside it"],
    ),
    "mix": (
        lambda: communities(range(8), 80, 20) + communities([8], 20, 80),
        "A new mix of communities made talk of",
        ["“rants” (80%, up from 20%)", "which does not make it a shift"],
    ),
    "pooled": (
        lambda: weeks(range(20), voices=8) + weeks(range(20, 26), HOSTILE, voices=8),
        "were described as colder",
        ["The week of", "weeks were pooled", "It could be the time of year", "are smoothed"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_brief_gives_the_cause_of_a_move_without_codes(tmp_path, case):
    posts, headline, expected = CASES[case]
    study = new_study(tmp_path)
    plant(study, posts())
    period = only_alert(study).period
    page, brief = (report(study, period=period, brief=each, now=NOW)[0] for each in (False, True))
    assert all(headline in text_of(each) for each in (page, brief))
    said = text_of(brief).partition("What changed")[2]
    assert [each for each in expected if each not in said] == []
    assert not re.search(r"2024-W|standard deviation|Returning voices", said)
