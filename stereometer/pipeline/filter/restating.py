"""Put back into a clause what its writer said before the subject, so that it can stand alone.

"Rarely do men listen" must never be scored as "these people listen".
"""

from collections.abc import Sequence
from dataclasses import replace

from stereometer.pipeline.filter.predicate import is_inverted
from stereometer.pipeline.filter.word_classes import (
    AUXILIARIES,
    BE,
    NEGATIONS,
    PREPOSITIONS,
    is_adverb,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, forms, tag_at

_STAND_INS = {"what": "something", "whatever": "something", "who": "someone", "whom": "someone"}
_CALLING = ("call", "mak", "made", "find", "found", "consider", "label")
_EMPTY = AUXILIARIES | BE | NEGATIONS | wordset("too also either as well")
# What women are, what women are like, what moms are for, and nurses too.
_NO_CLAIMS: tuple[list[str], ...] = ([], ["like"], ["for"])
# A gap is looked for in a clause of up to this many words.
_GAP_REACH = 7
# "The way men talk" has no gap.
_NO_OBJECTS = wordset(
    "way ways time times reason reasons place places day days fact moment idea rate"
)
_RARELY = wordset("rarely seldom never hardly scarcely barely")
_IN_FULL = {"'ve": "have", "'ll": "will", "'d": "would"}
# Men, this is why we left. It is worse among boys than men.
_NO_PREDICATES = wordset("than this there it i he she")
_WHY = wordset("why tf fuck hell")
_EFFORTS = wordset("hard harder difficult impossible tough easy easier challenging")
_RARITIES = wordset("rare unusual uncommon unlikely")


def restated(
    words: Sequence[Word], start: int, verb: int, end: int, *, has_verb: bool
) -> list[Word]:
    """What words[verb:end] says of the subject at `start`, beginning with its verb.

    `has_verb` is whether the parse found the subject's own verb there.
    """
    said = list(words[verb:end])
    # As nurses, we're tired: the pronoun that goes holds the spelling of both words.
    if not said[0].text and said[0].form in AUXILIARIES:
        said[:1] = _words(_IN_FULL.get(said[0].form, said[0].form))
    if fronted := _fronted(words, start):
        return [*fronted, *said]
    if is_inverted(words, start):
        return [*_words("are", *["not"] * (words[start - 1].form in NEGATIONS)), *said]
    if has_verb:
        return _with_object(words, start, said)
    first = said[0]
    if _is_object(words, start, verb):
        return [*_words("are"), *said[first.form == "as" :]]
    if first.form == "to" or (first.form == "not" and form_at(said, 1) == "to"):
        return _infinitive(words, start, said)
    if first.form == "being":
        return [*_words("are"), *said[1:]]
    # Men always interrupting. Men: lazy and loud.
    head = next((word for word in said if not is_adverb(word.form)), first)
    if head.tag == "VBG" or (head.tag == "JJ" and words[verb - 1].form == ":"):
        return [*_words("are"), *said]
    return said


def completed(said: list[Word], link: Word | None) -> list[Word] | None:
    """What men are afraid of: are afraid of something. Nothing if the clause says nothing.

    `link` is the word before the subject, which may be the clause's object.
    """
    if sum(word.form == '"' for word in said) % 2:
        said = [replace(word, text="") if word.form == '"' else word for word in said]
    places = [place for place, word in enumerate(said) if word.form[0].isalnum()]
    # Unlike men, women are kind.
    if tag_at(said, 0) in {"NNS", "NNPS"} and tag_at(said, 1) in {"VBP", "VBD", "MD"}:
        return None
    if said[0].form in _NO_PREDICATES or forms(said, 0, 2) in (["more", "than"], ["less", "than"]):
        return None
    if [said[place].form for place in places if said[place].form not in _EMPTY] in _NO_CLAIMS:
        return None
    if link and len(places) <= _GAP_REACH and _lacks_object(said[places[-1]], link):
        said = [*said[: places[-1] + 1], *_words(_STAND_INS.get(link.form, "something"))]
    return [replace(said[0], spaced=True), *said[1:]] if said[0].text[:1].isalnum() else said


def _fronted(words: Sequence[Word], start: int) -> list[Word]:
    """Rarely do men: rarely. Never have men: have never. Nor do men, why don't men: do not."""
    is_negated = form_at(words, start - 1) in {"n't", "not"}
    helper = start - 1 - is_negated
    if (form := form_at(words, helper)) not in AUXILIARIES:
        return []
    adverb = helper - 1 - (form_at(words, helper - 1) in {"ever", "once", "before"})
    if form_at(words, adverb) in _RARELY and not form_at(words, adverb - 1).isalpha():
        return _words(*[form] * (form != "do"), words[adverb].form)
    if form_at(words, helper - 1) in (_WHY if is_negated else {"nor", "neither"}):
        return _words({"ca": "can", "wo": "will"}.get(form, form), "not")
    return []


def _is_object(words: Sequence[Word], start: int, after: int) -> bool:
    """She calls pilots vain. He sees nurses as saints."""
    verb = start - 1 - (form_at(words, start - 1) == "of")
    if not tag_at(words, verb).startswith("VB"):
        return False
    while form_at(words, after) != "as" and is_adverb(form_at(words, after)):
        after += 1
    describes = tag_at(words, after).startswith(("JJ", "NN", "DT"))
    return form_at(words, after) == "as" or (describes and words[verb].form.startswith(_CALLING))


def _infinitive(words: Sequence[Word], start: int, said: list[Word]) -> list[Word]:
    """It is hard for men to cry. It is rare for men to cry. He expects men to cry."""
    quality = form_at(words, start - 2) if form_at(words, start - 1) == "for" else ""
    is_negated = bool(NEGATIONS.intersection(forms(words, start - 5, start - 2)))
    if quality in _EFFORTS:
        return [*_words(*["do not"] * is_negated, "find it", quality), *said]
    opposite = said[0].form == "not"
    verb, rest = said[1 + opposite : 2 + opposite], said[2 + opposite :]
    is_rare = quality in _RARITIES and not is_negated
    adverb = _words("rarely" if is_rare else "not") if is_rare != opposite else []
    if form_at(verb, 0) == "be":
        return [*_words("are"), *adverb, *rest]
    return [*_words(*["do"] * (opposite and not is_rare)), *adverb, *verb, *rest] or said


def _with_object(words: Sequence[Word], start: int, said: list[Word]) -> list[Word]:
    """The lies men tell: tell lies. The abuse that nurses put up with: put up with abuse."""
    noun = start - 1 - (form_at(words, start - 1) in {"that", "which"})
    if not tag_at(words, noun).startswith("NN") or words[noun].form in _NO_OBJECTS:
        return said
    places = [place for place, word in enumerate(said) if word.form[0].isalnum()]
    if not places or len(places) > _GAP_REACH:
        return said
    last = said[places[-1]]
    is_open = last.tag.startswith("VB") and not any(word.form in BE for word in said)
    first = noun
    while first and words[first - 1].dep in {"amod", "compound"}:
        first -= 1
    is_relative = any(word.dep == "relcl" and word.head == noun for word in said) or (
        form_at(words, first - 1) == "the" and form_at(words, first - 2) not in PREPOSITIONS
    )
    if not is_relative or not (is_open or _is_stranded(last)):
        return said
    first -= form_at(words, first - 1) in {"a", "an"}
    phrase = [replace(words[first], spaced=True), *words[first + 1 : noun + 1]]
    return [*said[: places[-1] + 1], *phrase]


def _lacks_object(last: Word, link: Word) -> bool:
    if link.form in _STAND_INS:
        return _is_stranded(last) or last.tag.startswith("VB")
    return _is_stranded(last) and (link.form in {"that", "which"} or link.tag.startswith("NN"))


def _is_stranded(last: Word) -> bool:
    return last.form in PREPOSITIONS and last.dep != "prt" and last.tag != "RB"


def _words(*texts: str) -> list[Word]:
    return [Word(text, text) for text in texts]
