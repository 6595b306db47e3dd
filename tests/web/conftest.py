"""The real server on loopback, a client that holds its cookie, and Chromium."""

from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
import requests

from stereometer.web.server import Server
from tests.reports.conftest import browser, folder, reported, said  # noqa: F401


class Client(requests.Session):
    """Takes paths. `server.origin` and `server.address` say where it is."""

    def __init__(self, server):
        super().__init__()
        self.server, self.trust_env = server, False

    def request(self, method, url, **options):
        address = self.server.origin + url if url.startswith("/") else url
        return super().request(method, address, **{"timeout": 300} | options)


@contextmanager
def serving(path):
    server = Server(path, 0)
    thread = Thread(target=server.run)
    thread.start()
    try:
        with Client(server) as client:
            client.get(server.address, allow_redirects=False)
            yield client
    finally:
        server.stop()
        thread.join()


@pytest.fixture
def serve():
    """Serve a folder until the test ends. Gives a `Client` that has been let in."""
    with ExitStack() as running:
        yield lambda path: running.enter_context(serving(path))


@pytest.fixture(scope="module")
def app(reported):  # noqa: F811
    """The reports' planted study. Tests that change it use `serve(folder.path)`."""
    with serving(reported.path) as client:
        yield client


@pytest.fixture
def browse(browser):  # noqa: F811
    """Open a client's path in Chromium.

    The test fails on a script error, a dialog, a breach of the policy, or a request elsewhere.
    """
    troubles, contexts = [], []

    def heard(message):
        # A page with an error's status is for the test to judge.
        if not message.text.startswith("Failed to load resource"):
            troubles.append(message.text)

    def open(client, path="/", *, width=1200, script=True):
        origin, size = client.server.origin, {"width": width, "height": 900}
        contexts.append(browser.new_context(viewport=size, java_script_enabled=script))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("console", heard)
        page.on("request", lambda asked: asked.url.startswith(origin) or troubles.append(asked.url))
        token = client.server.address.partition("?")[2]
        page.goto(f"{origin}{path}{'&' if '?' in path else '?'}{token}")
        return page

    yield open
    for context in contexts:
        context.close()
    assert troubles == []
