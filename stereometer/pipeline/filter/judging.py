"""Put the rules together: from a passage to a candidate with its stance and its reason."""

from collections.abc import Sequence

from stereometer.config.groups import Group
from stereometer.pipeline.filter.clauses import clause_end
from stereometer.pipeline.filter.language import is_foreign
from stereometer.pipeline.filter.lexicon import BREAKS, is_adverb
from stereometer.pipeline.filter.masking import mask_words
from stereometer.pipeline.filter.passages import Passage
from stereometer.pipeline.filter.predicate import (
    Predicate,
    find_predicate,
    is_inverted,
    narrows_subject,
    subject_end,
)
from stereometer.pipeline.filter.stance import find_stance
from stereometer.pipeline.filter.subject import (
    evident_reason,
    left_reason,
    phrase_start,
    subject_start,
)
from stereometer.pipeline.filter.words import PAUSE, Mention, Word, form_at, join_words
from stereometer.records import Candidate

_KINDS = {
    "adjective": {"adjective"},
    "copula": {"adjective", "noun"},
    "subject": {"adjective", "noun", "other"},
}


def reason_without_parse(passage: Passage, lang: str | None) -> str:
    if is_foreign(lang, passage.words):
        return "not_english"
    return evident_reason(passage.words, passage.index)


def judge(passage: Passage, mention: Mention, group: Group, reason: str) -> Candidate:
    """The passage must have been parsed, unless there is already a reason to drop it."""
    words, index = passage.words, passage.index
    start = subject_start(words, index)
    predicate = None if reason else find_predicate(words, index, start)
    reason = reason or _subject_reason(words, index, start, predicate)
    if reason or predicate is None:
        start = _modified_start(words, start)
        end = clause_end(words, start, index)
        clause = words[start:end]
    else:
        end = clause_end(words, start, predicate.head)
        clause = _own_clause(words, index, start, end)
        reason = _statement_reason(passage, group, predicate, end)
    stance = find_stance(passage, start, end)
    return Candidate(
        group=mention.group,
        term=mention.term,
        sentence=join_words(words),
        masked=mask_words(clause, mention.group),
        stance=stance,
        is_statement=not reason,
        reason=reason or ("" if stance == "asserted" else stance),
    )


def _subject_reason(
    words: Sequence[Word], index: int, start: int, predicate: Predicate | None
) -> str:
    reason = left_reason(words, start)
    if predicate is None:
        return reason or ("subgroup" if narrows_subject(words, index) else "not_subject")
    said = " ".join(word.form for word in words[index : predicate.head])
    # Women are not all rude.
    return reason or ("some_members" if "not all" in said or "n't all" in said else "")


def _statement_reason(passage: Passage, group: Group, predicate: Predicate, end: int) -> str:
    words = passage.words
    if passage.cut_off:
        return "cut_off"
    if predicate.kind not in _KINDS[group.pattern]:
        return "pattern"
    named = {word.mention.group for word in words if word.mention}
    return "contrast" if group.drop_contrast and group.versus in named else ""


def _modified_start(words: Sequence[Word], start: int) -> int:
    """Take in the words that narrow a subject, so that its stance is read from before them."""
    while start and (
        words[start - 1].dep in {"amod", "compound"}
        or evident_reason(words, start) == "some_members"
    ):
        start -= 1
    return start


def _own_clause(words: Sequence[Word], index: int, start: int, end: int) -> list[Word]:
    """The term alone as subject, then its predicate, in the order of a statement."""
    rest = list(words[subject_end(words, index) : end])
    if is_inverted(words, start):
        copula = start - 1 - (words[start - 1].form not in {"are", "were"})
        negation = [Word("not", "not")] * (copula < start - 1)
        rest = [Word(words[copula].form, words[copula].form), *negation, *rest]
    while rest and rest[-1].form in BREAKS - {".", "!", "?", "...", ")", PAUSE}:
        rest.pop()
    return [words[index], *rest]
