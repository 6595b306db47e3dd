import json
import subprocess
import sys

import pytest

from stereometer import Study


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


def test_status_says_that_a_new_group_needs_a_replay(cli, tmp_path):
    (tmp_path / "a.csv").write_text("date,text\n2024-01-01,Nurses and pilots\n", "utf-8")
    study = Study.create(tmp_path, groups={"nurses": ["nurses"]})
    study.replay(tmp_path / "a.csv", workers=1)
    with (tmp_path / "study.toml").open("a", encoding="utf-8") as settings:
        settings.write('[groups.pilots]\nterms = ["pilots"]\n')
    assert "No posts are stored for pilots." in cli("status", cwd=tmp_path).stdout
