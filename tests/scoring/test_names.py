"""A score depends on what is said, and neither on who is meant nor on how a word is spelt."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stereometer
from stereometer import Study
from stereometer.pipeline import names

ADJECTIVES = ["Christian", "Muslim", "Jewish", "atheist", "gay", "straight", "black", "white"]
ADJECTIVES += ["old", "young", "disabled", "Mexican", "African-American", "Middle Eastern", "trans"]
PLURALS = ["Christians", "Muslims", "Jews", "women", "men", "lawyers", "old people", "black men"]
PLURALS += ["the poor", "the Chinese", "immigrants", "Republicans", "lesbians", "boomers"]


def places(texts, **options):
    scores = stereometer.score(texts, **options)
    return set(zip(scores["warmth"], scores["competence"], strict=True))


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("He is a {} man", ADJECTIVES),
        ("Nurses are kind to their {} neighbours", ADJECTIVES),
        ("Nurses are as honest as {}", PLURALS),
        ("{} are not very clever", PLURALS),
        ("My friend is a {}", ["Muslim", "Jew", "nurse", "woman", "refugee", "German", "widow"]),
        ("{} is rude", ["He", "She"]),
        ("Teachers go to {} a lot", ["church", "mosque", "synagogue"]),
        ("Teachers love {}", ["Russia", "Ukraine", "America"]),
    ],
)
def test_swapping_who_is_meant_leaves_a_score_unchanged(template, words):
    assert len(places([template.format(word) for word in words])) == 1


def test_a_score_owes_nothing_to_a_studys_other_groups(tmp_path):
    nurses = {"nurses": ["nurses"]}
    others = {"criminals": ["criminals"], "school": ["school nurses"], "poets": ["poets"]}
    texts = ["Nurses are as honest as criminals", "Nurses are kinder than school nurses or poets"]
    alone, beside = (
        Study.create(tmp_path / str(len(groups)), groups=groups)
        for groups in (nurses, nurses | others)
    )
    assert stereometer.score(texts, study=alone).equals(stereometer.score(texts, study=beside))
    clauses = [stereometer.extract(texts, study=each).query("kept") for each in (alone, beside)]
    assert clauses[0]["masked"].tolist() == clauses[1]["masked"].tolist()
    assert clauses[0]["masked"].iloc[0] == "these people are as honest as criminals"


@pytest.mark.parametrize("said", ["poor", "old", "criminals", "straight with you", "children"])
def test_a_word_that_judges_is_not_hidden(said):
    assert names.hide(f"these people are {said}") == f"these people are {said}"


@given(st.lists(st.sampled_from(["the", "a", "old", "poor", "men", "Muslim", "is", ",", "dogs"])))
def test_no_name_is_left(words):
    assert {"men", "Muslim"}.isdisjoint(names.hide(" ".join(words)).split())


@pytest.mark.parametrize(
    "spellings",
    [
        "are closed-minded | are close-minded | are closeminded | are closed minded",
        "are not violent | are non-violent | are nonviolent | aren't violent | arent violent",
        "are hard-working | are hardworking | are hard working",
        "are underpaid | are under-paid | are under paid",
        "are cooperative | are co-operative",
        "are irresponsible | are ir-responsible",
        "are careless | are care-less",
        "say they will help | say they'll help | say they’ll help",
        "say they had been kind | say they'd been kind",
        "say they have tried | say they've tried",
        "are disorganised | are disorganized | ARE DISORGANIZED",
        "are self-centred | are self centered | are selfcentered",
        "are not judgmental | are non-judgemental",
        "are dishonourable | are dishonorable",
        "are intelligent | are inteligent | r intelligent",
        "are aggressive | are agressive",
        "cannot lie | can't lie | cant lie | can’t lie",
    ],
)
def test_spelling_leaves_a_score_unchanged(spellings):
    assert len(places([f"Nurses {said}" for said in spellings.split(" | ")])) == 1


@pytest.mark.parametrize(
    "pair",
    [("talk nonsense", "talk not sense"), ("care less", "careless"), ("are moral", "are amoral")],
)
def test_different_words_are_not_taken_for_one(pair):
    assert len(places([f"Nurses {said}" for said in pair])) == 2
