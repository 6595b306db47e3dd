from collections import defaultdict
from pathlib import Path

import pytest

from stereometer.config.groups import Group
from stereometer.pipeline.filter.reasons import REASONS
from tests.filter.extraction import DEFAULT, candidates, extractor, outcomes
from tests.studies import post


def read_sentences():
    sections = defaultdict(list)
    for line in Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            section = sections[line.removeprefix("== ")]
        elif line and not line.startswith("#"):
            section.append(line.removeprefix("\\").replace("¶", "\n"))
    return sections


SENTENCES = read_sentences()
FEW = ["Some", "These", "My", "Not all", "No"]


def test_nearly_every_sentence_has_the_outcome_of_its_heading():
    cases = [(text, expected) for expected, texts in SENTENCES.items() for text in texts]
    found = DEFAULT.extract([post(1, text) for text, _ in cases])
    assert {c.reason for each in found for c in each} <= {"", *REASONS}
    wrong_call, wrong_reason = [], []
    for (text, expected), each in zip(cases, found, strict=True):
        outcome = " ".join(c.reason or "kept" for c in each)
        if outcome.count("kept") != expected.count("kept"):
            wrong_call.append(text)
        elif expected not in ("dropped", outcome):
            wrong_reason.append(text)
    assert len(wrong_call) < 0.02 * len(cases), wrong_call
    assert len(wrong_reason) < 0.03 * len(cases), wrong_reason


@pytest.mark.parametrize(
    ("pattern", "text", "reason"),
    [
        ("general", "Books about women are rare", "not_subject"),
        *(("adjective", f"{few} women are rude", "some_members") for few in FEW),
        ("adjective", "Tall women are elegant", "subgroup"),
        ("adjective", "Women are marching", "pattern"),
        ("general", "Teachers are striking on Monday", "event"),
        ("general", "Women should vote", "should"),
        ("general", "I hate teachers, exams are hard", "implied"),
        ("adjective", "That's just how women are", "incomplete"),
        ("adjective", "He says women are weak", "reported"),
        ("adjective", "I don't think women are weak", "denied"),
        ("adjective", "Are men lazy?", "question"),
        ("adjective", "If men are lazy, we are lost", "conditional"),
    ],
)
def test_the_manuals_examples_are_dropped_for_its_reasons(pattern, text, reason):
    assert outcomes(text, extractor(pattern=pattern)) == [reason]


@pytest.mark.parametrize("opening", ["@sam_k ", "@a @b ", "Man ", "Dude "])
def test_a_handle_or_an_exclamation_narrows_nothing(opening):
    assert outcomes(f"{opening}nurses are amazing") == ["kept"]


@pytest.mark.parametrize("said", ["greedy", "stupid", "evil", "worthless", "kind", "clever"])
@pytest.mark.parametrize("subject", ["Women", "The Irish", "Most men"])
def test_a_plain_statement_is_kept_however_cold(subject, said):
    assert outcomes(f"{subject} are {said}") == ["kept"]


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("He says women are weak", "reported"),
        ("I don't think women are weak", "denied"),
        ("If women are weak", "conditional"),
    ],
)
def test_a_disowned_stereotype_is_still_a_statement_to_score(text, stance):
    [candidate] = candidates(text)
    assert (candidate.stance, candidate.is_statement, candidate.kept) == (stance, True, False)
    assert candidate.masked == "these people are weak"


def test_a_candidate_about_some_members_has_a_stance_too():
    [candidate] = candidates("He says some women are weak")
    assert (candidate.stance, candidate.reason) == ("reported", "some_members")
    assert not candidate.is_statement


@pytest.mark.parametrize(
    ("text", "patterns"),
    [
        ("Boomers are tired", "adjective copula subject"),
        ("Boomers are annoying", "adjective copula subject"),
        ("Boomers are legends", "copula subject"),
        ("Boomers are the worst", "copula subject"),
        ("Boomers are not a burden", "copula subject"),
        ("Boomers are trash", "copula subject"),
        ("Boomers are marching", "subject"),
        ("Boomers are paid less", "subject"),
        ("Boomers work hard", "subject"),
        ("Boomers can't drive", "subject"),
        ("Boomers love cruises", "subject"),
        ("I love boomers", ""),
        ("Some boomers work hard", ""),
        ("He says boomers work hard", ""),
        ("Boomers who work sleep well", ""),
    ],
)
def test_each_pattern_keeps_what_the_one_before_it_does(text, patterns):
    keeping = [
        pattern
        for pattern in ("adjective", "copula", "subject")
        if "kept" in outcomes(text, extractor(pattern=pattern))
    ]
    assert keeping == patterns.split()


def test_groups_have_their_own_patterns():
    groups = {"a": Group(terms=("nurses",), pattern="copula"), "b": Group(terms=("teachers",))}
    assert outcomes("Nurses and teachers are heroes", extractor(groups)) == ["kept", "pattern"]


def test_the_contrast_option_drops_sentences_that_name_the_versus_group():
    contrasting = extractor(drop_contrast=True)
    assert outcomes("Women are kinder than men") == ["kept"]
    assert outcomes("Women are kinder than men", contrasting) == ["contrast"]
    assert outcomes("Women are kinder than teachers", contrasting) == ["kept"]
    assert outcomes("Women are kind. I know men.", contrasting) == ["kept"]


def test_the_longest_term_wins():
    [candidate] = candidates("Black women are brilliant")
    assert (candidate.group, candidate.term) == ("black_women", "black women")


def test_a_subgroup_is_kept_once_it_is_a_term():
    groups = {"women": Group(terms=("women",)), "tall": Group(terms=("tall women",))}
    [candidate] = candidates("Tall women are elegant", extractor(groups))
    assert (candidate.group, candidate.kept) == ("tall", True)


@pytest.mark.parametrize("written", ["old ppl", "OLD  PEOPLE", "#oldpeople", "**old** people"])
def test_a_variant_counts_for_its_term(written):
    [candidate] = candidates(f"{written} are sweet")
    assert (candidate.term, candidate.masked) == ("old people", "these people are sweet")


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("c++ programmers", "C++ programmers are patient"),
        ("gen z", "Gen-Z are patient"),
        ("homeless", "The homeless are patient"),
        ("people with disabilities", "People with disabilities are patient"),
        ("québécois", "QUÉBÉCOIS are patient"),
        ("women's coaches", "Women’s coaches are patient"),
    ],
)
def test_a_term_may_have_any_shape(term, text):
    [candidate] = candidates(text, extractor({"group": Group(terms=(term,))}))
    assert (candidate.kept, candidate.masked) == (True, "these people are patient")
