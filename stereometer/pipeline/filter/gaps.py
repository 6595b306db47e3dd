"""Clauses whose object stands before them: what men are afraid of."""

from collections.abc import Sequence

from stereometer.pipeline.filter import frames
from stereometer.pipeline.filter.lexicon import (
    AUXILIARIES,
    CONTRASTS,
    COORDINATORS,
    PREPOSITIONS,
    QUOTES,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, tag_at

# After any other noun, a clause may be a relative one.
_TAKES_WHOLE_CLAUSE = frames.GOVERNORS | (frames.FACTS - {"thing"}) | {"time", "times", "days"}
_STAND_INS = {"what": "something", "whatever": "something", "who": "someone", "whom": "someone"}
_NOT_OBJECTS = AUXILIARIES | COORDINATORS | CONTRASTS | wordset("because if when they i we")
# The gap is looked for this many words after the predicate's head.
_REACH = 3


def has_gap(words: Sequence[Word], start: int, head: int, end: int) -> bool:
    """What women are good at; a subject that men are afraid of; the guys women want."""
    link = form_at(words, start - 1)
    if link in _STAND_INS:
        return True
    noun = start - 1 - (link == "that")
    if noun < 0 or not words[noun].tag.startswith(("NN", "CD")):
        return False
    if words[noun].form in _TAKES_WHOLE_CLAUSE:
        return False
    last = next(word.form for word in reversed(words[:end]) if word.form[0].isalnum())
    return last in PREPOSITIONS or words[head].dep == "relcl"


def gap_index(words: Sequence[Word], head: int) -> int | None:
    """Where the object is missing: are afraid of |, are able to do |."""
    for last in range(head + 1, min(len(words), head + 1 + _REACH)):
        is_infinitive = words[last - 1].form == "to" and tag_at(words, last) == "VB"
        if words[last].form not in PREPOSITIONS and not is_infinitive:
            return None
        following = form_at(words, last + 1)
        if words[last].form == "to" and tag_at(words, last + 1) == "VB":
            continue
        if following in _NOT_OBJECTS or not (following[:1].isalnum() or following in QUOTES):
            return last + 1
    return None


def stand_in(words: Sequence[Word], start: int) -> Word:
    """What fills the gap, so that the clause can be read alone."""
    form = _STAND_INS.get(form_at(words, start - 1), "something")
    return Word(form, form)
