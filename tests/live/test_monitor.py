import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from stereometer import Study
from stereometer.cli.run import _stop_on_signals
from stereometer.errors import StereometerError
from stereometer.jobs.ingest import monitor
from stereometer.jobs.ingest.forgetting import forget
from stereometer.periods import Period
from stereometer.pipeline.measuring import Measurer
from stereometer.storage import cursors
from stereometer.storage.store import StorageError
from tests.live.servers.jetstream import Fault, commit
from tests.live.servers.web import Answer
from tests.live.servers.x import TOKEN
from tests.live.studies import ago, numbered, wait_for

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def all_bytes(study):
    return b"".join(path.read_bytes() for path in study.path.rglob("*") if path.is_file())


@contextmanager
def in_a_thread(study):
    stop = Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(monitor.run, study.folder, stop=stop)
        try:
            yield running
        finally:
            stop.set()


@contextmanager
def in_a_process(study):
    command = [sys.executable, "-m", "stereometer", "run", "--study", study.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@posix_only
def test_a_running_monitor_shares_its_study_survives_a_kill_and_stops_cleanly(
    study, jetstream, open_stream, x
):
    study.source("bluesky", jetstream.root).source("x", x.url)
    x.post("Nurses are rude.", author="8675309")
    for text in ["Nurses are kind.", *numbered(10)]:
        jetstream.post(text, did="did:plc:secretname")
    with in_a_process(study) as first:
        wait_for(lambda: len(study.texts()) == 12)
        status = Study(study.path).status()
        assert (status["posts"], status["statements"]) == (12, 2)
        assert status["sources"][0]["state"] != "stopped"
        assert len(Study(study.path).table("statements")) == 2
        assert all(page.exists() for page in Study(study.path).report())
        with pytest.raises(StereometerError, match=f"already running.*process {first.pid}"):
            monitor.run(study.folder, once=True)
        jetstream.live_from = None
        jetstream.post("Just before the kill, on nurses")

    jetstream.post("While it was down, on nurses")
    with in_a_process(study) as second:
        wait_for(lambda: len(study.texts()) == 14)
        second.send_signal(signal.SIGTERM)
        log = second.communicate(timeout=120)[1]
    assert second.returncode == 0
    assert "Stopping" in log
    assert "ERROR" not in log
    assert study.status()["posts_seen"] == 13
    kept = all_bytes(study)
    for secret in (TOKEN, "secretname", "8675309"):
        assert secret not in log
        assert secret.encode() not in kept
    assert "on nurses" not in log


def test_ctrl_c_asks_to_stop_and_a_second_one_does_not_wait():
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        stop = _stop_on_signals()
        signal.raise_signal(signal.SIGINT)
        assert stop.wait(120)
        assert signal.getsignal(signal.SIGINT) == signal.SIG_DFL
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def test_one_failing_source_stops_no_other_and_raises_an_alert(
    study, jetstream, x, cli, monkeypatch
):
    monkeypatch.setenv("X_BEARER_TOKEN", "expired")
    study.source("x", x.url).source("bluesky", jetstream.root)
    jetstream.post("A post on nurses")
    assert "refused the token" in cli("run", "--once", "--study", study.path, code=3).stderr
    assert study.texts() == ["A post on nurses"]
    assert study.rows("SELECT source, kind FROM alerts") == [("x", "source")]

    del study.settings["sources"]["x"]
    assert monitor.run(study.save().folder, once=True).failed_sources == ()
    assert study.rows("SELECT count(*) FROM gaps WHERE ended_at IS NULL") == [(0,)]


def test_after_downtime_each_period_is_reported_once_and_again_after_a_deletion(study, jetstream):
    jetstream.post("Nurses are kind.", time=ago(days=22))
    names = jetstream.post("Nurses are rude. Good night, Zebedee.", time=ago(days=15))
    study.source("bluesky", jetstream.root)
    assert monitor.run(study.folder, once=True) == monitor.MonitorRun(2, 2, (), (), False)
    pages = [
        study.folder.reports / f"{Period.containing(event.time, 'week').id}.html"
        for event in jetstream.log
    ]
    written, before = [page.stat().st_mtime_ns for page in pages], pages[1].read_text("utf-8")
    monitor.run(study.folder, once=True)
    assert [page.stat().st_mtime_ns for page in pages] == written

    jetstream.log.append(commit(ago(), *names, "delete"))
    monitor.run(study.folder, once=True)
    assert pages[1].read_text("utf-8") != before
    assert b"Zebedee" not in all_bytes(study)


def test_upkeep_waits_for_catching_up_and_a_slow_or_failing_job_stops_nothing(
    study, jetstream, open_stream, monkeypatch, caplog
):
    stored_at_report, release, expired = [], Event(), Event()

    def slow_report(folder, *, now):
        stored_at_report.append(len(study.texts()))
        release.wait(120)
        raise KeyError("words of a post")

    monkeypatch.setattr(monitor, "write_due_reports", slow_report)
    monkeypatch.setattr(monitor, "expire", lambda folder, now: expired.set())
    jetstream.faults += [Fault(after=5), Fault(after=5)]
    for number, text in enumerate(numbered(20)):
        jetstream.post(text, time=ago(hours=19 - number, seconds=-600))
    with in_a_thread(study.source("bluesky", jetstream.root)) as running:
        assert wait_for(lambda: stored_at_report) == [20]
        jetstream.post("During the report, on nurses")
        wait_for(lambda: len(study.texts()) == 21)
        release.set()
        wait_for(expired.is_set)
    assert running.result().failed_jobs == ("reports",)
    assert "KeyError" in caplog.text
    assert "words of a post" not in caplog.text


def test_upkeep_goes_on_without_a_slow_source_but_freezes_nothing(study, x, monkeypatch):
    done = []
    monkeypatch.setattr(monitor, "_CATCH_UP_SECONDS", 1)
    for job in ("expire", "erase_leftovers"):
        monkeypatch.setattr(monitor, job, lambda folder, now, job=job: done.append(job))
    x.faults.append(Answer(429, {}, [("x-rate-limit-reset", 2**40)]))
    with in_a_thread(study.source("x", x.url)):
        assert wait_for(lambda: done) == ["erase_leftovers"]


def test_a_stalled_connection_is_a_gap_and_is_replaced(study, jetstream, open_stream):
    jetstream.faults.append(Fault(after=2, end="stall"))
    for text in numbered(5):
        jetstream.post(text)
    with in_a_thread(study.source("bluesky", jetstream.root, silence_seconds=1.5)):
        wait_for(lambda: study.texts() == numbered(5) and study.gaps()[0].filled)
    assert study.gaps()[0].reason == "silent"


def test_a_batch_that_cannot_be_written_is_read_again(study, jetstream, monkeypatch):
    put, failures = cursors.put, [StorageError("No space left on device.")] * 2

    def put_unless_full(*arguments):
        if failures:
            raise failures.pop()
        put(*arguments)

    jetstream.post("Before, on nurses")
    study.source("bluesky", jetstream.root).collect()
    monkeypatch.setattr(cursors, "put", put_unless_full)
    jetstream.post("During, on nurses")
    assert study.collect().added.posts == 1
    assert (len(study.texts()), study.status()["posts_seen"]) == (2, 2)


@posix_only
def test_a_full_disk_loses_nothing(study, jetstream):
    import resource

    jetstream.post("Before, on nurses")
    study.source("bluesky", jetstream.root).collect()
    for text in numbered(300):
        jetstream.post(text)
    # Python ignores the signal for this limit, so a write past it fails as on a full disk.
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, usual[1]))
    try:
        trouble = study.collect().trouble
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "disk" in str(trouble)
    assert study.texts() == ["Before, on nurses"]
    study.collect()
    assert (len(study.texts()), study.status()["posts_seen"]) == (301, 301)


@pytest.mark.parametrize(("breaks_on", "stored"), [("poison", 2), ("nurses", 0)])
def test_a_post_that_breaks_the_pipeline_is_skipped_unless_all_do(
    study, jetstream, monkeypatch, breaks_on, stored
):
    measure = Measurer.measure

    def fragile(self, items):
        if any(breaks_on in item.text for item in items):
            raise IndexError
        return measure(self, items)

    monkeypatch.setattr(Measurer, "measure", fragile)
    for text in ("First, on nurses", "poison for nurses", "Last, on nurses"):
        jetstream.post(text)
    trouble = study.source("bluesky", jetstream.root).collect().trouble
    assert (len(study.texts()), trouble is None) == (stored, stored > 0)


def test_a_forgotten_status_leaves_no_id_that_leads_to_it(study, mastodon):
    status = mastodon.post("Nurses are kind.")
    study.source("mastodon", mastodon.url).collect()
    assert study.rows("SELECT local_id FROM local_ids") == [(status["id"],)]
    forget(study.folder, post_ids=[status["uri"]], authors=[], now=ago())
    assert study.rows("FROM local_ids") == []
