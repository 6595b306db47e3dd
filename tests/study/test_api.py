import json

import pytest

import stereometer
from stereometer import StereometerError, Study
from tests.studies import MONDAY


def archive(path, *said):
    rows = [
        {"id": str(number), "created_at": MONDAY.isoformat(), "author": author, "text": text}
        for number, (author, text) in enumerate(said)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture
def study(tmp_path):
    return Study.create(tmp_path / "s", groups={"nurses": ["nurses"]})


def test_an_estimate_is_the_mean_over_voices(study, tmp_path):
    said = [("loud", "Nurses are rude")] * 30 + [(f"a{n}", "Nurses are kind") for n in range(11)]
    study.replay(archive(tmp_path / "a.jsonl", *said), workers=1)
    rude, kind = stereometer.score(["Nurses are rude", "Nurses are kind"])["warmth"]
    row = study.table("estimates").query("term == '' and axis == 'warmth'").squeeze()
    assert (row["voices"], row["statements"]) == (12, 41)
    assert row["mean"] == pytest.approx((rude + 11 * kind) / 12, abs=0.01)
    assert row["low"] < row["mean"] < row["high"]


def test_a_group_added_halfway_leaves_the_others_alone(study, tmp_path):
    posts = archive(tmp_path / "a.jsonl", ("a", "Nurses are kind"), ("b", "Pilots are brave"))
    study.replay(posts, workers=1)
    before = study.table("statements")
    with (study.path / "study.toml").open("a", encoding="utf-8") as settings:
        settings.write('\n[groups.pilots]\nterms = ["pilots"]\n')
    study.replay(posts, workers=1)
    after = study.table("statements")
    assert sorted(after["group"]) == ["nurses", "pilots"]
    assert after[after["group"] == "nurses"].reset_index(drop=True).equals(before)


def test_a_bad_line_is_a_warning_and_the_rest_goes_in(study, tmp_path):
    posts = archive(tmp_path / "a.jsonl", ("a", "Nurses are kind"))
    posts.write_text(posts.read_text("utf-8") + "{broken\n", "utf-8")
    with pytest.warns(UserWarning, match="line 2"):
        result = study.replay(posts, workers=1)
    assert result[["posts", "bad_lines"]].to_numpy().tolist() == [[1, 1]]
    assert study.status()["statements"] == 1


def test_score_and_extract_take_one_text_or_a_studys_groups(tmp_path):
    pilots = Study.create(tmp_path, groups={"pilots": ["pilots"]})
    assert stereometer.extract("Pilots are brave").empty
    assert stereometer.extract("Pilots are brave", study=pilots)["kept"].tolist() == [True]
    named = stereometer.score("Pilots are brave", study=pilots)
    assert named["warmth"].item() == stereometer.score("Nurses are brave")["warmth"].item()


def test_mistakes_name_their_fix(study, tmp_path):
    with pytest.raises(StereometerError, match="stereometer init"):
        Study(tmp_path / "nowhere")
    with pytest.raises(StereometerError, match="already holds a study"):
        Study.create(study.path)
    with pytest.raises(StereometerError, match="Choose from: statements"):
        study.table("authors")
    with pytest.raises(StereometerError, match="Item 1 is nan"):
        stereometer.score(["Nurses are kind", float("nan")])
