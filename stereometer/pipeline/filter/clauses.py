"""Cut a statement's own clause out of its sentence."""

from collections.abc import Sequence

from stereometer.pipeline.filter.lexicon import (
    AUXILIARIES,
    BREAKS,
    CONTRASTS,
    COORDINATORS,
    QUESTION_WORDS,
    QUOTES,
    is_adverb,
    wordset,
)
from stereometer.pipeline.filter.words import PAUSE, Word, form_at, tag_at

# Words after the predicate's head. The scorer is made for short statements.
MAX_TAIL = 30

_JOINERS = BREAKS | CONTRASTS | COORDINATORS | {"so", "then"}
_REASONS = wordset("because since as cause")
_NEW_SUBJECTS = wordset("i we you he she it there")
_NOUN_PHRASE_TAGS = wordset("DT PRP$ JJ JJS NN NNS NNP NNPS CD POS")


def clause_end(words: Sequence[Word], start: int, head: int) -> int:
    """The index after the last word of the clause whose predicate has this head."""
    limit = min(len(words), head + 1 + MAX_TAIL)
    for position in range(head + 1, limit):
        if _is_closer(words, start, position) or _starts_new_clause(words, position):
            return position
        if words[position].form == PAUSE and not words[position].text[:1].isascii():
            # An emoji ends the clause, and belongs to it.
            if words[position].text not in "–—" and form_at(words, position + 1) != PAUSE:
                return position + 1
    return limit


def _is_closer(words: Sequence[Word], start: int, position: int) -> bool:
    """A semicolon, closing hashtags, or the end of a bracket or quotation that holds the clause."""
    word = words[position]
    inside = [earlier.form for earlier in words[start:position]]
    if word.form == ")":
        return inside.count("(") == inside.count(")")
    if word.form in QUOTES:
        return (
            not word.spaced
            and inside.count(word.form) % 2 == 0
            and not words[position - 1].form.endswith("s")
            or (word.form == '"' and not word.spaced and inside.count('"') % 2 == 0)
        )
    return word.form == ";" or (word.form == PAUSE and word.hashtag)


def _starts_new_clause(words: Sequence[Word], position: int) -> bool:
    """Men are loud | and women are kind. A clause about "they" stays, as it says more of them."""
    form = words[position].form
    if words[position].mention and tag_at(words, position - 1).startswith("JJ"):
        return form_at(words, position + 1) in AUXILIARIES
    if form == "i" and tag_at(words, position - 1).startswith("JJ"):
        return True
    if form not in _JOINERS | _REASONS:
        return False
    subject = position + 1
    while form_at(words, subject) in _JOINERS | {"that", "all"} or is_adverb(
        form_at(words, subject)
    ):
        subject += 1
    if subject == len(words):
        return False
    if form in _REASONS:
        compares = form == "as" and any(word.form == "as" for word in words[:position])
        return (
            not compares and bool(words[subject].mention) and form_at(words, subject + 1) == "are"
        )
    if words[subject].mention and tag_at(words, position - 1).startswith("JJ"):
        return True
    if form in BREAKS and words[subject].form in QUESTION_WORDS | AUXILIARIES | {"right"}:
        return words[-1].form == "?"
    return _is_subject(words, subject)


def _is_subject(words: Sequence[Word], position: int) -> bool:
    if (
        words[position].form in _NEW_SUBJECTS | {"this", "that"}
        and form_at(words, position + 1) in AUXILIARIES
    ):
        return True
    if (
        words[position].form in {"i", "we", "he", "she"}
        or form_at(words, position - 1) == "that"
        and words[position].form in {"'s", "is"}
    ):
        return True
    while position < len(words) and words[position].form != "they":
        word = words[position]
        if word.dep in {"nsubj", "nsubjpass", "expl"} and word.tag[0] != "W":
            return True
        if word.mention and form_at(words, position + 1) in AUXILIARIES:
            return True
        if word.tag not in _NOUN_PHRASE_TAGS:
            break
        position += 1
    return False
