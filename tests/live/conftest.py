from datetime import timedelta

import pytest

from stereometer.collector.live import jetstream as client
from stereometer.collector.live import mastodon_pace, x_search
from stereometer.collector.live.jetstream import LIVE_LAG
from stereometer.jobs.ingest.live import deletions, retries
from tests.live.servers.jetstream import Jetstream
from tests.live.servers.mastodon import Mastodon
from tests.live.servers.x import TOKEN, X
from tests.live.studies import LiveStudy


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    # A busy machine must not pass for a quiet server.
    monkeypatch.setattr(client, "QUIET_SECONDS", 60)
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(deletions, "PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(x_search, "ARCHIVE_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(mastodon_pace, "WINDOW_SECONDS", 1)
    monkeypatch.setattr(mastodon_pace, "PAGED_WINDOW_SECONDS", 3)
    mastodon_pace.pace_of.cache_clear()
    monkeypatch.setenv("X_BEARER_TOKEN", TOKEN)
    for name in ("MASTODON_ACCESS_TOKEN", "STEREOMETER_NOTIFY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def study(tmp_path):
    return LiveStudy(tmp_path / "study")


@pytest.fixture
def jetstream(monkeypatch):
    """A Jetstream whose log need not reach the present."""
    monkeypatch.setattr(client, "LIVE_LAG", timedelta(days=30))
    with Jetstream() as server:
        server.close_at_end = True  # spares a test the wait for quiet
        yield server


@pytest.fixture
def open_stream(jetstream, monkeypatch):
    """A Jetstream that stays connected at the end of its log, as a real one does."""
    monkeypatch.setattr(client, "UPDATE_SECONDS", 1)
    monkeypatch.setattr(client, "LIVE_LAG", LIVE_LAG)
    jetstream.close_at_end = False
    return jetstream


@pytest.fixture
def x():
    with X() as server:
        yield server


@pytest.fixture
def mastodon():
    with Mastodon() as server:
        yield server
