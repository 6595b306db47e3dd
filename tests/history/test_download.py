"""Downloads, from a server on this machine."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from stereometer.errors import StereometerError
from stereometer.history.importing import import_embeddings
from stereometer.history.readers.download import download
from stereometer.progress import Progress, unwatched
from tests.history.series import members, new_study, planted, save, save_lists


class Handler(BaseHTTPRequestHandler):
    """Each request takes the next of the server's `plan`: a status, or how many bytes to send."""

    def do_GET(self):
        server, asked = self.server, self.headers["Range"]
        server.requests.append((self.path, asked))
        status, limit = server.plan.pop(0) if server.plan else (200, None)
        if status != 200:
            return self.send_error(status)
        partial = asked and server.ranges and self.headers["If-Range"] == server.version
        start = int(asked.removeprefix("bytes=").rstrip("-")) if partial else 0
        size = len(server.body)
        self.send_response(206 if partial else 200)
        self.send_header("ETag", server.version)
        self.send_header("Content-Length", str(size - start))
        if partial:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.end_headers()
        return self.wfile.write(server.body[start:][:limit])

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return save(tmp_path_factory.mktemp("served") / "a.zip", members(planted())).read_bytes()


@pytest.fixture
def server(archive, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.version, server.ranges = archive, '"1"', True
        server.plan, server.requests = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/embeddings/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetch(server, folder, progress=unwatched):
    return download("eng-all", base_url=server.url, folder=folder, progress=progress).read_bytes()


def test_a_dropped_connection_resumes_with_progress(server, tmp_path):
    server.plan, seen = [(200, 1000), (200, 500), (503, None)], []
    assert fetch(server, tmp_path, seen.append) == server.body
    ranges = [asked for _, asked in server.requests]
    assert ranges == [None, "bytes=1000-", "bytes=1500-", "bytes=1500-"]
    assert seen == sorted(seen)
    assert seen[-1] == Progress("Downloading", len(server.body), len(server.body))
    assert [path.name for path in tmp_path.iterdir()] == ["eng-all_sgns.zip"]


@pytest.mark.parametrize("then", ["resumes", "has a new file", "has no ranges"])
def test_the_next_command_goes_on_from_a_failed_one(server, tmp_path, then):
    server.plan = [(200, 1000), (404, None)]
    with pytest.raises(StereometerError, match=r"answered 404.*resumes from byte 1,000"):
        fetch(server, tmp_path)
    if then == "has a new file":
        server.body, server.version = save(tmp_path / "b.zip", {"a": b"b"}).read_bytes(), '"2"'
    server.ranges = then != "has no ranges"
    assert fetch(server, tmp_path) == server.body
    assert [asked for _, asked in server.requests[2:]] == ["bytes=1000-"]


def test_a_page_in_place_of_the_archive_is_not_kept(server, tmp_path):
    server.body = b"<html>Sign in to the network</html>"
    with pytest.raises(StereometerError, match="did not give a zip file"):
        fetch(server, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_corpus_name_is_downloaded_once_and_imported(server, tmp_path):
    folder = new_study(tmp_path / "study", history={"url": server.url})
    assert folder.config.history.url == server.url
    for replaced in (False, True):
        stored = import_embeddings(folder, [Path("coha-word")], **save_lists(tmp_path))
        assert (stored.name, len(stored.periods), stored.replaced) == ("coha-word", 6, replaced)
        assert stored.downloads == folder.path / "downloads"
    assert server.requests == [("/embeddings/coha-word_sgns.zip", None)]
