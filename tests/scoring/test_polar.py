import shutil
import zlib

import numpy as np
import pytest

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.pipeline.models import SHIPPED
from stereometer.pipeline.scoring.encoder import load_encoder
from stereometer.pipeline.scoring.polar import PolarScorer
from stereometer.pipeline.scoring.scorer import load_scorer, scorer_identity
from stereometer.pipeline.scoring.seeds import POLES, seed_sentences
from stereometer.training.jobs import evaluate_models


def ideal_encoder(texts):
    """Words such as `cold7` add their pole to two of 40 noisy dimensions."""
    vectors = []
    for text in texts:
        vector = np.random.default_rng(zlib.crc32(text.encode())).normal(0, 0.01, 40)
        for word in text.split():
            vector[:2] += POLES.get(word.rstrip("0123456789"), (0, 0))
        vectors.append(vector / np.linalg.norm(vector))
    return np.array(vectors)


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize("reduction", ["none", "PCA", "PLS"])
def test_every_configuration_recovers_planted_axes(rotated, reduction):
    seeds = seed_sentences(
        {pole: [f"{name}{n}" for n in range(40)] for name, pole in POLES.items()}
    )
    scorer = PolarScorer(ideal_encoder, seeds, rotated=rotated, reduction=reduction)
    scores = scorer.score(["warm99", "incompetent99", "cold99 and competent99"])
    places = np.array([score.place for score in scores])
    degrees = np.degrees(np.arctan2(places[:, 1], places[:, 0]))
    # PLS scales the noise up to the size of the signal.
    assert degrees == pytest.approx([0, -90, 135], abs=30 if reduction == "PLS" else 3)


@pytest.fixture(scope="module")
def small_bart(tmp_path_factory):
    """A study's folder with an untrained encoder-decoder in it."""
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("study")
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(SHIPPED / "tokenizer.json"), pad_token="[PAD]"
    )
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    config = transformers.BartConfig(
        vocab_size=len(tokenizer),
        d_model=16,
        **{f"{half}_{name}": sizes[name] for half in ("encoder", "decoder") for name in sizes},
    )
    transformers.set_seed(0)
    network = transformers.BartModel(config).eval()
    network.save_pretrained(folder / "bart")
    tokenizer.save_pretrained(folder / "bart")
    return folder, network, tokenizer


def test_an_encoder_decoder_gives_its_encoders_vectors(small_bart):
    folder, network, tokenizer = small_bart
    encode = load_encoder(ScorerSettings(method="polar", model="bart"), folder=folder)
    tokens = tokenizer("these people are kind", return_tensors="pt").input_ids
    mean = network.encoder(tokens).last_hidden_state[0].mean(dim=0).detach().numpy()
    assert encode(["these people are kind"])[0] == pytest.approx(
        mean / np.linalg.norm(mean), abs=1e-5
    )


def test_a_folder_with_the_default_seeds_scores_any_text(small_bart):
    scorer = load_scorer(ScorerSettings(method="polar", model="bart"), folder=small_bart[0])
    texts = ["these people are kind", "", "这些人\ud83d", "rude " * 50_000]
    scores = scorer.score(texts)
    assert scores[1] == ((0, 0), "trait")
    assert np.abs([score.place for score in scores]).max() <= 1
    assert scorer.score(texts[:1])[0].place == pytest.approx(scores[0].place, abs=0.001)
    assert scorer.score([]) == []


def test_identity_follows_a_folders_weights(small_bart, tmp_path):
    shutil.copytree(small_bart[0] / "bart", tmp_path / "bart")
    settings = ScorerSettings(method="polar", model="bart")
    before = scorer_identity(settings, folder=small_bart[0])
    assert scorer_identity(settings, folder=tmp_path) == before
    (tmp_path / "bart" / "model.safetensors").write_bytes(b"other weights")
    assert scorer_identity(settings, folder=tmp_path) != before
    with pytest.raises(StereometerError, match="'bart' cannot be loaded"):
        load_scorer(settings, folder=tmp_path)


def test_e5_lands_on_an_independent_run_of_the_papers_tests(shared_data, tmp_path):
    pytest.importorskip("sentence_transformers")
    shutil.copytree(shared_data / "scm-benchmark", tmp_path / "scm-benchmark")
    settings = ScorerSettings(method="polar", model="intfloat/e5-small-v2")
    figures = evaluate_models(tmp_path, [settings], folder=tmp_path, labels=tmp_path / "none")
    assert figures["scorer"].nunique() == 6
    values = figures[figures["scorer"].str.endswith("rotated POLAR, PLS")]["value"].tolist()
    assert values[:4] == pytest.approx([91.5, 79.2, 57.8, 58.8], abs=1)
    assert values[4:6] == pytest.approx([0.721, 0.606], abs=0.01)
