import shutil
from datetime import timedelta

import pytest
from playwright.sync_api import sync_playwright

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.reports import report
from stereometer.records.live import Gap
from stereometer.storage import gaps
from tests.reports.talk import HOSTILE, USUAL, Said, study_of, week_of
from tests.studies import MONDAY, NOW

PASTED = ", and everybody in this town has known it since the spring strike"


@pytest.fixture(scope="session")
def said():
    """Seven weeks. In the last, nurses turn cold and a text about teachers is pasted."""
    rows = []
    for week in range(7):
        shares = HOSTILE if week == 6 else USUAL
        rows += week_of("nurses", week, 80, shares, terms=["nurses", "midwives"])
        rows += week_of("teachers", week, 40, (0.2, 0.5, 0.3))
        rows += week_of("farmers", week, 3)
    rows += week_of("nurses", 6, 12, word="underpaid", aspect="circumstance")
    rows += week_of("nurses", 6, 11, word="bossy", stance="denied")
    rows += [Said("nurses", 6, "loner", "kind", 0.7, 0.1, "nurses", ending=" in Zanzibar")] * 5
    pasted = {"term": "teachers", "ending": PASTED}
    return rows + [Said("teachers", 6, f"bot{n}", "lazy", -0.3, -0.7, **pasted) for n in range(15)]


@pytest.fixture(scope="session")
def reported(tmp_path_factory, said):
    """The study of `said`, with its last week's page. Tests that write to it take `folder`."""
    groups = {"nurses": ["nurses", "midwives"], "teachers": ["teachers"], "farmers": ["farmers"]}
    folder = study_of(tmp_path_factory.mktemp("reported"), said, **groups)
    start = MONDAY + timedelta(weeks=2)
    with folder.store.write() as db:
        gaps.add(db, "archive", Gap("outage", start, start + timedelta(hours=5), "down"))
    report(folder, now=NOW)
    return folder


@pytest.fixture
def folder(reported, tmp_path):
    return StudyFolder.open(shutil.copytree(reported.path, tmp_path / "study"))


@pytest.fixture(scope="session")
def last_week(reported):
    return reported.reports / "2024-W07.html"


# Not for the session: Playwright's event loop would be in the way of other tests' loops.
@pytest.fixture(scope="module")
def browser():
    """Any of those that `make browser` accepts."""
    with sync_playwright() as playwright:
        names = (
            "chromium",
            "chromium-browser",
            "google-chrome",
            playwright.chromium.executable_path,
        )
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            pytest.skip("needs Chromium or Chrome: run `make browser`")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it raises an error or a dialog, or asks for anything."""
    troubles = []
    context = browser.new_context(offline=True)

    def open(path, width=1200, leads_to=()):
        page, address = context.new_page(), path.as_uri()
        allowed = {address, *(each.as_uri() for each in leads_to)}
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        # This hears of anything that the page's own policy had to block.
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda asked: asked.url in allowed or troubles.append(asked.url))
        page.goto(address)
        return page

    yield open
    context.close()
    assert troubles == []
