"""Networks of a layer or two go the whole way. The first run downloads the base model."""

import csv
import gzip
import json
from dataclasses import replace

import numpy as np
import pytest

import stereometer
from stereometer import StereometerError, Study
from stereometer.pipeline.graphs import Graph
from stereometer.pipeline.models import SHIPPED
from stereometer.pipeline.reader import outputs
from stereometer.pipeline.reader.windows import Setting
from stereometer.records import Score
from stereometer.training import mentions
from stereometer.training.examples import Corpus, Example

torch = pytest.importorskip("torch")

from stereometer.training import building, fitting, reader, scorer  # noqa: E402
from stereometer.training.export import export  # noqa: E402

POSTS = {"kind": "Nurses are kind", "my": "My nurses left", "test": "Nurses are in a test"}
LABELS = [
    ("kind", 0, 6, "whole", "general", "asserted", 0, 15, 8, 0, "trait"),
    ("my", 3, 9, "particular", "event", "asserted", 3, 14, "", "", ""),
    ("test", 0, 6, "whole", "nothing", "", "", "", "", "", ""),
]
COLUMNS = "post_id start end scope claim stance clause_start clause_end warmth competence aspect"


def small(plan, **changes):
    depths = {"layers": 2, "early": 1} if plan.shape.early else {"layers": 1}
    return replace(plan, shape=replace(plan.shape, **depths), **changes)


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A data folder of invented posts, with labels of its own."""
    for name in mentions.CORPORA.values():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        posts = POSTS if "reddit-groups" in name else {}
        lines = [json.dumps({"id": id, "text": text}) for id, text in posts.items()]
        (tmp_path / name).write_bytes(gzip.compress("\n".join(lines).encode()))
    with (tmp_path / "round-1.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [("reddit-groups", *row) for row in LABELS]
        csv.writer(file).writerows([["corpus", *COLUMNS.split()], *rows])
    (tmp_path / "generated.csv").write_text("text\n")
    (tmp_path / "held-out.csv").write_text("corpus,post_id\nreddit-groups,test\n")
    monkeypatch.setattr(mentions, "LABELS", tmp_path)
    return tmp_path


def test_a_post_that_holds_a_test_case_is_never_trained_on(data):
    texts = mentions.trainable_posts(data)
    for cases in (mentions.all_labelled(texts), mentions.unlabelled(texts)):
        assert [case.text for case in cases] == [POSTS["kind"], POSTS["my"]]


def test_stopped_training_carries_on_and_gives_models_that_a_study_can_use(data, monkeypatch):
    inept = Example("these people are inept", Score((0, -0.8), "trait"))
    monkeypatch.setattr(building, "load_corpus", lambda: Corpus({"adjective": []}, [inept]))
    monkeypatch.setattr(reader, "READER", small(reader.READER, epochs=25, learning_rate=2e-3))
    monkeypatch.setattr(reader, "SCREEN", small(reader.SCREEN, epochs=12))
    monkeypatch.setattr(scorer, "SCORER", small(scorer.SCORER, epochs=25, learning_rate=1e-3))
    steps = []

    def stop_at_the_scorer(progress):
        if progress.step == "Training the scorer":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stereometer.train_model(data / "models", data=data, progress=stop_at_the_scorer)
    (data / "words.txt").write_text("lazy")
    with pytest.raises(StereometerError, match="begun with another"):
        stereometer.train_model(data / "models", data=data, withhold=data / "words.txt")
    stereometer.train_model(data / "models", data=data, progress=steps.append)
    assert {each.step for each in steps if "Training" in each.step} == {"Training the scorer"}
    assert (data / "models/tokenizer.json").read_bytes() == (
        SHIPPED / "tokenizer.json"
    ).read_bytes()

    study = Study.create(data / "study", pattern="subject", groups={"nurses": ["nurses"]})
    (study.path / "study.toml").write_text(
        '[groups.nurses]\nterms = ["nurses"]\npattern = "subject"\n'
        '[filter]\nreader = "../models"\n[scorer]\nmodel = "../models"\n'
    )
    found = stereometer.extract([POSTS["kind"], POSTS["my"]], study=study)
    assert found["reason"].tolist() == ["", "some_members"]
    kind, inept = stereometer.score([POSTS["kind"], inept.text], study=study).itertuples()
    assert kind.warmth > inept.warmth + 0.03 and inept.competence < kind.competence - 0.03


def test_a_stopped_run_ends_as_a_whole_one_and_its_graph_agrees(data, monkeypatch):
    cases = mentions.all_labelled(mentions.trainable_posts(data))
    lessons, plan = reader.lessons_of(cases), small(reader.READER, epochs=2, batch_size=1)
    whole = reader.train(lessons, plan, checkpoint=data / "whole.pt", progress=max)

    def stop(done, total):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "_SAVE_SECONDS", 0)
        reader.train(lessons, plan, checkpoint=data / "stopped.pt", progress=stop)
    done = []
    resumed = reader.train(
        lessons, plan, checkpoint=data / "stopped.pt", progress=lambda n, _: done.append(n)
    )
    assert done == [2, 3, 4]
    assert all(map(torch.equal, resumed.parameters(), whole.parameters()))

    for head in whole.heads:
        torch.nn.init.normal_(head.weight, std=0.01)
    export(whole, data / "first.onnx", data / "deeper.onnx")
    row = tuple(filter(None, lessons.tokens[0].tolist()))
    early, states = np.hsplit(
        Graph(data / "first.onnx", threads=1).run([row])[row], [outputs.WIDTH]
    )
    last = Graph(data / "deeper.onnx", threads=1).run_on({row: states})[row]
    answers = whole(torch.tensor([row]), torch.ones(1, len(row)))
    for found, (expected,) in zip((early, last), answers, strict=True):
        assert expected.abs().max() > 0.2
        assert found == pytest.approx(expected.detach().numpy(), abs=0.03)


def test_a_cold_claim_weighs_as_asserted_as_much_as_a_warm_one():
    def case(warmth, stance):
        label = mentions.Label("whole", "general", stance, (0, 15), Score((warmth, 0), "trait"))
        return mentions.Excerpt(POSTS["kind"], (0, 6), Setting(), label)

    cold = [case(-0.8, "asserted"), *[case(-0.8, "reported")] * 3]
    warm = [*[case(0.8, "asserted")] * 3, case(0.8, "reported")]
    stances = reader.lessons_of(cold + warm).targets[:, outputs.STANCE]
    assert stances[:4].sum(dim=0).tolist() == pytest.approx(stances[4:].sum(dim=0).tolist())


def test_training_never_overwrites_a_scorer():
    with pytest.raises(StereometerError, match="already holds a scorer"):
        stereometer.train_model(SHIPPED)
