"""Where the subject that holds a term starts."""

from collections.abc import Sequence

from stereometer.pipeline.filter.word_classes import (
    BE,
    COORDINATORS,
    POSSESSIVES,
    QUOTES,
    phrases,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, phrase_at, tag_at

_DETERMINERS = POSSESSIVES | wordset(
    """all both most majority vast of the we us you some many few these those other no fucking damn
    goddamn"""
)
_EXCLUSIONS = phrases(
    "everyone but, everybody but, everyone except, everybody except, all except, not even"
)


def subject_start(words: Sequence[Word], index: int) -> int:
    """Counting determiners, and groups that are listed before the term: most men and women."""
    start = _phrase_start(words, index)
    while form_at(words, start - 1) in COORDINATORS and _is_conjunct(words, start - 2):
        start = _phrase_start(words, start - 2)
    return start


def means_none(words: Sequence[Word], index: int) -> bool:
    """No nurses, none of the nurses, neither doctors nor nurses, everyone but nurses."""
    start = subject_start(words, index)
    # In "I like everyone but nurses are rude", a new clause begins.
    is_object = tag_at(words, start - 3).startswith("VB") and form_at(words, start - 1) == "but"
    if start > 1 and phrase_at(words, start - 2, _EXCLUSIONS) and not is_object:
        return True
    first = start - (form_at(words, start - 1) in {"none", "neither"})
    return form_at(words, first) in {"no", "none", "neither"}


def _phrase_start(words: Sequence[Word], index: int) -> int:
    start = index - (form_at(words, index - 1) in QUOTES and form_at(words, index + 1) in QUOTES)
    while form_at(words, start - 1) in _DETERMINERS or (start and words[start - 1].dep == "amod"):
        if words[start - 1].dep == "amod" and form_at(words, start - 2) == "how":
            break
        start -= 1
    return start


def _is_conjunct(words: Sequence[Word], noun: int) -> bool:
    """In "men are pigs and women are kind", the noun before "and" ends the clause before."""
    if noun < 0 or not (words[noun].mention or tag_at(words, noun) == "NNS"):
        return False
    return (
        form_at(words, noun - 1) not in BE
        or not form_at(words, noun - 2).isalpha()
        or (tag_at(words, noun - 2) == "WRB")
    )
