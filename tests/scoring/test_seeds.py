from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.pipeline.scoring.scorer import scorer_identity
from stereometer.pipeline.scoring.seeds import load_seeds, seed_sentences

SEEDS = {
    (1, 0): ["caring", "kind", "sweet"],
    (-1, 0): ["cruel", "mean", "rude"],
    (0, 1): ["able", "adept", "clever"],
    (0, -1): ["dim", "inept", "lazy"],
}
CLEAN = "word,warmth,competence\n" + "".join(
    f"{word},{warmth},{competence}\n"
    for (warmth, competence), words in SEEDS.items()
    for word in words
)
SETTINGS = ScorerSettings(method="paper", lexicon="seeds.csv")


def read(folder, content):
    (folder / "seeds.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_seeds(SETTINGS, folder=folder)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",0", ","),
        CLEAN.replace(",", ";").replace("1", "0,5"),
        "\ufeffMy seeds,,\r\n\r\n" + CLEAN.replace("\n", "\r\n,,\r\n"),
        CLEAN + "kind,1,0\ntall,0,0\n",
        CLEAN + "kind,1,0,\nrude,-1",
    ],
)
def test_a_lexicon_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == SEEDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header"),
        ("word,warmth,competence\n", "0 warm seeds"),
        (CLEAN.replace("-1", "2"), "0 cold seeds.*centre the scale"),
        (CLEAN + "nice,high,0\n", "line 14: 'high' is not a number"),
        (CLEAN + "nice,nan,0\n", "line 14: 'nan' is not a number"),
        (CLEAN + "nice,0,5,0\n", "line 14: it has 4 cells"),
        (CLEAN + ",1,0\n", "line 14: it has no word"),
        pytest.param(CLEAN * 20_000, "is over", id="huge"),
    ],
)
def test_a_bad_lexicon_is_explained(tmp_path, content, message):
    with pytest.raises(StereometerError, match=message):
        read(tmp_path, content)


@given(st.text('ab,;"\n\r-1.0\0', max_size=30))
def test_extra_lines_add_seeds_or_are_explained(tmp_path_factory, lines):
    try:
        seeds = read(tmp_path_factory.getbasetemp(), CLEAN + lines)
    except StereometerError as error:
        assert "seeds.csv" in str(error)
    else:
        assert all(set(SEEDS[pole]) <= set(seeds[pole]) for pole in SEEDS)


def test_pairs_take_a_word_from_each_side_of_their_quadrant():
    texts, poles = seed_sentences(SEEDS)
    assert list(Counter(poles).values()) == [3] * 8
    for text, (warmth, competence) in zip(texts, poles, strict=True):
        if warmth and competence:
            assert set(text.split()) & set(SEEDS[warmth, 0])
            assert set(text.split()) & set(SEEDS[0, competence])


def test_identity_names_the_encoder_and_follows_the_seeds(tmp_path):
    def identity(content, **changes):
        read(tmp_path, content)
        return scorer_identity(SETTINGS.model_copy(update=changes), folder=tmp_path)

    clean = identity(CLEAN)
    assert "sentence-transformers/roberta-large-nli-mean-tokens" in clean
    assert identity(CLEAN.replace(",", ";")) == clean
    assert identity(CLEAN + "nice,1,0\n") != clean
    assert identity(CLEAN, lexicon=None) != clean
    assert "@abc" in identity(CLEAN, revision="abc")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "polar"}, "needs an encoder"),
        ({"method": "paper", "model": "e5"}, "choose 'polar'"),
        ({"lexicon": "seeds.csv"}, "takes no `lexicon`"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        ScorerSettings(**settings)
