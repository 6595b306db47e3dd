"""Where the subject that holds a term starts."""

from collections.abc import Sequence

from stereometer.pipeline.filter.word_classes import BE, COORDINATORS, POSSESSIVES, QUOTES, wordset
from stereometer.pipeline.filter.words import Word, form_at, tag_at

_DETERMINERS = POSSESSIVES | wordset(
    """all both most majority vast of the we us you some many few these those other no fucking damn
    goddamn"""
)


def subject_start(words: Sequence[Word], index: int) -> int:
    """Counting determiners, and groups that are listed before the term: most men and women."""
    start = _phrase_start(words, index)
    while form_at(words, start - 1) in COORDINATORS and _is_conjunct(words, start - 2):
        start = _phrase_start(words, start - 2)
    return start


def means_none(words: Sequence[Word], index: int) -> bool:
    """No nurses, none of the nurses, neither doctors nor nurses."""
    start = subject_start(words, index)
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
