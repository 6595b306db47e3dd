import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.config.groups import default_groups
from stereometer.pipeline.filter.passages import REACH
from stereometer.pipeline.filter.reasons import REASONS
from stereometer.pipeline.filter.terms import TermMatcher
from tests.filter.extraction import DEFAULT, candidates, extractor, masked, outcomes
from tests.studies import post

MATCHER = TermMatcher(default_groups())
SUBJECT = extractor(pattern="subject")
PIECES = [
    *("women", "men", "the poor", "old ppl", "black women", "#nurses", "are", "r", "aren't", "'re"),
    *("not", "all", "so", "kind", "tired", "legends", "and", "but", "that", "how", "if", "as"),
    *("like", "I think", "he says", "why", "because", "the", "of", "RT @a:", "@a", "#b", "'s"),
    *"\"'“”()[]*_>-—,.;:?!…\n\t\0İß🥺\u200b",
    *("&amp;", "&gt;", "&#39;", "&#0;", "&nbsp;", "](", "https://a.example/men", "/s", "..."),
]
TEXTS = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " ", " "])).map("".join),
    max_size=10,
).map("".join)
POSTS = st.tuples(TEXTS, st.sampled_from([" women are ", " are men ", " men "]), TEXTS).map("".join)


@pytest.mark.parametrize(
    "text",
    [
        "Nurses are kind &amp; calm",
        "Nurses are kind &amp;amp; calm",
        "Nurses&nbsp;are kind & calm",
        "Nurses\u00a0are kind & calm",
        "**Nurses** are _kind_ & ~~calm~~",
        "## Nurses are kind & calm",
        "<p>Nurses are <b>kind</b> & calm</p>",
        "\ufeffNurses are \u200bkind & calm\r\n",
        "[Nurses](https://example.org/a_(b)) are kind & calm",
    ],
)
def test_markup_changes_nothing(text):
    [candidate] = candidates(text)
    assert candidate.masked == "these people are kind & calm"


@pytest.mark.parametrize("apostrophe", ["'", "’", "`", "´", "&#39;", "&#x27;", ""])
def test_any_apostrophe_keeps_the_negation(apostrophe):
    [candidate] = candidates(f"Nurses aren{apostrophe}t kind")
    assert candidate.kept
    assert candidate.masked.startswith("these people aren")


@pytest.mark.parametrize(
    "text", ["@women are kind", "https://example.org/women are kind", "Firemen are kind", "", "🥺"]
)
def test_a_term_inside_a_handle_a_link_or_a_word_is_no_candidate(text):
    assert candidates(text) == []


def test_a_quotation_ends_where_it_is_closed():
    assert outcomes("> Men are loud\n\nNo. Men are quiet.") == ["reported", "kept"]
    assert outcomes("> women are weak\n\nThat is nonsense, women are strong")[1] == "kept"
    assert outcomes('"Men are loud." No. Men are quiet.') == ["reported", "kept"]
    assert outcomes("I am 5'11\" and men are loud") == ["kept"]


def test_other_languages_are_dropped():
    assert outcomes("Jag vet inte, men det är så att are är ett ord") == ["not_english"]
    assert outcomes("Nurses are kind", lang="de") == ["not_english"]
    for lang in ("en-GB", "EN", "und", ""):
        assert outcomes("Nurses are kind", lang=lang) == ["kept"]


def test_only_the_last_sentence_of_a_cut_text_is_dropped():
    text = "Nurses are kind. Teachers are good at"
    assert outcomes(text, truncated=True) == ["kept", "cut_off"]
    assert outcomes(f"RT @sam: {text}…") == ["reported", "cut_off"]
    assert outcomes("Teachers are patient...") == ["kept"]


def test_a_statement_is_found_at_the_end_of_a_very_long_post():
    assert masked("It rained all day. " * 2_200 + "Nurses are kind.") == ["these people are kind."]


def test_a_post_with_no_punctuation_is_read_only_near_its_term():
    [candidate] = candidates("rain " * 4_000 + "and nurses are kind and " + "i ran " * 4_000)
    assert candidate.masked.startswith("these people are kind")
    assert len(candidate.sentence) <= 2 * REACH + len("nurses")


def test_more_candidates_than_are_parsed_at_once():
    assert outcomes("Men are kind. " * 2_100) == ["kept"] * 2_100


@given(st.lists(POSTS, min_size=8, max_size=8))
def test_any_text_gives_candidates_that_explain_themselves(texts):
    for found in SUBJECT.extract([post(1, text) for text in texts]):
        for candidate in found:
            assert candidate.kept == (not candidate.reason)
            assert candidate.kept or candidate.reason in REASONS
            if candidate.is_statement and not candidate.term.startswith("the "):
                assert candidate.masked.startswith("these people")


@given(st.lists(POSTS, min_size=2, max_size=3))
def test_a_post_is_judged_alike_in_any_batch(texts):
    together = DEFAULT.extract([post(1, text) for text in texts])
    assert together == [candidates(text) for text in texts]


@given(st.text(max_size=20), st.text(max_size=20))
def test_a_mention_is_placed_exactly_in_any_text(before, after):
    text = f"{before} NURSES {after}"
    assert "NURSES" in [text[found.start : found.end] for found in MATCHER.mentions(text)]
