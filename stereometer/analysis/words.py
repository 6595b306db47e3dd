"""The words of statements: which mark out a set of voices, and which phrases voices share."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from stereometer.records import MASK, OTHER_MASK

_NOT_WORDS = re.compile(rf"https?://\S+|@\w+|\b(?:{MASK}|{OTHER_MASK})(?:'s)?\b")
_TOKEN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|[,;:.!?()]")
_BREAKS = frozenset([*",;:.!?()", "but", "because", "although", "though", "while", "than"])
_NEGATIONS = frozenset(
    [
        "not",
        "never",
        "no",
        "hardly",
        "neither",
        "nor",
        "cannot",
        "aint",
        "arent",
        "cant",
        "didnt",
        "doesnt",
        "dont",
        "isnt",
        "wont",
    ]
)
# A label must not show "funny" for "not funny", or "honest" for "less honest".
_PREFIXES = {"less": "less", "least": "less", "too": "too"}
# General stop lists hold traits ("sincere", "serious", "thin"), so this one is our own.
_STOP_WORDS = frozenset(
    [
        "a",
        "about",
        "absolutely",
        "actually",
        "after",
        "again",
        "all",
        "almost",
        "already",
        "also",
        "always",
        "am",
        "an",
        "and",
        "any",
        "anyone",
        "anything",
        "are",
        "around",
        "as",
        "at",
        "basically",
        "be",
        "been",
        "before",
        "being",
        "bit",
        "both",
        "by",
        "can",
        "completely",
        "could",
        "damn",
        "definitely",
        "did",
        "do",
        "does",
        "doing",
        "during",
        "each",
        "either",
        "else",
        "especially",
        "even",
        "ever",
        "every",
        "everyone",
        "extremely",
        "far",
        "for",
        "from",
        "fucking",
        "generally",
        "get",
        "gets",
        "getting",
        "got",
        "had",
        "has",
        "have",
        "having",
        "he",
        "her",
        "here",
        "him",
        "his",
        "honestly",
        "how",
        "i",
        "if",
        "im",
        "in",
        "incredibly",
        "inherently",
        "into",
        "is",
        "it",
        "its",
        "just",
        "kinda",
        "lot",
        "lots",
        "literally",
        "lol",
        "many",
        "may",
        "me",
        "might",
        "more",
        "most",
        "much",
        "must",
        "my",
        "naturally",
        "now",
        "of",
        "off",
        "often",
        "on",
        "one",
        "ones",
        "only",
        "or",
        "other",
        "others",
        "our",
        "out",
        "over",
        "own",
        "people",
        "ppl",
        "pretty",
        "probably",
        "quite",
        "r",
        "rather",
        "really",
        "same",
        "she",
        "should",
        "simply",
        "so",
        "some",
        "someone",
        "something",
        "sometimes",
        "still",
        "such",
        "super",
        "that",
        "the",
        "their",
        "theirs",
        "them",
        "themselves",
        "then",
        "there",
        "these",
        "they",
        "thing",
        "things",
        "this",
        "those",
        "through",
        "to",
        "totally",
        "truly",
        "typically",
        "u",
        "up",
        "ur",
        "us",
        "usually",
        "very",
        "was",
        "way",
        "we",
        "well",
        "were",
        "what",
        "when",
        "where",
        "whether",
        "which",
        "who",
        "whom",
        "why",
        "will",
        "with",
        "would",
        "yet",
        "you",
        "your",
    ]
)
_MAX_WORD_LETTERS = 30
# Added to a word's overall count, so that rare words do not top every PMI ranking.
_SMOOTHING_VOICES = 2
# A pair of words replaces one of them if it accounts for this share of that word's voices.
_PAIR_SHARE = 0.7


@dataclass(frozen=True)
class WordUse:
    """Which words (columns) each statement or voice (rows) uses."""

    matrix: sparse.csr_array
    words: NDArray[np.object_]

    @classmethod
    def of(cls, masked: pd.Series, *, pairs: bool = False) -> "WordUse":
        split: Callable[[str], list[str]] = _words_and_pairs if pairs else _words
        codes, texts = pd.factorize(masked)
        lists = [split(text) for text in texts.tolist()]
        flat = np.array([word for words in lists for word in words], dtype=object)
        columns, words = pd.factorize(flat, sort=True)
        starts = np.cumsum([0, *map(len, lists)])
        ones = np.ones(len(columns), dtype=np.int32)
        matrix = sparse.csr_array((ones, columns, starts), shape=(len(lists), len(words)))
        return cls(matrix[codes], np.asarray(words, dtype=object))

    def take(self, rows: NDArray[np.intp]) -> "WordUse":
        return WordUse(self.matrix[rows], self.words)

    def by_voice(self, voice: NDArray[np.intp]) -> "WordUse":
        """Merge rows by voice, numbered from 0. A voice counts once for a word."""
        rows = np.arange(len(voice))
        members = sparse.csr_array((np.ones(len(voice), dtype=np.int32), (voice, rows)))
        return WordUse((members @ self.matrix).sign(), self.words)


def content_words(masked: pd.Series) -> pd.Series:
    """Each statement's telling words, a negation joined to the word that it negates."""
    return masked.astype(object).map({text: _words(text) for text in masked.unique()})


def pmi_words(
    use: WordUse, inside: NDArray[np.bool_], *, min_voices: int, limit: int = 10
) -> list[str]:
    """The words most associated with the voices `inside`, by pointwise mutual information."""
    within = inside.astype(np.int32) @ use.matrix
    shared = np.flatnonzero(within >= min_voices)
    overall = np.bincount(use.matrix.indices, minlength=len(use.words))[shared]
    lift = within[shared] / inside.sum() * len(inside)
    ranked = np.argsort(-lift / (overall + _SMOOTHING_VOICES), kind="stable")
    return list(use.words[shared[ranked[lift[ranked] > overall[ranked]]]][:limit])


def shared_phrases(statements: pd.DataFrame, *, min_voices: int, limit: int = 20) -> pd.DataFrame:
    """The words and pairs of words that most voices use, with those statements' mean scores."""
    use = WordUse.of(statements["masked"], pairs=True)
    rows, columns = use.matrix.nonzero()
    uses = statements[["voice", "warmth", "competence"]].iloc[rows].assign(column=columns)
    by_voice = uses.groupby(["column", "voice"]).mean().groupby("column")
    phrases = by_voice.mean().assign(voices=by_voice.size())
    phrases = phrases[phrases["voices"] >= min_voices]
    phrases = phrases.assign(phrase=use.words[phrases.index])
    phrases = phrases.sort_values("voices", ascending=False, kind="stable").head(limit * 5)

    counts = dict(zip(phrases["phrase"], phrases["voices"], strict=True))
    redundant = set()
    for pair in (phrase for phrase in counts if "\t" in phrase):
        covered = [w for w in pair.split("\t") if counts[pair] >= _PAIR_SHARE * counts.get(w, 0)]
        redundant.update(covered or [pair])
    phrases = phrases[~phrases["phrase"].isin(redundant)].head(limit)
    return phrases.assign(phrase=[phrase.replace("\t", " ") for phrase in phrases["phrase"]])


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, _slots(text))))


def _words_and_pairs(text: str) -> list[str]:
    slots = _slots(text)
    pairs = [f"{a}\t{b}" for a, b in zip(slots, slots[1:], strict=False) if a and b]  # noqa: RUF007
    return list(dict.fromkeys([*filter(None, slots), *pairs]))


def _slots(text: str) -> list[str]:
    """The content words in order, with an empty string wherever something else stood."""
    slots, prefix, previous = [], "", ""
    for token in _TOKEN.findall(_NOT_WORDS.sub(" ", text.lower().replace("’", "'"))):
        word = ""
        if token in _BREAKS or (previous == "not" and token in ("only", "just")):
            prefix = ""
        elif token in _NEGATIONS or token.endswith("n't"):
            prefix = "not "
        elif token in _PREFIXES:
            prefix += f"{_PREFIXES[token]} "
        elif token.partition("'")[0] not in _STOP_WORDS and 1 < len(token) <= _MAX_WORD_LETTERS:
            word, prefix = prefix + token, ""
        slots.append(word)
        previous = token
    return slots
