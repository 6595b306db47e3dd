"""What the pattern `general` would give, where a group is thin under another."""

import json
import shutil

import pytest

from stereometer import Study
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest import trying
from tests.reports.talk import text_of
from tests.studies import MONDAY, dump, edit_settings, ingest, new_folder, post

PASTED = "Nurses always lie to people. Everyone at the zeppelin harbour has known it for years."


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    """Twelve authors generalise three times each, eight paste one text, and ten say nothing."""
    place = tmp_path_factory.mktemp("thin")
    said = [(f"a{n % 12}", "Nurses always lie.") for n in range(36)]
    said += [(f"b{n}", PASTED) for n in range(8)]
    said += [(f"c{n}", "I bought a book about nurses.") for n in range(10)]
    rows = (
        {"id": f"p{n}", "created_at": MONDAY.isoformat(), "author": author, "text": text}
        for n, (author, text) in enumerate(said)
    )
    (place / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    # With both stances counted, the test does not turn on how the reader takes an insult.
    both = 'stances = ["asserted"]', 'stances = ["asserted", "reported"]'
    study = Study(edit_settings(new_folder(place / "study"), *both).path)
    study.replay(place / "posts.jsonl", source="archive", workers=1)
    return study.path


@pytest.fixture
def folder(replayed, tmp_path):
    return StudyFolder.open(shutil.copytree(replayed, tmp_path / "study"))


def test_the_estimate_is_the_voices_that_the_setting_then_gives(folder):
    study = Study(folder.path)
    [thin] = study.status()["thin"]
    general = thin["general"]
    assert (thin["group"], general["sampled"]) == ("nurses", 30)
    assert general["low"] < general["estimate"] == 13 < general["high"]

    edit_settings(folder, '["nurses"]\npattern = "adjective"', '["nurses"]\npattern = "general"')
    study.rescore()
    assert set(study.table("estimates")["voices"]) == {13}
    assert study.table("statements")["confidence"].between(0, 1).all()
    assert study.status()["thin"] == []
    assert "do or undergo as a rule" in text_of(study.report()[0])


def test_status_and_reports_give_it_without_a_model(folder, cli, monkeypatch):
    monkeypatch.setattr("onnxruntime.InferenceSession", None)
    study = Study(folder.path)
    printed = cli("status", "--study", folder.path).stdout
    for said in (printed, text_of(study.report()[0]), text_of(study.report(start="2024")[0])):
        assert "about 13" in said
        assert "estimate" in said.lower()
        assert 'pattern = "general"' in said


def test_it_is_made_again_from_a_bounded_sample_when_the_speakers_double(folder, monkeypatch):
    monkeypatch.setattr(trying, "_MENTIONS", 50)
    before = dump(folder, "trials")
    ingest(folder, [post(n, "A gift for nurses.") for n in range(29)])
    trying.try_general(folder)
    assert dump(folder, "trials") == before

    ingest(folder, [post(29, "A gift for nurses.")])
    trying.try_general(folder)
    general = Study(folder.path).status()["thin"][0]["general"]
    assert general["sampled"] < 50
    assert general["low"] < 13 < general["high"]


def test_a_group_with_no_trial_has_no_estimate_until_a_rescore(folder):
    ingest(folder, [post(n, "A gift for teachers.") for n in range(10)])
    study = Study(folder.path)
    assert study.status()["thin"][1]["general"] is None
    study.rescore()
    assert study.status()["thin"][1]["general"]["estimate"] == 0
