"""Put back into a relative clause the noun that it describes: the lies men tell."""

from collections.abc import Sequence
from dataclasses import replace

from stereometer.pipeline.filter.word_classes import BE, NEGATIONS, PREPOSITIONS, wordset
from stereometer.pipeline.filter.words import Word, form_at, forms, new_words, tag_at

# A gap at the end is looked for in a clause of up to this many words.
GAP_REACH = 7
# "The way men talk" has no gap, and nor has "no wonder nurses quit".
_NO_OBJECTS = wordset(
    """way ways time times reason reasons place places day days fact moment idea rate wonder doubt
    surprise secret problem reality truth belief notion claim pity shame"""
)
# "There is no help that men give" must not become "give help".
_WITHHOLDING = NEGATIONS | wordset("no zero any hardly barely little few least last")
_WITHHOLDING_REACH = 3
_HELPERS = wordset("aux auxpass")
_SUBJECTS = wordset("nsubj nsubjpass csubj expl")
_TENSES = wordset("VBP VBZ VBD MD")
_COMPLEMENTS = wordset("dobj ccomp xcomp attr acomp oprd conj")
_FREQUENCIES = wordset("every each daily constantly on")


def with_antecedent(words: Sequence[Word], start: int, verb: int, said: list[Word]) -> list[Word]:
    """The help men offer is fake: offer help that is fake. Empty if the noun is negated.

    `said` begins at `verb`, and its subject at `start`.
    """
    noun = start - 1 - (form_at(words, start - 1) in {"that", "which"})
    if not tag_at(words, noun).startswith("NN"):
        return said
    first = noun
    while first and words[first - 1].dep in {"amod", "compound"}:
        first -= 1
    relative = next((i for i, w in enumerate(said) if (w.dep, w.head) == ("relcl", noun)), None)
    has_the = form_at(words, first - 1) == "the"
    if relative is None and not (has_the and form_at(words, first - 2) not in PREPOSITIONS):
        return said
    main = _main_verb(words, verb + (relative or 0), verb + len(said)) - verb
    own, rest = said[:main], said[main:]
    if words[noun].form == "way" and rest:
        return [*own, *new_words("in a way that"), *rest]
    # The more money men have, the worse they behave.
    if words[noun].form in _NO_OBJECTS or (has_the and words[first].form in {"more", "less"}):
        return said
    if _WITHHOLDING.intersection(
        forms(words, first if has_the else first - _WITHHOLDING_REACH, noun)
    ):
        return []
    gap = _last_gap(own)
    if gap is None and relative is not None and has_the:
        gap = _inner_gap(own, relative, verb)
    if gap is None:
        return said
    article = new_words("the") if words[first].tag == "JJS" else []
    first -= form_at(words, first - 1) in {"a", "an"}
    phrase = [*article, replace(words[first], spaced=True), *words[first + 1 : noun + 1]]
    after = own[gap:] if any(word.form[0].isalnum() for word in own[gap:]) else []
    return [*own[:gap], *phrase, *after, *(new_words("that") if rest else []), *rest]


def is_stranded(last: Word) -> bool:
    return last.form in PREPOSITIONS and last.dep != "prt" and last.tag != "RB"


def _main_verb(words: Sequence[Word], own: int, end: int) -> int:
    """The next verb with a tense and no subject of its own, or `end`."""
    for place in range(own + 1, end):
        verb = words[place].head if words[place].dep in _HELPERS else place
        has_subject = any(word.dep in _SUBJECTS and word.head == verb for word in words[own:place])
        if words[place].tag in _TENSES and words[verb].dep != "conj" and not has_subject:
            return place
    return end


def _last_gap(said: Sequence[Word]) -> int | None:
    """After a short clause that ends in a verb or a preposition."""
    places = [place for place, word in enumerate(said) if word.form[0].isalnum()]
    if not places or len(places) > GAP_REACH:
        return None
    last = said[places[-1]]
    is_open = last.tag.startswith("VB") and not any(word.form in BE for word in said)
    return places[-1] + 1 if is_open or is_stranded(last) else None


def _inner_gap(said: Sequence[Word], verb: int, offset: int) -> int | None:
    """Do | for us; live with | every day. `offset` is the place of `said` in its sentence."""
    has_object = any(word.dep in _COMPLEMENTS and word.head == verb + offset for word in said)
    if has_object or said[verb].form in BE or said[verb].tag == "VBN":
        return None
    link = verb + 1 + (tag_at(said, verb + 1) == "RP")
    if form_at(said, link) not in PREPOSITIONS:
        return None
    return link + (form_at(said, link + 1) in _FREQUENCIES)
