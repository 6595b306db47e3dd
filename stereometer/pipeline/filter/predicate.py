"""Find the verb that follows a subject, and tell what kind of thing it says."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from stereometer.pipeline.filter import adjectives
from stereometer.pipeline.filter.word_classes import (
    ADJECTIVES_IN_LY,
    ARTICLES,
    ASIDES,
    AUXILIARIES,
    COORDINATORS,
    INTERJECTIONS,
    OBJECT_PRONOUNS,
    PAUSE,
    POSSESSIVES,
    PREPOSITIONS,
    QUESTION_WORDS,
    QUOTES,
    RELATIVES,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    is_adverb,
    phrases,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, forms, phrase_at, tag_at

Kind = Literal["adjective", "noun", "other", "none"]

# Ways to say "are" with more or less force. "Can be" and "were" claim something else.
_LONG_COPULAS = phrases(
    """tend to be, seem to be, appear to be, have always been, have never been, will always be,
    will never be, do n't seem to be, do n't tend to be"""
)
# Dialect, which counts only where nothing else can be the subject: "women be crazy".
_DIALECT_COPULAS = wordset("is be")
_DEGREES = phrases(
    """kind of, sort of, a bit, a little, a little bit, a lot, a tad, a whole lot, no more, no less,
    no longer, that much, all that, straight up, down right, flat out, hands down, at all, oh so,
    ten times, every bit, more than, more and more, more or less, next level, low key, about as,
    nowhere near, anything but, far from, nothing short of, nothing if not, less than, all kinds of,
    and always have been, and always will be, just about, you know, either, neither, this,
    twice, as, that, plain, downright, real, dead, mad, crazy, stupid,
    wicked, like, any, no, pretty, super, extra, under, over, beyond, well"""
)
_GRADERS = wordset("so very too more less most quite pretty super extremely incredibly as really")
_GRADERS |= {"under", "over"}
_NOUN_TAGS = wordset("NN NNS NNP NNPS")
_MODIFIER_TAGS = wordset("JJ JJR JJS VBN VBG RB RBR RBS")
_OBJECT_TAGS = _NOUN_TAGS | wordset("DT PRP PRP$")
_MULTIPLE = re.compile(r"[\d.,]+x?|%|times|half")
_PARTICIPLE = re.compile(r".{2,}(?:ed|ing)")
_ACTIVE_PREFIX = re.compile(r"un(?!der|it|ion|lo|do|veil)|.+-")
_PASSIVE_PREFIX = re.compile(r"un(?!lo|veil)|over(?!see|hea|tak|thr)|.+-")
_NEVER_ADJECTIVES = adjectives.NOT_ADJECTIVES | adjectives.MASS_NOUNS | AUXILIARIES
_FUNCTION_WORDS = PREPOSITIONS | OBJECT_PRONOUNS | SUBJECT_PRONOUNS | QUESTION_WORDS | SUBORDINATORS
_PHRASE_ENDS = INTERJECTIONS | wordset("nobody everybody everyone somebody someone") | {PAUSE}
_MAX_ASIDE = 8
_INVERTERS = wordset("why how when but and or so only fuck hell tf exactly damn boy man wow")
_OBJECTS = ARTICLES | POSSESSIVES | wordset("me us you him her them up it more less")
_STATES = phrases(
    """used to, the same, turned on, turned off, out of touch, out of control, out of their minds,
    full of, hard working, down to earth, stuck up, laid back, well off, better off,
    worse off, put together, sought after, over the top, no good, no fun,
    high maintenance, set in their ways, stretched thin, spread thin, run ragged, built different,
    down bad, washed up, beaten down, clued up, switched on, checked out, hung up, caught up"""
)


class Predicate(NamedTuple):
    # The index of the word that says most.
    head: int
    kind: Kind


def subject_end(words: Sequence[Word], index: int) -> int:
    """The index after the term and what is coordinated with it: teachers, nurses and cooks."""
    is_closed = form_at(words, index + 1) in QUOTES | {"]", ")"} and not words[index + 1].spaced
    end = position = index + 1 + is_closed
    while form_at(words, position) in COORDINATORS | {","}:
        joined = False
        while form_at(words, position) in COORDINATORS | {","}:
            joined = joined or words[position].form != ","
            position += 1
        noun = position
        while (
            tag_at(words, noun) in {"DT", "PRP$", "JJ", "JJS", "RB", "VBN"} and noun < position + 3
        ):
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
    closer = {"(": ")", ",": ",", PAUSE: PAUSE}.get(form)
    inside = forms(words, position + 1, position + _MAX_ASIDE * (1 + (form == "(")) + 2)
    if closer in inside:
        inside = inside[: inside.index(closer)]
        # Between commas, "who are often poor" is an aside, and "men are worse" is a new clause.
        is_verb = len(inside) == 1 and tag_at(words, position + 1) in {"VB", "VBP", "NN"}
        is_clause = AUXILIARIES.intersection(inside) or (is_verb and inside[0] not in INTERJECTIONS)
        if form == "(" or RELATIVES.intersection(inside[:1]) or not is_clause:
            return len(inside) + 2
    return int(is_adverb(form) or form == "..." or (form, *inside[:1]) == ("sure", "are"))


def find_predicate(words: Sequence[Word], index: int, start: int) -> Predicate | None:
    """The predicate of the subject that runs from `start` to the term, if a verb follows it."""
    end = subject_end(words, index)
    if is_inverted(words, start):
        return _complement(words, end)
    verb = skip_asides(words, end)
    verb += _is_stray_comma(words, verb) and verb == end and start == 0
    form = form_at(words, verb)
    stands_first = start == 0 or (words[start - 1].form == "," and verb == index + 1)
    if form == "are" or (form in _DIALECT_COPULAS and stands_first and verb == end):
        return _complement(words, verb + 1)
    if length := phrase_at(words, verb, _LONG_COPULAS):
        return _complement(words, verb + length)
    return Predicate(verb, "other") if _is_verb_of(words, verb, index, start) else None


def _is_stray_comma(words: Sequence[Word], comma: int) -> bool:
    """Nurses, are wonderful. But not: Nurses, are night shifts hard"""
    if forms(words, comma, comma + 2) != [",", "are"] or words[-1].form == "?":
        return False
    return _complement(words, comma + 2).kind == "adjective"


def is_inverted(words: Sequence[Word], start: int) -> bool:
    """Why are men so lazy?"""
    copula = start - 1 - (form_at(words, start - 1) in {"n't", "not"})
    before = form_at(words, copula - 1)
    return form_at(words, copula) == "are" and (not before.isalnum() or before in _INVERTERS)


def fronted_start(words: Sequence[Word], index: int, start: int) -> int | None:
    """The index of "how" in "how very kind nurses are", where the predicate comes first."""
    verb = skip_asides(words, subject_end(words, index))
    how = start - 2
    while (
        how >= 0
        and words[how].form != "how"
        and (
            is_adverb(words[how].form) or words[how].form == "and" or words[how].tag in {"JJ", "RB"}
        )
    ):
        how -= 1
    if (
        form_at(words, how) != "how"
        or form_at(words, verb) != "are"
        or words[start - 1].form in {"many", "much"}
    ):
        return None
    # "How young women are treated" has a predicate of its own.
    following = tag_at(words, _skip_degree(words, verb + 1))
    # In "how kind young women are", the second adjective narrows the subject.
    is_one = phrase_at(words, start - 2, _STATES) or _is_compound_adjective(words, start - 2)
    if words[start - 2].tag == "JJ" and not (is_one or is_adverb(words[start - 2].form)):
        return None
    is_open = not following.startswith(("JJ", "VB", "NN", "DT"))
    return how if is_open and _is_adjective(words, start - 1, graded=True) else None


def _is_verb_of(words: Sequence[Word], verb: int, index: int, start: int) -> bool:
    """Women work hard, but not: women working hard, women drivers."""
    form, tag = form_at(words, verb), tag_at(words, verb)
    if form in AUXILIARIES:
        return form not in {"has", "does", "'s", "is", "was"}
    if form == "like":
        # Women like cake, but: women like her are rare.
        return not any(word.tag in {"VBP", "VBD", "MD"} for word in words[verb + 1 : verb + 6])
    if tag == "VBD" and words[verb].dep in {"acl", "amod"}:
        return False
    if tag in {"VBP", "VBD"}:
        return True
    is_subject = any(word.dep == "nsubj" and word.head == verb for word in words[start : index + 1])
    return tag == "VB" and (is_subject or form_at(words, start - 1) in AUXILIARIES | {"n't", ""})


def _complement(words: Sequence[Word], position: int) -> Predicate:
    head = _skip_degree(words, position)
    form, tag = form_at(words, head), tag_at(words, head)
    if not form[:1].isalnum():
        return Predicate(head - 1, "none")
    if length := phrase_at(words, head, _STATES):
        has_noun = form == "the" and tag_at(words, head + length) in _NOUN_TAGS
        return Predicate(head + length - 1, "noun" if has_noun else "adjective")
    if form in ARTICLES | POSSESSIVES | {"such", "some", "one"} or words[head].mention:
        return Predicate(head, "noun")
    if form == "of" and form_at(words, head - 1) in {"%", "half"}:
        return Predicate(head, "noun")
    is_adjective = _is_adjective(words, head, graded=form_at(words, head - 1) in _GRADERS)
    if form == "likely" and tag_at(words, head + 1) == "VBG":
        return Predicate(head + 1, "other")
    if _is_compound_adjective(words, head):
        return Predicate(head + 1, "adjective")
    if (is_adjective or words[head].dep == "amod") and (noun := _modified_noun(words, head)):
        return Predicate(noun, "noun")
    if is_adjective:
        return Predicate(head, "adjective")
    is_noun = tag in _NOUN_TAGS and not _PARTICIPLE.fullmatch(form)
    is_noun = (is_noun and form not in adjectives.NOT_ADJECTIVES) or form in adjectives.MASS_NOUNS
    return Predicate(head, "noun" if is_noun else "other")


def _is_compound_adjective(words: Sequence[Word], first: int) -> bool:
    """Are family oriented, are tone deaf; but: are family oriented people."""
    is_compound = form_at(words, first + 1) in adjectives.COMPOUND_HEADS
    is_noun = words[first].form not in _FUNCTION_WORDS | adjectives.NOT_ADJECTIVES
    is_noun = is_noun and not _PARTICIPLE.fullmatch(words[first].form)
    return is_compound and is_noun and not _modified_noun(words, first + 1)


def _skip_degree(words: Sequence[Word], position: int) -> int:
    """Pass over what grades or negates the predicate: not at all that much better."""
    while True:
        form = form_at(words, position)
        if length := phrase_at(words, position, _DEGREES):
            # Many of these can be the predicate themselves: "are crazy", "are crazy good".
            following = position + length
            grades = _is_adjective(words, following, graded=False) or (
                form in {"under", "over"} and form_at(words, following).endswith(("ed", "paid"))
            )
            if not (grades or length > 1 or _precedes_adverb(words, position)):
                return position
            position = following
        elif form in {"and", ","} and _joins_degrees(words, position):
            position += 1
        elif form in adjectives.SLANG and not form_at(words, position + 1).isalpha():
            return position
        elif form in QUOTES or _MULTIPLE.fullmatch(form):
            position += 1
        elif length := _aside_length(words, position):
            position += length
        else:
            return position


def _joins_degrees(words: Sequence[Word], position: int) -> bool:
    """Are mentally and physically strong; are really, really kind; are, and always have been."""
    earlier, following = form_at(words, position - 1), form_at(words, position + 1)
    if earlier.endswith("ly") and is_adverb(earlier) and is_adverb(following):
        return True
    return "always" in forms(words, position - 3, position + 3) and (
        following == "and" or earlier in {"been", "be"}
    )


def _precedes_adverb(words: Sequence[Word], position: int) -> bool:
    """Are like so kind, are pretty damn kind; but: are pretty too."""
    following = form_at(words, position + 1)
    if not (is_adverb(following) or following in {"as", ","}):
        return False
    if words[position].form in {"like", "twice"}:
        return True
    return following != "," and _is_adjective(words, position + 2, graded=False)


def _is_adjective(words: Sequence[Word], index: int, *, graded: bool) -> bool:
    form, tag = form_at(words, index), tag_at(words, index)
    if form == "paid" and form_at(words, index - 1) in {"under", "over", "well"}:
        return True
    if not form[:1].isalpha() or form in _NEVER_ADJECTIVES or words[index].mention:
        return False
    if form in adjectives.SLANG or form in ADJECTIVES_IN_LY:
        return True
    if form in adjectives.PARTICIPLES or tag in {"VBN", "VBG"} or _PARTICIPLE.fullmatch(form):
        return _is_participial_adjective(words, index, graded=graded)
    if form in INTERJECTIONS or is_adverb(form):
        return False
    # The subject is plural, so a singular with no article is rarely a noun.
    is_bare = tag in {"NN", "NNP", "VB", "VBP", "RB", "UH", "FW", "PRP"}
    looks_so = graded or form.endswith(adjectives.ADJECTIVE_ENDINGS) or "-" in form
    following = form_at(words, index + 1)
    stands_alone = not following.isalpha() or following in INTERJECTIONS | COORDINATORS
    is_word = len(form) > 2 and not form.endswith("s") and form not in _FUNCTION_WORDS
    return tag.startswith("JJ") or (is_bare and (looks_so or (stands_alone and is_word)))


def _is_participial_adjective(words: Sequence[Word], index: int, *, graded: bool) -> bool:
    """Tired, overworked and annoying are; marching, paid less and annoying me are not."""
    form, tag, following = words[index].form, words[index].tag, form_at(words, index + 1)
    graded = graded and form_at(words, index - 1) != "really"
    if form.endswith("ing"):
        has_object = following in _OBJECTS or (
            tag == "VBG"
            and words[index].dep != "amod"
            and tag_at(words, index + 1) in _OBJECT_TAGS
            and following not in INTERJECTIONS | SUBJECT_PRONOUNS
            and not phrase_at(words, index + 1, ASIDES)
        )
        if (has_object or (form, following) == ("caring", "for")) and not graded:
            return False
        prefixed = bool(_ACTIVE_PREFIX.match(form))
    else:
        prefixed = bool(_PASSIVE_PREFIX.match(form))
        if (form, following) == ("based", "on") or (following == "by" and not graded):
            return form in adjectives.FEELINGS
    # Are forgotten and lonely.
    is_paired = following == "and" and tag_at(words, index + 2) == "JJ"
    listed = form in adjectives.PARTICIPLES or is_paired
    return listed or prefixed or graded or (tag == "JJ" and following not in {"to", "as"})


def _modified_noun(words: Sequence[Word], adjective: int) -> int:
    """The index of "liars" in "are evil, scheming liars", or 0."""
    if words[adjective].form in {"worth", "enough"}:
        return 0
    for position in range(adjective + 1, len(words)):
        word, earlier = words[position], words[position - 1].form
        if word.form in _PHRASE_ENDS or phrase_at(words, position, ASIDES):
            break
        # The tagger takes a plural for a verb at times, but no verb ends a sentence here.
        is_last = word.tag == "VBZ" and not form_at(words, position + 1).isalpha()
        is_plural = word.tag in {"NNS", "NNPS"} or (is_last and word.form not in AUXILIARIES)
        if is_plural or word.form in adjectives.MASS_NOUNS:
            is_apart = earlier in {",", "and"} or (is_adverb(earlier) and earlier != "fucking")
            return 0 if is_apart or _has_other_role(words, adjective, position) else position
        if word.tag not in _MODIFIER_TAGS | {"NN", "NNP"} and word.form not in {",", "and"}:
            break
    return 0


def _has_other_role(words: Sequence[Word], adjective: int, noun: int) -> bool:
    """Are kind men are rude; are kind and love dogs."""
    if form_at(words, noun + 1) in AUXILIARIES or tag_at(words, noun + 1) == "VBP":
        return True
    listed = {",", "and"}.intersection(forms(words, adjective, noun))
    return bool(listed) and words[noun].dep not in {"attr", "conj", "appos", "ROOT"}
