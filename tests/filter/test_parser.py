"""The model's arrival, from a local server and a stand-in for micromamba."""

import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from stereometer.errors import StereometerError
from stereometer.pipeline.filter import parser, parser_download
from stereometer.pipeline.filter.parser import (
    DEFAULT_PARSER,
    ensure_parser,
    load_parser,
    parser_identity,
)

META = '{"lang": "en", "name": "core_web_sm", "version": "3.8.0"}'
INSTALLS = f"""
while [ "$1" != --prefix ]; do shift; done
folder="$2/lib/en_core_web_sm/en_core_web_sm-3.8.0"
/bin/mkdir -p "$folder" && : > "$folder/config.cfg"
echo '{META}' > "$folder/meta.json"
"""
FAILS = "echo 'the channel is blocked' >&2; exit 1"


def wheel(folder="en_core_web_sm/en_core_web_sm-3.8.0"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(f"{folder}/config.cfg", "")
        archive.writestr(f"{folder}/meta.json", META)
    return data.getvalue()


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, body = self.server.answer
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """spaCy's download site, for a machine with no model, no pip and nothing on its PATH."""
    monkeypatch.setattr(parser, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(parser.importlib.util, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", str(tmp_path))
    with HTTPServer(("127.0.0.1", 0), Releases) as server:
        server.asked, server.answer = [], (200, wheel())
        monkeypatch.setattr(parser_download, "RELEASES", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def program(path, script):
    path.write_text(f'#!/bin/sh\necho "$@" >> "{path}.calls"\n{script}')
    path.chmod(0o755)


def test_the_model_comes_once_and_needs_no_installer(site, tmp_path, caplog):
    assert ensure_parser(DEFAULT_PARSER) == tmp_path / "cache" / "en_core_web_sm-3.8.0"
    assert parser_identity(DEFAULT_PARSER) == "en_core_web_sm 3.8.0"
    assert site.asked == ["/en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl"]
    assert caplog.text.count("Fetching spaCy's English model") == 1


def test_conda_forge_is_tried_first(site, tmp_path):
    program(tmp_path / "micromamba", INSTALLS)
    assert parser_identity(DEFAULT_PARSER) == "en_core_web_sm 3.8.0"
    [call] = (tmp_path / "micromamba.calls").read_text().splitlines()
    assert call.endswith("--channel conda-forge --no-deps spacy-model-en_core_web_sm=3.8.0")
    assert not site.asked


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((403, b""), "answered 403"),
        ((200, b"<p>Log in to use this network"), "not a whole zip file"),
        ((200, wheel()[:-30]), "not a whole zip file"),
        ((200, wheel("another")), "held no such model"),
    ],
    ids=["refused", "a login page", "cut short", "another file"],
)
def test_a_failed_fetch_gives_each_cause_and_can_be_tried_again(site, tmp_path, answer, cause):
    program(tmp_path / "mamba", FAILS)
    site.answer = answer
    with pytest.raises(StereometerError, match=rf"(?s)channel is blocked.*{cause}.*filter\.parser"):
        ensure_parser(DEFAULT_PARSER)
    site.answer = (200, wheel())
    assert parser_identity(DEFAULT_PARSER) == "en_core_web_sm 3.8.0"


def test_a_site_that_cannot_be_reached(site, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setattr(parser_download, "RELEASES", address)
        with pytest.raises(StereometerError, match=r"\.whl: \[Errno \d+\] .*refused\. Check the n"):
            ensure_parser(DEFAULT_PARSER)


def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_network(site, tmp_path):
    (tmp_path / "cache").write_text("")
    with pytest.raises(StereometerError, match=r"cannot be saved in .*cache: File exists"):
        ensure_parser(DEFAULT_PARSER)


def test_a_folder_can_be_named():
    assert parser_identity(str(ensure_parser(DEFAULT_PARSER))) == "en_core_web_sm 3.8.0"


def test_an_unknown_pipeline_is_not_fetched():
    with pytest.raises(StereometerError, match="python -m spacy download en_core_web_huge"):
        ensure_parser("en_core_web_huge")


def test_a_folder_that_is_no_pipeline_or_a_damaged_one(tmp_path):
    with pytest.raises(StereometerError, match=r"no config\.cfg"):
        ensure_parser(str(tmp_path))
    (tmp_path / "config.cfg").write_text("")
    for read in (parser_identity, load_parser):
        with pytest.raises(StereometerError, match="cannot be read"):
            read(str(tmp_path))


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    load_parser(DEFAULT_PARSER)
    import spacy

    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(StereometerError, match="a tagger and a parser"):
        load_parser(str(tmp_path))
