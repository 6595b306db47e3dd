import random
import shutil
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.pipeline.graphs import load_tokenizer
from stereometer.pipeline.models import SHIPPED
from stereometer.pipeline.scoring.scorer import load_scorer, scorer_identity
from stereometer.records import ASPECTS, AXES
from stereometer.training.examples import load_corpus

Named = namedtuple("Named", [*AXES, "aspect"])


def place(scorer, predicate):
    [score] = scorer.score([f"these people {predicate}"])
    return Named(*score.place, score.aspect)


@pytest.mark.parametrize(
    ("predicate", "warmth", "competence"),
    [
        ("are generous and very clever", 1, 1),
        ("are sweet but hopelessly inept", 1, -1),
        ("are brilliant, if heartless", -1, 1),
        ("are nasty morons", -1, -1),
        ("are neither honest nor skilled", -1, -1),
    ],
)
def test_each_trait_keeps_its_own_axis(builtin, predicate, warmth, competence):
    score = place(builtin, predicate)
    assert score.warmth * warmth > 0.15
    assert score.competence * competence > 0.15


def test_intensifiers_hedges_and_negation_are_in_order(builtin):
    wordings = ["extremely rude", "rude", "a bit rude", "not rude"]
    warmth = [place(builtin, f"are {wording}").warmth for wording in wordings]
    assert warmth == sorted(warmth)
    assert warmth[-2] < 0 < warmth[-1]


def test_looks_are_not_ability(builtin):
    score = place(builtin, "are beautiful")
    assert score.aspect == "appearance"
    assert abs(score.competence) < 0.2


def test_sympathy_is_not_contempt(builtin):
    score = place(builtin, "are more likely to die in childbirth")
    assert score.aspect == "circumstance"
    assert score.warmth > -0.2


def test_a_score_is_the_same_to_the_bit_in_any_company(builtin):
    texts = [each.text for each in random.Random(0).sample(load_corpus().sentences, 60)]
    alone = [builtin.score([text])[0] for text in texts]
    threaded = load_scorer(ScorerSettings(), folder=Path(), threads=3)
    assert builtin.score(texts) == alone
    assert threaded.score(texts[::-1] * 2) == alone[::-1] * 2


def test_typography_does_not_move_a_score(builtin):
    forms = ["these people aren't soo kind", "These  people aren’t *sooooo* KIND.\n"]
    assert len(set(builtin.score(forms))) == 1


@pytest.mark.parametrize("text", ["", " \t\n", "...", "这些人", "Они глупые, да?!", "\ud83d", "\0"])
def test_nothing_to_read_is_the_origin(builtin, text):
    assert builtin.score([text]) == [((0, 0), "trait")]


def test_letters_of_newer_unicode_are_unknown_to_every_version_of_tokenizers(builtin):
    assert len({place(builtin, f"are {letter}old") for letter in "这\ua7f2\U0001ccd8"}) == 1


def test_a_very_long_text_is_scored_by_its_start(builtin):
    long, longer = builtin.score(["these people are kind, " * n for n in (100, 100_000)])
    assert long == longer
    assert long.place[0] > 0


@given(st.lists(st.text(st.characters(), max_size=40), max_size=3))
def test_any_text_gets_a_place_on_the_plane(builtin, texts):
    scores = builtin.score(texts)
    assert len(scores) == len(texts)
    for (warmth, competence), aspect in scores:
        assert -1 <= warmth <= 1 and -1 <= competence <= 1 and aspect in ASPECTS


def test_emoji_are_read(builtin):
    tokenizer = load_tokenizer(SHIPPED)
    assert tokenizer.token_to_id("[UNK]") not in tokenizer.encode("🤡🙄😂❤️👍🏽🐍🥰").ids
    assert place(builtin, "are 🤮").warmth < 0 < place(builtin, "are 🥰").warmth


def test_the_models_are_under_80_megabytes_together():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 80_000_000


def test_identity_follows_the_weights_and_not_the_folder(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "copy")
    shipped, copy = ScorerSettings(), ScorerSettings(model="copy")
    assert scorer_identity(copy, folder=tmp_path) == scorer_identity(shipped, folder=tmp_path)

    (tmp_path / "copy" / "scorer.onnx").write_bytes(b"something else")
    assert scorer_identity(copy, folder=tmp_path) != scorer_identity(shipped, folder=tmp_path)
    with pytest.raises(StereometerError, match="is damaged"):
        load_scorer(copy, folder=tmp_path)


def test_an_encoder_named_as_a_builtin_model_points_to_polar(tmp_path):
    with pytest.raises(StereometerError, match=r"has no scorer\.onnx.*'polar'"):
        load_scorer(ScorerSettings(model="intfloat/e5-small-v2"), folder=tmp_path)
