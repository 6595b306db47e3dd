"""One spelling for each word, so that how a word is written cannot move a score."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

LEXICON_FILE = Path(__file__).with_name("lexicon.csv")

_NEGATED = "are|is|was|were|do|does|did|have|has|had|would|could|should"
_REWRITES = [
    (re.compile(pattern), new)
    for pattern, new in {
        "[‘’ʼ`´]": "'",
        r"(?<=[a-z])[-‐‑–](?=[a-z])": " ",
        r"(?<=[a-z])/(?=[a-z]{2})": " or ",
        r" & ": " and ",
        r"\bnon ?(?=sense)": "non",
        r"\bnon\b": "not",
        r"\b(?:ain'?t|arnt|rnt)\b": "are not",
        r"\bcan(?:'?t|not)\b": "can not",
        r"\bwon'?t\b": "will not",
        rf"\b({_NEGATED})n'?t\b": r"\1 not",
        r"(?<=[a-z])'re\b| r\b": " are",
        r"(?<=[a-z])'ll\b": " will",
        r"(?<=[a-z])'ve\b": " have",
        r"'d(?= (?:[a-z]+ )?been\b| better\b)": " had",
        r"\b(i|you|we|they|who|someone|people)'d\b": r"\1 would",
        r"\bppl\b": "people",
        r"\bclose ?minded": "closed minded",
    }.items()
]
# British endings, and their American counterparts.
_ENDINGS = [
    (re.compile(pattern), new)
    for pattern, new in {
        r"(?<=[a-z]{3}[iy])s(?=e[drs]?$|ing$|ation)": "z",
        r"(?<=[a-z]{3})our(?=$|s$|ed$|ing$|ful|less|ly$|abl|ite|hood)": "or",
        r"(?<=[a-z]{2}[tb])r(?:e$|(?=ed$))": "er",
        r"(?<=[a-z]{2}en)c(?=e$|es$|eless)": "s",
        r"^scep": "skep",
        r"(?<=judg)e(?=ment)": "",
        r"(?<=^skil)(?=ful)|(?<=^wil)(?=ful)": "l",
    }.items()
]
_WORD = re.compile(r"[a-z]{5,}")
_HYPHENATED = re.compile(r"\b([a-z]+)[-‐‑–](?=([a-z]+)\b)")
# "Care less" is not "careless", nor "in sensitive jobs" "insensitive".
_PAIR = re.compile(r"\b(un|[a-z]{3,}) (?=(?!less\b|able\b|some\b)([a-z]{4,})\b)")
_NOT_NEGATIONS = frozenset({"nonsense", "nonetheless", "nonentity", "nonprofit", "nonprofits"})
# A shorter word is too often one slip away from another.
_SHORTEST_CORRECTED = 7


class Speller:
    """`is_word` says whether the model knows a word whole."""

    def __init__(self, is_word: Callable[[str], bool]) -> None:
        self._is_word = is_word
        self._standard = lru_cache(maxsize=2**16)(self._standardise)

    def __call__(self, text: str) -> str:
        text = _HYPHENATED.sub(self._joined, text.lower())
        text = _PAIR.sub(self._joined, _rewritten(text))
        return _WORD.sub(lambda word: self._standard(word[0]), text)

    def _joined(self, pair: re.Match[str]) -> str:
        """Where the lexicon has "underpaid", "under-paid" and "under paid" are one word too."""
        return pair[1] if pair[1] + pair[2] in self._words else pair[0]

    def _standardise(self, word: str) -> str:
        american = self._american(word)
        if american in self._compounds:
            return self._compounds[american]
        if (
            word.startswith("non")
            and word not in _NOT_NEGATIONS
            and self._knows(self._american(word[3:]))
        ):
            return f"not {self._standard(word[3:])}"
        if self._knows(american) or len(word) < _SHORTEST_CORRECTED:
            return american
        near = {each for key in _with_one_less(word) for each in self._by_slip.get(key, ())}
        near = {each for each in near if each[0] == word[0] and _is_slip(word, each)}
        return self._standard(near.pop()) if len(near) == 1 else word

    def _american(self, word: str) -> str:
        for ending, new in _ENDINGS:
            if (other := ending.sub(new, word)) != word and self._knows(other):
                return other
        return word

    def _knows(self, word: str) -> bool:
        return word in self._words or self._is_word(word)

    @cached_property
    def _entries(self) -> list[str]:
        with LEXICON_FILE.open(encoding="utf-8", newline="") as file:
            return [_rewritten(row["entry"].lower()) for row in csv.DictReader(file)]

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(" ".join(self._entries).split())

    @cached_property
    def _compounds(self) -> dict[str, str]:
        """Where the lexicon has "hard-working", "hardworking" is spelt as two words too."""
        pairs = (entry.split() for entry in self._entries if entry.count(" ") == 1)
        return {
            first + second: f"{first} {self._american(second)}"
            for first, second in pairs
            if min(len(first), len(second)) > 2 and first != "not"
        }

    @cached_property
    def _by_slip(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in self._words:
            for key in _with_one_less(word) if len(word) >= _SHORTEST_CORRECTED else ():
                index[key].append(word)
        return index


def _rewritten(text: str) -> str:
    for pattern, new in _REWRITES:
        text = pattern.sub(new, text)
    return text


def _with_one_less(word: str) -> set[str]:
    return {word, *(word[:index] + word[index + 1 :] for index in range(len(word)))}


def _is_slip(written: str, meant: str) -> bool:
    """Inteligent, arrogent, selfsih: a letter doubled or not, a vowel mistaken, or two swapped."""

    def outline(word: str) -> str:
        return re.sub(r"(.)\1", r"\1", re.sub("[aeiouy]", "", word))

    return outline(written) == outline(meant) or sorted(written) == sorted(meant)
