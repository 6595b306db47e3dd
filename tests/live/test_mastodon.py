from concurrent.futures import ThreadPoolExecutor

import pytest

from stereometer.collector.live import mastodon_api, mastodon_pace
from stereometer.config.sources import MastodonSettings
from stereometer.jobs.ingest.rescoring import rescore
from stereometer.storage import cursors
from tests.live.servers.mastodon import Mastodon
from tests.live.servers.web import DROP, Answer
from tests.live.studies import ago, numbered


def post_all(server, texts, **options):
    return [server.post(f"<p>{text}</p>", **options) for text in texts]


def test_html_becomes_text(study, mastodon):
    tag = '<a href="https://social.example/tags/care">#<span>care</span></a>'
    mastodon.post(f"<p>Nurses are kind &amp; calm.<br>{tag}</p><p>Truly.</p>")
    assert study.source("mastodon", mastodon.url).collect().added.statements == 1
    assert study.texts() == ["Nurses are kind & calm.\n#care\n\nTruly."]


def test_pages_forward_through_faults_without_skipping(study, mastodon):
    post_all(mastodon, numbered(45))
    study.source("mastodon", mastodon.url).collect()
    post_all(mastodon, numbered(100, start=45))
    limited = Answer(429, {}, [("X-RateLimit-Reset", ago(seconds=-1).isoformat())])
    mastodon.faults += [limited, Answer(503, b"<html>"), None, Answer(200, b"[{"), DROP]

    assert study.collect().trouble is None
    assert study.texts() == sorted(numbered(145))
    assert (study.status()["posts_seen"], study.gaps()) == (145, [])


def test_a_post_on_several_timelines_counts_once(study, mastodon):
    post_all(mastodon, numbered(2), tags=["care", "nursing"])
    post_all(mastodon, ["Untagged, on nurses"])
    study.source("mastodon", mastodon.url, public=False, hashtags=["#Care", "nursing", "rare"])
    assert study.collect().trouble is None
    assert study.texts() == numbered(2)


def test_accounts_that_opted_out_and_broken_statuses_are_left_out(study, mastodon):
    mastodon.post("Opted out, on nurses", noindex=True, local=True)
    mastodon.post("A bot, on nurses", bot=True)
    mastodon.post("Undated, on nurses")["created_at"] = None
    study.source("mastodon", mastodon.url).collect()
    assert (study.texts(), study.status()["unreadable"]) == (["A bot, on nurses"], 1)


@pytest.mark.filterwarnings("ignore::mastodon.errors.MastodonWarning")
def test_a_closed_timeline_is_one_gap_and_the_others_go_on(study, mastodon):
    mastodon.access = "disabled"
    study.source("mastodon", mastodon.url, hashtags=["care"])
    for text in numbered(2):
        mastodon.post(text, tags=["care"])
        assert "public timeline" in str(study.collect().trouble)
    assert study.texts() == numbered(2)
    assert [gap.reason for gap in study.gaps()] == ["refused"]


def test_an_empty_public_timeline_is_silent(study, mastodon):
    study.source("mastodon", mastodon.url).collect()
    assert study.status()["state"] == "silent"


def test_the_token_comes_from_the_environment(study, mastodon, monkeypatch):
    mastodon.token = "user-token"
    post_all(mastodon, numbered(1))
    assert "MASTODON_ACCESS_TOKEN" in str(study.source("mastodon", mastodon.url).collect().trouble)
    monkeypatch.setenv("MASTODON_ACCESS_TOKEN", "user-token\n")
    study.collect()
    assert study.texts() == numbered(1)
    # There was no cursor yet, so what was posted meanwhile may be out of reach.
    assert [(gap.reason, gap.filled) for gap in study.gaps()] == [("refused", False)]


def test_moving_to_another_server_is_a_gap(study, mastodon):
    post_all(mastodon, numbered(5))
    study.source("mastodon", mastodon.url).collect()
    with Mastodon() as other:
        other.post("Elsewhere, on nurses")["uri"] = "https://other.example/1"
        study.source("mastodon", other.url).collect()
        study.check_deletions()
    assert len(study.texts()) == 6
    assert [gap.reason for gap in study.gaps()] == ["missed"]


def test_ids_that_do_not_sort_are_paged_by_the_servers_links(study, mastodon):
    def page(id, text):
        links = (
            f'<{mastodon.url}/?max_id={id}>; rel="next", <{mastodon.url}/?min_id={id}>; rel="prev"'
        )
        return [mastodon.post(text) | {"id": id}], [("Link", links)]

    (first, links), (hidden, _) = page("mmm", "First, on nurses"), page("zzz", "Older, on nurses")
    mastodon.faults.append(Answer(200, first + hidden, links))
    study.source("mastodon", mastodon.url).collect()
    mastodon.faults += [Answer(200, *page("aaa", "Later, on nurses")), Answer(200, [])]
    study.collect()
    assert len(study.texts()) == 3
    assert [asked.query.get("min_id") for asked in mastodon.asked("/timelines/")] == [
        None,
        "mmm",
        "aaa",
    ]


def test_a_server_that_finds_no_post_by_id_deletes_none(study, mastodon, caplog):
    mastodon.can_look_up_several = mastodon.can_look_up_one = False
    post_all(mastodon, ["Nurses are kind."] * 2)
    study.source("mastodon", mastodon.url).collect()
    study.check_deletions()
    assert (len(study.texts()), study.status()["deletions_checked"]) == (2, None)
    assert "could not check" in caplog.text
    assert "no post when asked by id" in study.status()["deletions_failing"]["detail"]


def test_the_only_stored_post_can_be_found_deleted(study, mastodon):
    status = mastodon.post("Nurses are kind.")
    study.source("mastodon", mastodon.url).collect()
    mastodon.delete(status)
    study.check_deletions()
    assert study.texts() == []


def test_a_post_is_checked_once_a_rescore_gives_it_a_statement(study, mastodon):
    status = mastodon.post("Nurses work hard.")
    study.source("mastodon", mastodon.url).collect()
    mastodon.delete(status)
    study.check_deletions()
    assert study.texts() == ["Nurses work hard."]
    study.settings["pattern"] = "subject"
    rescore(study.save().folder)
    study.check_deletions()
    assert study.texts() == []


@pytest.mark.parametrize("several", [True, False])
def test_deleted_and_edited_statuses_are_found(study, mastodon, monkeypatch, several):
    mastodon.can_look_up_several = several
    monkeypatch.setattr(mastodon_api, "LOOKUP_PAGE", 3)
    statuses = post_all(mastodon, ["Nurses are kind."] * 5)
    study.source("mastodon", mastodon.url).collect()
    mastodon.delete(statuses[0])
    mastodon.delete(statuses[4])
    statuses[2] |= {"content": "Nurses are brave.", "edited_at": ago().isoformat()}
    study.check_deletions()
    assert study.texts() == ["Nurses are brave."] + ["Nurses are kind."] * 2

    mastodon.delete(statuses[1])
    study.check_deletions()
    assert len(study.texts()) == 3
    study.change_cursor(cursors.DELETIONS, checked=ago(days=1).isoformat())
    study.check_deletions()
    assert len(study.texts()) == 2


@pytest.mark.parametrize(
    ("settings", "stored"),
    [({}, ["Elsewhere"]), ({"local": True}, []), ({"skip_accounts": ["unindexable"]}, [])],
)
def test_noindex_is_known_only_of_the_servers_own_accounts(study, mastodon, settings, stored):
    mastodon.post("Here, on nurses", noindex=True, indexable=False, local=True)
    mastodon.post("Elsewhere, on nurses", noindex=True, indexable=False)
    study.source("mastodon", mastodon.url, **settings).collect()
    assert [text.partition(",")[0] for text in study.texts()] == stored


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.mark.parametrize(("query", "window"), [("", 300), ("min_id=5", 900), ("max_id=5", 900)])
def test_no_window_holds_300_requests_even_after_a_rest(monkeypatch, query, window):
    monkeypatch.undo()
    monkeypatch.setattr(mastodon_pace, "time", clock := Clock())
    pace, times = mastodon_pace.Pace(), []
    for number in range(1500):
        clock.sleep(5000 if number == 700 else 0)
        pace.wait(f"/api/v1/timelines/public?{query}")
        times.append(clock.now)
    assert window < min(b - a for a, b in zip(times, times[300:], strict=False)) < 1.1 * window


def test_all_readers_of_a_server_share_its_limits(mastodon, monkeypatch):
    mastodon.windows = {"all": 2, "paged": 6}
    monkeypatch.setattr(mastodon_pace, "WINDOW_SECONDS", 2)
    monkeypatch.setattr(mastodon_pace, "PAGED_WINDOW_SECONDS", 6)

    def read(tag):
        api = mastodon_api.MastodonApi(MastodonSettings(url=mastodon.url))
        for _ in range(80):
            api.page(f"tag/{tag}", min_id="1")
            api.statuses(["1"])

    with ThreadPoolExecutor() as pool:
        list(pool.map(read, "abcd"))
    assert (len(mastodon.asked("/timelines/")), mastodon.throttled) == (320, 0)


@pytest.mark.parametrize("status", [200, 429])
def test_a_limit_that_others_have_spent_is_waited_out_in_full(study, mastodon, status):
    study.source("mastodon", mastodon.url, hashtags=["care"])
    reset = ago(minutes=-14).isoformat()
    headers = [("X-RateLimit-Remaining", 0), ("X-RateLimit-Reset", reset)]
    mastodon.faults.append(Answer(status, [mastodon.post("On nurses")], headers))
    assert study.collect().trouble.wait > 600
    assert len(mastodon.asked("/timelines/")) == 1


@pytest.mark.parametrize("tags", [0, 1, 30])
def test_steady_polling_needs_no_more_pages_than_are_allowed(tags):
    settings = MastodonSettings(poll_seconds=1, hashtags=[f"tag{n}" for n in range(tags)])
    assert 2 * len(settings.timelines) * 900 / settings.interval < 270


def test_a_post_from_the_future_does_not_end_catching_up(study, mastodon):
    post_all(mastodon, numbered(1))
    study.source("mastodon", mastodon.url).collect()
    early = mastodon.post("From a wrong clock, on nurses", time=ago(hours=-5))
    post_all(mastodon, numbered(3, start=1))
    mastodon.faults.append(Answer(200, [early]))
    study.collect()
    assert len(study.texts()) == 5


@pytest.mark.parametrize(("count", "gaps"), [(100, []), (450, ["missed"])])
def test_a_timeline_that_was_empty_is_read_back_to_the_last_poll(study, mastodon, count, gaps):
    study.source("mastodon", mastodon.url, public=False, hashtags=["care"]).collect()
    study.change_cursor(until=ago(days=5).isoformat())
    post_all(mastodon, numbered(count), tags=["care"], time=ago(days=3))
    study.collect()
    assert (len(study.texts()), [gap.reason for gap in study.gaps()]) == (min(count, 400), gaps)


@pytest.mark.filterwarnings("ignore::mastodon.errors.MastodonWarning")
def test_a_timeline_that_closes_while_it_is_read_is_not_up_to_date(study, mastodon, monkeypatch):
    monkeypatch.setattr(mastodon_api, "CLIENT_SECONDS", 0)
    post_all(mastodon, numbered(1))
    collection = study.source("mastodon", mastodon.url).collect()
    mastodon.access = "disabled"
    collection.collect()
    assert study.status()["state"] == "refused"
