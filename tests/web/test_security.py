import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import requests

from stereometer.errors import warn_caller
from stereometer.web import current
from stereometer.web.app import create_app
from stereometer.web.security import Gate
from tests.web.conftest import Client


def test_serve_prints_its_address_first_and_never_logs_the_token(tmp_path):
    command = [sys.executable, "-m", "stereometer", "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job would pass on its deafness to Ctrl-C.
    hears = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=tmp_path, **pipes, **hears) as process:
        try:
            address = process.stdout.readline().strip()
            with requests.Session() as session:
                session.trust_env = False
                page = session.get(address, timeout=120)
        finally:
            process.send_signal(signal.SIGINT)
        rest = "".join(process.communicate())
    assert urlsplit(address).hostname == "127.0.0.1"
    assert (page.status_code, process.returncode) == (200, 0)
    assert "token" not in page.url
    assert address.partition("token=")[2] not in rest + page.text


def test_a_taken_port_is_a_clear_error(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--port", port, "--no-browser", cwd=tmp_path, code=1)
    assert f"Port {port} is taken" in result.stderr


def test_every_page_needs_the_token(app, reported):
    stranger = Client(app.server)
    rules = [r for r in app.server.app.url_map.iter_rules() if "." in r.endpoint]
    for rule in rules:
        for method in rule.methods & {"GET", "POST"}:
            answer = stranger.request(method, rule.rule, params={"token": "wröng"})
            assert answer.status_code == 403, rule
            assert reported.path.name not in answer.text


def test_the_token_moves_into_a_cookie_named_for_the_port_in_use(app):
    token = app.server.address.partition("?")[2]
    tunnel = {"Host": "localhost:9001"}
    answer = Client(app.server).get(f"/?a=b&{token}", headers=tunnel, allow_redirects=False)
    assert answer.headers["Location"] == "/?a=b"
    cookie, *flags = answer.headers["Set-Cookie"].split("; ")
    assert cookie.startswith("stereometer-9001=")
    assert {"HttpOnly", "SameSite=Strict"} <= set(flags)
    headers = tunnel | {"Cookie": cookie, "Origin": "http://localhost:9001"}
    assert Client(app.server).get("/", headers=headers, allow_redirects=False).status_code < 400


def test_the_address_given_to_the_browser_works_once(app):
    address = app.server.address_for_once()
    assert [Client(app.server).get(address).status_code for _ in range(2)] == [200, 403]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": "null", "Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"},
    ],
    ids=str,
)
def test_another_host_or_origin_is_refused_even_with_the_token(app, headers):
    assert app.get(app.server.address, headers=headers).status_code == 403
    assert app.post("/", headers=headers).status_code == 403


@pytest.mark.parametrize("path", ["/", "/nowhere", "/static/app.js"])
def test_every_answer_has_the_strict_headers(app, path):
    headers = app.get(path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")


def test_a_browsers_own_form_is_let_in(app, browse):
    page = browse(app)
    with page.expect_navigation() as navigation:
        page.evaluate("""() => {
            const form = document.body.appendChild(document.createElement("form"));
            Object.assign(form, {method: "post", action: "/"}).submit();
        }""")
    assert navigation.value.status == 405


def test_a_broken_study_is_explained(serve, folder):
    client = serve(folder.path)
    (folder.path / "study.toml").write_text("period = <b>", "utf-8")
    answer = client.get("/")
    assert answer.status_code == 409
    assert "study.toml" in answer.text


@pytest.mark.parametrize(
    ("back", "reached"),
    [("/a?b=c#d", "/a?b=c#d"), ("//example.org", "/"), ("/\t/example.org", "/"), ("x:y", "/")],
)
def test_a_form_returns_to_one_of_our_pages_and_its_warnings_show_once(tmp_path, back, reached):
    gate = Gate()
    flask = create_app(tmp_path, gate)

    @flask.post("/act")
    def act():
        warn_caller(["<b> was left out"])
        return current.go_back()

    client = flask.test_client()
    client.get(f"/?token={gate.token}")
    assert client.post("/act", data={"back": back}).location == reached
    assert ["&lt;b&gt; was left out" in client.get("/none").text for _ in range(2)] == [True, False]
