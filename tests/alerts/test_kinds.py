"""Moves that are no shift, and shifts that hide behind them."""

from dataclasses import replace

import pytest

from stereometer.jobs.refresh import stamps
from stereometer.reports.notifications import event_message
from tests.alerts.planting import HOSTILE, USUAL, after_week, new_study, plant, said, weeks
from tests.alerts.test_alerting import alerts, list_alerts, only_alert
from tests.studies import NOW

SOUR = [0.2, 0.3, 0.25, 0.15, 0.1]


def having(items, **attributes):
    return [(replace(post, attributes=attributes), *rest) for post, *rest in items]


def viral(week):
    return having(weeks([week], HOSTILE, voices=150, authors="visitor"), thread="one")


def communities(numbers, mild, harsh, *, mild_tone=USUAL):
    return having(weeks(numbers, mild_tone, voices=mild), community="nursing") + having(
        weeks(numbers, HOSTILE, voices=harsh, authors="ranter"), community="rants"
    )


@pytest.fixture
def study(tmp_path):
    return new_study(tmp_path)


def test_a_viral_thread_is_a_burst_and_leaves_the_baseline_alone(study):
    plant(study, weeks(range(11)) + viral(8))
    [alert], tests = (each.to_dict("records") for each in list_alerts(study, NOW))
    assert (alert["kind"], alert["period"]) == ("thread", "2024-W09")
    assert alert["summary"].startswith("One thread, with 71% of the 210 voices in 2024-W09")
    assert "the 60 voices heard outside it average +0.16" in alert["explanation"]
    burst, later = (test for test in tests[16:20] if test["axis"] == "warmth")
    assert (burst["status"], burst["set_aside"]) == ("thread", 150)
    assert (later["status"], later["baseline"] > 0.15) == ("steady", True)
    assert "burst from one thread" in event_message(alerts(study), study="s").title


def test_a_shift_shows_beside_a_viral_thread(study):
    plant(study, weeks(range(8)) + weeks([8], HOSTILE) + viral(8))
    alert = only_alert(study)
    assert (alert.kind, alert.voices) == ("shift", 60)
    assert "leave out an unusually large thread in 2024-W09" in alert.explanation


def test_threads_that_arrive_later_put_the_alerts_out_of_date(study):
    plant(study, weeks(range(9)) + having(viral(8)))
    assert only_alert(study).kind == "shift"
    plant(study, viral(8))
    assert only_alert(study).kind == "thread"


def test_a_new_mix_is_named_with_its_communities_and_is_no_shift(study):
    plant(study, communities(range(8), 80, 20) + communities(range(8, 13), 20, 80))
    alert = only_alert(study)
    assert (alert.kind, alert.period) == ("mix", "2024-W09")
    assert "“rants” (80%, up from 20%)" in alert.summary
    assert "“nursing” (20%, down from 80%)" in alert.summary
    assert "does not make it a shift" in alert.explanation
    assert "New voices" not in alert.explanation


def test_a_shift_within_communities_is_a_shift_though_the_mix_changed_too(study):
    plant(study, communities(range(8), 160, 20) + communities([8], 90, 90, mild_tone=SOUR))
    alert = only_alert(study)
    assert alert.kind == "shift"
    assert "Part of it comes from a new mix of communities" in alert.explanation


@pytest.mark.parametrize(
    ("then", "kind", "words"),
    [(USUAL, "spike", "In a one-week spike"), (HOSTILE, "shift", "confirmed the shift")],
)
def test_the_next_week_tells_a_spike_from_a_shift(study, then, kind, words):
    plant(study, weeks(range(8)) + weeks([8], HOSTILE) + weeks([9], then))
    [first] = alerts(study, after_week(8)).itertuples()
    assert "may yet prove to be a one-week spike" in first.summary
    assert "A season can't be ruled out" in first.explanation
    alert = only_alert(study)
    assert (alert.kind, alert.event) == (kind, first.event)
    assert words in alert.summary


def test_thin_weeks_are_pooled_and_the_alert_says_which(study):
    plant(study, weeks(range(20), voices=8) + weeks(range(20, 26), HOSTILE, voices=8))
    [alert], tests = (each.to_dict("records") for each in list_alerts(study, NOW))
    assert alert["kind"] == "shift"
    assert f"from {alert['since']} to {alert['period']}" in alert["summary"]
    assert "weeks were pooled" in alert["explanation"]
    assert "counted once" not in alert["explanation"]
    steady = next(test for test in tests if test["period"] == "2024-W18")
    assert (steady["voices"], steady["pooled_periods"], steady["since"]) == (8, 3, "2024-W16")
    assert steady["low"] < steady["change"] < steady["high"]


def test_a_pooled_alert_says_so_when_a_few_regulars_made_it(study):
    passers = [each for week in range(40) for each in weeks([week], voices=4, authors=f"w{week}-")]
    cranks = [said(week, name, "cruel") for week in range(27, 40) for name in "abc"]
    plant(study, passers + cranks)
    assert "authors counted once, the change is -0." in only_alert(study).explanation


@pytest.mark.parametrize("part", ["estimates", "shifts"])
def test_stored_figures_follow_a_change_of_method(study, monkeypatch, part):
    def stale():
        with study.store.read() as db:
            return stamps.stale(db, study.config, ["estimates", "shifts"], now=NOW, details=None)

    plant(study, weeks([0]))
    alerts(study)
    assert not stale()
    monkeypatch.setitem(stamps._METHODS, part, 99)
    assert stale().keys() == {part, "shifts"}
