"""What a brief and a full page say of each kind of move, from its statements on."""

import re

import pytest

from stereometer.jobs.publish.reports import report
from tests.alerts.planting import HOSTILE, new_study, plant, weeks
from tests.alerts.test_alerting import only_alert
from tests.alerts.test_kinds import communities, having, viral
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


def test_a_page_says_that_a_test_left_out_a_thread_which_raised_no_alert(tmp_path):
    study = new_study(tmp_path)
    plant(study, weeks(range(9)) + having(weeks([8], voices=40, authors="guest"), thread="one"))
    for brief in (False, True):
        said = text_of(report(study, brief=brief, now=NOW)[0])
        assert "The test left out an unusually large thread on Nurses." in said


def test_a_period_that_is_all_one_thread_is_not_said_to_have_been_tested(tmp_path):
    study = new_study(tmp_path)
    plant(study, weeks(range(8)) + viral(8))
    said = text_of(report(study, brief=True, now=NOW)[0])
    assert "Counting one very large thread" in said
    assert "No group could be tested for a change this week." in said
    assert "could be tested for a shift" not in said


def test_a_spike_of_two_periods_is_not_said_to_be_of_one(tmp_path):
    study = new_study(tmp_path)
    plant(study, weeks([*range(12), 14, 15, 16]) + weeks([12, 13], [0.13, 0.23, 0.32, 0.2, 0.12]))
    alert = only_alert(study)
    assert (alert.kind, alert.since, alert.period) == ("spike", "2024-W13", "2024-W14")
    assert alert.summary.startswith("In a two-week spike")
    said = text_of(report(study, start="2024-W10", now=NOW)[0])
    assert "Nurses were described as colder for two weeks only, over 25 March – 7 April" in said
