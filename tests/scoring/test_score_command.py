import csv
import gzip
import io
import subprocess
import sys

from stereometer.config.reading import default_config
from stereometer.jobs.scoring import score


def test_a_row_for_each_line(cli, tmp_path):
    lines = ["Nurses are kind", "", '=cmd, "quoted"', "ça va très bien", "so rude " * 5000]
    output = cli("score", stdin="\r\n".join(lines), cwd=tmp_path).stdout
    header, *rows = csv.reader(io.StringIO(output))
    assert header == ["text", "warmth", "competence"]
    assert [row[0] for row in rows] == [*lines[:2], "'" + lines[2], *lines[3:]]
    assert float(rows[0][1]) > 0.4
    assert rows[1][1:] == ["0.0", "0.0"]


def test_no_input_gives_the_header(cli, tmp_path):
    assert cli("score", "--aspect", cwd=tmp_path).stdout == "text,warmth,competence,aspect\n"


def test_swapping_the_group_leaves_the_score_unchanged(tmp_path):
    terms = ["Women", "Old people", "Black women", "immigrants", "these people"]
    texts = [f"{term} are smarter than teachers" for term in terms[:-1]]
    texts.append("these people are smarter than other people")
    frame = score(texts, config=default_config(), folder=tmp_path)
    assert frame["text"].tolist() == texts
    assert len(frame.drop(columns="text").drop_duplicates()) == 1


def test_the_builtin_scorer_needs_no_pytorch_and_no_parser(tmp_path):
    script = """
import pathlib, sys
sys.modules.update(torch=None, transformers=None, huggingface_hub=None, spacy=None)
from stereometer.config.reading import default_config
from stereometer.jobs.scoring import score
here = pathlib.Path()
assert score(["nurses are kind"], config=default_config(), folder=here).warmth[0] > 0
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_a_compressed_file_is_not_scored_as_text(cli, tmp_path):
    lines = "".join(f"Sentence number {number}\n" for number in range(500))
    (tmp_path / "a.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
    assert "unpack it" in cli("score", tmp_path / "a.gz", code=1).stderr
