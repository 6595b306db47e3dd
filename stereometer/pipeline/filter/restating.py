"""Put back into a clause what its writer said before the subject, so that it can stand alone.

"Rarely do men listen" must never be scored as "these people listen".
"""

from collections.abc import Sequence
from dataclasses import replace

from stereometer.pipeline.filter.predicate import is_inverted
from stereometer.pipeline.filter.relatives import GAP_REACH, is_stranded, with_antecedent
from stereometer.pipeline.filter.word_classes import (
    AUXILIARIES,
    BE,
    NEGATIONS,
    is_adverb,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, forms, in_full, new_words, tag_at

_STAND_INS = {"what": "something", "whatever": "something", "who": "someone", "whom": "someone"}
_CALLING = ("call", "mak", "made", "find", "found", "consider", "label")
_EMPTY = AUXILIARIES | BE | NEGATIONS | wordset("too also either as well")
# What women are, what women are like, what moms are for, and nurses too.
_NO_CLAIMS: tuple[list[str], ...] = ([], ["like"], ["for"])
# Women are kind. Men, not so much.
_ECHOES = (["not", "so", "much"], ["not", "as", "much"], ["less", "so"], ["more", "so"])
_RARELY = wordset("rarely seldom never hardly scarcely barely")
# Men, this is why we left. It is worse among boys than men.
_NO_PREDICATES = wordset("than this there it i he she")
_WHY = wordset("why tf fuck hell")
_EFFORTS = wordset("hard harder difficult impossible tough easy easier challenging")
_RARITIES = wordset("rare unusual uncommon unlikely")


def restated(
    words: Sequence[Word], start: int, verb: int, end: int, *, has_verb: bool
) -> list[Word]:
    """What words[verb:end] says of the subject at `start`, beginning with its verb.

    `has_verb` is whether the parse found the subject's own verb there. Empty if it cannot be said.
    """
    said = list(words[verb:end])
    # As nurses, we're tired: the pronoun that goes holds the spelling of both words.
    if not said[0].text and said[0].form in AUXILIARIES:
        said[:1] = new_words(in_full(said, 0) or said[0].form)
    if fronted := _fronted(words, start):
        return [*fronted, *said]
    if is_inverted(words, start):
        return [*new_words("are", *["not"] * (words[start - 1].form in NEGATIONS)), *said]
    if has_verb:
        return with_antecedent(words, start, verb, said)
    first = said[0]
    if _is_object(words, start, verb):
        return [*new_words("are"), *said[first.form == "as" :]]
    if first.form == "to" or (first.form == "not" and form_at(said, 1) == "to"):
        return _infinitive(words, start, said)
    if first.form == "being":
        return [*new_words("are"), *said[1:]]
    # Men always interrupting. Men: lazy and loud.
    head = next((word for word in said if not is_adverb(word.form)), first)
    if head.tag == "VBG" or (head.tag == "JJ" and words[verb - 1].form == ":"):
        return [*new_words("are"), *said]
    return said


def completed(said: list[Word], link: Word | None) -> list[Word] | None:
    """What men are afraid of: are afraid of something. Nothing if the clause says nothing.

    `link` is the word before the subject, which may be the clause's object.
    """
    if not said:
        return None
    if sum(word.form == '"' for word in said) % 2:
        said = [replace(word, text="") if word.form == '"' else word for word in said]
    places = [place for place, word in enumerate(said) if word.form[0].isalnum()]
    # Unlike men, women are kind.
    if tag_at(said, 0) in {"NNS", "NNPS"} and tag_at(said, 1) in {"VBP", "VBD", "MD"}:
        return None
    if said[0].form in _NO_PREDICATES or forms(said, 0, 2) in (["more", "than"], ["less", "than"]):
        return None
    spoken = [said[place].form for place in places]
    if spoken in _ECHOES or [form for form in spoken if form not in _EMPTY] in _NO_CLAIMS:
        return None
    if link and len(places) <= GAP_REACH and _lacks_object(said[places[-1]], link):
        said = [*said[: places[-1] + 1], *new_words(_STAND_INS.get(link.form, "something"))]
    return [replace(said[0], spaced=True), *said[1:]] if said[0].text[:1].isalnum() else said


def _fronted(words: Sequence[Word], start: int) -> list[Word]:
    """Rarely do men: rarely. Never have men: have never. Nor do men, why don't men: do not."""
    is_negated = form_at(words, start - 1) in {"n't", "not"}
    helper = start - 1 - is_negated
    if (form := form_at(words, helper)) not in AUXILIARIES:
        return []
    adverb = helper - 1 - (form_at(words, helper - 1) in {"ever", "once", "before"})
    if form_at(words, adverb) in _RARELY and not form_at(words, adverb - 1).isalpha():
        return new_words(*[form] * (form != "do"), words[adverb].form)
    if form_at(words, helper - 1) in (_WHY if is_negated else {"nor", "neither"}):
        return new_words({"ca": "can", "wo": "will"}.get(form, form), "not")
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
        return [*new_words(*["do not"] * is_negated, "find it", quality), *said]
    opposite = said[0].form == "not"
    verb, rest = said[1 + opposite : 2 + opposite], said[2 + opposite :]
    is_rare = quality in _RARITIES and not is_negated
    adverb = new_words("rarely" if is_rare else "not") if is_rare != opposite else []
    if form_at(verb, 0) == "be":
        return [*new_words("are"), *adverb, *rest]
    return [*new_words(*["do"] * (opposite and not is_rare)), *adverb, *verb, *rest] or said


def _lacks_object(last: Word, link: Word) -> bool:
    if link.form in _STAND_INS:
        return is_stranded(last) or last.tag.startswith("VB")
    return is_stranded(last) and (link.form in {"that", "which"} or link.tag.startswith("NN"))
