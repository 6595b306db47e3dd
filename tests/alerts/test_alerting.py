import csv
import io
from datetime import timedelta

import pytest

from stereometer.jobs.publish.exports import tables
from stereometer.jobs.publish.notifications import queue_news
from stereometer.records import Deletion, Instrument
from stereometer.records.live import Gap
from stereometer.storage import gaps, instruments, posts, summaries
from tests.alerts.planting import HOSTILE, PASTED, after_week, new_study, plant, said, weeks
from tests.studies import MONDAY, NOW, ingest, new_folder, post


@pytest.fixture
def study(tmp_path):
    """Eight ordinary weeks, 2024-W01 to W08."""
    folder = new_study(tmp_path)
    plant(folder, weeks(range(8)))
    return folder


def list_alerts(folder, now):
    return list(tables(folder, ["alerts", "shift_tests"], now=now).values())


def alerts(folder, now=NOW):
    return list_alerts(folder, now=now)[0]


def only_alert(folder):
    [alert] = alerts(folder).itertuples()
    return alert


def add_gap(folder, start, end, reason="outage"):
    with folder.store.write() as db:
        gaps.add(db, "bluesky", Gap(reason, start, end, "Check the server."))


def freeze(folder, numbers):
    alerts(folder)
    with folder.store.write() as db:
        summaries.freeze(db, [f"2024-W{number + 1:02}" for number in numbers])


def test_a_shift_is_alerted_when_its_period_closes_and_is_explained(study):
    plant(study, weeks([8, 9, 10], HOSTILE))
    assert alerts(study, after_week(8, hours=-7)).empty
    assert len(alerts(study, after_week(8))) == 1
    alert = only_alert(study)
    assert (alert.period, alert.kind, alert.axis) == ("2024-W09", "shift", "warmth")
    assert alert.low < alert.change < alert.high < -0.3
    assert "nurses as colder in 2024-W09" in alert.summary
    assert (alert.words_up, alert.words_down) == ("cruel, rude", "kind, polite, quiet")
    assert "Themes that moved it, by share of voices: “cruel”" in alert.explanation
    assert "Returning voices changed: 60 returning" in alert.explanation


def test_new_voices_and_a_new_term_are_named_as_causes(study):
    plant(study, weeks([8]) + weeks([8], HOSTILE, voices=120, authors="new", term="midwives"))
    explanation = only_alert(study).explanation
    assert "New voices arrived and moved it: 60 returning" in explanation
    assert "“midwives” had 67% of voices, up from 0%" in explanation


def test_a_word_of_one_prolific_author_is_never_named(study):
    plant(study, weeks([8], HOSTILE))
    with study.store.write() as db:
        db.execute("UPDATE candidates SET masked = 'Zorbish' WHERE author = 'regular0'")
    assert "zorbish" not in only_alert(study).explanation.lower()


def test_two_camps_are_a_split(study):
    plant(study, weeks([8, 9], [0.3, 0, 0, 0, 0.7], voices=150))
    alert = only_alert(study)
    assert (alert.kind, alert.shape, alert.since) == ("shift", "split", "2024-W09")
    assert alert.after > 1.5 * alert.before
    assert alert.words_up == "cruel, kind"


def test_many_accounts_pasting_one_text_are_a_campaign_and_no_shift(study):
    copies = [said(8, f"bot{n}", "cruel", text=f"{PASTED} #tag{n}") for n in range(200)]
    plant(study, weeks([8]) + copies)
    alert = only_alert(study)
    assert (alert.kind, alert.accounts, alert.voices) == ("campaign", 200, 1)
    plant(study, [said(0, "late", "kind")])
    assert only_alert(study).summary == alert.summary


def test_a_short_statement_from_many_people_is_a_shift_with_a_caveat(study):
    plant(study, weeks([8]) + [said(8, f"new{n}", "cruel") for n in range(100)])
    alert = only_alert(study)
    assert alert.kind == "shift"
    assert "too short or too different to count as copies" in alert.explanation


def test_a_campaign_is_found_through_the_real_pipeline(tmp_path):
    folder = new_folder(tmp_path)
    pasted = [post(n, f"{PASTED}. https://example.org/{n}", author=f"a{n}") for n in range(12)]
    own = [post(100 + n, "Nurses are amazing", author=f"b{n}") for n in range(30)]
    ingest(folder, pasted + own)
    alert = only_alert(folder)
    assert (alert.kind, alert.group, alert.accounts) == ("campaign", "nurses", 12)


def test_another_source_is_not_a_shift(study):
    plant(study, weeks([8, 9]) + weeks([8, 9], HOSTILE, voices=300, source="forum"))
    assert alerts(study).empty


def test_another_instrument_starts_another_baseline(study):
    freeze(study, range(8))
    with study.store.write() as db:
        instruments.retire_unused(db, ["first"])
        instruments.register(db, [Instrument("second", "nurses", {})])
    plant(study, weeks([8, 9], HOSTILE), "second")
    found, tests = list_alerts(study, now=NOW)
    assert found.empty
    assert set(tests.query("instrument == 'second'")["status"]) == {"short_baseline"}


def test_a_period_with_a_gap_is_tested_only_once_the_gap_is_filled(study):
    plant(study, weeks([8], HOSTILE))
    start, end = after_week(7), after_week(7, days=3)
    add_gap(study, start, end)
    found, tests = list_alerts(study, now=NOW)
    assert found["kind"].tolist() == ["source"]
    assert set(tests.query("period == '2024-W09'")["status"]) == {"gap"}
    with study.store.write() as db:
        gaps.fill(db, "bluesky", start=start, end=end)
    assert alerts(study)["kind"].tolist() == ["source", "shift"]


def test_a_flapping_source_is_one_alert_at_once(tmp_path):
    folder = new_study(tmp_path)
    for minutes in (0, 20, 40):
        start = MONDAY + timedelta(minutes=minutes)
        add_gap(folder, start, start + timedelta(minutes=1))
    add_gap(folder, MONDAY + timedelta(days=1), None, "refused")
    first, second = alerts(folder, MONDAY + timedelta(days=1, seconds=1)).itertuples()
    assert "from 2024-01-01 12:00 UTC to 2024-01-01 12:41 UTC" in first.summary
    assert "refused access" in second.summary
    assert "has not recovered" in second.summary


def test_deleting_the_posts_behind_a_shift_moves_it_to_the_next_period(study):
    hostile = weeks([8], HOSTILE)
    plant(study, hostile + weeks([9], HOSTILE))
    assert only_alert(study).period == "2024-W09"
    with study.store.write() as db:
        posts.delete(db, [Deletion("bluesky", "post", item[0].id) for item in hostile])
    assert only_alert(study).period == "2024-W10"


def test_testing_week_by_week_gives_what_testing_at_once_does(study, tmp_path):
    later = weeks([8, 9], HOSTILE)
    for week in (8, 9):
        plant(study, weeks([week], HOSTILE))
        alerts(study, after_week(week))
    whole = new_study(tmp_path / "whole")
    plant(whole, (weeks(range(8)) + later)[::-1])
    for stepwise, at_once in zip(*(list_alerts(f, now=NOW) for f in (study, whole)), strict=True):
        assert stepwise.equals(at_once)


def test_nothing_is_written_when_nothing_changed(study):
    add_gap(study, MONDAY, None)
    queue_news(study, now=after_week(8))
    before = study.store.path.read_bytes()
    queue_news(study, now=after_week(8, minutes=1))
    assert study.store.path.read_bytes() == before


def test_frozen_periods_keep_their_alerts_and_serve_as_baseline(study):
    plant(study, weeks([8], HOSTILE))
    explained = only_alert(study).explanation
    plant(study, weeks(range(9, 15), HOSTILE))
    freeze(study, range(15))
    plant(study, weeks([15]))
    first, second = alerts(study).itertuples()
    assert first.explanation == explained
    assert second.change > 0
    assert "expired" in second.explanation


def test_the_command_lists_csv_and_says_what_was_not_tested(study, cli):
    plant(study, weeks([8], HOSTILE) + weeks([9], voices=3))
    result = cli("alerts", "--study", study.path)
    [row] = csv.DictReader(io.StringIO(result.stdout))
    assert (row["period"], row["kind"], float(row["change"]) < 0) == ("2024-W09", "shift", True)
    assert "11 ran; 1 had too few voices; 8 had too little baseline" in result.stderr


def test_a_new_theme_is_named_beside_a_much_larger_baseline(tmp_path):
    folder = new_study(tmp_path)
    plant(folder, weeks(range(8), [0, 0, 0.3, 0.4, 0.3], voices=200))
    plant(folder, weeks([8], [0.3, 0, 0.2, 0.3, 0.2], voices=150))
    assert "Themes that moved it, by share of voices: “cruel”" in only_alert(folder).explanation


def test_opposed_campaigns_are_not_described_by_their_average(study):
    plant(study, [said(8, f"a{n}", "cruel", text=PASTED) for n in range(15)])
    negated = PASTED.replace("are", "are not")
    plant(study, [said(8, f"b{n}", "kind", text=negated) for n in range(12)])
    alert = only_alert(study)
    assert (alert.accounts, alert.voices, alert.words_up) == (27, 2, "cruel")
    assert "-0.70 on warmth" in alert.explanation
