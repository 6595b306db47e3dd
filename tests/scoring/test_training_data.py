import re

import pytest

from stereometer.config.groups import default_groups
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.scoring.lexicon import load_lexicon
from stereometer.records import ASPECTS, MASK, Score
from stereometer.training.composition import Composer, joined, scaled
from stereometer.training.examples import Example, avoiding, load_corpus


@pytest.fixture(scope="module")
def corpus():
    return load_corpus()


def test_the_lexicon_has_no_repeats_and_no_missing_grades():
    lexicon = load_lexicon()
    assert lexicon["entry"].is_unique and lexicon.notna().all(axis=None)


def test_every_text_is_about_the_mask_and_names_no_group(corpus):
    matcher = TermMatcher(default_groups())
    assert len(corpus.sentences) >= 4000
    assert [text for text, _ in corpus.sentences if matcher.mentions(text)] == []
    for text, ((warmth, competence), aspect) in Composer(corpus, allowed=bool, seed=0).epoch():
        assert MASK in text, text
        assert -1 <= warmth <= 1 and -1 <= competence <= 1 and aspect in ASPECTS, text


def test_a_seed_fixes_the_sentences(corpus):
    first, again, other = (Composer(corpus, allowed=bool, seed=n).epoch() for n in (1, 1, 2))
    assert first == again != other


def test_a_weak_trait_outweighs_the_hint_of_a_strong_one():
    polite, idiotic = Score((0.3, 0.1), "trait"), Score((-0.4, -0.9), "trait")
    assert joined(polite, idiotic).place == pytest.approx((0.3, -0.9), abs=0.05)


def test_a_neutral_remark_adds_nothing():
    underpaid = Score((0.1, -0.2), "circumstance")
    both = joined(Score((0, 0), "trait"), underpaid)
    assert both.place == pytest.approx(underpaid.place) and both.aspect == "circumstance"


def test_a_gain_stays_on_the_plane():
    assert scaled(Score((-0.9, 0.25), "trait"), 2) == ((-1, 0.5), "trait")


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("so KIND!", False),
        ("kind-hearted", False),
        ("kinder and lazier", False),
        ("full of laziness", False),
        ("hard working", False),
        ("hardworking", False),
        ("mankind is working hard", True),
    ],
)
def test_withholding_covers_a_words_forms(text, allowed):
    assert avoiding(["kind", "lazy", "hard-working"])(Example(text, None)) is allowed


def test_withheld_words_reach_no_text_even_by_a_frame(corpus):
    words = re.compile(r"\b(smart|rude|honestly)\b", re.IGNORECASE)
    for withheld, expected in ((["smart", "rude", "honest"], False), ([], True)):
        texts = Composer(corpus, allowed=avoiding(withheld), seed=0).epoch()
        assert any(words.search(each.text) for each in texts) is expected
