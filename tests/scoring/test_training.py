"""A one-layer student goes the whole way. The first run downloads the base model."""

import numpy as np
import pytest

from stereometer.errors import StereometerError
from stereometer.jobs.modelling import train_model
from stereometer.pipeline.scoring.builtin import BuiltinScorer
from stereometer.pipeline.scoring.scorer import SHIPPED_MODEL
from stereometer.pipeline.training.composition import Composer
from stereometer.pipeline.training.examples import Corpus, Example
from stereometer.records import Score

pytest.importorskip("sentence_transformers")


def test_an_exported_student_scores_as_it_did_in_pytorch(tmp_path):
    from stereometer.pipeline.training.base_model import load_student
    from stereometer.pipeline.training.export import export
    from stereometer.pipeline.training.fitting import Recipe, fit, predict

    kind = Example("these people are kind", Score((0.8, 0), "trait"))
    inept = Example("these people are inept", Score((0, -0.8), "trait"))
    corpus = Corpus({"adjective": []}, [kind, inept])
    recipe = Recipe(layers=1, epochs=25, learning_rate=1e-3)
    student = load_student(layers=recipe.layers, dropout=recipe.dropout)
    fit(student, Composer(corpus, allowed=bool, seed=0), recipe, lambda done, total: None)
    export(student, tmp_path)

    texts = [kind.text, inept.text, "kind, but not inept, " * 12]
    found = np.array([score.place for score in BuiltinScorer(tmp_path).score(texts)])
    assert found == pytest.approx(predict(student, texts)[:, :2].detach().numpy(), abs=0.02)
    assert found[0, 0] > found[1, 0] + 0.03 and found[1, 1] < found[0, 1] - 0.03
    assert (tmp_path / "tokenizer.json").read_bytes() == (
        SHIPPED_MODEL / "tokenizer.json"
    ).read_bytes()


def test_training_never_overwrites_a_scorer():
    with pytest.raises(StereometerError, match="already holds a scorer"):
        train_model(SHIPPED_MODEL, progress=print)
