"""Put the rules together: from a passage to a candidate with its stance and its reason."""

from collections.abc import Sequence
from typing import NamedTuple

from stereometer.config.groups import Group
from stereometer.pipeline.filter.clauses import clause_end
from stereometer.pipeline.filter.gaps import gap_index, has_gap, stand_in
from stereometer.pipeline.filter.language import is_foreign
from stereometer.pipeline.filter.lexicon import (
    BREAKS,
    NEGATIONS,
    PREPOSITIONS,
    QUESTION_WORDS,
    RELATIVES,
)
from stereometer.pipeline.filter.masking import mask_words
from stereometer.pipeline.filter.passages import Passage
from stereometer.pipeline.filter.predicate import (
    Kind,
    Predicate,
    find_predicate,
    fronted_start,
    is_inverted,
    narrows_subject,
    skip_asides,
    subject_end,
)
from stereometer.pipeline.filter.stance import find_stance
from stereometer.pipeline.filter.subject import (
    DETERMINERS,
    evident_reason,
    left_reason,
    subject_start,
)
from stereometer.pipeline.filter.words import Mention, Word, form_at, forms, join_words
from stereometer.records import Candidate, Pattern

_KINDS: dict[Pattern, set[Kind]] = {
    "adjective": {"adjective"},
    "copula": {"adjective", "noun"},
    "subject": {"adjective", "noun", "other"},
}


class _Clause(NamedTuple):
    # Its place in the sentence, and the index of its predicate's head.
    start: int
    head: int
    end: int
    # The words to mask, which may leave out other subjects or be put in order.
    words: Sequence[Word]
    kind: Kind
    # Why it is not about the whole group, if it is not.
    reason: str = ""


def reason_without_parse(passage: Passage, lang: str | None) -> str:
    if is_foreign(lang, passage.words):
        return "not_english"
    return evident_reason(passage.words, passage.index)


def judge(passage: Passage, mention: Mention, group: Group, reason: str) -> Candidate:
    """The passage must have been parsed, unless there is already a reason to drop it."""
    words, index = passage.words, passage.index
    clause = _dropped_clause(words, index, reason) if reason else _read_clause(words, index)
    reason = clause.reason or _statement_reason(passage, group, clause.kind)
    stance = find_stance(passage, clause.start, clause.head, clause.end)
    return Candidate(
        group=mention.group,
        term=mention.term,
        sentence=join_words(words),
        masked=mask_words(clause.words, mention.group).rstrip(",:;(-–— "),
        stance=stance,
        is_statement=not reason,
        reason=reason or ("" if stance == "asserted" else stance),
    )


def _statement_reason(passage: Passage, group: Group, kind: Kind) -> str:
    if passage.cut_off:
        return "cut_off"
    if kind not in _KINDS[group.pattern]:
        return "incomplete" if kind == "none" else "pattern"
    named = {word.mention.group for word in passage.words if word.mention}
    return "contrast" if group.drop_contrast and group.versus in named else ""


def _read_clause(words: Sequence[Word], index: int) -> _Clause:
    start = subject_start(words, index)
    if (how := fronted_start(words, index, start)) is not None:
        return _fronted_clause(words, index, start, how)
    predicate = find_predicate(words, index, start)
    reason = left_reason(words, index, start)
    if predicate is None:
        narrowed = reason != "not_subject" and narrows_subject(words, index)
        reason = "subgroup" if narrowed else "not_subject"
    elif _excepts_some(words, index, start, predicate):
        reason = reason or "some_members"
    if reason or predicate is None:
        return _dropped_clause(words, index, reason)
    end = clause_end(words, start, predicate.head)
    opening, kind, filler = start, predicate.kind, []
    if has_gap(words, start, predicate.head, end):
        gap = gap_index(words, predicate.head)
        if gap is None:
            kind = "none"
        else:
            end, filler = gap, [stand_in(words, start)]
            # The relative word is part of the clause, and introduces nothing.
            opening -= form_at(words, start - 1) in RELATIVES | QUESTION_WORDS
    verb = _verb_start(words, index)
    said = [words[index], *_moved_words(words, start), *words[verb:end], *filler]
    return _Clause(opening, predicate.head, end, said, kind)


def _fronted_clause(words: Sequence[Word], index: int, start: int, how: int) -> _Clause:
    """How patient teachers are with children: these people are patient with children."""
    verb = skip_asides(words, subject_end(words, index))
    end = clause_end(words, start, verb)
    rest = words[verb + 1 : end] if form_at(words, verb + 1) in PREPOSITIONS else []
    said = [words[index], Word("are", "are"), *words[how + 1 : start], *rest]
    return _Clause(how + 1, index, end, said, "adjective")


def _verb_start(words: Sequence[Word], index: int) -> int:
    """Past the subject, and an aside that is set off: men, believe it or not, | are kind."""
    end = subject_end(words, index)
    verb = skip_asides(words, end)
    if forms(words, end, end + 2) == [",", "are"]:
        return end + 1
    is_set_off = form_at(words, end) in BREAKS and form_at(words, verb - 1) in BREAKS
    return verb if is_set_off else end


def _excepts_some(words: Sequence[Word], index: int, start: int, predicate: Predicate) -> bool:
    """Women are not all rude. All women aren't rude."""
    said = forms(words, index, predicate.head)
    negation = next((i for i, form in enumerate(said) if form in {"not", "n't"}), None)
    if negation is None:
        return False
    after = forms(words, index + negation + 1, index + negation + 3)
    return words[start].form == "all" or (after[:1] == ["all"] and after[1:] != ["that"])


def _moved_words(words: Sequence[Word], start: int) -> list[Word]:
    """What stands before the subject and belongs after it: aren't men..., neither men nor..."""
    if not is_inverted(words, start):
        return []
    negated = words[start - 1].form in NEGATIONS
    return [Word("are", "are"), *[Word("not", "not")] * negated]


def _dropped_clause(words: Sequence[Word], index: int, reason: str) -> _Clause:
    """The clause as written, with the words that narrow the term, for the user to look at."""
    start = subject_start(words, index)
    while start and (
        words[start - 1].dep in {"amod", "compound"} or words[start - 1].form in DETERMINERS
    ):
        start -= 1
    end = clause_end(words, start, index)
    return _Clause(start, index, end, words[start:end], "none", reason)
