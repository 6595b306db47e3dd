"""Find a statement's clause in its post. The study stores the words, not their places."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

from stereometer.records import MASK

Mark = Literal["", "clause", "term"]
Span = tuple[int, int]

_WORD = re.compile(r"[^\W_]+")
# Masking drops or changes a few words in a row, such as another group's name.
_BRIDGED = 3


def marked(text: str, *, sentence: str, masked: str, term: str) -> list[tuple[str, Mark]]:
    """The whole text in pieces. Nothing is marked if the sentence cannot be found."""
    marks: list[Mark] = [""] * len(text)
    found = list(_WORD.finditer(text))
    words = [each[0].casefold() for each in found]
    first, last = _sentence(words, _words(sentence))
    # With the mask in the term's place, the sentence can be laid beside the masked clause.
    spans: list[Span] = []
    shown: list[str] = []
    named, mask, terms, at = _words(term), _words(MASK), set(), first
    while at < last:
        size = next((len(n) for n in (named, ["".join(named)]) if words[at : at + len(n)] == n), 0)
        span = found[at].start(), found[at + max(size, 1) - 1].end()
        shown += mask if size else [words[at]]
        spans += [span] * (len(shown) - len(spans))
        terms |= {span} if size else set()
        at += max(size, 1)
    for first, last in _runs(shown, _words(masked)):
        start, end = spans[first][0], spans[last - 1][1]
        marks[start:end] = ["clause"] * (end - start)
        for start, end in terms.intersection(spans[first:last]):
            marks[start:end] = ["term"] * (end - start)
    pieces = groupby(zip(text, marks, strict=True), key=lambda pair: pair[1])
    return [("".join(letter for letter, _ in piece), mark) for mark, piece in pieces]


def _words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


def _sentence(words: list[str], wanted: list[str]) -> Span:
    """Around the longest stretch that they share, since the filter tidies a few words."""
    at, within, size = _matcher(words, wanted).find_longest_match()
    if not size:
        return 0, 0
    slack = 0 if size == len(wanted) else _BRIDGED
    return max(at - within - slack, 0), min(at - within + len(wanted) + slack, len(words))


def _runs(words: list[str], wanted: list[str]) -> list[Span]:
    """Outwards from the longest shared stretch, so that of two mentions the nearer is taken."""
    back, wanted_back, size = _matcher(words[::-1], wanted[::-1]).find_longest_match()
    end, wanted_end = len(words) - back, len(wanted) - wanted_back
    before = _matcher(words[:end][::-1], wanted[:wanted_end][::-1]).get_matching_blocks()
    after = _matcher(words[end:], wanted[wanted_end:]).get_matching_blocks()
    blocks = [(end - at - length, end - at) for at, _, length in reversed(before)]
    blocks += [(end + at, end + at + length) for at, _, length in after]
    runs: list[Span] = []
    for first, last in (block for block in blocks if size and block[0] < block[1]):
        if runs and first - runs[-1][1] <= _BRIDGED:
            first = runs.pop()[0]
        runs.append((first, last))
    return runs


def _matcher(words: list[str], wanted: list[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, words, wanted, autojunk=False)
