"""Is the term the subject of a clause, and does it stand for the whole group?

A rule answers with a reason to drop the candidate, or with nothing.
"""

from collections.abc import Sequence

from stereometer.pipeline.filter import frames
from stereometer.pipeline.filter.framing import telling_verb
from stereometer.pipeline.filter.lexicon import (
    ASIDES,
    AUXILIARIES,
    BE,
    BREAKS,
    CONTRASTS,
    COORDINATORS,
    INTERJECTIONS,
    NEGATIONS,
    OBJECT_PRONOUNS,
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
from stereometer.pipeline.filter.predicate import is_inverted
from stereometer.pipeline.filter.words import Word, form_at, forms, phrase_at, phrase_before, tag_at

_QUANTIFIERS = wordset(
    """some these those many most few fewer several certain other more less enough such any no
    various numerous countless two three four five six seven eight nine ten eleven twelve twenty
    hundred thousand million dozen half sum dem this neither mostly mainly"""
)
_SHARES = _QUANTIFIERS | wordset(
    """% percent lot lots alot majority minority number plenty bunch couple handful third quarter
    portion percentage proportion hundreds thousands millions tons loads group groups kind kinds
    type types sort sorts none all"""
)
DETERMINERS = _SHARES | POSSESSIVES | wordset("the a you of")
_HEDGES = wordset("not n't almost nearly practically virtually")
_WHOLE = phrases("all, all of us, all us, us, we, we as, us as, fucking, damn, goddamn")
_COMPARING = BE | wordset(
    "feel feels felt feeling seem seems seemed look looks sound sounds act acts acting acted n't"
)
# Nouns that end an opening phrase far more often than they name a subgroup.
_NOT_MODIFIERS = wordset(
    """reason reasons way ways times days opinion experience fault fact proof given reminder
    today tonight yesterday nowadays anyway anyways again whom"""
)
_PERIODS = wordset("time day week month year morning night summer winter")
_POINTERS = wordset("this that every each last next one same any of")
_CLAUSE_OPENERS = BREAKS | CONTRASTS | SUBORDINATORS | wordset("after before till except")
_FINITE = wordset("VBP VBZ VBD MD")
_NOUN_PHRASE_TAGS = wordset("DT PRP$ JJ NN NNP POS CD")


def phrase_start(words: Sequence[Word], index: int) -> int:
    """Where the term's phrase starts, counting words that leave the group whole: all women."""
    start = index
    if form_at(words, start - 1) == "the" and _takes_article(words[index]):
        start -= 1
    if form_at(words, start - 1) in QUOTES and form_at(words, index + 1) in QUOTES:
        start -= 1
    if form_at(words, start - 1) == "us" and form_at(words, start - 2) in frames.TELLING:
        return start
    if form_at(words, start - 1) == "both" and form_at(words, index + 1) in COORDINATORS:
        return start - 1
    return start - phrase_before(words, start, _WHOLE)


def _takes_article(word: Word) -> bool:
    """The homeless are resourceful, where the configured term is "homeless"."""
    plurals = ("s", "people", "men", "folk", "children")
    term = word.mention.term if word.mention else "people"
    return term.endswith("ss") or not term.endswith(plurals)


def evident_reason(words: Sequence[Word], index: int) -> str:
    """What the neighbouring words settle, which saves a parse."""
    start = phrase_start(words, index)
    return (
        _is_possessor(words, index)
        or _is_quantified(words, start)
        or _follows_preposition(words, start)
        or _has_prefix(words, index)
        or _is_narrowed(words, index)
    )


def _is_possessor(words: Sequence[Word], index: int) -> str:
    """Women's shoes are expensive. Nurses' hours are long."""
    if index + 1 == len(words) or words[index + 1].spaced:
        return ""
    following = words[index + 1]
    closes_quote = following.form == "'" and form_at(words, index - 1) == "'"
    attached = following.form in {"'s", "'"} or following.text == "-"
    return "not_subject" if attached and not closes_quote else ""


def _is_quantified(words: Sequence[Word], start: int) -> str:
    """Some women, my teachers, the two nurses, not all men, half of immigrants, you ladies."""
    form, earlier = form_at(words, start - 1), form_at(words, start - 2)
    if words[start].form == "all" and form in _HEDGES:
        # "Aren't all men lazy?" asks about them all.
        quantified = (earlier, form) != ("are", "n't")
    elif form in {"her", "you"}:
        quantified = earlier not in frames.TELLING | {"ask", "thank", "bet", "mind"}
    elif form == "them":
        quantified = not earlier.isalpha()
    elif form == "'s":
        quantified = earlier not in SUBJECT_PRONOUNS | wordset("that thing truth problem")
    elif form == "which":
        quantified = earlier not in PREPOSITIONS
    elif form == "of":
        quantified = earlier in _SHARES or earlier[:1].isdigit()
    elif form[:1].isdigit():
        # In 1950 women were...
        quantified = not (len(form) == 4 and earlier in PREPOSITIONS)
    else:
        quantified = form in _QUANTIFIERS or form in POSSESSIVES or form in {"the", "both"}
    return "some_members" if quantified else ""


def _follows_preposition(words: Sequence[Word], start: int) -> str:
    """Books about women are rare."""
    form, earlier = form_at(words, start - 1), form_at(words, start - 2)
    if form == "than" and earlier in frames.SAYING:
        # A common slip for "that".
        return ""
    is_object = form in PREPOSITIONS or (form == "as" and earlier in {"such", "well", "far"})
    return "not_subject" if is_object or form in {"a", "an"} else ""


def _has_prefix(words: Sequence[Word], index: int) -> str:
    """Ex-teachers are bitter."""
    prefix = form_at(words, index - 1)
    attached = not words[index].spaced and prefix.endswith("-") and prefix[0].isalnum()
    return "subgroup" if attached else ""


def _is_narrowed(words: Sequence[Word], index: int) -> str:
    """Women who skate are cool. Women at work are great."""
    narrows = form_at(words, index + 1) in RELATIVES | PREPOSITIONS
    return "subgroup" if narrows and not phrase_at(words, index + 1, ASIDES) else ""


def subject_start(words: Sequence[Word], index: int) -> int:
    """Where the subject starts, counting what is coordinated before the term: men and women."""
    start = phrase_start(words, index)
    # A comma joins only inside a list: doctors, nurses and teachers.
    listed = bool(COORDINATORS.intersection(forms(words, index + 1, index + 6)))
    listed = listed and form_at(words, index + 1) in COORDINATORS | {","}
    while (joiner := form_at(words, start - 1)) in COORDINATORS or (listed and joiner == ","):
        noun = start - 2 - (form_at(words, start - 2) == ",")
        if not _is_conjunct(words, noun, after_comma="," in forms(words, noun, start)):
            break
        start, listed = phrase_start(words, noun), True
    return start


def _is_conjunct(words: Sequence[Word], noun: int, *, after_comma: bool) -> bool:
    """In "men are pigs and women are kind", the noun before "and" ends the clause before."""
    if noun < 0 or not (words[noun].mention or words[noun].tag in {"NNS", "NNPS"}):
        return False
    earlier = form_at(words, noun - 1)
    if earlier == "between":
        return True
    if words[noun].mention and not after_comma and earlier in PREPOSITIONS - {"than"}:
        # "Books about men and women", unless a statement is under way: "moms are kind to men and".
        return not any(w.mention and w.dep.startswith("nsubj") for w in words[:noun])
    return not _follows_whole_clause(words, noun)


def _follows_whole_clause(words: Sequence[Word], index: int) -> bool:
    """Whether a subject and verb come before this word, so that a later verb needs a new one."""
    for position in range(index - 1, -1, -1):
        word, earlier = words[position], form_at(words, position - 1)
        if word.form in _CLAUSE_OPENERS or word.form in RELATIVES:
            return False
        if word.form in frames.CLAUSE_TAKERS and word.tag.startswith("VB"):
            return False
        if word.form in {"glad", "sure", "happy", "sorry"}:
            return False
        if word.form in BE:
            # "The truth is" and "are" in a question leave their clause open.
            return earlier not in frames.FACTS | frames.VIEWS | BREAKS | QUESTION_WORDS | {""}
        if word.tag in _FINITE:
            return not RELATIVES.intersection(forms(words, position - 2, position))
    return False


def left_reason(words: Sequence[Word], index: int, start: int) -> str:
    """What the words before the subject make of it, once they are parsed."""
    if reason := _is_quantified(words, start) or _follows_preposition(words, start):
        return reason
    if _shares_modifier(words, index):
        return "subgroup"
    if _opens_clause(words, start) or _is_run_on(words, start):
        return ""
    before = words[start - 1]
    is_verb = before.tag.startswith("VB") and before.dep != "amod"
    return "not_subject" if is_verb or before.form in {"like", "as"} else "subgroup"


def _shares_modifier(words: Sequence[Word], index: int) -> bool:
    """Black women and men are tired: not all men."""
    if index < 2 or words[index - 1].form not in COORDINATORS:
        return False
    first, second = words[index - 2].text.lower().split(), words[index].text.lower()
    return len(first) > 1 and {first[-1], second} == {"men", "women"}


def _opens_clause(words: Sequence[Word], start: int) -> bool:
    """Honestly women are..., I think women are..., the truth is women are..."""
    if start == 0:
        return True
    before, earlier = words[start - 1], form_at(words, start - 2)
    form = before.form
    if form == "like":
        return earlier in _COMPARING or earlier == "little" or _opens_clause(words, start - 1)
    if form == "as":
        # "..., as women are kind", but not "our problems as women are small".
        if earlier in BREAKS | {"", "long", "soon"} or words[start].form == "though":
            return True
        return before.dep != "prep" and _follows_whole_clause(words, start - 1)
    if form in {"are", "were"}:
        # "Chances are women know", but not "the staff are women, and cooks are rare".
        return is_inverted(words, start) or earlier in {"chances", "odds"} | frames.FACTS
    if form in QUOTES:
        # "Entitled" women are...
        return before.spaced or start == 1 or not words[start].spaced
    if form in _NOT_MODIFIERS or (earlier == "no" and form in frames.FACTS | frames.DENYING):
        return True
    if form in INTERJECTIONS:
        is_exclaimed = start == 1 or earlier in {"holy", "oh"} or form in {"god", "goodness"}
        return is_exclaimed or not (before.dep == "amod" or earlier in DETERMINERS)
    if form in frames.CLAUSE_TAKERS:
        return _introduces_clause(words, start - 1)
    if form in frames.FACTS and before.tag.startswith("JJ"):
        return _is_predicate(words, start - 1)
    if form in AUXILIARIES - BE:
        # "Do women work?", but not "we have nurses visit".
        return earlier in QUESTION_WORDS | BREAKS | COORDINATORS | {"", "but", "so"}
    if phrase_before(words, start, ASIDES) > 1 or (form == "speaking" and is_adverb(earlier)):
        return True
    if form in _PERIODS:
        # "This year teachers are", but not "first year teachers are".
        return earlier in _POINTERS or (earlier, form) == ("the", "time")
    if is_adverb(form):
        # The adverb may part a verb from its object: "men who date only women are".
        return form not in {"pretty", "super"} and _opens_clause(words, start - 1)
    if phrase_before(words, start, ASIDES):
        return _opens_clause(words, start - 1)
    return (
        not form[0].isalnum()
        or form in _CLAUSE_OPENERS | COORDINATORS | QUESTION_WORDS | BE
        or form in frames.VIEWS | frames.MYTHS | OBJECT_PRONOUNS - {"people"}
        or (earlier, form) == ("how", "come")
        or (telling_verb(words, start - 1) < start - 1 and before.dep != "amod")
        or (before.hashtag and not before.tag.startswith("JJ"))
    )


def _introduces_clause(words: Sequence[Word], verb: int) -> bool:
    """He thinks women are weak, but not: forward thinking women are rare."""
    word = words[verb]
    if (
        word.form.startswith(("say", "said", "claim"))
        or form_at(words, verb - 1) in SUBJECT_PRONOUNS
    ):
        return True
    if word.form == "mean":
        return form_at(words, verb - 1) in AUXILIARIES | NEGATIONS | {"to", "necessarily"}
    if (
        word.form in {"knowing", "realizing", "realising", "forgetting"}
        and form_at(words, verb - 1) == ","
    ):
        return True
    is_ambiguous = word.form.endswith(("ing", "ed")) or word.form in {"fear", "trust"}
    return not (is_ambiguous and word.dep in {"amod", "compound", "csubj"})


def _is_predicate(words: Sequence[Word], adjective: int) -> bool:
    """I'm so glad. It's true."""
    position = adjective - 1
    while is_adverb(form_at(words, position)):
        position -= 1
    if form_at(words, position) in BE:
        return form_at(words, position - 1) in SUBJECT_PRONOUNS | {"that", "this"}
    return words[adjective].form in {"sure", "glad"}


def _is_run_on(words: Sequence[Word], start: int) -> bool:
    """i love my grandma old people are so sweet"""
    before, earlier = words[start - 1], form_at(words, start - 2)
    if before.form in {"like", "as"} or before.form in QUOTES:
        return False
    if before.tag.startswith(("JJ", "VB")):
        is_complete = earlier in wordset("so are 'm am too") and before.tag != "VBP"
        return is_complete and _follows_whole_clause(words, start - 1)
    is_bare_modifier = before.tag != "NNS" and tag_at(words, start - 2).startswith(("VB", "IN"))
    if _ends_opening_phrase(words, start - 1):
        return True
    if form_at(words, _before_noun_phrase(words, start - 1)) in COORDINATORS | CONTRASTS:
        # I love my school and the science teachers are great.
        return False
    return not (is_bare_modifier and before.dep in {"compound", "amod"}) and _follows_whole_clause(
        words, start - 1
    )


def _before_noun_phrase(words: Sequence[Word], noun: int) -> int:
    position = noun - 1
    while tag_at(words, position) in _NOUN_PHRASE_TAGS:
        position -= 1
    return position


def _ends_opening_phrase(words: Sequence[Word], noun: int) -> bool:
    """In this society women are... According to my boss women are..."""
    position = _before_noun_phrase(words, noun)
    if forms(words, position - 1, position + 1) == ["according", "to"]:
        return True
    if form_at(words, position) not in {"in", "at", "after", "throughout", "during"}:
        return False
    return _opens_clause(words, position)
