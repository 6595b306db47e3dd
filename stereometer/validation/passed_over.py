"""Mentions that never became candidates. Only their posts are stored, so they are found again."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from stereometer.config.groups import Group
from stereometer.pipeline.filter.finding import find_cases
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.filter.words import join_words
from stereometer.records import Instrument
from stereometer.storage.validations import SampledPost


def passed_over(
    posts: Sequence[SampledPost], texts: int, instruments: Sequence[Instrument]
) -> pd.DataFrame:
    """Their sentences in a sample of posts, and the `population` in all `texts` that it implies.

    `instruments` are all those in use, since one group's term may lie inside another's.
    """
    columns = ["group", "term", "sentence", "text", "source", "post_id"]
    found = pd.DataFrame(_find(posts, instruments), columns=columns)
    found = found.drop_duplicates(["group", "term", "sentence"])
    population = round(len(found) * texts / max(len(posts), 1))
    return found.assign(kept=False, candidate=False, population=population)


def _find(
    posts: Sequence[SampledPost], instruments: Sequence[Instrument]
) -> Iterator[tuple[str, ...]]:
    # Under `general`, no mention is screened out before it is a case.
    groups = {
        each.group: Group.model_construct(terms=tuple(each.terms), pattern="general")
        for each in instruments
        if each.terms
    }
    matcher = TermMatcher(groups)
    for post, tested, candidates in posts:
        mentions = [each for each in matcher.mentions(post.text) if each.group in tested]
        judged = [(term, _letters(sentence)) for term, sentence in candidates]
        for case in find_cases([post], [mentions], groups, matcher):
            term, sentence = case.mention.term, join_words(case.words)
            letters = _letters(sentence)
            # A candidate's sentence is the longer one if it runs on to a later "they".
            is_judged = any(term == its_term and letters in its for its_term, its in judged)
            if case.index is not None and not is_judged:
                yield case.mention.group, term, sentence, post.text, post.source, post.id


def _letters(sentence: str) -> str:
    """An earlier release may have tidied the marks between them differently."""
    return re.sub(r"[\W_]+", "", sentence)
