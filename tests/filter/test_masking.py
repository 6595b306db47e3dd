import pytest

from stereometer.config.groups import default_groups
from stereometer.pipeline.filter.terms import TermMatcher
from tests.filter.extraction import DEFAULT, extractor, masked
from tests.studies import post


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("old ppl r so sweet 🥺", ["these people are so sweet 🥺"]),
        ("I think all teachers are patient", ["these people are patient"]),
        ("Feminists aren't angry", ["these people aren't angry"]),
        ("Teachers are not very patient.", ["these people are not very patient."]),
        ("The elderly are wise", ["these people are wise"]),
        ("We nurses are tough", ["these people are tough"]),
        ("Men are loud and women are kind", ["these people are loud", "these people are kind"]),
        ("Teachers and nurses are overworked", ["these people are overworked"] * 2),
        ("Nurses are kind and clever", ["these people are kind and clever"]),
        ("Nurses are kind but slow", ["these people are kind but slow"]),
        ("Nurses are kind, but I hate hospitals", ["these people are kind"]),
        ("Women are kinder than men", ["these people are kinder than other people"]),
        ("Women are kinder than the rich", ["these people are kinder than other people"]),
        ("Men, believe it or not, are kind", ["these people are kind"]),
        ("I love how kind nurses are", ["these people are kind"]),
        ("How patient teachers are with kids", ["these people are patient with kids"]),
        ("I read about what men are afraid of", ["these people are afraid of something"]),
        ("I am amazed at what teachers are able to do", ["these people are able to do something"]),
        ("Why aren't men kind?", ["these people are not kind?"]),
        ("Nurses are kind [xpost from r/nursing]", ["these people are kind"]),
        ("Nurses are kind (mostly, I mean it", ["these people are kind"]),
        ("Nurses are kind #nurselife #nhs", ["these people are kind"]),
        ("@sam Nurses are kind @lee https://example.org/x", ["these people are kind"]),
        ("Just because men are loud doesn't mean they are right", ["these people are loud"]),
    ],
)
def test_a_statement_is_its_own_clause_without_the_group(text, clauses):
    assert masked(text) == clauses


@pytest.mark.parametrize(
    "template",
    [
        "{} are kind",
        "honestly {} r not very clever lol",
        "I think {} are cold, and I know it",
        "He says {} are lazy",
        "Why are {} so loud?",
        "{} are marching",
        "Books about {} are rare",
    ],
)
def test_nothing_depends_on_which_group_is_named(template):
    terms = [term for group in default_groups().values() for term in group.terms]
    found = DEFAULT.extract([post(1, template.format(term)) for term in terms])
    assert len({(c.masked, c.stance, c.reason) for [c] in found}) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nurses help the elderly", "these people help other people"),
        ("Some women are rude", "Some of these people are rude"),
        ("Not all women are rude", "Not all these people are rude"),
        ("More women are single", "More people are single"),
        ("The poor dogs are hungry", "The poor dogs are hungry"),
        ("Cats are kind", "Cats are kind"),
        ("", ""),
    ],
)
def test_any_sentence_can_be_masked_without_a_parse(text, expected):
    assert TermMatcher(default_groups()).mask(text) == expected


@pytest.mark.parametrize("said", [", are wonderful", " are half of the workforce"])
def test_a_stray_comma_goes_and_a_share_is_a_noun(said):
    [[candidate]] = extractor(pattern="copula").extract([post(1, f"Nurses{said}")])
    assert candidate.kept
    assert candidate.masked == f"these people{said.lstrip(',')}"
