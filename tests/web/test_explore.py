import io
import re
import shlex

import pandas as pd
import pytest

from stereometer import Study
from stereometer.storage import attributes
from stereometer.web.pages.explore import VIEWS
from stereometer.wording import signed
from tests.reports.talk import study_of, week_of
from tests.studies import new_folder
from tests.web.test_read import accepted

ODD = "<b>x</b> & 'y' $(z)"


def follow(page, link):
    with page.expect_navigation():
        link.press("Enter")


def test_the_map_shows_the_exported_means_and_a_point_opens_its_statements(app, reported, browse):
    page = browse(accepted(app), "/?from=2024-W07&to=2024-W07")
    rows = Study(reported.path).table("estimates")
    rows = rows.query("period == '2024-W07' and group == 'nurses' and term == ''")
    cells = page.locator("tr", has_text="Nurses").inner_text()
    assert all(signed(value) in cells for value in rows[["mean", "low", "high"]].to_numpy().ravel())
    assert "too little data" in page.locator("tr", has_text="Farmers").inner_text()
    page.locator("svg a").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    follow(page, page.locator("svg a:focus"))
    assert page.inner_text("h1") == f"{rows['statements'].iloc[0]} statements on Nurses"


def test_the_filters_go_along_from_view_to_view(app, browse):
    assert 'href="/explore/map"' in app.get("/explore/compare").text
    page = browse(accepted(app), "/?group=nurses&from=2024-02-12")
    for tab in ("Themes", "Read", "Explore", "Terms"):
        follow(page, page.get_by_role("link", name=tab, exact=True))
        assert page.url.endswith("?group=nurses&from=2024-02-12")
    follow(page, page.get_by_role("link", name="midwives", exact=True))
    assert set(page.locator(".card mark b").all_inner_texts()) == {"midwives"}


def test_themes_follow_the_page_and_a_word_or_an_alert_opens_its_statements(app, browse):
    assert "Finding the themes" in app.get("/explore/themes").text
    page = browse(accepted(app), "/explore/themes?from=2024-W07")
    page.get_by_text("Too few voices to look for themes").first.wait_for()
    follow(page, page.locator(".themes").get_by_role("link", name="cruel"))
    assert set(page.locator(".card .post").all_inner_texts()) == {
        "nurses are cruel",
        "midwives are cruel",
    }
    page = browse(app, "/explore/alerts")
    follow(page, page.get_by_role("link", name="Read the pasted texts"))
    assert page.inner_text("h1") == "15 statements on Teachers"


def test_any_two_selections_can_be_compared(app, browse):
    page = browse(app, "/explore/compare?group=nurses&from=2024-W07")
    second = page.get_by_role("group", name="against")
    second.locator("summary", has_text="Group").click()
    second.get_by_label("Nurses", exact=True).check()
    second.get_by_label("From").fill("2024-01-01")
    second.get_by_label("To", exact=True).fill("2024-02-11")
    follow(page, page.get_by_role("button", name="Compare"))
    assert re.match(
        r"Nurses \(12–18 February 2024\) were described as colder", page.inner_text("h1")
    )
    page.get_by_role("link", name="cruel").wait_for()


@pytest.mark.parametrize(
    "address", ["/explore/trends?term=midwives", "/explore/compare?stance=asserted"]
)
def test_the_command_shown_makes_the_file_that_is_saved(app, browse, cli, tmp_path, address):
    page = browse(app, address)
    commands = [shlex.split(each) for each in page.locator("pre").all_text_contents()]
    for kind, words in zip(("Figure", "Table", "Report", "Brief"), commands, strict=True):
        with page.expect_download() as saving:
            page.get_by_role("link", name=kind, exact=True).click()
        assert saving.value.suggested_filename == words[words.index("-o") + 1]
        # Each command takes seconds to start.
        if kind == ("Table" if "compare" in address else "Figure"):
            cli(*words[1:], cwd=tmp_path)
            made = tmp_path / saving.value.suggested_filename
            assert made.read_bytes() == saving.value.path().read_bytes()


def test_every_view_fits_a_tablet_and_works_without_a_script(app, browse):
    page = browse(accepted(app), width=768, script=False)
    for path in [*(f"/explore/{name}?whole=1" for name in VIEWS), "/read"]:
        assert page.goto(app.server.origin + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 768, path
        assert not page.locator(".is-loading, .is-failed").count(), path


@pytest.mark.parametrize("name", ["map", "trends", "themes", "terms", "compare"])
def test_a_view_says_when_it_is_empty_or_thin(app, name):
    empty = app.get(f"/explore/{name}?from=2030&whole=1").text
    assert ("is-thin" if name == "compare" else "is-empty") in empty
    thin = app.get(f"/explore/{name}?group=farmers&from=2024-W07&whole=1").text
    assert "is-thin" in thin or "too little data" in thin
    assert 'role="group"' not in thin


def test_a_view_that_fails_keeps_its_filters_and_says_why(app):
    answer = app.get("/explore/compare?group=nurses&vs.group=nurses")
    assert answer.status_code == 400
    assert "Both sides are the same" in answer.text
    assert 'aria-label="Filters"' in answer.text
    assert app.get("/explore/pie").status_code == 404
    assert app.get("/explore/map/..%2Fstudy.toml").status_code == 404


def test_a_term_is_dropped_with_its_group(app):
    answer = app.get("/explore/map?group=teachers&term=midwives")
    assert answer.ok
    assert "midwives" not in answer.text


def test_a_study_without_dates_offers_only_the_views_that_need_none(serve, tmp_path):
    study = Study.create(tmp_path, period="none", groups={"nurses": ["nurses"]})
    study.replay(pd.DataFrame({"text": ["Nurses are kind.", "Nurses are rude."] * 6}), workers=1)
    client = accepted(serve(tmp_path))
    for name in VIEWS[:-1]:
        page = client.get(f"/explore/{name}?whole=1")
        assert page.ok, name
        assert ("has no dates" in page.text) == (name in ("trends", "alerts", "history"))
        assert 'type="date"' not in page.text
    assert "12 statements" in client.get("/read").text
    assert client.get("/explore/map/brief.html").ok


def test_a_file_that_is_refused_is_explained_where_it_was_asked_for(app, browse):
    page = browse(app, "/explore/history?group=nurses")
    page.get_by_role("link", name="Figure", exact=True).press("Enter")
    assert "no figure" in page.inner_text(".saving .is-failed")


def test_a_study_with_no_posts_says_so_in_every_view(serve, tmp_path):
    client = serve(new_folder(tmp_path).path)
    for path in [*(f"/explore/{name}" for name in VIEWS), "/read"]:
        assert "No post in this study mentions a group yet" in client.get(path).text, path


def test_an_attribute_stays_text_in_a_page_an_address_and_a_command(serve, tmp_path, browse):
    folder = study_of(tmp_path, week_of("nurses", 0, 20), nurses=["nurses"])
    with folder.store.write() as db:
        query = "INSERT INTO attributes SELECT source, id, created_at, period, $1, $1 FROM posts"
        db.execute(query, [ODD])
        assert attributes.names(db) == [ODD]
    client = accepted(serve(tmp_path))
    page = browse(client, "/explore/attributes")
    follow(page, page.locator("table").get_by_role("link", name=ODD))
    assert page.inner_text("h1") == "22 statements on Nurses"
    assert f"{ODD}={ODD}" in shlex.split(page.locator("pre").text_content())
    table = pd.read_csv(io.StringIO(client.get("/explore/attributes/table.csv").text))
    assert set(table[ODD]) == {ODD}
