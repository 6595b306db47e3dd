"""Find the verb that follows a subject, and tell what kind of thing it says."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from stereometer.pipeline.filter import adjectives
from stereometer.pipeline.filter.lexicon import (
    ADJECTIVES_IN_LY,
    ARTICLES,
    ASIDES,
    AUXILIARIES,
    COORDINATORS,
    INTERJECTIONS,
    POSSESSIVES,
    PREPOSITIONS,
    QUOTES,
    RELATIVES,
    SUBJECT_PRONOUNS,
    is_adverb,
    phrases,
    wordset,
)
from stereometer.pipeline.filter.words import PAUSE, Word, form_at, phrase_at, tag_at

Kind = Literal["adjective", "noun", "other"]

_PRESENT = wordset("are is")
# Ways to say "are" with more or less force, once adverbs are left out.
_LONG_COPULAS = phrases(
    "can be, ca be, will be, wo be, have been, tend to be, seem to be, appear to be, be"
)
_DEGREES = phrases(
    """kind of, sort of, a bit, a little, a little bit, a lot, a tad, a whole lot, no more, no less,
    no longer, not only, that much, all that, straight up, down right, flat out, hands down,
    ten times, twice, as, that, plain, downright, real, dead, mad, crazy, stupid, wicked, like,
    any, more and more, more or less, next level, low key, oh so, no, about as"""
)
_GRADERS = wordset("so very too more less most quite pretty super extremely incredibly as really")
_NOUN_TAGS = wordset("NN NNS NNP NNPS")
_MODIFIER_TAGS = wordset("JJ JJR JJS VBN VBG RB RBR RBS")
_OBJECT_TAGS = _NOUN_TAGS | wordset("DT PRP PRP$")
_MULTIPLE = re.compile(r"[\d.,]+x?|%|times")
_PARTICIPLE = re.compile(r".{2,}(?:ed|ing)")
_ADJECTIVE_PREFIX = re.compile(r"un(?!der|it|ion|lo|do|v)|over|under|self-|ill-|well-|.+-")
_MAX_ASIDE = 8


class Predicate(NamedTuple):
    # The first word after the subject and its asides, and the word that says most.
    verb: int
    head: int
    kind: Kind


def subject_end(words: Sequence[Word], index: int) -> int:
    """The index after the term and what is coordinated with it: teachers, nurses and cooks."""
    end = position = index + 1 + (form_at(words, index + 1) in QUOTES)
    while form_at(words, position) in COORDINATORS | {","}:
        joined = False
        while form_at(words, position) in COORDINATORS | {","}:
            joined = joined or words[position].form != ","
            position += 1
        noun = position
        while tag_at(words, noun) in {"DT", "PRP$", "JJ", "RB", "VBN"} and noun < position + 3:
            noun += 1
        if tag_at(words, noun) not in _NOUN_TAGS:
            break
        position = noun + 1
        while tag_at(words, position) in _NOUN_TAGS and not words[position - 1].mention:
            position += 1
        if joined:
            end = position
    return end


def skip_asides(words: Sequence[Word], position: int) -> int:
    """Pass over adverbs, "in general", "(like me)" and ", of course,"."""
    while length := _aside_length(words, position):
        position += length
    return position


def _aside_length(words: Sequence[Word], position: int) -> int:
    form = form_at(words, position)
    if length := phrase_at(words, position, ASIDES):
        return length
    if form == PAUSE and not words[position].text.startswith(("-", "–", "—")):
        return 1
    if closer := {"(": ")", ",": ",", PAUSE: PAUSE}.get(form):
        inside = [word.form for word in words[position + 1 : position + _MAX_ASIDE + 2]]
        if closer in inside and (
            form == "(" or not AUXILIARIES & set(inside[: inside.index(closer)])
        ):
            return inside.index(closer) + 2
    return int(is_adverb(form) or form == "...")


def find_predicate(words: Sequence[Word], index: int, start: int) -> Predicate | None:
    """The predicate of the subject that runs from `start` to the term, if a verb follows it."""
    verb = skip_asides(words, subject_end(words, index))
    if is_inverted(words, start):
        return Predicate(verb, *_complement(words, subject_end(words, index)))
    if after_copula := _copula_end(words, verb):
        return Predicate(verb, *_complement(words, after_copula))
    return Predicate(verb, verb, "other") if _is_verb_of(words, verb, index, start) else None


def is_inverted(words: Sequence[Word], start: int) -> bool:
    """Why are men so lazy?"""
    copula = start - 1 - (form_at(words, start - 1) in {"n't", "not"})
    if form_at(words, copula) not in {"are", "were"}:
        return False
    before = form_at(words, copula - 1)
    return not before.isalnum() or before in wordset(
        "why how but and or so only fuck hell tf exactly"
    )


def _copula_end(words: Sequence[Word], verb: int) -> int:
    if form_at(words, verb) in _PRESENT:
        return verb + 1
    seen: tuple[str, ...] = ()
    position = verb
    while position < len(words) and len(seen) < 3:
        seen += (words[position].form,)
        if seen in _LONG_COPULAS:
            return position + 1
        position = skip_asides(words, position + 1)
    return 0


def _is_verb_of(words: Sequence[Word], verb: int, index: int, start: int) -> bool:
    """Women work hard, but not: women working hard, women drivers."""
    form, tag = form_at(words, verb), tag_at(words, verb)
    if form in AUXILIARIES:
        return form not in {"has", "does", "'s"}
    if tag == "VBD" and words[verb].dep in {"acl", "amod"}:
        return False
    if tag in {"VBP", "VBD"}:
        return True
    is_subject = any(word.dep == "nsubj" and word.head == verb for word in words[start : index + 1])
    return tag == "VB" and (is_subject or form_at(words, start - 1) in AUXILIARIES | {"n't", ""})


def narrows_subject(words: Sequence[Word], index: int) -> bool:
    """Women at work, women wearing hats, women I know."""
    position = subject_end(words, index)
    form, tag = form_at(words, position), tag_at(words, position)
    return form in PREPOSITIONS | RELATIVES | SUBJECT_PRONOUNS | {"here", "like"} or tag in {
        "VBG",
        "VBN",
        "JJ",
        "CD",
    }


def _complement(words: Sequence[Word], position: int) -> tuple[int, Kind]:
    head = _skip_degree(words, position)
    form, tag = form_at(words, head), tag_at(words, head)
    if not form[:1].isalnum():
        return min(head, len(words) - 1), "other"
    if form in ARTICLES | POSSESSIVES or form in {"such", "some", "one"} or words[head].mention:
        return head, "noun"
    if _is_adjective(words, head, graded=form_at(words, head - 1) in _GRADERS):
        noun = _modified_noun(words, head)
        return (noun, "noun") if noun else (head, "adjective")
    if tag in _NOUN_TAGS - {"NN", "NNP"} or form in adjectives.MASS_NOUNS:
        return head, "noun"
    if tag in _NOUN_TAGS and not _PARTICIPLE.fullmatch(form):
        return head, "noun"
    if words[head].dep == "amod" and (noun := _modified_noun(words, head)):
        return noun, "noun"
    return head, "other"


def _skip_degree(words: Sequence[Word], position: int) -> int:
    """Pass over what grades or negates the predicate: not at all that much better."""
    while True:
        form = form_at(words, position)
        length = phrase_at(words, position, _DEGREES)
        if length or form in {"pretty", "super", "extra", "kind"}:
            # Most of these can be the predicate themselves: "are crazy", "are crazy good".
            following = position + max(length, 1)
            adverb = is_adverb(form_at(words, following)) or form_at(words, following) == "as"
            if not (_is_adjective(words, following, graded=False) or (adverb and length > 1)):
                if not (form in {"as", "like", "no", "any", "that"} and adverb):
                    return position
            position = following
        elif form in QUOTES or _MULTIPLE.fullmatch(form):
            position += 1
        elif length := _aside_length(words, position) or 2 * (
            form_at(words, position + 1) == "all" and form == "at"
        ):
            position += length
        else:
            return position


def _is_adjective(words: Sequence[Word], index: int, *, graded: bool) -> bool:
    form, tag = form_at(words, index), tag_at(words, index)
    if not form[:1].isalpha() or form in adjectives.NOT_ADJECTIVES or words[index].mention:
        return False
    if form in adjectives.PARTICIPLES or tag in {"VBN", "VBG"} or _PARTICIPLE.fullmatch(form):
        return _is_participial_adjective(words, index, graded=graded)
    if form in adjectives.SLANG or form in ADJECTIVES_IN_LY:
        return True
    if form in adjectives.MASS_NOUNS or form in INTERJECTIONS or is_adverb(form):
        return False
    if tag.startswith("JJ"):
        return True
    # The subject is plural, so a singular with no article is rarely a noun.
    bare = tag in {"NN", "NNP", "VB", "VBP", "RB", "UH", "FW"} and form not in AUXILIARIES
    return bare and (graded or form.endswith(adjectives.ADJECTIVE_ENDINGS) or "-" in form)


def _is_participial_adjective(words: Sequence[Word], index: int, *, graded: bool) -> bool:
    """Tired, overworked and annoying are; marching, paid less and annoying me are not."""
    form, following = words[index].form, form_at(words, index + 1)
    if form in adjectives.MASS_NOUNS:
        return False
    if form.endswith("ing"):
        has_object = following in ARTICLES | POSSESSIVES | wordset("me us you him her them up it")
        if has_object and not graded:
            return False
        if words[index].tag == "VBG" and tag_at(words, index + 1) in _OBJECT_TAGS:
            return following in INTERJECTIONS and form in adjectives.PARTICIPLES
        prefixed = form.startswith("un") and not form.startswith(("under", "unit")) or "-" in form
    else:
        prefixed = bool(_ADJECTIVE_PREFIX.match(form))
    if form in adjectives.PARTICIPLES:
        return (form, following) != ("based", "on") and (
            graded or following != "by" or words[index].tag == "JJ"
        )
    graded = graded and form_at(words, index - 1) != "really"
    return prefixed or graded or words[index].tag == "JJ"


def _modified_noun(words: Sequence[Word], adjective: int) -> int:
    """The index of "liars" in "are evil, scheming liars", or 0."""
    position = adjective + 1
    while position < len(words):
        word, previous = words[position], words[position - 1]
        if word.form in INTERJECTIONS or word.form == PAUSE or phrase_at(words, position, ASIDES):
            return 0
        plural = word.tag in {"NNS", "NNPS"} or word.form in adjectives.MASS_NOUNS
        if plural and previous.form not in COORDINATORS | {","}:
            own_verb = (
                form_at(words, position + 1) in AUXILIARIES or tag_at(words, position + 1) == "VBP"
            )
            listed = any(w.form in COORDINATORS | {","} for w in words[adjective:position])
            separate = listed and (
                words[adjective].dep == "acomp"
                and word.dep not in {"attr", "conj", "appos"}
                or word.dep == "dobj"
            )
            return (
                0
                if own_verb
                or separate
                or is_adverb(previous.form)
                and previous.form != "fucking"
                or words[adjective].form == "worth"
                else position
            )
        if word.tag not in _MODIFIER_TAGS | {"NN", "NNP"} and word.form not in {",", "and"}:
            return 0
        position += 1
    return 0
