"""Does the writer assert a clause, or only report, deny, ask or suppose it?

These rules read words alone, so that candidates which are never parsed have a stance too.
"""

import re
from collections.abc import Sequence

from stereometer.pipeline.filter import frames
from stereometer.pipeline.filter.attribution import is_attributed, is_retracted
from stereometer.pipeline.filter.framing import frame, governed, link_index, segment_start
from stereometer.pipeline.filter.lexicon import (
    ARTICLES,
    AUXILIARIES,
    BREAKS,
    COORDINATORS,
    INTERJECTIONS,
    PAUSE,
    PREPOSITIONS,
    QUESTION_WORDS,
    RELATIVES,
    SUBJECT_PRONOUNS,
    is_adverb,
    phrases,
    wordset,
)
from stereometer.pipeline.filter.passages import Passage
from stereometer.pipeline.filter.predicate import is_inverted
from stereometer.pipeline.filter.words import Word, form_at, forms, phrase_at
from stereometer.records import Stance

_IDLE_CONDITIONS = phrases("if you ask me, if anything, if you think about it, if nothing else")
# With these, a condition is about how one comes to know the clause: if I've learned anything.
_LEARNING = wordset("honest know noticed learned learnt taught wondering forgot thing")
_INVITATION = re.compile(
    r"can we (?:\w+ ){0,3}(?:agree|admit|acknowledge|appreciate|talk about how)\b"
)
_IMAGINED = re.compile(
    r"\b(?:hopefully|ideally|hypothetically|in theory"
    r"|in (?:such an?|an? (?:perfect|ideal|just|fair|sane|better)) (?:world|society))\b"
)
_SCOPE_ENDS = wordset("but yet however ; ... . ! ? although though") | {PAUSE}
_POLL = re.compile(r"\W*(?:true or false|yes or no|agree or disagree)\b", re.IGNORECASE)
_CONTINUATIONS = COORDINATORS | wordset(", because while whereas since as that how ergo")
_ASKED_OF = wordset("you it anyone anybody we they i people")


def find_stance(passage: Passage, start: int, head: int, end: int) -> Stance:
    """The stance of the clause words[start:end], whose predicate's head is words[head]."""
    words = passage.words
    framed = frame(words, start)
    if passage.quoted:
        return "denied" if framed == "denied" or is_retracted(passage, start) else "reported"
    if _is_question(words, start, end) or _POLL.match(passage.after):
        return "question"
    if framed and framed != "asserted":
        return framed
    if is_retracted(passage, start):
        return "denied"
    if _is_under_condition(words, start) or _is_imagined(words, start):
        return "conditional"
    if framed:
        return framed
    if is_attributed(passage, start, head):
        return "reported"
    return _inherited(words, start) or "asserted"


def _is_question(words: Sequence[Word], start: int, end: int) -> bool:
    """Are men lazy? Do you think men are lazy. Men are lazy? But not: Men are lazy, right?"""
    if is_inverted(words, start):
        return form_at(words, start - 2) != "only"
    opener = segment_start(words, start)
    while opener < start and _is_filler(words[opener].form):
        opener += 1
    rest = forms(words, end - 1, len(words))
    if form_at(words, start - 1) in {"although", "though"}:
        # Why is it that although women are able, so few lead?
        return False
    if _INVITATION.match(" ".join(forms(words, opener, start))):
        return False
    # A title's mark may be its second half's: Why Men Are Tired: Is Work to Blame?
    if opener < start and _opens_question(words, opener, marked="?" in rest and ":" not in rest):
        return True
    if "?" not in rest:
        return False
    # The mark is this clause's unless another clause, set off by punctuation, stands between.
    between = rest[: rest.index("?")]
    is_tag = between[-3:] == ["are", "n't", "they"]
    is_apart = is_tag or (BREAKS | {"right", "but", "so"}).intersection(between)
    return not is_apart or "huh" in between


def _opens_question(words: Sequence[Word], opener: int, *, marked: bool) -> bool:
    form, following = words[opener].form, form_at(words, opener + 1)
    if form in QUESTION_WORDS:
        inverts = following in AUXILIARIES - {"'s"} and (marked or form in {"why", "how"})
        return inverts or following in {"come", "says", "said"} or (marked and form != "when")
    if form in AUXILIARIES:
        subject = form_at(words, opener + 1 + (following == "n't"))
        return marked or (subject in _ASKED_OF and (form, following) != ("do", "n't"))
    return form == "dae" or (form in {"anyone", "anybody", "ever"} and marked)


def _is_filler(form: str) -> bool:
    return (
        is_adverb(form) or form in INTERJECTIONS | COORDINATORS | {"like"} or not form[0].isalnum()
    )


def _scope_start(words: Sequence[Word], index: int) -> int:
    while index and words[index - 1].form not in _SCOPE_ENDS:
        index -= 1
    return index


def _is_under_condition(words: Sequence[Word], start: int) -> bool:
    """If pigs fly and men are lazy, ... If that is so, men are lazy."""
    joined = form_at(words, link_index(words, start)) in COORDINATORS
    for position in range(_scope_start(words, start), start):
        if words[position].form not in {"if", "unless"}:
            continue
        earlier = form_at(words, position - 1)
        if phrase_at(words, position, _IDLE_CONDITIONS) or earlier in {"even", "as"}:
            continue
        if _is_about_knowing(words, position, start):
            continue
        opens = not earlier or _is_filler(earlier) or earlier in {"that", "because"}
        if opens or (joined and "," not in forms(words, position, start)):
            return True
    return False


def _is_about_knowing(words: Sequence[Word], condition: int, start: int) -> bool:
    """If this year has taught me anything, nurses are brave."""
    inside = forms(words, condition, start)
    if inside[-1] in COORDINATORS or any(word.mention for word in words[condition:start]):
        return False
    # "If you know that men are lazy" holds the clause inside the condition.
    is_closed = {",", "one", "anything", "honest", "n't"}.intersection(inside)
    return bool(is_closed and _LEARNING.intersection(inside))


def _is_imagined(words: Sequence[Word], start: int) -> bool:
    """Hopefully nurses are safe. In a perfect world, teachers are rich."""
    return bool(_IMAGINED.search(" ".join(forms(words, _scope_start(words, start), start))))


def _inherited(words: Sequence[Word], start: int) -> Stance | None:
    """He says men are loud and women are kind: the second clause is his as well."""
    link = link_index(words, start)
    if form_at(words, link) not in _CONTINUATIONS and words[start].form not in RELATIVES:
        return None
    for position in range(link - 1, _scope_start(words, start), -1):
        # He said the funniest thing, old people are sweet.
        is_object = words[position].form in ARTICLES and not any(
            word.tag.startswith("VB") or word.form in AUXILIARIES for word in words[position:link]
        )
        stance = None if is_object else _opened_at(words, position)
        # A report runs on through the sentence. A denial or a supposition ends at a comma.
        close = words[link].form in COORDINATORS and "," not in forms(words, position, start)
        if stance == "reported" or (stance and close):
            return stance
        if stance == "asserted":
            break
    return None


def _opened_at(words: Sequence[Word], position: int) -> Stance | None:
    """The stance of a clause that starts here, if some word plainly introduces one."""
    form, earlier = words[position].form, form_at(words, position - 1)
    if words[position].mention:
        return None if earlier in COORDINATORS | PREPOSITIONS else frame(words, position)
    if form in {"that", "how"}:
        if frame(words, position + 1) == "asserted":
            return "asserted"
        governor = position - 1 - (earlier in {"me", "us", "about"})
        return governed(words, governor) if form_at(words, position + 1) != "," else None
    speaks = earlier.startswith(("say", "said", "think", "claim", "believe", "argue", "insist"))
    if form in SUBJECT_PRONOUNS or (speaks and form not in PREPOSITIONS and form.isalpha()):
        return governed(words, position - 1) if earlier in frames.SAYING else None
    return None
