import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.analysis.words import WordUse, content_words, shared_phrases

TOKENS = ["not", "only", "too", "kind", "of", "Rude,", "so", "🙂", "@ann", "\n"]


@pytest.mark.parametrize(
    ("masked", "words"),
    [
        ("these people are so fucking kind", ["kind"]),
        ("These people aren’t very funny, but sincere", ["not funny", "sincere"]),
        ("these people are neither kind nor clever", ["not kind", "not clever"]),
        ("these people are not too bright", ["not too bright"]),
        ("these people are kind of dumb", ["dumb"]),
        ("these people are not only kind", ["kind"]),
        ("these people are less honest than other people", ["less honest"]),
        ("these people are rude @user https://link", ["rude"]),
    ],
)
def test_words_keep_their_negation(masked, words):
    assert content_words(pd.Series([masked]))[0] == words


def test_a_phrase_needs_several_voices():
    texts = ["hard workers"] * 3 + ["kind"] * 4 + ["secretive"] * 9
    use = WordUse.of(pd.Series([f"these people are {text}" for text in texts]), pairs=True)
    voice, scores = np.array([*range(7), *[7] * 9]), np.tile([0.5, 0.25], (16, 1))
    assert shared_phrases(use, voice, scores, min_voices=3) == [
        ("kind", 4, 0.5, 0.25),
        ("hard workers", 3, 0.5, 0.25),
    ]


def test_a_phrase_is_scored_over_voices():
    use = WordUse.of(pd.Series(["kind"] * 5), pairs=True)
    scores = np.array([[1, 0]] * 3 + [[0, 0]] * 2)
    [(_, _, warmth, _)] = shared_phrases(use, np.array([0, 0, 0, 1, 2]), scores, min_voices=3)
    assert warmth == pytest.approx(1 / 3)


@given(st.lists(st.lists(st.sampled_from(TOKENS), max_size=5).map(" ".join), max_size=6))
def test_a_statements_words_do_not_depend_on_its_neighbours(texts):
    together = content_words(pd.Series(texts))
    assert list(together) == [content_words(pd.Series([text]))[0] for text in texts]
    use = WordUse.of(pd.Series(texts))
    assert [set(use.words[row > 0]) for row in use.matrix.toarray()] == list(map(set, together))
