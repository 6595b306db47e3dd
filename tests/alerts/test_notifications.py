import email
import email.policy
import json
import logging
import socket
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from aiosmtpd.controller import Controller

from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.notifications import deliver, queue_news
from stereometer.jobs.refresh import refresh, stamps
from stereometer.records import Deletion
from stereometer.records.alerts import Shift
from stereometer.records.live import Gap
from stereometer.reports.notifications import VARIABLE, targets
from stereometer.storage import gaps, posts
from tests.alerts.planting import HOSTILE, PASTED, after_week, new_study, plant, said, weeks
from tests.alerts.test_alerting import alerts
from tests.studies import edit_settings


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.attempts += 1
        if self.server.status == 200:
            self.server.messages.append(message)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def hook(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.status, server.attempts, server.messages = 200, 0, []
        server.url = f"json://user:hunter2@127.0.0.1:{server.server_port}/sesame"
        monkeypatch.setenv(VARIABLE, server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def mailbox(hook, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    box = Mailbox()
    server = Controller(box, hostname="127.0.0.1", port=port)
    server.start()
    url = f"mailto://127.0.0.1:{port}?from=monitor@example.org&to=team@example.org"
    monkeypatch.setenv(VARIABLE, f"{hook.url} {url}")
    yield box
    server.stop()


def watched(path, **options):
    """A study whose monitor started during week 6, in which a shift came."""
    folder = new_study(path, **options)
    plant(folder, weeks(range(6)) + weeks([6], HOSTILE))
    tick(folder, after_week(5))
    return folder


def tick(folder, now):
    """A turn of a monitor that has just been restarted."""
    folder = StudyFolder.open(folder.path)
    queue_news(folder, now=now)
    deliver(folder, now=now)


def test_each_target_gets_an_alert_once_though_one_is_down_for_a_while(
    tmp_path, hook, mailbox, caplog
):
    caplog.set_level(logging.INFO)
    study, hook.status = watched(tmp_path), 503
    tick(study, after_week(6))
    tick(study, after_week(6, seconds=15))
    assert (hook.attempts, len(mailbox)) == (1, 1)
    hook.status = 200
    for days in (40, 41):
        tick(study, after_week(6, days=days))
    [message], [mail] = hook.messages, mailbox
    assert mail["Subject"] == message["title"]
    assert message["title"].endswith("shift (nurses, bluesky, 2024-W07)")
    assert "95% interval" in message["message"]
    assert "Could not notify target 1 (JSON)" in caplog.text
    for secret in ("hunter2", "sesame"):
        assert secret not in caplog.text
        assert secret.encode() not in study.store.path.read_bytes()


def test_a_message_carries_the_brief_if_asked_and_arrives_even_if_that_is_refused(
    tmp_path, hook, mailbox
):
    study, hook.status = watched(tmp_path), 415
    edit_settings(study, "attach_brief = false", "attach_brief = true")
    for minutes in (0, 1):
        tick(study, after_week(6, minutes=minutes))
    [brief] = mailbox[0].iter_attachments()
    assert brief.get_filename() == "brief-2024-W07.html"
    page = brief.get_payload(decode=True).decode()
    assert "Nurses were described as colder" in page
    assert "nurses are" not in page.lower()
    hook.status = 200
    tick(study, after_week(6, minutes=3))
    assert [message["attachments"] for message in hook.messages] == [[]]


def test_a_groups_name_stays_text_in_a_mail(tmp_path, mailbox):
    tick(watched(tmp_path, group="<b>é\nBcc: x@example.org"), after_week(6))
    [mail] = mailbox
    assert mail["Bcc"] is None
    assert mail.get_content_type() == "text/plain"
    assert "<b>é" in mail.get_content()


def test_listing_alerts_notifies_nobody_and_does_not_stop_the_monitor_doing_so(tmp_path, hook):
    study = watched(tmp_path)
    refresh(study, ["alerts"], now=after_week(6))
    deliver(study, now=after_week(6))
    assert hook.messages == []
    tick(study, after_week(6))
    assert len(hook.messages) == 1


@pytest.mark.parametrize(("days", "messages"), [(10, 1), (60, 0)])
def test_after_downtime_only_recent_periods_are_news(tmp_path, hook, days, messages):
    tick(watched(tmp_path), after_week(6, days=days))
    assert len(hook.messages) == messages


def test_replayed_archives_notify_nobody(tmp_path, hook):
    study = new_study(tmp_path)
    plant(study, weeks(range(6)) + weeks([6], HOSTILE))
    tick(study, after_week(6))
    plant(study, weeks(range(7), source="archive") + weeks([7], HOSTILE, source="archive"))
    tick(study, after_week(7))
    assert hook.attempts == 0


def test_late_posts_notify_nobody(tmp_path, hook):
    study = watched(tmp_path)
    tick(study, after_week(6))
    plant(study, [said(6, f"bot{n}", "cruel", text=PASTED) for n in range(20)])
    tick(study, after_week(6, hours=1))
    assert len(hook.messages) == 1


def test_a_release_that_judges_past_periods_anew_notifies_nobody(tmp_path, hook, monkeypatch):
    study = watched(tmp_path)
    tick(study, after_week(6))
    monkeypatch.setitem(stamps._METHODS, "shifts", 99)
    monkeypatch.setattr(Shift, "kind", "thread")
    tick(study, after_week(6, hours=1))
    [event] = alerts(study, after_week(6, hours=1))["event"]
    assert event.startswith("thread/")
    assert len(hook.messages) == 1


def test_an_alert_withdrawn_before_it_could_be_sent_is_not_sent(tmp_path, hook):
    study, hook.status = watched(tmp_path), 500
    tick(study, after_week(6))
    with study.store.write() as db:
        posts.delete(db, [Deletion("bluesky", "post", each[0].id) for each in weeks([6], HOSTILE)])
    hook.status = 200
    tick(study, after_week(6, hours=1))
    assert hook.messages == []


def test_an_outage_is_notified_once_and_the_shift_behind_it_when_it_is_filled(tmp_path, hook):
    study, start = watched(tmp_path), after_week(5, days=1)
    with study.store.write() as db:
        gaps.add(db, "bluesky", Gap("outage", start, None, "No answer."))
    tick(study, start + timedelta(minutes=1))
    assert hook.messages == []
    tick(study, start + timedelta(minutes=10))
    tick(study, after_week(6))
    with study.store.write() as db:
        gaps.close(db, "bluesky", at=after_week(6, hours=1))
        gaps.fill(db, "bluesky", start=start, end=after_week(6, hours=1))
    tick(study, after_week(6, hours=2))
    trouble, shift = (message["title"] for message in hook.messages)
    assert "source in trouble" in trouble
    assert "shift" in shift


def test_the_test_message_reports_each_target(tmp_path, hook, mailbox, cli):
    study, hook.status = new_study(tmp_path), 401
    result = cli("alerts", "--test", "--study", study.path, code=1)
    assert "Could not reach target 1 (JSON)" in result.stderr
    assert "Sent a test message to target 2" in result.stderr
    assert "hunter2" not in result.stderr
    assert mailbox[0]["Subject"].endswith("test message")


@pytest.mark.parametrize("url", ["hunter2", "nosuch://hunter2@127.0.0.1", "json://[hunter2"])
def test_a_bad_url_is_named_by_its_place_only(monkeypatch, caplog, url):
    monkeypatch.setenv(VARIABLE, f"json://127.0.0.1/hook, {url}")
    with pytest.raises(StereometerError, match="URL 2 in") as error:
        targets()
    assert "hunter2" not in str(error.value) + caplog.text
