import pandas as pd
import pytest

from stereometer.analysis.words import content_words, shared_phrases


@pytest.mark.parametrize(
    ("masked", "words"),
    [
        ("these people are so fucking kind", ["kind"]),
        ("These people aren’t very funny, but sincere", ["not funny", "sincere"]),
        ("these people are neither kind nor clever", ["not kind", "not clever"]),
        ("these people are not only kind", ["kind"]),
        ("these people are less honest than other people", ["less honest"]),
        ("these people are rude @user https://link", ["rude"]),
    ],
)
def test_words_keep_their_negation(masked, words):
    assert content_words(pd.Series([masked]))[0] == words


def test_a_phrase_needs_several_voices():
    texts = ["hard workers"] * 3 + ["kind"] * 4 + ["secretive"] * 9
    rows = pd.DataFrame({"masked": [f"these people are {text}" for text in texts]})
    rows = rows.assign(voice=[*range(7), *[7] * 9], warmth=0.5, competence=0.25)
    phrases = shared_phrases(rows, min_voices=3)
    assert list(phrases[["phrase", "voices", "warmth"]].itertuples(index=False)) == [
        ("kind", 4, 0.5),
        ("hard workers", 3, 0.5),
    ]
