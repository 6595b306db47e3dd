"""The words of statements: which mark out a set of voices, and which phrases voices share."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

Indices = NDArray[np.intp]

_MOST_WORDS, _MOST_PHRASES = 10, 20
_NOT_WORDS = re.compile(r"https?://\S+|@\w+")
_TOKEN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|[,;:.!?()]")
_BREAKS = frozenset([*",;:.!?()", "but", "because", "although", "though", "while", "than"])
_NEGATION = re.compile(
    r"not|never|no|hardly|neither|nor|cannot|.*n't|(ai|are|ca|did|does|do|is|wo)nt"
)
# General stop lists hold traits ("sincere", "serious", "thin"), so this one is our own. It has
# the words of both masks.
_STOP_LIST = """
    a about absolutely actually after again all almost already also always am an and any anymore
    anyone anything anyway apparently are around as at basically be been before being bit both
    btw by can completely could damn days definitely did do does doing during each either else
    entirely equally especially etc even ever every everyone extremely far for fr from fucking
    general generally get gets getting got had has have having he her here him his honestly how
    however i if im imho imo in incredibly inherently instead into is it its just kinda lately
    literally lmao lol lot lots many may maybe me might more most mostly much must my naturally
    necessarily ngl now nowadays obviously of off often omg on one ones only or other others our
    out over own people perhaps ppl pretty probably quite r rather really same seriously she
    should simply since slightly smh so some somehow someone something sometimes somewhat still
    such super tbh that the their theirs them themselves then there therefore these they thing
    things this tho those through thus to today totally truly typically u ultimately up ur us
    usually very was way we well were what whatever when where whether which who whom why will
    with would yeah yet you your
"""
_STOP_WORDS = frozenset(_STOP_LIST.split())
_MAX_WORD_LETTERS = 30
# What a token does. A label must not show "funny" for "not funny", or "honest" for "less honest".
_SKIP, _BREAK, _WORD, _NOT, _LESS, _TOO = range(6)
_DEGREES = {"less": _LESS, "least": _LESS, "too": _TOO}
_PREFIXES = np.array(["", "less ", "too ", "not ", "not less ", "not too "], dtype=object)
# Added to a word's overall count, so that rare words do not top every PMI ranking.
_SMOOTHING_VOICES = 2
# A pair of words replaces one of them if it accounts for this share of that word's voices.
_PAIR_SHARE = 0.7


@dataclass(frozen=True)
class WordUse:
    """Which words (columns, in alphabetical order) each statement or voice (rows) uses."""

    matrix: sparse.csr_array
    words: NDArray[np.object_]

    @classmethod
    def of(cls, masked: pd.Series, *, pairs: bool = False) -> "WordUse":
        """`pairs` adds neighbouring words that occur more than once, joined by a tab."""
        rows, columns, places, words = _find_words(masked)
        if pairs:
            first = np.flatnonzero((np.diff(places) == 1) & (np.diff(rows) == 0))
            pair, kinds = pd.factorize(columns[first] * len(words) + columns[first + 1])
            repeated = np.bincount(pair) > 1
            left, right = np.divmod(kinds[repeated], len(words))
            numbers = len(words) + np.cumsum(repeated) - 1
            rows = np.concatenate([rows, rows[first[repeated[pair]]]])
            columns = np.concatenate([columns, numbers[pair[repeated[pair]]]])
            words = np.concatenate([words, words[left] + "\t" + words[right]])
        ranks, ordered = pd.factorize(pd.Series(words, dtype="str"), sort=True)
        uses = (np.ones(len(rows), dtype=np.int32), (rows, ranks[columns]))
        matrix = sparse.csr_array(uses, shape=(len(masked), len(ordered)))
        return cls(matrix.sign(), ordered.to_numpy(dtype=object))

    def take(self, rows: Indices) -> "WordUse":
        return WordUse(self.matrix[rows], self.words)

    def by_voice(self, voice: Indices) -> "WordUse":
        """Merge rows by voice, numbered from 0. A voice counts once for a word."""
        rows = np.arange(len(voice))
        members = sparse.csr_array((np.ones(len(voice), dtype=np.int32), (voice, rows)))
        return WordUse((members @ self.matrix).sign(), self.words)


def content_words(masked: pd.Series) -> pd.Series:
    """Each statement's telling words, a negation joined to the word that it negates."""
    rows, columns, _, words = _find_words(masked)
    lists = np.split(words[columns], np.searchsorted(rows, np.arange(len(masked))))[1:]
    return pd.Series([list(dict.fromkeys(each)) for each in lists], masked.index, dtype=object)


def pmi_words(use: WordUse, inside: NDArray[np.bool_], *, min_voices: int) -> list[str]:
    """The words most associated with the voices `inside`, by pointwise mutual information."""
    columns = use.matrix.indices
    within = np.bincount(columns[np.repeat(inside, np.diff(use.matrix.indptr))])
    shared = np.flatnonzero(within >= min_voices)
    overall = np.bincount(columns)[shared]
    lift = within[shared] / inside.sum() * len(inside)
    ranked = np.argsort(-lift / (overall + _SMOOTHING_VOICES), kind="stable")
    return list(use.words[shared[ranked[lift[ranked] > overall[ranked]]]][:_MOST_WORDS])


def shared_phrases(
    use: WordUse, voice: Indices, scores: NDArray[np.float64], *, min_voices: int
) -> list[tuple[Any, ...]]:
    """The words and pairs that most voices use: each with its voices, then its mean scores.

    Each statement is a row of `use`, of `voice` (numbered from 0) and of `scores`.
    """
    heard = np.bincount(use.by_voice(voice).matrix.indices)
    shared = np.flatnonzero(heard >= min_voices)
    common = shared[np.argsort(-heard[shared], kind="stable")[: 5 * _MOST_PHRASES]]
    counts = dict(zip(use.words[common], heard[common], strict=True))
    redundant = set()
    for pair in (phrase for phrase in counts if "\t" in phrase):
        covered = [w for w in pair.split("\t") if counts[pair] >= _PAIR_SHARE * counts.get(w, 0)]
        redundant.update(covered or [pair])
    chosen = [column for column in common if use.words[column] not in redundant][:_MOST_PHRASES]

    phrases, users = [], use.matrix[:, chosen].tocsc()
    for column, start, end in zip(chosen, users.indptr, users.indptr[1:], strict=False):
        rows = users.indices[start:end]
        means = np.average(scores[rows], axis=0, weights=1 / np.bincount(voice[rows])[voice[rows]])
        phrases.append((use.words[column].replace("\t", " "), int(heard[column]), *means))
    return phrases


def _find_words(masked: pd.Series) -> tuple[Indices, Indices, Indices, NDArray[np.object_]]:
    """Each content word's statement, number and place among all tokens; then the words."""
    rows, tokens, vocabulary = _tokenise(masked)
    roles = np.array([_role(token) for token in vocabulary], dtype=np.int8)[tokens]

    def pairs_of(first: list[str], second: list[str]) -> NDArray[np.bool_]:
        found = np.isin(vocabulary, first)[tokens[:-1]] & np.isin(vocabulary, second)[tokens[1:]]
        return np.asarray(found & (rows[:-1] == rows[1:]), dtype=np.bool_)

    # "Not only kind" is kind.
    roles[1:][pairs_of(["not"], ["only", "just"])] = _BREAK
    # "Kind of dumb" is not.
    roles[:-1][pairs_of(["kind", "sort"], ["of"])] = _SKIP
    places = np.flatnonzero(roles != _SKIP)
    rows, tokens, roles = rows[places], tokens[places], roles[places]

    def role_before(at: Indices) -> NDArray[np.int8]:
        return np.where((at > 0) & (rows[at - 1] == rows[at]), roles[at - 1], np.int8(_BREAK))

    at = np.flatnonzero(roles == _WORD)
    before = role_before(at)
    degree = np.maximum(before - _NOT, 0)
    negated = np.where(degree, role_before(np.maximum(at - 1, 0)), before) == _NOT
    columns, kinds = pd.factorize(tokens[at] * len(_PREFIXES) + 3 * negated + degree)
    token, prefix = np.divmod(kinds, len(_PREFIXES))
    return rows[at], columns, places[at], _PREFIXES[prefix] + vocabulary[token]


def _tokenise(masked: pd.Series) -> tuple[Indices, Indices, NDArray[np.object_]]:
    """Each token's statement and number, then the tokens. Python sees each distinct chunk once."""
    chunks = pc.utf8_split_whitespace(pa.array(masked.astype("str"), pa.large_string()))
    chunk, distinct = pd.factorize(pc.list_flatten(chunks).to_pandas())
    lists = [
        _TOKEN.findall(_NOT_WORDS.sub(" ", each.lower().replace("’", "'")))
        for each in distinct.tolist()
    ]
    numbers, vocabulary = pd.factorize(np.array([t for each in lists for t in each], dtype=object))
    lengths = np.array([len(each) for each in lists], dtype=np.intp)
    sizes = lengths[chunk]
    at = np.repeat(np.cumsum(lengths)[chunk] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    return np.repeat(np.asarray(pc.list_parent_indices(chunks)), sizes), numbers[at], vocabulary


def _role(token: str) -> int:
    if token in _BREAKS:
        return _BREAK
    if _NEGATION.fullmatch(token):
        return _NOT
    if token.partition("'")[0] in _STOP_WORDS or not 1 < len(token) <= _MAX_WORD_LETTERS:
        return _SKIP
    return _DEGREES.get(token, _WORD)
