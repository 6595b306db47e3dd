"""Is the term the subject of a clause, and does it stand for the whole group?

Each rule answers with a reason to drop the candidate, or with nothing.
"""

from collections.abc import Sequence

from stereometer.pipeline.filter import frames
from stereometer.pipeline.filter.lexicon import (
    ARTICLES,
    ASIDES,
    AUXILIARIES,
    BE,
    BREAKS,
    CONTRASTS,
    COORDINATORS,
    INTERJECTIONS,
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
from stereometer.pipeline.filter.words import Word, form_at, phrase_before, tag_at

_QUANTIFIERS = wordset(
    """some these those many most few fewer several certain other more less enough such any no
    various numerous countless two three four five six seven eight nine ten eleven twelve twenty
    hundred thousand million dozen half sum dem this"""
)
_HEDGES = wordset("not n't almost nearly practically virtually basically much")
_WHOLE = phrases("all, all of us, all us, all you, us, we, we as, us as, both, every one of us")
_TELLING = wordset("tell tells told telling teach taught remind convince convinced assure show")
_COMPARING = wordset(
    """feel feels felt feeling seem seems seemed look looks sound sounds act acts acting acted 's is
    was not n't almost just talk talking treat be"""
)
_NOT_MODIFIERS = wordset(
    "reason reasons way ways time times days day opinion experience world life general least course"
)
_FINITE = wordset("VBP VBZ VBD MD")
_CLAUSE_OPENERS = BREAKS | CONTRASTS | SUBORDINATORS | wordset("so as then after before till")


def phrase_start(words: Sequence[Word], index: int) -> int:
    """Where the noun phrase starts, if it has words that leave the group whole: all women."""
    start = index
    if form_at(words, start - 1) == "the" and _takes_article(words[index]):
        start -= 1
    if form_at(words, start - 1) in QUOTES and form_at(words, index + 1) in QUOTES:
        start -= 1
    if form_at(words, start - 1) == "us" and form_at(words, start - 2) in _TELLING:
        return start
    return start - phrase_before(words, start, _WHOLE)


def _takes_article(word: Word) -> bool:
    """The homeless are resourceful, where the configured term is "homeless"."""
    plural = ("s", "people", "men", "folk", "children")
    return word.mention is not None and not word.mention.term.endswith(plural)


def evident_reason(words: Sequence[Word], index: int) -> str:
    """What the neighbouring words settle, which saves a parse."""
    start = phrase_start(words, index)
    return (
        _is_possessor(words, index)
        or _is_quantified(words, start)
        or _follows_preposition(words, start)
        or _has_prefix(words, index)
        or _has_relative_clause(words, index)
    )


def _is_possessor(words: Sequence[Word], index: int) -> str:
    """Women's shoes are expensive."""
    following = words[index + 1] if index + 1 < len(words) else None
    attached = following and not following.spaced and following.text in {"'s", "’s", "'S", "-"}
    return "not_subject" if attached else ""


def _is_quantified(words: Sequence[Word], start: int) -> str:
    """Some women, my teachers, the two nurses, not all men, half of immigrants, you ladies."""
    form, earlier = form_at(words, start - 1), form_at(words, start - 2)
    if form_at(words, start) == "all" and form in _HEDGES:
        # "Aren't all men lazy?" asks about them all.
        return "" if form == "n't" and earlier == "are" else "some_members"
    if form in {"her", "you"} and earlier in _TELLING:
        return ""
    if form == "'s" and earlier in SUBJECT_PRONOUNS | wordset("that thing truth problem"):
        return ""
    if form == "which":
        return "" if earlier in PREPOSITIONS else "some_members"
    if form == "of":
        part = earlier in _QUANTIFIERS or earlier[:1].isdigit() or earlier in _SHARES
        return "some_members" if part else ""
    is_year = len(form) == 4 and earlier in PREPOSITIONS
    counted = form[:1].isdigit() and not is_year
    marked = form in _QUANTIFIERS or form in POSSESSIVES or form in {"the", "you"}
    return "some_members" if counted or marked else ""


_SHARES = wordset(
    """% percent lot lots majority minority number plenty bunch couple handful third quarter portion
    percentage proportion hundreds thousands millions tons loads group groups kind kinds type types
    sort sorts none"""
)


def _follows_preposition(words: Sequence[Word], start: int) -> str:
    """Books about women are rare."""
    form, earlier = form_at(words, start - 1), form_at(words, start - 2)
    if form == "out" or (form, earlier) == ("to", "according"):
        return "" if earlier in frames.CLAUSE_TAKERS else "not_subject"
    if (form, earlier) in {("as", "such"), ("as", "well")} or form in ARTICLES:
        return "not_subject"
    return "not_subject" if form in PREPOSITIONS and not phrase_before(words, start, ASIDES) else ""


def _has_prefix(words: Sequence[Word], index: int) -> str:
    """Ex-teachers are bitter."""
    prefix = form_at(words, index - 1)
    attached = not words[index].spaced and prefix.endswith("-") and prefix[0].isalnum()
    return "subgroup" if attached else ""


def _has_relative_clause(words: Sequence[Word], index: int) -> str:
    """Women who skate are cool."""
    return "subgroup" if form_at(words, index + 1) in RELATIVES else ""


def subject_start(words: Sequence[Word], index: int) -> int:
    """Where the subject starts, counting what is coordinated before the term: men and women."""
    start = phrase_start(words, index)
    in_list = form_at(words, index + 1) in COORDINATORS | {","} and _is_listed(words, index)
    while form_at(words, start - 1) in COORDINATORS or (
        in_list and form_at(words, start - 1) == ","
    ):
        noun = start - 2 - (form_at(words, start - 2) == ",")
        if not _is_plural(words, noun):
            break
        earlier = phrase_start(words, noun)
        if _ends_a_clause(
            words, earlier, after_comma=noun < start - 2 or words[start - 1].form == ","
        ):
            break
        start, in_list = earlier, True
    return start


def _is_plural(words: Sequence[Word], index: int) -> bool:
    return index >= 0 and (bool(words[index].mention) or words[index].tag in {"NNS", "NNPS"})


def _is_listed(words: Sequence[Word], index: int) -> bool:
    """Doctors, nurses and teachers."""
    return any(word.form in COORDINATORS for word in words[index + 1 : index + 6])


def _ends_a_clause(words: Sequence[Word], noun: int, *, after_comma: bool) -> bool:
    """Men are pigs and women are kind: the noun before "and" belongs to the clause before."""
    if form_at(words, noun - 1) == "between":
        return False
    if (
        words[noun].mention
        and not after_comma
        and form_at(words, noun - 1) in PREPOSITIONS - {"than"}
    ):
        # "than men and women are" goes on to a new clause, "about men and women are" seldom does.
        return _has_own_clause(words, noun) and _subject_is_plural_term(words, noun)
    return _has_own_clause(words, noun)


def _subject_is_plural_term(words: Sequence[Word], index: int) -> bool:
    return any(word.mention and word.dep.startswith("nsubj") for word in words[:index])


def _has_own_clause(words: Sequence[Word], index: int) -> bool:
    """Whether a whole clause comes before this word, so that a later verb needs a new subject."""
    for position in range(index - 1, -1, -1):
        word = words[position]
        if word.form in _CLAUSE_OPENERS - {"so", "as"} or word.form in RELATIVES:
            return False
        if word.form in frames.CLAUSE_TAKERS and word.tag.startswith("VB"):
            return False
        if word.tag in _FINITE or word.form in AUXILIARIES:
            if word.form in BE and (position == 0 or words[position].form in {"is", "was"}):
                return form_at(words, position - 1) in SUBJECT_PRONOUNS | {"this", "that"}
            return not any(w.form in RELATIVES for w in words[max(0, position - 2) : position])
    return False


def left_reason(words: Sequence[Word], start: int) -> str:
    """What the words before the subject make of it."""
    if reason := _is_quantified(words, start) or _follows_preposition(words, start):
        return reason
    if _opens_clause(words, start):
        return ""
    before = words[start - 1]
    if before.form == "like":
        return "not_subject"
    if before.tag.startswith("VB") and before.dep != "amod":
        return "" if _is_run_on(words, start) else "not_subject"
    return "" if _is_run_on(words, start) else "subgroup"


def _opens_clause(words: Sequence[Word], start: int) -> bool:
    """Honestly women are..., I think women are..., the truth is women are..."""
    if start == 0:
        return True
    before, earlier = words[start - 1], form_at(words, start - 2)
    form = before.form
    if form == "like":
        return earlier in _COMPARING or _opens_clause(words, start - 1)
    if form in INTERJECTIONS:
        # "Girl boomers", unlike "man boomers are rude", is rare.
        return before.dep != "amod" or start == 1
    if form in frames.CLAUSE_TAKERS:
        return _introduces_clause(words, start - 1)
    if form in frames.FACTS and before.tag.startswith("JJ"):
        return _is_predicate(words, start - 1)
    return (
        not form[0].isalnum()
        or form in _CLAUSE_OPENERS | COORDINATORS | QUESTION_WORDS | AUXILIARIES
        or form in OBJECT_PRONOUNS - {"people"}
        or form in _NOT_MODIFIERS | frames.VIEWS | frames.MYTHS | {"out", "fact", "proof", "which"}
        or (is_adverb(form) and form not in {"pretty", "super", "fucking", "bloody"})
        or phrase_before(words, start, ASIDES) > 0
        or (before.hashtag and not before.tag.startswith("JJ"))
    )


def _introduces_clause(words: Sequence[Word], verb: int) -> bool:
    """He thinks women are weak, but not: forward thinking women are rare."""
    word, earlier = words[verb], form_at(words, verb - 1)
    if word.dep in {"amod", "compound"} and earlier not in SUBJECT_PRONOUNS:
        return word.form in wordset("say says said saying think thinks claim claims shows finds")
    return True


def _is_predicate(words: Sequence[Word], adjective: int) -> bool:
    """I'm so glad."""
    position = adjective - 1
    while is_adverb(form_at(words, position)):
        position -= 1
    if form_at(words, position) in BE:
        return form_at(words, position - 1) in SUBJECT_PRONOUNS | {"that", "this"}
    return words[adjective].form in {"sure", "glad"}


def _is_run_on(words: Sequence[Word], start: int) -> bool:
    """i love my grandma old people are so sweet"""
    before = words[start - 1]
    if before.tag.startswith("JJ") or before.dep == "amod":
        degree = form_at(words, start - 2) in wordset("so are is 's 'm am very too")
        return degree and _has_own_clause(words, start - 1)
    if before.tag.startswith("VB"):
        return before.tag in {"VBG", "VBN"} and form_at(words, start - 2) in {"'m", "am"}
    if before.tag in {"UH", "RB"}:
        return True
    return _has_own_clause(words, start - 1) or _ends_opening_phrase(words, start - 1)


def _ends_opening_phrase(words: Sequence[Word], noun: int) -> bool:
    """In this society women are..."""
    position = noun - 1
    while tag_at(words, position) in {"DT", "PRP$", "JJ", "NN", "POS"}:
        position -= 1
    opens = form_at(words, position) in PREPOSITIONS and _opens_clause(words, position)
    return opens and words[noun].dep == "pobj"
