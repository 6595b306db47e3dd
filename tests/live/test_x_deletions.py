import logging

import pytest

from stereometer.collector.live.x_api import XApi
from stereometer.config.sources import XSettings
from stereometer.jobs.ingest import monitor
from stereometer.jobs.ingest.live import deletions, x_deletions
from stereometer.storage import cursors
from tests.live.servers.web import DROP, Answer, Server
from tests.live.servers.x import TOKEN
from tests.live.studies import ago, numbered

TEXTS = numbered(4)


@pytest.fixture
def ids(study, x):
    """Of four stored posts, the first of which has since been deleted."""
    study.settings["groups"]["nurses"]["pattern"] = "subject"
    ids = [x.post(text, time=ago(hours=9 - number)) for number, text in enumerate(TEXTS)]
    study.source("x", x.url).collect()
    x.gone[ids[0]] = "deleted"
    return ids


def check_again(study):
    study.change_cursor(cursors.DELETIONS, checked=ago(hours=13).isoformat())
    study.check_deletions()


def failure(study):
    return (study.status()["deletions_failing"] or {}).get("detail")


def test_what_is_gone_is_removed_twice_a_day(study, x, ids, caplog):
    caplog.set_level(logging.DEBUG)
    x.gone |= {ids[1]: "protected", ids[2]: "geo_scrubbed", ids[3]: "scrub_geo"}
    x.job_states = ["in_progress", "in_progress"]
    for _ in range(2):
        study.check_deletions()
    assert (study.texts(), x.uploads) == (TEXTS[2:], [ids])
    check_again(study)
    assert x.uploads[1] == ids[2:]
    assert "signed-" not in caplog.text


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        ("/upload", Answer(403, {})),
        ("/upload", Answer(503, {})),
        ("/upload", DROP),
        ("/jobs/1", Answer(401, {})),
        ("/jobs/1", Answer(404, {})),
        ("/download", Answer(403, {})),
        ("/download", Answer(200, b'{"id": "1')),
        ("/jobs", Answer(403, {})),
    ],
)
def test_a_failure_at_any_step_is_shown_and_the_next_turn_mends_it(study, x, ids, step, answer):
    x.faulty = step
    x.faults += [answer] * 20
    study.check_deletions()
    assert (study.texts(), study.status()["deletions_checked"]) == (TEXTS, None)
    assert failure(study)

    x.faults.clear()
    study.check_deletions()
    assert (study.texts(), failure(study), study.gaps()) == (TEXTS[1:], None, [])


def test_a_failing_check_is_one_alert_that_is_sent_and_ends(study, x, ids, cli):
    def alerts():
        monitor.run(study.folder, once=True)
        return study.rows("SELECT kind, summary LIKE '%not recovered%' FROM alerts")

    x.job_states = ["failed", "expired"]
    assert alerts() == alerts() == [("source", True)]
    assert "has been failing since" in cli("status", "--study", study.path).stdout
    assert alerts() == [("source", False)]
    assert study.rows("SELECT event LIKE 'source/x/deletions/%' FROM outbox") == [(True,)]


def test_a_check_that_is_turned_off_is_failing_no_more(study, x, ids):
    x.job_states = ["failed"]
    study.check_deletions()
    assert failure(study.source("x", x.url, check_deletions=False)) is None


def test_a_job_whose_id_never_arrived_is_cancelled(study, x, ids, monkeypatch):
    answer = x.answer

    def lose_the_first(request):
        monkeypatch.setattr(x, "answer", answer)
        answer(request)

    monkeypatch.setattr(x, "answer", lose_the_first)
    study.check_deletions()
    assert study.texts() == TEXTS[1:]
    assert [job["status"] for job in x.jobs.values()] == ["failed", "complete"]


@pytest.mark.parametrize(
    ("job", "is_cancelled"),
    [
        ({"status": "created", "minutes_old": 20}, True),
        ({"status": "created", "minutes_old": 1}, False),
        ({"status": "in_progress", "minutes_old": 20, "name": "stereometer-other"}, False),
    ],
)
def test_a_strangers_job_is_cancelled_only_if_it_can_never_run(study, x, ids, job, is_cancelled):
    theirs = x.add_job(**job)
    study.check_deletions()
    assert (theirs["status"] == "failed", study.texts() == TEXTS[1:]) == (is_cancelled,) * 2
    assert is_cancelled or "409" in failure(study)


def test_a_slow_job_goes_on_in_the_next_turn_and_a_stuck_one_fails(study, x, ids, monkeypatch):
    monkeypatch.setattr(deletions, "TURN_SECONDS", 0)
    x.job_states = ["in_progress"] * 3
    for _ in range(2):
        study.check_deletions()
    assert (len(x.jobs), failure(study)) == (1, None)
    study.change_cursor(cursors.DELETIONS, created=ago(hours=13).isoformat())
    study.check_deletions()
    assert "12 hours" in failure(study)
    study.check_deletions()
    assert study.texts() == TEXTS[1:]


def test_a_job_that_the_first_release_left_running_is_finished(study, x, ids):
    x.uploads.append(ids)
    x.job_states = ["in_progress"]
    study.change_cursor(cursors.DELETIONS, job=x.add_job(status="in_progress")["id"])
    study.check_deletions()
    assert (study.texts(), len(x.jobs)) == (TEXTS[1:], 1)


@pytest.mark.parametrize("size", [2, 3])
def test_many_ids_are_split_among_jobs(study, x, ids, monkeypatch, size):
    monkeypatch.setattr(x_deletions, "IDS_A_JOB", size)
    x.gone[ids[3]] = "suspended"
    study.check_deletions()
    assert (study.texts(), x.uploads) == (TEXTS[1:3], [ids[:size], ids[size:]])


def test_an_edit_that_search_cannot_find_is_fetched_and_paid_for_once(study, x, ids):
    x.post("Now on the weather", time=ago(hours=7.8), edit_of=ids[1])
    for minutes, text in enumerate(["Once more, on nurses", "At last, on nurses"], 1):
        x.post(text, time=ago(hours=7, minutes=-minutes), edit_of=ids[2])
    study.check_deletions()
    check_again(study)
    assert [text for text in study.texts() if "nurses" in text] == ["At last, on nurses", TEXTS[3]]
    assert x.billed == study.status()["spend"]["posts_today"] == 8


def test_a_spent_cap_holds_up_edits_but_no_deletion(study, x, ids):
    x.post("At last, on nurses", time=ago(hours=7.8), edit_of=ids[1])
    study.source("x", x.url, daily_cap=10).check_deletions()
    assert (study.texts(), x.billed) == (TEXTS[1:], 4)
    assert "daily_cap" in failure(study)
    check_again(study.source("x", x.url))
    assert ("At last, on nurses" in study.texts(), failure(study)) == (True, None)


def test_files_on_another_host_get_no_token(study, x, ids):
    with Server() as store:
        store.answer, x.file_store = x.file, store.url
        study.check_deletions()
    assert study.texts() == TEXTS[1:]
    assert [request.token for request in store.requests] == [None, None]


def test_a_redirect_to_another_host_gets_no_token(study, x, ids):
    with Server() as other:
        other.answer, x.faulty = lambda _: Answer(200, b""), "/download"
        x.faults.append(Answer(302, b"", [("Location", other.url)]))
        study.check_deletions()
    assert [request.token for request in other.requests] == [None]


@pytest.mark.parametrize("host", ["https://api.x.com", "http://api.twitter.com"])
def test_an_address_on_xs_own_host_is_turned_to_the_sources_url(x, host):
    api = XApi(XSettings(url=x.url, daily_cap=10, monthly_cap=10))
    address, headers = api.signed_address(f"{host}/2/upload?token=a")
    assert (address, headers) == (f"{x.url}/2/upload?token=a", {"Authorization": f"Bearer {TOKEN}"})
