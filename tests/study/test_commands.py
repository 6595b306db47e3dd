import json
import subprocess
import sys

import pytest

from stereometer import Study
from stereometer.jobs.folder import StudyFolder
from tests.studies import edit_settings


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "stereometer", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"duckdb", "numpy", "onnxruntime", "pandas", "spacy", "torch"}


def test_a_new_study_is_empty_and_says_what_to_do(cli, tmp_path):
    cli("init", tmp_path, "--group", "nurses=nurses,midwives")
    state = json.loads(cli("status", "--json", cwd=tmp_path).stdout)
    assert (state["posts"], state["statements"]) == (0, 0)
    assert "stereometer replay" in cli("status", "--study", tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "fix"),
    [
        (["init", "s", "--group", "nurses"], 2, "nurses=nurses,midwives"),
        (["init", "s", "--period", "fortnight"], 2, "quarter"),
        (["init", "s", "--source", "myspace"], 2, "bluesky"),
        (["status"], 1, "stereometer init"),
        (["score", "missing.txt"], 1, "missing.txt"),
    ],
)
def test_a_mistake_gets_its_fix_and_leaves_nothing(cli, tmp_path, arguments, code, fix):
    done = cli(*arguments, code=code, cwd=tmp_path)
    assert fix in done.stderr
    assert not done.stdout
    assert not list(tmp_path.iterdir())


def test_status_names_each_archive_that_a_new_group_or_term_has_not_had(cli, tmp_path):
    first, second = tmp_path / "a.csv", tmp_path / "b.csv"
    first.write_text("date,text\n2024-01-01,Nurses and pilots\n", "utf-8")
    second.write_text("date,text\n2024-02-01,Pilots\n", "utf-8")
    study = Study.create(tmp_path, groups={"nurses": ["nurses", "midwives"]})
    study.replay([first, second], workers=1)
    folder = edit_settings(StudyFolder.open(tmp_path), ', "midwives"', "")
    study.rescore()
    assert study.status()["unread"] == []

    edit_settings(folder, "[groups.nurses]", '[groups.pilots]\nterms = ["pilots"]\n[groups.nurses]')
    study.replay(first, workers=1)
    assert study.status()["unread"] == [{"name": "b.csv", "groups": ["pilots"]}]
    assert "b.csv has not been read for pilots." in cli("status", cwd=tmp_path).stdout

    second.write_text("date,text\n2024-02-01,Pilots\n2024-02-02,More pilots\n", "utf-8")
    study.replay(second, workers=1)
    assert study.status()["unread"] == []

    edit_settings(folder, '["pilots"]', '["pilots", "aviators"]')
    study.rescore()
    assert [each["name"] for each in study.status()["unread"]] == ["a.csv", "b.csv", "b.csv"]
