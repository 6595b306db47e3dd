import json
import time
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st
from zstandard import ZstdCompressor

from stereometer.collector.live import jetstream as client
from stereometer.collector.live.jetstream_events import Events
from stereometer.config.sources import BlueskySettings
from stereometer.pipeline.pseudonyms import author_pseudonym
from stereometer.records import Deletion
from stereometer.storage import posts
from stereometer.storage.rows import ANY_SOURCE
from tests.live.servers.jetstream import (
    COLLECTION,
    Fault,
    Jetstream,
    account,
    commit,
    dictionary,
    key_at,
    sync,
)
from tests.live.studies import ago, numbered

both_versions = pytest.mark.parametrize("version", [1, 2])


def post_all(server, texts, *, seconds_ago=600, every=1.0):
    return [
        server.post(text, time=ago(seconds=seconds_ago - number * every))
        for number, text in enumerate(texts)
    ]


@both_versions
def test_keeps_posts_that_name_a_group_and_resumes_from_its_cursor(study, jetstream, version):
    study.source("bluesky", jetstream.urls[version])
    post_all(jetstream, ["Nurses are kind.", "Lovely weather", *numbered(20)])
    assert study.collect().added.statements == 1
    jetstream.live_from = None
    post_all(jetstream, numbered(5, start=20), seconds_ago=570)

    assert study.collect().added.posts == 5
    assert study.texts() == sorted(["Nurses are kind.", *numbered(25)])
    assert study.status()["posts_seen"] == 27
    assert study.gaps() == []
    first = {
        1: {"wantedCollections": COLLECTION},
        2: {"collections": COLLECTION, "zstdDictionary": "7"},
    }
    assert jetstream.queries[0] == first[version]
    assert set(jetstream.compressions) == {"deflate" if version == 1 else "zstd"}
    last = {1: jetstream.log[-1].micros - 5_000_000, 2: 1027}[version]
    assert jetstream.queries[-1]["cursor"] == str(last)


@both_versions
def test_disconnects_reordering_and_duplicates_lose_and_double_nothing(study, jetstream, version):
    post_all(jetstream, numbered(200), every=2.5)
    jetstream.faults += [
        Fault(after=42, shuffle=5),
        Fault(status=429),
        Fault(after=63, shuffle=5, repeat=True, end="close"),
        Fault(status=502),
        Fault(after=37, shuffle=5, end="error"),
    ]
    assert study.source("bluesky", jetstream.urls[version]).collect().trouble is None
    assert study.texts() == sorted(numbered(200))
    assert study.gaps() == []


def test_events_that_version_1_dropped_before_it_closed_are_asked_for_again(study, jetstream):
    post_all(jetstream, numbered(20))
    jetstream.faults.append(Fault(after=10, end="close", drop=(8, 9)))
    study.source("bluesky", jetstream.urls[1]).collect()
    assert study.texts() == sorted(numbered(20))


def test_broken_frames_are_counted_and_skipped(study, jetstream):
    junk = ('{"$type": "message", "payl', b"\xff\xfe\xfd", "[]", "[" * 100_000, '{"payload": {}}')
    jetstream.faults.append(Fault(junk=junk))
    jetstream.post("Half an emoji \ud83d for nurses")
    study.source("bluesky", jetstream.root).collect()
    assert study.texts() == ["Half an emoji \ufffd for nurses"]
    assert study.status()["unreadable"] == len(junk)


@both_versions
def test_deleted_posts_and_accounts_leave_and_edits_replace(study, jetstream, version):
    texts = [f"Nurses are {word}." for word in ("kind", "rude", "smart", "lazy")]
    deleted, closed, paused, edited = post_all(jetstream, texts)
    study.source("bluesky", jetstream.urls[version]).collect()
    later = ago(seconds=590)
    jetstream.log += [
        commit(later, *deleted, "delete"),
        account(later, closed[0], "deleted"),
        account(later, paused[0], "deactivated"),
        commit(later, *edited, "update", "Nurses are brave."),
    ]
    study.collect()
    assert study.texts() == ["Nurses are brave.", "Nurses are smart."]
    assert study.rows("SELECT count(*) FROM statements") == [(2,)]


@both_versions
def test_a_reinstated_account_is_read_again(study, jetstream, version):
    did, _ = jetstream.post("Before, on nurses", time=ago(seconds=600))
    study.source("bluesky", jetstream.urls[version]).collect()
    jetstream.log += [account(ago(seconds=500), did, "takendown")]
    study.collect()
    assert study.texts() == []
    jetstream.log += [account(ago(seconds=400), did, None)]
    jetstream.post("After, on nurses", did=did)
    study.collect()
    assert study.texts() == ["After, on nurses"]


def test_a_return_ends_a_takedown_that_had_no_end_but_not_a_forgetting(study, jetstream):
    study.source("bluesky", jetstream.root)
    key = study.folder.key()
    for source, did in (("bluesky", "did:plc:back"), (ANY_SOURCE, "did:plc:forgotten")):
        with study.folder.store.write() as db:
            posts.delete(db, [Deletion(source, "author", author_pseudonym(did, key))])
        jetstream.log.append(account(ago(), did, None))
        jetstream.post(f"On nurses, by {did[8:]}", did=did)
    study.collect()
    assert study.texts() == ["On nurses, by back"]


@pytest.mark.parametrize("runs_end_at", [(), (3,), (4, 5, 6)])
def test_a_resync_removes_only_the_posts_that_are_not_sent_again(study, jetstream, runs_end_at):
    did, old, recent, synced = "did:plc:a", ago(days=3), ago(hours=2), ago(hours=1)
    events = [
        commit(old, did, key_at(old), text="Old, on nurses"),
        commit(recent, did, "gone", text="Gone, on nurses"),
        commit(recent, did, "recent", text="Recent, on nurses"),
        sync(synced, did),
        commit(synced, did, key_at(old), text="Old, on nurses", created=old),
        commit(ago(minutes=59), "did:plc:b", "other", text="Another's, on nurses"),
        commit(ago(minutes=58), did, "recent", text="Recent, on nurses", created=recent),
        commit(ago(), did, "new", text="New, on nurses"),
    ]
    study.source("bluesky", jetstream.root)
    for end in (*runs_end_at, None):
        jetstream.log[:] = events[:end]
        assert study.collect().trouble is None
    assert dict(study.rows("SELECT text, created_at FROM posts")) == {
        "Old, on nurses": old,
        "Recent, on nurses": recent,
        "Another's, on nurses": events[5].time,
        "New, on nurses": events[7].time,
    }
    assert jetstream.queries[-1]["cursor"] == "1008"


@pytest.mark.parametrize("runs_end_at", [(), (4,), (4, 7)])
def test_a_slow_resync_loses_no_post_and_moves_none(study, jetstream, runs_end_at):
    did, old, recent, late = "did:plc:a", ago(days=30), ago(hours=2), ago(minutes=20)
    made = {key_at(old): old, "old": old, "recent": recent, "deleted": recent}

    def sent(key, time):
        return commit(time, did, key, text=f"Nurses are kind, {key}.", created=made[key])

    events = [
        *(sent(key, time) for key, time in made.items()),
        sync(ago(hours=1), did),
        commit(ago(minutes=50), "did:plc:b", "other", text="Nothing"),
        commit(ago(minutes=40), did, "deleted", "delete"),
        *(sent(key, late) for key in made),
        commit(late, did, "imported", text="Nurses are rude.", created=old),
        commit(ago(), "did:plc:b", "last", text="Nothing"),
    ]
    study.source("bluesky", jetstream.root)
    for end in (*runs_end_at, None):
        jetstream.log[:] = events[:end]
        assert study.collect().trouble is None
        assert end != 7 or study.texts() == []
    del made["deleted"]
    assert dict(study.rows("SELECT text, created_at FROM posts")) == {
        f"Nurses are kind, {key}.": time for key, time in made.items()
    }
    assert sorted(study.rows("SELECT created_at FROM statements")) == [(old,), (old,), (recent,)]
    assert study.rows("FROM statements WHERE period <> strftime(created_at, '%G-W%V')") == []


def test_backdated_and_resent_posts_stay_out_of_the_current_period(study, jetstream):
    first = ago(days=9)
    did, key = jetstream.post("Sent twice, on nurses", time=first)
    jetstream.post("Imported, on nurses", created=datetime(2011, 5, 1, tzinfo=UTC))
    jetstream.log.append(commit(ago(), did, key, text="Sent twice, on nurses", created=first))
    jetstream.post("From a wrong clock, on nurses", created=ago(days=-300))
    study.source("bluesky", jetstream.root).collect()
    assert dict(study.rows("SELECT text, created_at FROM posts")) == {
        "Sent twice, on nurses": first,
        "From a wrong clock, on nurses": jetstream.log[-1].time,
    }


@both_versions
def test_time_that_cannot_be_replayed_is_a_gap(study, jetstream, version):
    jetstream.post("Before, on nurses", time=ago(days=7))
    study.source("bluesky", jetstream.urls[version]).collect()
    jetstream.post("Lost, on nurses", time=ago(days=4))
    jetstream.post("Still kept, on nurses", time=ago(hours=35))
    jetstream.kept_from, jetstream.live_from = 2, None
    study.collect()
    study.collect()

    assert study.texts() == ["Before, on nurses", "Still kept, on nurses"]
    (gap,) = study.gaps()
    assert (gap.reason, gap.filled) == ("missed", False)
    assert (gap.started_at, gap.ended_at) == (jetstream.log[0].time, jetstream.log[2].time)


def test_another_server_is_resumed_by_time(study, jetstream):
    post_all(jetstream, numbered(10))
    study.source("bluesky", jetstream.root).collect()
    with Jetstream(jetstream.log, first_seq=7) as other:
        other.close_at_end, other.live_from = True, None
        post_all(other, numbered(10, start=10), seconds_ago=580)
        study.source("bluesky", other.root).collect()
    assert study.texts() == sorted(numbered(20))
    assert other.queries[-1]["cursor"] == "26"


def test_an_outage_is_a_gap_that_replay_fills(study, jetstream):
    post_all(jetstream, numbered(3))
    study.source("bluesky", jetstream.root).collect()
    jetstream.down = True
    post_all(jetstream, numbered(3, start=3), seconds_ago=590)
    assert "503" in str(study.collect().trouble)
    study.collect()
    assert study.status()["state"] == "outage"

    jetstream.down = False
    study.collect()
    assert study.texts() == sorted(numbered(6))
    assert [(gap.reason, gap.filled) for gap in study.gaps()] == [("outage", True)]
    assert study.status()["state"] == "stopped"


def test_a_stream_of_only_deletions_is_silent(study, jetstream, open_stream):
    jetstream.log += [commit(ago(), "did:plc:a", f"key{n}", "delete") for n in range(5)]
    study.source("bluesky", jetstream.root, silence_seconds=0.5).collect()
    study.collect()
    assert study.open_gap().reason == "silent"

    jetstream.close_at_end = True
    jetstream.post("At last, on nurses")
    study.source("bluesky", jetstream.root).collect()
    assert study.open_gap() is None


@both_versions
def test_a_bare_address_finds_the_version_that_the_server_has(study, jetstream, version):
    jetstream.versions = {version}
    post_all(jetstream, numbered(3))
    assert study.source("bluesky", jetstream.root + "/").collect().trouble is None
    assert study.texts() == numbered(3)


@both_versions
def test_a_pasted_address_hides_no_deletion_and_its_cursor_is_used_once(study, jetstream, version):
    _, (did, _), _ = post_all(jetstream, numbered(3), every=60)
    jetstream.log.append(account(ago(), did, "deleted"))
    jetstream.live_from = None
    start = str(jetstream.log[1].micros)
    pasted = f"/?wantedCollections={COLLECTION}&kinds=commit&cursor={start}"
    study.source("bluesky", jetstream.urls[version] + pasted).collect()
    assert study.texts() == numbered(1, start=2)
    assert [query["cursor"] == start for query in jetstream.queries] == [True, False]


@pytest.mark.parametrize(("version", "given"), [(1, None), (2, None), (2, 7)])
def test_a_server_that_does_not_compress_is_read_too(study, jetstream, version, given):
    jetstream.dictionary_id, jetstream.given_id = None, given
    post_all(jetstream, numbered(3))
    assert study.source("bluesky", jetstream.urls[version]).collect().trouble is None
    assert (study.texts(), set(jetstream.compressions)) == (numbered(3), {None})


def test_a_retired_dictionary_is_replaced(jetstream):
    settings = BlueskySettings(url=jetstream.root)
    source = client.Jetstream("bluesky", settings, stop=Event(), once=True)
    list(source.read({}))
    jetstream.dictionary_id = jetstream.given_id = 8
    list(source.read({}))
    assert [query["zstdDictionary"] for query in jetstream.queries] == ["7", "7", "8"]


@pytest.mark.parametrize("content", [b"With another dictionary", b"Too large" * 2**20], ids=len)
def test_after_a_frame_that_cannot_be_unpacked_the_stream_is_read_plain(study, jetstream, content):
    packer = ZstdCompressor(dict_data=dictionary(8 if len(content) < 100 else 7))
    jetstream.faults.append(Fault(junk=(packer.compress(content),)))
    post_all(jetstream, numbered(3))
    assert study.source("bluesky", jetstream.root).collect().trouble is None
    assert (study.texts(), jetstream.compressions[:2]) == (numbered(3), ["zstd", None])


def test_a_wrong_address_is_named(study, jetstream):
    trouble = study.source("bluesky", jetstream.root + "/feed").collect().trouble
    assert trouble.reason == "refused"
    assert "404" in str(trouble)


class EndlessLog:
    def __len__(self):
        return 10**9

    def __getitem__(self, index):
        return commit(ago(), "did:plc:a", f"key{index}", text="On and on")


@pytest.fixture
def endless(monkeypatch):
    """The updates of a single run, from a server that always has more."""
    monkeypatch.setattr(client, "UPDATE_SECONDS", 0.1)
    monkeypatch.setattr(client, "MAX_UPDATE_ITEMS", 50)
    with Jetstream(EndlessLog()) as server:
        settings = BlueskySettings(url=server.root)
        source = client.Jetstream("bluesky", settings, stop=Event(), once=True)
        with closing(source.read({})) as updates:
            yield updates


def test_updates_are_bounded_and_slow_commits_do_not_starve_them(endless):
    sizes = []
    for update in islice(endless, 8):
        sizes.append(len(update.items))
        time.sleep(2 * client.UPDATE_SECONDS)
    assert 1 < max(sizes) <= 50


def test_a_single_run_ends_though_the_stream_does_not(endless, monkeypatch):
    monkeypatch.setattr(client, "QUIET_SECONDS", 0.2)
    assert list(endless)[-1].caught_up


_KEYS = "payload $type time time_us seq did commit account collection rkey record text operation"
_VALUES = st.sampled_from([COLLECTION, "error", "x#info", "2026-01-01T00:00:00Z", 17 * 10**14])
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | _VALUES,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_KEYS.split()), inner)
    ),
)


@given(st.lists(_JSON, max_size=4))
def test_no_frame_stops_the_stream_or_spoils_the_cursor(frames):
    events = Events("bluesky", "here", {})
    for frame in frames:
        events.take(json.dumps(frame).encode())
    cursor = json.loads(json.dumps(events.flush(caught_up=False).cursor))
    resumed = Events("bluesky", "here", cursor)
    assert resumed.positions(by_sequence=True) == events.positions(by_sequence=True)
