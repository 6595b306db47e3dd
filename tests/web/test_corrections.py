"""Correcting a statement on its card, and the log."""

import io
import re

import pandas as pd
import pytest

from stereometer import Study
from stereometer.wording import scores, signed
from tests.study.test_corrections import original, study  # noqa: F401
from tests.web.test_read import accepted

REASON = "=<b>Sarcasm</b>"


def test_each_kind_is_made_and_undone_from_the_keyboard(study, serve, browse):  # noqa: F811
    client = accepted(serve(study.path))
    page = browse(client, "/read?search=calm", width=768)

    def correct(*keys):
        page.locator(".correcting summary").last.press("Enter")
        for key in keys:
            page.keyboard.press(key)
        page.keyboard.type(REASON)
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
        with page.expect_navigation():
            page.keyboard.press("Enter")

    correct("Tab", "Tab", "Tab", "Tab", "-", "6", "Tab", "Tab")
    assert "0.60" in page.inner_text(".card:has(.made) .warmth")
    correct("Tab", "ArrowRight", "Tab")
    assert page.inner_text("h1") == "1 statement"
    with page.expect_navigation():
        page.keyboard.press("u")
    assert page.inner_text("h1") == "2 statements"
    page.goto(f"{client.server.origin}/read?search=gentle&dropped=all")
    correct("Tab", "Tab", "Tab", "5", "Tab", "0", "Tab")

    log = study.table("corrections")
    assert list(log["status"]) == ["in_force", "undone", "in_force"]
    assert log.loc[0, ["keep", "stance", "aspect", "competence"]].isna().all()
    assert list(log["warmth"].fillna(9)) == pytest.approx([-0.6, 9, 0.5])
    assert set(log["reason"]) == {REASON}
    page.get_by_role("link", name="Corrections").press("Enter")
    page.get_by_role("heading", name="2 corrections in force").wait_for()
    assert REASON in page.inner_text("#c3")
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    page.get_by_role("button", name="Undo correction 1").press("Enter")
    page.get_by_role("heading", name="1 correction in force").wait_for()
    page.locator("#c3 a").press("Enter")
    assert page.inner_text(".card .post") == "Some nurses are gentle"
    saved = pd.read_csv(io.StringIO(client.get("/corrections/log.csv").text))
    assert list(saved["reason"]) == [f"'{REASON}"] * 3


def test_the_log_starts_empty_and_quotes_nothing_before_the_warning(study, serve):  # noqa: F811
    client = serve(study.path)
    assert "No statement has been corrected" in client.get("/corrections").text
    study.correct("nurses1", keep=False, reason="Irony")
    assert "are rude" not in client.get("/corrections?page=9").text
    assert "are rude" in accepted(client).get("/corrections").text


def test_wrong_input_is_explained(study, serve):  # noqa: F811
    client = serve(study.path)
    source = study.select().source
    form = {"post_id": "nurses1", "source": source, "group": "nurses", "position": "0"}
    form |= {"sentence": "nurses are rude", "action": "change", "reason": "Irony"}
    for changes, message in [
        ({}, "would change nothing"),
        ({"grade.warmth": "11"}, "from -10 to 10"),
        ({"action": "leave-out", "reason": " "}, "Give a reason"),
        ({"action": "leave-out", "sentence": "nurses are kind"}, "no such candidate"),
        ({"action": "leave-out", "post_id": "erased"}, "edited, erased or expired"),
    ]:
        answer = client.post("/corrections/make", form | changes)
        assert (answer.status_code, message in answer.text) == (400, True), changes
    assert "no correction 1" in client.post("/corrections/1/undo").text


def test_every_result_counts_them_and_gives_the_mean_without(folder, serve, tmp_path):
    planted, week = Study(folder.path), {"start": "2024-W07", "end": "2024-W07"}
    nurses = planted.select(groups="nurses", **week)
    before = nurses.view("map").table.set_index("axis")["mean"]
    row = nurses.read(order="coldest").statements[0]
    planted.correct(row["post_id"], grades=dict.fromkeys(before.index, 10), reason="Irony")
    assert scores(nurses.view("map").table.set_index("axis")["mean"]) != scores(before)
    for name in ("map", "trends", "themes", "terms", "alerts"):
        notes = " ".join(nurses.view(name).notes)
        assert re.search(f"Without 1 correction, Nurses.* {re.escape(scores(before))}", notes), name
    assert "correction" not in " ".join(planted.select(groups="teachers").view("trends").notes)
    assert "1 correction by hand" in nurses.view("map").figures[""].saved_svg
    [said] = planted.alerts().alerts.query("kind == 'shift' and axis == 'warmth'")["explanation"]
    assert f"1 correction by hand. Uncorrected, mean warmth was {before['warmth']:+.2f}" in said
    nurses.save("map", brief := tmp_path / "brief.html", brief=True)
    assert scores(before) in brief.read_text("utf-8")
    page = serve(folder.path).get("/explore/trends?group=nurses").text
    assert page.count(" uncorrected<") == 2
    assert all(f"{signed(mean)} uncorrected" in page for mean in before)
