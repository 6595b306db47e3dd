from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.analysis.voices import voices
from stereometer.pipeline.fingerprints import fingerprint
from tests.alerts.planting import PASTED, frame

OTHER = "Nurses are lazy according to my uncle, who once waited a whole afternoon for two stitches"


def count(**columns):
    return len(set(voices(frame(**columns))))


def test_an_author_is_one_voice_in_each_period():
    rows = frame(author=["a", "a", "b", "a"], period=["1", "1", "1", "2"])
    assert voices(rows).tolist() == [0, 0, 1, 2]


def test_a_post_with_no_author_is_its_own_voice():
    assert voices(frame(post_id=["p", "p", "q"])).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "copy",
    [
        PASTED,
        PASTED.upper() + "!!! 😡",
        f"@user {PASTED} #truth #share2024 https://link",
        f"So true. {PASTED}",
        f"{PASTED}. Please pass it on",
        PASTED.replace("town", "city"),
        PASTED.replace("lazy", "la\u200bzy").replace("town", "ｔｏｗｎ"),
    ],
)
def test_near_copies_are_one_voice(copy):
    assert count(text=[PASTED, copy], author=["a", "b"]) == 1


@pytest.mark.parametrize("negated", ["are not", "aren't", "aren’t", "are never", "arent"])
def test_a_sentence_never_joins_its_negation_even_if_they_score_alike(negated):
    assert count(text=[PASTED, PASTED.replace("are", negated)]) == 2


def test_a_sentence_does_not_join_its_antonym_or_its_quotation():
    assert count(text=[PASTED, PASTED.replace("lazy", "busy")], warmth=[-0.5, 0.1]) == 2
    assert count(text=[PASTED, f"He said {PASTED}"], stance=["asserted", "reported"]) == 2


def test_a_long_post_does_not_join_its_antonym_though_their_fingerprints_are_equal():
    story = " ".join(map("".join, permutations("abcdefg", 4)))
    texts = [f"Nurses are {word}. {story}" for word in ("kind", "unkind")]
    assert fingerprint(texts[0]) == fingerprint(texts[1])
    assert count(text=texts, warmth=[0.6, -0.6]) == 2


def test_independent_writers_are_not_copies():
    assert count(text=["Nurses are amazing"] * 50) == 50
    assert count(text=["Honestly I think nurses are just so amazing #nhs https://link"] * 5) == 5
    assert count(text=[PASTED, OTHER]) == 2


def test_copies_in_different_periods_are_different_voices():
    assert count(text=[PASTED] * 2, period=["1", "2"]) == 2


def test_a_campaign_with_two_words_changed_in_each_copy_is_nearly_one_voice():
    random = np.random.default_rng(0)
    texts = []
    for _ in range(300):
        words = PASTED.split()
        for place in random.choice(range(5, len(words)), 2):
            words[place] = "".join(random.choice(list("abcdefgh"), 6))
        texts.append(" ".join(words))
    assert count(text=texts) <= 6


def test_a_campaign_stands_apart_from_its_posters_own_statements():
    authors = [f"a{number}" for number in range(20)]
    found = voices(frame(text=[PASTED] * 20 + ["Nurses are kind"] * 20, author=authors * 2))
    assert found.tolist() == [0] * 20 + list(range(1, 21))


def test_repeating_oneself_or_an_accomplice_makes_no_more_voices():
    assert count(text=[PASTED, PASTED, OTHER], author="a") == 1
    assert count(text=[PASTED, PASTED, OTHER, OTHER], author=["a", "b", "a", "b"]) == 1


@given(
    st.lists(
        st.tuples(
            st.sampled_from([PASTED, f"Yes. {PASTED}", OTHER, "short"]),
            st.sampled_from(["a", "b", "c", None]),
            st.sampled_from([0.0, 0.2, 0.4]),
        ),
        min_size=1,
        max_size=12,
    ),
    st.integers(0, 100),
)
def test_order_of_rows_does_not_matter(posts, seed):
    text, author, warmth = map(list, zip(*posts, strict=True))
    rows = frame(text=text, author=author, warmth=warmth)
    shuffled = rows.sample(frac=1, random_state=seed)
    assert pd.Series(voices(shuffled), shuffled.index).sort_index().tolist() == list(voices(rows))


@given(st.text())
def test_any_text_has_a_fingerprint_of_one_size_or_none(text):
    assert len(fingerprint(text) or bytes(65)) == 65
    assert len(fingerprint(f"{PASTED} {text}")) == 65


def test_stored_fingerprints_stay_comparable():
    assert fingerprint(PASTED)[:8].hex() == "00544731d2edc4a4"


def test_copies_that_lost_a_word_join_their_text_unless_they_outnumber_it():
    text = "Nurses are cruel and selfish, and everyone knows it very well"
    shortened = text.removesuffix(" very well")
    assert count(text=[text] * 20 + [shortened] * 10) == 1
    assert count(text=[text] * 5 + [shortened] * 30) == 31
    assert count(text=[text] * 20 + [shortened.replace("are cruel", "aren't")] * 10) == 11
