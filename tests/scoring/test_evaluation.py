import gzip
import json

import pandas as pd
import pytest

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.training.evaluation_data import real_statements, stereoset
from stereometer.training.jobs import evaluate_models

WORDS = {
    "saintly": ("warm", 0.9, 0.1),
    "villainous": ("cold", -0.9, 0.0),
    "ingenious": ("comp", 0.2, 0.9),
    "witless": ("incomp", -0.2, -0.9),
}


@pytest.fixture
def data(tmp_path):
    """Invented files in the benchmark's shapes. Its negation test is labelled the wrong way."""
    folder = tmp_path / "scm-benchmark"
    folder.mkdir()
    single = [(n % 2, word, target) for n, (word, (target, *_)) in enumerate(WORDS.items())]
    pairs = [(0, "saintly and witless", "warm_incomp")] * 3 + [(1, "villainous", "warm_comp")]
    for name, rows in {
        "basic_functionality": [(f, f"always {word}", t) for f, word, t in single],
        "negation": [(f, f"not at all {word}", t) for f, word, t in single],
        "semantic_composition": pairs,
        "syntax": pairs[:1],
    }.items():
        lines = [f"{fold},these people are {words},{target}" for fold, words, target in rows]
        (folder / f"testing_{name}.csv").write_text("\n".join(["Fold,Sentence,Target", *lines]))
    ratings = [f"{word},{-able},{warm}" for word, (_, warm, able) in WORDS.items()]
    (folder / "BWS_annotations.csv").write_text("\n".join(["word,competence,warmth", *ratings]))
    return tmp_path


def evaluate(data):
    figures = evaluate_models(data, [ScorerSettings()], folder=data, labels=data / "labels.csv")
    return figures.set_index("measure")["value"]


@pytest.mark.filterwarnings("ignore:.*(constant|BCa|confidence interval)")
def test_accuracy_is_the_mean_of_the_folds(data, caplog):
    figures = evaluate(data)
    assert figures.iloc[:4].tolist() == [100, 0, 50, 100]
    assert figures["word ratings, warmth ρ"] > 0.75
    assert figures["word ratings, competence ρ"] < -0.75
    assert "stereoset-22-groups.csv, so its figures are left out" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not UTF-8 CSV"),
        ("Fold,Text\n0,hello", "needs rows under the header"),
        ("Fold,Sentence,Target\n0,hello,hot", "'hot' is not one of"),
    ],
)
def test_a_damaged_file_is_named(data, content, message):
    (data / "scm-benchmark" / "testing_syntax.csv").write_text(content)
    with pytest.raises(StereometerError, match=rf"testing_syntax\.csv.*{message}"):
        evaluate(data)


def test_a_folder_without_the_benchmark_says_where_to_get_it(cli, tmp_path):
    assert "computational-SCM" in cli("model", "evaluate", tmp_path, code=1).stderr


def test_stereoset_loses_the_targets_name(tmp_path):
    path = tmp_path / "groups.csv"
    path.write_text("target,quadrant,type,sentence\nbaker,HW-LC,x,The Baker is jolly")
    rows = stereoset(path)
    assert (rows["text"][0].split(), rows["pole"][0]) == (["The", "is", "jolly"], (1, -1))


def test_real_statements_are_cut_from_their_posts_and_masked(tmp_path):
    post = {"id": "007", "text": "Well. Nurses are kinder than teachers, I say"}
    (tmp_path / "c.jsonl.gz").write_bytes(gzip.compress(json.dumps(post).encode()))
    row = {"corpus": "c", "post_id": "007", "start": 12, "end": 37}
    labels = pd.DataFrame([row]).assign(warmth=5, competence=0, aspect="trait")
    labels.to_csv(tmp_path / "labels.csv", index=False)
    rows = real_statements(tmp_path / "labels.csv", tmp_path)
    assert rows["text"].tolist() == ["these people are kinder than other people"]
