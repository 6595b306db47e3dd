"""A source that is behind is not up to date, whatever stops it."""

from datetime import timedelta

import pytest

from stereometer.collector.live import jetstream as client
from stereometer.jobs.ingest import monitor
from stereometer.jobs.publish.notifications import queue_news
from stereometer.periods import Period
from tests.live.servers.jetstream import Fault
from tests.live.servers.web import Answer
from tests.live.studies import ago, numbered


@pytest.fixture
def backlog(study, open_stream, monkeypatch):
    """Five posts of one day, long past its retention, and one of the present."""
    monkeypatch.setattr(client, "QUIET_SECONDS", 0.2)
    monkeypatch.setattr(client, "UPDATE_SECONDS", 0.2)
    day = Period.containing(ago(days=4), "day")
    for hour, text in enumerate(numbered(5)):
        open_stream.post(text, time=day.start + timedelta(hours=hour))
    open_stream.post("Just now, on nurses")
    study.settings |= {"period": "day", "retention_days": 1}
    study.source("bluesky", open_stream.root)
    return open_stream


def frozen(study):
    return study.rows("SELECT count(*) FROM frozen")[0][0]


def test_a_stall_is_waited_out(study, backlog):
    backlog.faults.append(Fault(after=2, end="pause", seconds=1.5))
    assert study.collect().trouble is None
    assert (len(study.texts()), study.gaps()) == (6, [])


@pytest.mark.parametrize(
    "faults",
    [
        [Fault(after=2, end="stall")],
        [Fault(after=2, end="close"), Fault(after=0, end="close")],
        [Fault(after=2), *[Fault(status=503)] * 3],
        [Fault(after=2), Fault(status=403)],
    ],
    ids=["stall", "close", "outage", "refusal"],
)
def test_stopping_short_is_a_gap_from_there_and_freezes_nothing(
    study, backlog, monkeypatch, faults
):
    backlog.faults += faults
    with monkeypatch.context() as patch:
        patch.setattr(client, "STALL_SECONDS", 2)
        monitor.run(study.folder, once=True)
    assert study.open_gap().started_at == backlog.log[1].time
    assert study.status()["read_until"] == backlog.log[1].time.isoformat()
    assert (study.texts(), frozen(study)) == (numbered(2), 0)

    assert monitor.run(study.folder, once=True).posts == 4
    assert ([gap.filled for gap in study.gaps()], frozen(study)) == ([True], 1)


def test_gaps_on_the_way_to_the_present_are_all_filled(study, backlog):
    refused, down = [Fault(status=403)], [Fault(status=503)] * 4
    for faults in ([Fault(after=2), *refused], [Fault(after=3), *refused], down, []):
        backlog.faults += faults
        study.collect()
    found = [(gap.reason, gap.filled) for gap in study.gaps()]
    assert found == [("refused", True), ("refused", True), ("outage", True)]
    assert study.gaps()[1].started_at == backlog.log[3].time


def test_a_source_that_stays_stuck_holds_up_retention_for_a_week(study, backlog):
    backlog.faults += [Fault(after=2), Fault(status=403), Fault(status=403)]
    study.collect()
    study.change_cursor("stuck", since=ago(days=8).isoformat())
    monitor.run(study.folder, once=True)
    assert frozen(study) == 1


@pytest.mark.parametrize("name", ["x", "mastodon"])
def test_a_polled_sources_gap_starts_at_its_last_whole_poll(study, name, request):
    server = request.getfixturevalue(name)
    server.post("Nurses are kind.")
    study.source(name, server.url).collect()
    study.change_cursor(until=(stopped := ago(hours=20)).isoformat())
    server.faults += [Answer(503, {})] * 4
    study.collect()
    assert study.open_gap().started_at == stopped
    study.collect()
    assert [gap.filled for gap in study.gaps()] == [True]


def test_a_period_is_not_announced_until_it_has_been_read(study, jetstream):
    study.settings["period"] = "day"
    study.source("bluesky", jetstream.root)
    queue_news(study.folder, now=ago(days=5))
    position = ago(days=3)
    study.change_cursor(reached=position.isoformat())
    queue_news(study.folder, now=ago())
    [(latest,)] = study.rows("SELECT max(period) FROM announced")
    assert latest == Period.containing(position, "day").shifted(-1).id
