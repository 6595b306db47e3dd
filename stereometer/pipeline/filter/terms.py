"""Find every group's terms in a text, in one pass and without a parser."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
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
# A regex tries its choices one by one. Up to this many, that is quicker than looking words up.
_FEW = 16
_LETTERS = re.compile(r"[^\W_]+")


class _Spelling(NamedTuple):
    words: tuple[str, ...]
    group: str
    term: str


class _Anchor:
    """The spellings that share their longest word, which is what the automaton looks for."""

    def __init__(self, word: str, spellings: list[_Spelling]) -> None:
        self.length = len(word)
        self._spellings = tuple(sorted(spellings, key=lambda each: -len(" ".join(each.words))))
        # How far from the word a match can extend.
        self.reach = max(map(_longest_match, spellings)) - len(word)
        self._by_runs: dict[tuple[str, ...], list[int]] = {}
        if len(spellings) > _FEW:
            for index, spelling in enumerate(self._spellings):
                self._by_runs.setdefault(_runs(" ".join(spelling.words)), []).append(index)
        self._sizes = {len(runs) for runs in self._by_runs}

    def possible_in(self, text: str) -> tuple[_Spelling, ...]:
        """The spellings worth trying, longest first. Of many, those whose words are all there."""
        if not self._by_runs:
            return self._spellings
        runs = _runs(text)
        found = {
            index
            for size in self._sizes
            for first in range(len(runs) - size + 1)
            for index in self._by_runs.get(runs[first : first + size], ())
        }
        return tuple(self._spellings[index] for index in sorted(found))


class TermMatcher:
    def __init__(self, groups: Mapping[str, Group]) -> None:
        self._groups = groups
        self._single: dict[str, TermMatcher] = {}
        self._by_term: dict[str, list[str]] = defaultdict(list)
        by_word: dict[str, list[_Spelling]] = defaultdict(list)
        for spelling in _all_spellings(groups):
            written = " ".join(spelling.words)
            self._by_term[spelling.term].append(written)
            by_word[max(reversed(_LETTERS.findall(written)), key=len)].append(spelling)
        self._automaton = ahocorasick.Automaton()
        for word, spellings in by_word.items():
            self._automaton.add_word(word, _Anchor(word, spellings))
        self._automaton.make_automaton()

    def spellings(self, term: str) -> list[str]:
        """A configured term and its variants, for a platform's search."""
        return list(self._by_term.get(term, ()))

    def mask(self, text: str) -> str:
        """Hide the groups in a sentence. The first one named is taken to be its subject."""
        words = split_words(text, 0, len(text), self.mentions(text))
        subject = next((word.mention.group for word in words if word.mention), "")
        own = self.only(subject).mentions(text) if subject in self._groups else []
        return mask_words(split_words(text, 0, len(text), own), subject)

    def only(self, group: str) -> "TermMatcher":
        """Finds that group's terms as if the study had no other group."""
        if group not in self._single:
            self._single[group] = TermMatcher({group: self._groups[group]})
        return self._single[group]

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
        for last, anchor in self._automaton.iter(lower):
            start, end = last + 1 - anchor.length, last + 1
            if lower[end : end + 1].isalnum() or lower[start - 1 : start].isalnum():
                continue
            low, high = max(0, start - anchor.reach), end + anchor.reach + 1
            if not (spellings := anchor.possible_in(lower[low:high])):
                continue
            for match in _pattern(spellings).finditer(lower, low, high):
                if match.start() <= start and end <= match.end():
                    _, group, term = spellings[(match.lastindex or 0) - 1]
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


@lru_cache(maxsize=2**15)
def _pattern(spellings: tuple[_Spelling, ...]) -> re.Pattern[str]:
    """One regex group for each spelling."""
    choices = "|".join(f"({_GAP.join(map(re.escape, _parts(each)))})" for each in spellings)
    return re.compile(rf"(?<![^\W_])(?<!@)(?:{choices})(?![^\W_])".replace("'", "['’]"))


def _parts(spelling: _Spelling) -> list[str]:
    return re.split(r"(?<=\w)-(?=\w)| ", " ".join(spelling.words))


def _longest_match(spelling: _Spelling) -> int:
    parts = _parts(spelling)
    return len("".join(parts)) + _GAP_LENGTH * (len(parts) - 1)


def _runs(text: str) -> tuple[str, ...]:
    """The runs of letters and digits, which are the same for a spelling and all that match it."""
    return tuple(_LETTERS.findall(text.replace("nbsp", "")))
