"""Cut a statement's own clause out of its sentence, whole, in order and with its subject first.

spaCy's parse gives the subject, its predicate, and the places where a clause can end. The reader
says which of those places is likeliest.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stereometer.pipeline.filter.predicate import (
    Kind,
    find_predicate,
    fronted_start,
    skip_asides,
    subject_end,
)
from stereometer.pipeline.filter.restating import completed, restated
from stereometer.pipeline.filter.subject import subject_start
from stereometer.pipeline.filter.word_classes import (
    ARTICLES,
    BREAKS,
    CONTRASTS,
    COORDINATORS,
    PAUSE,
    POSSESSIVES,
    PREPOSITIONS,
    QUOTES,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, forms

# Words after the subject. The scorer is made for short statements.
_LONGEST = 30
# A word in one of these roles needs the later word that it depends on.
_LEANING = wordset("det poss amod compound aux auxpass nummod predet mark nsubj cc")
_NEVER_LAST = ARTICLES | (POSSESSIVES - {"her", "his"}) | COORDINATORS | CONTRASTS | BREAKS
# What the reader's probability counts for, where the parse says that no clause ends.
_AGAINST_THE_PARSE = 0.1
_CLOSERS = {"(": ")", '"': '"'}


class Clause(NamedTuple):
    words: Sequence[Word]
    # What it says of its subject. Nothing if no verb was found.
    kind: Kind | None


def predicate_kind(words: Sequence[Word], index: int) -> Kind | None:
    """What is said of the term, if the parse makes it a subject."""
    start = subject_start(words, index)
    if fronted_start(words, index, start) is not None:
        return "adjective"
    predicate = find_predicate(words, index, start)
    return predicate.kind if predicate else None


def read_clause(words: Sequence[Word], index: int, ends: Mapping[int, float]) -> Clause:
    """`ends` gives the probability that the clause ends at each place in the post."""
    start, verb = subject_start(words, index), _verb_start(words, index)
    if (how := fronted_start(words, index, start)) is not None:
        # How patient teachers are with children: these people are patient with children.
        rest = words[verb + 1 : _end(words, verb, ends)]
        rest = rest if form_at(rest, 0) in PREPOSITIONS else []
        return Clause(
            [words[index], Word("are", "are"), *words[how + 1 : start], *rest], "adjective"
        )
    predicate = find_predicate(words, index, start)
    if verb == len(words) or (predicate and predicate.kind == "none"):
        return Clause([words[index], *words[verb:]], "none")
    end = _end(words, predicate.head if predicate else verb, ends)
    said = restated(words, start, verb, end, has_verb=predicate is not None)
    whole = completed(said, words[start - 1] if start else None)
    kind = predicate.kind if predicate else None
    return Clause([words[index], *(whole or said)], kind if whole else "none")


def as_written(words: Sequence[Word], index: int) -> Sequence[Word]:
    """A dropped candidate's words up to the next stop, with those that narrow the term."""
    last = min(len(words), index + _LONGEST)
    stops = (place for place in range(index + 2, last) if words[place].form in BREAKS | CONTRASTS)
    return words[subject_start(words, index) : next(stops, last)]


def _verb_start(words: Sequence[Word], index: int) -> int:
    """Past the subject, and an aside that is set off: men, believe it or not, | are kind."""
    end = subject_end(words, index)
    if form_at(words, end) in BREAKS:
        asides = range(end, max(end + 1, skip_asides(words, end)))
        end = max(place for place in asides if words[place].form in BREAKS) + 1
    # Nurses, who are often tired. As nurses, we never rest.
    return end + (form_at(words, end) in {"who", "they", "we", "you"})


def _end(words: Sequence[Word], head: int, ends: Mapping[int, float]) -> int:
    """The index after the last word of the clause whose predicate has this head."""
    places = range(head, min(len(words), head + _LONGEST))
    chances = dict.fromkeys(places, 0.0)
    for end, chance in ends.items():
        if end > words[head - 1].end:
            place = next((each for each in places if words[each].end >= end), places[-1])
            while place > head and words[place].form in _NEVER_LAST:
                place -= 1
            chances[place] += chance * (_AGAINST_THE_PARSE if _leans(words, place) else 1)
    end = max(chances, key=chances.__getitem__) + 1
    # One written word can be several here: "aren't", "non-whites".
    while end < len(words) and words[end].end == words[end - 1].end:
        end += 1
    return _closed(words, head, end)


def _leans(words: Sequence[Word], place: int) -> bool:
    return words[place].dep in _LEANING and words[place].head > place


def _closed(words: Sequence[Word], head: int, end: int) -> int:
    """With its own closing bracket, emoji and full stop. A bracket that stays open goes."""
    for opener, closer in _CLOSERS.items():
        inside = forms(words, head - 1, end)
        if (
            inside.count(opener) % 2
            if opener in QUOTES
            else inside.count(opener) > inside.count(closer)
        ):
            if form_at(words, end) == closer:
                end += 1
            elif opener == "(":
                end = max(head + 1, end - 1 - inside[::-1].index(opener))
    while end < len(words) and (_is_emoji(words[end]) or words[end].form in {".", "!", "?"}):
        end += 1
    return end


def _is_emoji(word: Word) -> bool:
    return word.form == PAUSE and bool(word.text.strip("-–—")) and not word.hashtag
