"""Terms that share a word are looked up and not tried in turn. The mentions must be the same."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from stereometer.config.groups import Group
from stereometer.jobs.ingest.workers.sieve import Sieve
from stereometer.pipeline.filter import terms
from stereometer.pipeline.filter.terms import TermMatcher

WORDS = st.sampled_from(["people", "people", "old", "of", "the", "o'k", "c++", "é-x", "#a", "nbsp"])
GAPS = st.sampled_from(
    [" ", " ", " ", "-", "** ", "_", "&nbsp;", "&nbsp;" * 3, "\n", "", " @", "’"]
)
TERMS = st.lists(st.lists(WORDS, min_size=1, max_size=3).map(" ".join), min_size=4, max_size=20)
TEXTS = st.lists(st.tuples(WORDS, GAPS).map("".join), min_size=5, max_size=30).map("".join)

MANY = {f"g{n}": Group(terms=(f"x{n} people", f"people of y{n}")) for n in range(600)}


@given(TERMS, st.lists(TEXTS, min_size=3, max_size=5))
def test_looking_up_finds_what_trying_each_finds(listed, texts):
    found = []
    for few in (0, 10**6):
        with patch.object(terms, "_FEW", few):
            matcher = TermMatcher({"group": Group(terms=listed)})
        found.append([matcher.mentions(text) for text in texts])
    assert found[0] == found[1]


def test_a_long_list_keeps_variants_markup_and_word_edges():
    text = "**X7** ppl, #x8people, people&nbsp;of y599, ax9 people, @x1 people, x600 people"
    assert [
        (text[start:end], term) for start, end, _, term in TermMatcher(MANY).mentions(text)
    ] == [
        ("X7** ppl", "x7 people"),
        ("#x8people", "x8 people"),
        ("people&nbsp;of y599", "people of y599"),
    ]


def test_a_long_list_is_still_screened():
    screen = Sieve(MANY, TermMatcher(MANY))
    assert screen(["x5 people are kind", "some people are kind"]) == [True, False]
