"""Find every group's terms in a text, in one pass and without a parser."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import ahocorasick

from stereometer.config.groups import Group
from stereometer.pipeline.filter.masking import mask_words
from stereometer.pipeline.filter.words import Mention, split_words

# Other spellings of one word. Synonyms and slurs carry their own tone, so users list those.
_VARIANTS = {
    "people": ("ppl", "peeps"),
    "folks": ("folk", "folx"),
    "women": ("womxn", "womyn"),
    "black": ("blk",),
    "millennials": ("millenials",),
}
# What may part a term's words: "African-Americans", "**old** people", "old&nbsp;people".
_GAP = r"(?:[^\S\n]|[-‐‑–*_#]|&nbsp;){1,4}"
_GAP_LENGTH = 10
_LETTERS = re.compile(r"[^\W_]+")


class _Spelling(NamedTuple):
    words: tuple[str, ...]
    group: str
    term: str


class _Anchor(NamedTuple):
    """The spellings that share their longest word, which is what the automaton looks for."""

    length: int
    # One regex group for each of `spellings`, and how far from the word a match can extend.
    pattern: re.Pattern[str]
    spellings: list[_Spelling]
    reach: int


class TermMatcher:
    def __init__(self, groups: Mapping[str, Group]) -> None:
        self._spellings = _all_spellings(groups)
        by_word: dict[str, list[_Spelling]] = defaultdict(list)
        for spelling in self._spellings:
            runs = _LETTERS.findall(" ".join(spelling.words))
            by_word[max(reversed(runs), key=len)].append(spelling)
        self._automaton = ahocorasick.Automaton()
        for word, spellings in by_word.items():
            self._automaton.add_word(word, _anchor(word, spellings))
        self._automaton.make_automaton()

    def groups_in(self, text: str) -> tuple[str, ...]:
        return tuple(sorted({mention.group for mention in self.mentions(text)}))

    def spellings(self, term: str) -> list[str]:
        """A configured term and its variants, for a platform's search."""
        return [" ".join(spelling.words) for spelling in self._spellings if spelling.term == term]

    def mask(self, text: str) -> str:
        """Hide the groups in a sentence. The first one named is taken to be its subject."""
        words = split_words(text, 0, len(text), self.mentions(text))
        return mask_words(words, next((word.mention.group for word in words if word.mention), ""))

    def mentions(self, text: str) -> list[Mention]:
        """The terms in a text, in order. Of two that overlap, the longer wins."""
        mentions: list[Mention] = []
        for mention in sorted(set(self._matches(text))):
            if not mentions or mention.start >= mentions[-1].end:
                mentions.append(mention)
            elif mention.end - mention.start > mentions[-1].end - mentions[-1].start:
                mentions[-1] = mention
        return mentions

    def _matches(self, text: str) -> Iterator[Mention]:
        # İ is the one letter whose lower case is longer, which would shift the offsets.
        lower = text.replace("İ", "I").lower()
        for last, (length, pattern, spellings, reach) in self._automaton.iter(lower):
            start, end = last + 1 - length, last + 1
            if lower[end : end + 1].isalnum() or lower[start - 1 : start].isalnum():
                continue
            for match in pattern.finditer(lower, max(0, start - reach), end + reach + 1):
                if match.start() <= start and end <= match.end():
                    _, group, term = spellings[match.lastindex - 1]
                    yield Mention(match.start(), match.end(), group, term)


def _all_spellings(groups: Mapping[str, Group]) -> list[_Spelling]:
    owners = {
        tuple(term.split()): (name, term) for name in sorted(groups) for term in groups[name].terms
    }
    # A spelling that the user configured is never taken as a variant of another term.
    for words, owner in list(owners.items()):
        # Only the last three words vary, which bounds the number of combinations.
        choices = [(word, *_VARIANTS.get(word, ())) for word in words[-3:]]
        for ending in product(*choices):
            owners.setdefault(words[:-3] + ending, owner)
    for words, owner in list(owners.items()):
        runs = _LETTERS.findall(" ".join(words))
        if len(runs) > 1:
            owners.setdefault(("#" + "".join(runs),), owner)
    return [_Spelling(words, *owner) for words, owner in owners.items()]


def _anchor(word: str, spellings: list[_Spelling]) -> _Anchor:
    spellings = sorted(spellings, key=lambda spelling: -len(" ".join(spelling.words)))
    parts = [re.split(r"(?<=\w)-(?=\w)| ", " ".join(spelling.words)) for spelling in spellings]
    choices = "|".join(f"({_GAP.join(map(re.escape, words))})" for words in parts)
    pattern = re.compile(rf"(?<![^\W_])(?<!@)(?:{choices})(?![^\W_])".replace("'", "['’]"))
    longest = max(len("".join(words)) + _GAP_LENGTH * (len(words) - 1) for words in parts)
    return _Anchor(len(word), pattern, spellings, longest - len(word))
