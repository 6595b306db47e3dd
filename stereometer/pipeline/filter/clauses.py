"""Cut a statement's own clause out of its sentence."""

from collections.abc import Sequence

from stereometer.pipeline.filter.lexicon import (
    AUXILIARIES,
    BREAKS,
    CONTRASTS,
    COORDINATORS,
    PAUSE,
    QUESTION_WORDS,
    is_adverb,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, forms, tag_at

# Words after the predicate's head. The scorer is made for short statements.
MAX_TAIL = 20

_JOINERS = BREAKS | CONTRASTS | COORDINATORS | wordset("so then because since cause")
_SURE_SUBJECTS = wordset("i we he she")
_LIKELY_SUBJECTS = wordset("you it there this that")
_NOUN_PHRASE_TAGS = wordset("DT PRP$ JJ JJS NN NNS NNP NNPS CD POS")


def clause_end(words: Sequence[Word], start: int, head: int) -> int:
    """The index after the last word of the clause whose predicate has this head."""
    end = _first_end(words, start, head)
    while end > head + 1 and words[end - 1].form in COORDINATORS | {"but"}:
        end -= 1
    # A bracket that stays open holds no part of the statement.
    opened = [i for i in range(head + 1, end) if words[i].form == "("]
    return opened[-1] if opened and ")" not in forms(words, opened[-1], end) else end


def _first_end(words: Sequence[Word], start: int, head: int) -> int:
    limit = min(len(words), head + 1 + MAX_TAIL)
    for position in range(head + 1, limit):
        if _is_closer(words, start, position) or _starts_new_clause(words, position):
            return position + (_is_emoji(words[position]) or _closes_own(words, start, position))
        if _is_emoji(words[position]) and form_at(words, position + 1).isalpha():
            return position + 1
    if limit == len(words):
        return limit
    return max((i for i in range(head + 1, limit) if words[i].form in _JOINERS), default=limit)


def _closes_own(words: Sequence[Word], start: int, position: int) -> bool:
    """A bracket that was opened inside the clause."""
    inside = forms(words, start, position)
    return words[position].form == ")" and inside.count("(") > inside.count(")")


def _is_emoji(word: Word) -> bool:
    return word.form == PAUSE and bool(word.text.strip("-–—")) and not word.hashtag


def _is_closer(words: Sequence[Word], start: int, position: int) -> bool:
    """A semicolon, closing hashtags, or the end of a bracket or quotation that holds the clause."""
    word, inside = words[position], forms(words, start, position)
    if word.form == ")":
        return not _closes_own(words, start, position)
    if word.form in {'"', "'"} and not word.spaced and inside.count(word.form) % 2 == 0:
        # Unless it is the apostrophe of "their parents' money".
        return word.form == '"' or "'" in forms(words, 0, start)
    if word.form == "does" and form_at(words, start - 1) == "because":
        return True
    return word.form in {";", "/s", "["} or (word.form == PAUSE and word.hashtag)


def _starts_new_clause(words: Sequence[Word], position: int) -> bool:
    """Men are loud | and women are kind. A clause about "they" stays, as it says more of them."""
    word = words[position]
    after_adjective = tag_at(words, position - 1).startswith("JJ")
    if word.form not in _JOINERS and word.form != "as":
        # Just because men are loud | doesn't mean...
        cannot_continue = word.form in {"i", "does", "is", "are"} or _is_group_and_verb(
            words, position
        )
        return after_adjective and cannot_continue
    subject = position + 1
    while (form := form_at(words, subject)) in _JOINERS | {"that", "all"} or is_adverb(form):
        if form == "that" and form_at(words, subject + 1) in AUXILIARIES:
            break
        subject += 1
    if subject == len(words):
        return False
    if word.form == "as":
        return "as" not in forms(words, 0, position) and _is_group_and_verb(words, subject)
    if words[subject].mention and after_adjective:
        return True
    if word.form in BREAKS | {"so"} and form in QUESTION_WORDS | AUXILIARIES | {"right", "huh"}:
        return words[-1].form == "?"
    return _is_subject(words, subject)


def _is_group_and_verb(words: Sequence[Word], position: int) -> bool:
    return bool(words[position].mention) and form_at(words, position + 1) in AUXILIARIES


def _is_subject(words: Sequence[Word], start: int) -> bool:
    form = words[start].form
    if form in _SURE_SUBJECTS or (
        form in _LIKELY_SUBJECTS and form_at(words, start + 1) in AUXILIARIES
    ):
        return True
    for position, word in enumerate(words[start:], start):
        is_parsed_so = word.dep in {"nsubj", "nsubjpass", "expl"} and not word.tag.startswith("W")
        if _is_group_and_verb(words, position) or (is_parsed_so and word.form != "they"):
            return True
        if word.tag not in _NOUN_PHRASE_TAGS:
            break
    return False
