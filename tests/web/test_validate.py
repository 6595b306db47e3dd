"""Coding a blind sample in the app, and what it then shows."""

import io
import re
import shlex

import pandas as pd
import pytest

from stereometer import StereometerWarning, Study, UsageError
from stereometer.jobs.folder import StudyFolder
from tests.validation.conftest import make_study, sentences  # noqa: F401

GRADES = {"warmth": -6, "competence": 2}


@pytest.fixture
def study(make_study, sentences):  # noqa: F811
    marked = [(n, (g, f"<b>&amp; {text}", *rest)) for n, (g, text, *rest) in sentences[150:450]]
    return Study(make_study(marked).path)


def fill(study, coder, *, rows):
    """Yes to what the filter kept, with grades that follow the sentence's number."""
    [sample] = study.samples()
    for row in (sample.row(coder, number + 1) for number in range(rows)):
        if (n := int(row["sentence"].split()[-1])) < 200:
            grades = dict.fromkeys(GRADES, n % 7)
            sample.answer(coder, row["item"], keep=True, grades=grades, aspect="trait")
        else:
            sample.answer(coder, row["item"], keep=False)


def test_a_coder_works_from_the_keyboard_and_sees_nothing_of_the_instrument(study, serve, browse):
    page = browse(serve(study.path), "/validate", width=768)
    page.fill("[name=size]", "4")
    page.keyboard.press("Enter")
    page.get_by_label("Your initials").fill("<i>AB")
    page.keyboard.press("Enter")

    def at(row):
        page.get_by_role("heading", name=f"<i>AB · row {row} of 4").wait_for()
        page.wait_for_load_state()

    pages = []
    for row, keys in enumerate(["y-6\nc2\n", "n", "s"], 1):
        at(row)
        assert page.inner_text(".sentence").startswith("<b>&amp; ")
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
        pages.append(page.inner_html(".coding h2 ~ .row") + page.inner_text(".guide"))
        page.keyboard.type(keys)
    assert len({re.sub(r'value="[^"]*"|“\w+”', "", each) for each in pages}) == 1
    at(4)
    page.keyboard.press("b")
    at(3)
    assert "You skipped this row" in page.inner_text("main")
    page.keyboard.type("y11\n")
    assert page.evaluate("document.activeElement.name") == "grade.warmth"
    page.keyboard.press("n")
    at(4)
    page.keyboard.press("n")
    page.get_by_role("heading", name="You have seen every row").wait_for()
    [sample] = study.samples()
    answers = [sample.row("<i>ab", number)["answer"] for number in (1, 2, 3)]
    assert answers == [{"keep": 1, **GRADES, "aspect": "circumstance"}, {"keep": 0}, {"keep": 0}]
    assert sample.row("CD", 1)["answer"] is None
    page.get_by_role("button", name="Work out the results").press("Enter")
    page.get_by_text("Filter precision").wait_for()
    page.get_by_text("Too few coded").first.wait_for()


def test_the_page_shows_the_agreement_and_the_adjusted_means_of_the_api(study, serve, browse):
    study.draw_sample(size=32, groups=["pilots"])
    fill(study, "AB", rows=32)
    fill(study, "CD", rows=12)
    client = serve(study.path)
    page = browse(client, "/validate", width=768)
    assert "44 answers are not yet in the results" in page.inner_text("main")
    assert study.table("validation").empty
    page.get_by_role("button", name="Work out the results").click()
    row = page.get_by_role("row", name="Agreement between coders on what to keep")
    assert row.inner_text().split("\t")[1::2] == ["1.00", "12"]
    means = study.adjusted_means()
    shown = page.locator(".adjusted b").first.inner_text()
    assert float(shown) == pytest.approx(means.loc[0, "mean"], abs=0.005)
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    saved = pd.read_csv(io.StringIO(client.get("/validate/adjusted.csv").text))
    pd.testing.assert_frame_equal(saved, means)
    with StudyFolder.open(study.path).store.write() as db:
        rows = "SELECT source, id, created_at, period, ?, 'x' FROM posts"
        db.execute(f"INSERT INTO attributes {rows}", [name := "a; b"])
    page.goto(f"{client.server.origin}/validate?by={name}")
    command = shlex.split(page.locator("code", has_text="validate adjust").inner_text())
    assert command[3:] == ["--by", name, "--study", str(study.path)]

    page.goto(f"{client.server.origin}/validate?by=nothing")
    assert "No stored post has that attribute" in page.inner_text(".is-failed")
    page.get_by_text("Erase a coder’s answers").click()
    page.select_option("select[name=coder]", "CD")
    page.get_by_role("button", name="Erase them").click()
    page.get_by_text("32 answers are not yet in the results").wait_for()
    assert study.adjusted_means().empty


def test_a_sheets_answers_join_those_from_the_app(study, tmp_path):
    study.draw_sample(sheet := tmp_path / "zoltan.csv", size=24)
    fill(study, "AB", rows=3)
    pd.read_csv(sheet).assign(keep=["yes", "no"] * 12).to_csv(sheet, index=False)
    with pytest.warns(StereometerWarning):
        assert [study.read_coding(sheet).coders for _ in range(2)] == [2, 2]
    [sample] = study.samples()
    assert list(sample.coders["coder"]) == ["AB", "sheet 1"]
    assert sample.row("AB", 7)["item"] == pd.read_csv(sheet).loc[6, "item"]
    with pytest.raises(UsageError, match="label of a sheet"):
        sample.row("Sheet 1")


def test_a_sampled_sentence_is_erased_with_its_post(study):
    study.draw_sample(size=6)
    row = study.samples()[0].row("AB")
    assert row["sentence"].encode() in (database := study.path / "study.duckdb").read_bytes()
    study.forget(posts=[f"p{row['sentence'].split()[-1]}"])
    [sample] = study.samples()
    assert sample.sentences == 5
    assert row["sentence"].encode() not in database.read_bytes()
    with pytest.raises(UsageError, match="may have been erased"):
        sample.answer("AB", row["item"], keep=False)


def test_wrong_input_is_explained(study, serve, make_study):  # noqa: F811
    assert "no posts to draw from" in serve(make_study([], "empty").path).get("/validate").text
    client = serve(study.path)
    assert "whole number" in client.post("/validate/draw", {"size": "x", "seed": "0"}).text
    study.draw_sample(size=4)
    [sample] = study.samples()
    path = f"/validate/{sample.name}"
    yes = {"coder": "AB", "item": sample.row("AB")["item"], "keep": "yes", "aspect": "trait"}
    for answer, message in [
        (client.get("/validate/none/code?coder=AB"), "no such sample"),
        (client.get(f"{path}/code?coder=+"), "Give the coder a label"),
        (client.get(f"{path}/code?coder=AB&row=5"), "Choose from 1 to 4"),
        (client.post(f"{path}/code", yes), "With a yes, grade"),
        (client.post(f"{path}/code", yes | {"grade.warmth": "nan"}), "from -10 to 10"),
        (client.post(f"{path}/code", yes | {"grade.warmth": "cold"}), "Give a number"),
        (client.post(f"{path}/read"), "Too few rows are coded"),
        (client.post(f"{path}/remove", {"coder": "AB"}), "no coder"),
    ]:
        assert 400 <= answer.status_code < 500
        assert message in answer.text
