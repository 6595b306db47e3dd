import logging
import re
import time
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.collector.live import x_api
from stereometer.collector.live.x_queries import pack_queries, phrases
from stereometer.config.groups import Group, default_groups
from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.ingest.live.backfill import backfill
from stereometer.storage import cursors, spend
from tests.live.servers.web import DROP, STALL, Answer
from tests.live.servers.x import TOKEN, invalid, problem
from tests.live.studies import ago


def post_many(x, count, *, term="nurses", start=0, until=None):
    """They match the search, but make no statement, which would need the parser."""
    until = until or ago(minutes=5)
    texts = [f"{number}: {term}" for number in range(start, start + count)]
    for number, text in enumerate(texts):
        x.post(text, time=until - timedelta(seconds=count - number))
    return texts


@pytest.fixture
def study(study, x):
    study.settings["groups"]["nurses"]["pattern"] = "subject"
    return study.source("x", x.url)


def add_a_second_query(study):
    fillers = [f"people of type {number}" for number in range(25)]
    study.settings["groups"]["teachers"] = {"terms": [*fillers, "teachers"], "pattern": "subject"}


def test_pages_to_the_end_then_polls_from_the_newest_id(study, x):
    texts = post_many(x, 230)
    study.collect()
    newest = str(x.posts[-1]["id"])
    texts += post_many(x, 3, start=230, until=ago(minutes=1))
    study.collect()

    assert study.texts() == sorted(texts)
    assert x.requests[-1].query["since_id"] == newest
    assert x.billed == 233
    assert study.status()["spend"] == {
        "posts_today": 233,
        "daily_cap": 5000,
        "dollars_today": 1.165,
        "posts_this_month": 233,
        "monthly_cap": 50_000,
        "dollars_this_month": 1.165,
    }


@pytest.mark.parametrize("spelling", ["tweet", "post"])
def test_long_posts_entities_and_edits_in_both_spellings(study, x, spelling):
    x.spelling = spelling
    study.source("x", x.url, field_names=spelling)
    long = "So much to say. " * 20 + "Nurses are kind & patient."
    x.post(long, time=ago(minutes=9))
    first = x.post("Nurses are rude.", time=ago(minutes=8))
    study.collect()
    x.post("Nurses are brave.", time=ago(minutes=2), edit_of=first)
    study.collect()

    assert study.texts() == ["Nurses are brave.", long]
    assert f"{spelling}.fields" in x.requests[0].query
    assert study.rows("SELECT count(DISTINCT author) FROM statements") == [(2,)]
    assert (first,) in study.rows("SELECT post_id FROM statements")


@pytest.mark.parametrize("cap", ["daily_cap", "monthly_cap"])
def test_a_cap_is_never_passed_and_raising_it_goes_on(study, x, cap):
    texts = post_many(x, 200)
    study.source("x", x.url, **{cap: 135})
    for _ in range(2):
        assert cap in str(study.collect().trouble)
    assert x.billed == 135
    assert study.status()["state"] == "budget"

    texts += post_many(x, 5, start=200, until=ago(minutes=1))
    study.source("x", x.url).collect()
    assert study.texts() == sorted(texts)
    assert x.billed == 205
    assert study.open_gap() is None


def test_what_waited_for_credit_is_fetched_and_fills_the_gap(study, x):
    study.collect()
    texts = post_many(x, 3)
    x.faults.append(problem(402, "credits", "CreditsDepleted"))
    study.collect()
    study.collect()
    assert study.texts() == texts
    assert [(gap.reason, gap.filled) for gap in study.gaps()] == [("budget", True)]


def test_queries_share_the_budget(study, x):
    add_a_second_query(study)
    post_many(x, 200)
    post_many(x, 200, term="teachers")
    study.source("x", x.url, daily_cap=100).collect()
    assert study.rows("SELECT count(*) FROM posts GROUP BY instruments") == [(50,), (50,)]


def test_a_new_day_reads_new_posts_and_not_yesterdays_leftovers(study, x):
    study.source("x", x.url, daily_cap=20).collect()
    with study.folder.store.write() as db:
        db.execute("UPDATE contacts SET first_at = first_at - INTERVAL 1 DAY")
    post_many(x, 100, until=ago(hours=1))
    study.collect()
    study.change_cursor(capped_on=ago(days=1).date().isoformat())
    with study.folder.store.write() as db:
        db.execute("UPDATE spend SET day = day - 1")
    today = post_many(x, 5, start=100)
    study.collect()

    assert set(today) < set(study.texts())
    assert x.billed == 25
    assert [(gap.reason, gap.filled) for gap in study.gaps()] == [("budget", False)]


def test_spend_is_counted_by_day_and_calendar_month(study):
    with study.folder.store.write() as db:
        for day, posts in [(date(2025, 3, 9), 1), (date(2026, 2, 28), 2), (date(2026, 3, 1), 4)]:
            spend.add(db, "x", day, posts)
        spend.add(db, "x", date(2026, 3, 9), 8)
        spend.add(db, "other", date(2026, 3, 9), 16)
        assert spend.read(db, "x", date(2026, 3, 9)) == (8, 12)


def test_after_eight_days_down_the_expired_id_is_dropped_and_the_gap_recorded(study, x):
    x.reach = timedelta(days=30)
    texts = post_many(x, 2, until=ago(days=9))
    study.collect()
    stopped = ago(days=8)
    study.change_cursor(until=stopped.isoformat())
    x.reach = timedelta(days=7)
    post_many(x, 2, start=2, until=ago(days=7.5))
    texts += post_many(x, 2, start=4, until=ago(days=6))

    assert study.collect().trouble is None
    assert study.texts() == texts
    (gap,) = study.gaps()
    assert (gap.reason, gap.started_at) == ("missed", stopped)
    assert abs(gap.ended_at - ago(days=7)) < timedelta(minutes=10)


def test_downtime_is_a_gap_for_a_query_that_had_found_nothing_too(study, x):
    study.collect()
    stopped = ago(days=9)
    with study.folder.store.read() as db:
        (key,) = cursors.get(db, "x", cursors.COLLECTION)["queries"]
    study.change_cursor(queries={key: {"bounds": {}, "polled": stopped.isoformat()}})
    for _ in range(2):
        study.collect()
    (gap,) = study.gaps()
    assert (gap.reason, gap.started_at) == ("missed", stopped)
    assert abs(gap.ended_at - ago(days=7)) < timedelta(minutes=10)


def test_a_page_that_names_no_newest_id_is_not_paid_for_again(study, x):
    data = [{"id": x.post("On nurses", time=ago(minutes=5)), "text": "On nurses"}]
    x.faults.append(Answer(200, {"data": data, "meta": {"result_count": 1}}))
    for _ in range(2):
        study.collect()
    assert study.status()["spend"]["posts_today"] == 1


def test_the_id_of_a_quiet_query_does_not_expire(study, x):
    post_many(x, 1, until=ago(days=6))
    study.collect()
    study.collect()
    x.reach = timedelta(days=5)
    x.post("New, on nurses")
    study.collect()
    assert len(study.texts()) == x.billed == 2
    assert study.gaps() == []


def test_a_new_term_does_not_pay_for_the_last_week_again(study, x):
    post_many(x, 20)
    study.collect()
    study.settings["groups"]["teachers"] = {"terms": ["teachers"]}
    x.post("Teachers are kind.")
    study.save().collect()
    assert len(study.texts()) == x.billed == 21


def test_passing_faults_are_retried_from_the_same_page(study, x, monkeypatch):
    monkeypatch.setattr(x_api, "TIMEOUT_SECONDS", 5)
    texts = post_many(x, 350)
    limited = problem(429, "rate-limit", "Too Many Requests")
    reset = [("x-rate-limit-reset", int(time.time()))]
    x.faults += [Answer(500, b"<html>"), Answer(502, b""), Answer(503, {}), None]
    x.faults += [Answer(504, []), limited, limited._replace(headers=reset), None]
    x.faults += [Answer(200, b'{"data": [{"id'), DROP, STALL, None]
    x.faults += [Answer(200, {"errors": [{"title": "operational-disconnect"}]})]

    assert study.collect().trouble is None
    assert study.texts() == sorted(texts)
    assert study.gaps() == []
    # The two answers that may have been billed stay booked.
    assert (x.billed, study.status()["spend"]["posts_today"]) == (350, 550)


def test_a_refused_page_token_starts_the_search_again(study, x):
    texts = post_many(x, 120)
    x.faults += [None, invalid("next_token"), invalid("next_token")]
    assert study.collect().trouble.reason == "refused"
    assert study.collect().trouble is None
    assert study.texts() == sorted(texts)


def test_a_partial_result_keeps_its_data(study, x):
    data = [{"id": x.post("unused"), "text": "On nurses"}, {"id": "5"}, 7]
    x.faults.append(Answer(200, {"data": data, "errors": [{"title": "Not Found Error"}]}))
    study.collect()
    assert study.texts() == ["On nurses"]
    assert study.status()["unreadable"] == 3


@pytest.mark.parametrize(
    ("answer", "reason", "words"),
    [
        (invalid("query"), "refused", "terms"),
        (invalid("tweet.fields"), "refused", "field_names"),
        (Answer(401, {"title": "Unauthorized"}), "refused", "X_BEARER_TOKEN"),
        (problem(402, "credits", "CreditsDepleted"), "budget", "credits"),
        (problem(403, "client-forbidden", "Client Forbidden"), "refused", "enrolled"),
        (problem(429, "usage-capped", "UsageCapExceeded"), "budget", "usage cap"),
        (Answer(429, {}, [("x-rate-limit-reset", 2**40)]), "outage", "rate limit"),
    ],
)
def test_a_refusal_is_a_gap_and_is_not_asked_again(study, x, answer, reason, words):
    x.faults.append(answer)
    study.collect()
    status = study.status()
    assert (status["state"], status["spend"]["posts_today"], len(x.requests)) == (reason, 0, 1)
    assert words in status["detail"]


@pytest.mark.parametrize("token", ["", "broken over\ntwo lines"])
def test_no_usable_token_no_request(study, x, monkeypatch, token):
    monkeypatch.setenv("X_BEARER_TOKEN", token)
    assert "X_BEARER_TOKEN" in str(study.collect().trouble)
    assert x.requests == []


def test_even_a_debug_log_has_no_token_or_text(study, x, caplog):
    caplog.set_level(logging.DEBUG)
    x.post("A secret about nurses", author="8675309")
    x.faults.append(Answer(200, b'{"data": [{"text": "A secret about'))
    study.collect()
    assert "Trying again" in caplog.text
    assert not re.search(f"{TOKEN}|A secret|8675309", caplog.text)


def test_an_error_with_a_count_of_none_is_not_the_end_of_the_posts(study, x):
    study.collect()
    texts = post_many(x, 2, until=ago(seconds=10))
    x.faults.append(Answer(200, {"errors": [{"title": "Timeout"}], "meta": {"result_count": 0}}))
    study.collect()
    assert study.texts() == texts


def test_a_gap_in_the_first_search_covers_the_pages_still_unread(study, x):
    post_many(x, 120)
    x.faults += [None, Answer(401, {})]
    study.collect()
    assert study.open_gap().started_at < ago(days=6.9)


def test_backfill_reads_its_days_only_and_goes_on_after_the_cap(study, x, cli):
    march = {"first_day": date(2021, 3, 1), "last_day": date(2021, 3, 31), "now": ago()}
    texts = post_many(x, 600, until=datetime(2021, 4, 1, tzinfo=UTC))
    x.post("Too early, on nurses", time=datetime(2021, 2, 28, 23, 59, tzinfo=UTC))
    x.post("Too late, on nurses", time=datetime(2021, 4, 1, tzinfo=UTC))
    x.faults.append(Answer(503, b""))
    with pytest.raises(StereometerError, match=r"daily_cap.*backfill 2021-03-01 2021-03-31"):
        backfill(study.source("x", x.url, daily_cap=520).folder, **march)
    assert [(gap.reason, gap.ended_at.month) for gap in study.gaps()] == [("missed", 4)]

    study.source("x", x.url)
    done = cli("backfill", "2021-03-01", "2021-03-31", "--study", study.path)
    assert "Stored 80 new posts" in done.stderr
    assert backfill(study.folder, **march).posts == 0
    assert (study.texts(), x.billed, study.gaps()) == (sorted(texts), 600, [])


def test_backfill_does_not_pay_for_a_frozen_period(study, x):
    with study.folder.store.write() as db:
        db.execute("INSERT INTO frozen VALUES ('x', '2021-W10')")
    with pytest.raises(UsageError, match="2021-W10 is frozen"):
        backfill(study.folder, first_day=date(2021, 3, 1), last_day=date(2021, 3, 8), now=ago())
    assert x.requests == []


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [
        (date(2021, 3, 2), date(2021, 3, 1), "earlier day first"),
        (date(2001, 1, 1), date(2021, 3, 1), "begins on 2006"),
        (date(2021, 3, 1), date(2999, 1, 1), "not over yet"),
    ],
)
def test_backfill_refuses_an_impossible_range(study, first, last, words):
    with pytest.raises(UsageError, match=words):
        backfill(study.folder, first_day=first, last_day=last, now=ago())


def test_a_phrase_that_another_covers_is_not_paid_for_twice():
    wanted = phrases(default_groups(), ["are"])
    assert {"women are", "men are", "old people are"} < set(wanted)
    assert "black women are" not in wanted


_TERMS = st.from_regex(r'[a-cé]["a-cé\\ ]{0,98}', fullmatch=True)


@given(st.lists(_TERMS, min_size=1, max_size=40))
def test_queries_hold_every_phrase_once_within_the_limit(terms):
    groups = {"group": Group(terms=terms)}
    queries = pack_queries(groups, ["are", "aren't"], limit=512)
    assert all(len(query) <= 512 for query in queries)
    assert re.findall('"(.*?)"', " ".join(queries)) == phrases(groups, ["are", "aren't"])


@pytest.mark.parametrize(
    ("pattern", "phrase"),
    [("adjective", "men are"), ("copula", "men are"), ("subject", "men"), ("general", "men")],
)
def test_the_query_follows_the_pattern(pattern, phrase):
    assert phrases({"men": Group(terms=("men",), pattern=pattern)}, ["are"]) == [phrase]
