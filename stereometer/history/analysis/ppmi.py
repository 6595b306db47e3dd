"""Embeddings from counts: positive PMI of neighbouring words, reduced by SVD."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from stereometer.history.analysis.texts import Texts
from stereometer.history.records import Vectors

WINDOW = 4
DIMENSIONS = 100
MIN_COUNT = 5
MAX_VOCABULARY = 20_000
# Context counts are raised to this power, so that rare neighbours do not get the highest PMI.
_SMOOTHING = 0.75
_CHUNK_TOKENS = 1_000_000
# A word needs one more voice for each this many, so that one author's works can be a corpus.
_VOICES_PER_STEP = 20


def train(texts: Texts, wanted: Collection[str], *, min_voices: int, seed: int) -> Vectors:
    """Vectors for those of the `wanted` words that enough voices use, and for no other word."""
    listed = np.array([word in wanted for word in texts.words])
    vocabulary = _vocabulary(texts, listed, min_voices)
    counts = _cooccurrences(texts, vocabulary)
    ppmi = _ppmi(counts) if counts.nnz else counts
    if not ppmi.nnz:
        return Vectors([], np.empty((0, DIMENSIONS)))
    # Threads change the order of sums, and so the last digits.
    with threadpool_limits(1):
        left, strengths, _ = randomized_svd(
            ppmi, min(DIMENSIONS, len(vocabulary)), random_state=seed
        )
    rows = np.flatnonzero(listed[vocabulary] & (np.diff(ppmi.indptr) > 0))
    words = [texts.words[number] for number in vocabulary[rows]]
    return Vectors(words, left[rows] * np.sqrt(strengths))


def _vocabulary(texts: Texts, listed: NDArray[np.bool_], min_voices: int) -> NDArray[np.intp]:
    heard = int(texts.voices.max()) + 1
    min_voices = min(min_voices, 1 + heard // _VOICES_PER_STEP)
    uses = sparse.csr_array((len(texts.words), heard), dtype=np.int64)
    for tokens, owners in _chunks(texts):
        ones = np.ones(len(tokens), dtype=np.int64)
        uses += sparse.csr_array((ones, (tokens, texts.voices[owners])), shape=uses.shape)
    counts, voices = uses.sum(axis=1), np.diff(uses.indptr)
    usable = np.flatnonzero((counts >= MIN_COUNT) & (voices >= min_voices))
    usable = usable[np.argsort(-counts[usable], kind="stable")]
    return usable[(np.arange(len(usable)) < MAX_VOCABULARY) | listed[usable]]


def _cooccurrences(texts: Texts, vocabulary: NDArray[np.intp]) -> sparse.csr_array:
    """Other words are dropped before the window is laid, and no window leaves its text."""
    rows = np.full(len(texts.words), -1, dtype=np.int32)
    rows[vocabulary] = np.arange(len(vocabulary))
    counts = sparse.csr_array((len(vocabulary),) * 2)
    for tokens, owners in _chunks(texts):
        known = rows[tokens] >= 0
        words, owners = rows[tokens[known]], owners[known]
        for gap in range(1, WINDOW + 1):
            pairs = np.flatnonzero(owners[:-gap] == owners[gap:])
            cells = words[pairs], words[pairs + gap]
            counts += sparse.csr_array((texts.weights[owners[pairs]], cells), shape=counts.shape)
    return counts + counts.T


def _chunks(texts: Texts) -> Iterator[tuple[NDArray[np.int32], NDArray[np.intp]]]:
    """Whole texts, about a million tokens at a time, and the text that each token is in."""
    starts = np.cumsum(texts.lengths) - texts.lengths
    breaks = np.flatnonzero(np.diff(starts // _CHUNK_TOKENS)) + 1
    for numbers in np.split(np.arange(len(starts)), breaks):
        owners = np.repeat(numbers, texts.lengths[numbers])
        yield texts.tokens[starts[numbers[0]] :][: len(owners)], owners


def _ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    totals = counts.sum(axis=1)
    context = totals**_SMOOTHING / (totals**_SMOOTHING).sum()
    expected = np.repeat(totals, np.diff(counts.indptr)) * context[counts.indices]
    pmi = np.log(counts.data / expected).clip(min=0)
    ppmi = sparse.csr_array((pmi, counts.indices, counts.indptr), shape=counts.shape)
    ppmi.eliminate_zeros()
    return ppmi
