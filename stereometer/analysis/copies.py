"""Find copied and nearly copied posts from their fingerprints."""

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stereometer.analysis.numbering import Numbers, stable_order

# Shares of equal fingerprint bytes. Posts whose statements differ must be more alike elsewhere.
_ALIKE_WITH_SAME_STATEMENTS = 0.55
_ALIKE_WITH_CLOSE_STATEMENTS = 0.7
# Between scores. A synonym stays within this distance, and an antonym goes far beyond it.
_CLOSE = 0.3
# A text must have this many copies before a short post is taken for another.
_LEAST_TO_JOIN = 5
# Comparing every pair among more posts than this would cost more than it saves.
_MOST_PAIRED = 24


def copy_sets(fingerprints: pd.Series, blocks: Numbers, scores: NDArray[np.float64]) -> Numbers:
    """A number for each post, shared by its copies in the same block.

    Each has a fingerprint, and a row of `scores`: the mean of its statements on each axis.
    """
    if (count := len(blocks)) < 2:
        return np.arange(count)
    packed = pa.concat_arrays(pa.chunked_array(pa.array(fingerprints)).chunks)
    prints = np.frombuffer(packed.buffers()[-1], np.uint8).reshape(count, -1)
    # The first byte counts negations, so a sentence never meets its negation.
    is_short, negations = np.divmod(prints[:, 0], 128)
    short, blocks = is_short == 1, blocks << 8 | negations

    def connect(among: NDArray[np.bool_]) -> Numbers:
        at = np.flatnonzero(among)
        first, second = _copies(at, blocks, prints, scores)
        graph = coo_array((np.ones(len(first), bool), (first, second)), (count, count))
        labels: Numbers = connected_components(graph, directed=False)[1].astype(np.int64)
        return labels

    sets = connect(~short)
    sizes = np.bincount(sets)[sets]
    near = np.isin(blocks, np.intersect1d(blocks[short], blocks[sizes >= _LEAST_TO_JOIN]))
    return _with_short_copies(sets, connect(near), short) if near.any() else sets


def bear_on_copies(prints: NDArray[np.uint8], fresh: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The fingerprints that `copy_sets` needs, in any subset. Without the rest it finds the same.

    They share a band with two posts that are alike. Only the bands of `fresh` ones are looked at.
    """
    hashes, found = np.ascontiguousarray(prints[:, 1:]), np.zeros(len(prints), bool)
    for band in np.ascontiguousarray(hashes.view("<i4").T) if fresh.any() else ():
        at = np.flatnonzero(fresh if fresh.all() else pd.Index(band).isin(band[fresh]))
        keys = np.sort(band[at].astype(np.int64) << 32 | at)
        rows, run = keys & 0xFFFFFFFF, np.append(0, np.cumsum(np.diff(keys >> 32) != 0))
        needed = np.bincount(run) > _MOST_PAIRED
        padded, left = np.append(run, np.full(_MOST_PAIRED, -1)), np.arange(len(run))
        for step in range(1, _MOST_PAIRED):
            left = left[(padded[left + step] == run[left]) & ~needed[run[left]]]
            if not len(left):
                break
            alike = _alike(hashes, rows[np.stack([left, left + step])])
            needed[run[left[alike >= _ALIKE_WITH_SAME_STATEMENTS]]] = True
        found[rows[needed[run]]] = True
    return found


def _alike(hashes: NDArray[np.uint8], pair: Numbers) -> NDArray[np.float64]:
    equal = np.equal(*hashes.take(pair, axis=0))
    # Many times faster than a mean along each row.
    shares: NDArray[np.float64] = np.einsum("ij->i", equal.view(np.uint8)) / hashes.shape[1]
    return shares


def _with_short_copies(sets: Numbers, families: Numbers, short: NDArray[np.bool_]) -> Numbers:
    """Short posts join the largest set that they resemble, unless they outnumber it.

    Then it is likelier that many people wrote the short statement, and a few added to it.
    """
    sizes = np.bincount(sets)[sets]
    order = np.lexsort((-sizes, families))
    largest = order[np.searchsorted(families[order], families)]
    needed = np.maximum(np.bincount(families, short)[families], _LEAST_TO_JOIN)
    return np.where(short & (sizes[largest] >= needed), sets[largest], sets)


def _copies(
    among: Numbers, blocks: Numbers, prints: NDArray[np.uint8], scores: NDArray[np.float64]
) -> tuple[Numbers, Numbers]:
    """Pairs of copies, by locality-sensitive hashing: enough of them to connect each set.

    Posts that agree on a band of four bytes are lined up by score and each is compared with the
    next, which keeps the work linear however many copies there are.
    """
    order = among[_by_score(scores[among])]
    order = order[stable_order(blocks[order])]
    hashes, blocks = np.ascontiguousarray(prints.take(order, axis=0)[:, 1:]), blocks[order]
    positions = np.arange(len(order))
    pairs = []
    for band in hashes.view("<u4").T:
        keys = np.sort(band.astype(np.uint64) << 32 | positions.view(np.uint64))
        at = np.flatnonzero(keys[1:] ^ keys[:-1] < 2**32)
        pair = np.stack([keys[at], keys[at + 1]]).view(np.int64) & 0xFFFFFFFF
        pair = pair.compress(np.equal(*blocks[pair]), axis=1)
        alike = _alike(hashes, pair)
        likely = np.flatnonzero(alike >= _ALIKE_WITH_SAME_STATEMENTS)
        pair, alike = order[pair[:, likely]], alike[likely]
        apart = np.linalg.norm(np.subtract(*scores[pair]), axis=1)
        copied = (apart < 1e-9) | ((apart <= _CLOSE) & (alike >= _ALIKE_WITH_CLOSE_STATEMENTS))
        # Links, tags or emoji can move a score a little. But in a long post, a word turned to its
        # opposite may change no byte either.
        copied |= (apart <= 2 * _CLOSE) & (alike == 1)
        pairs.append(pair[:, copied])
    first, second = np.hstack(pairs)
    return first, second


def _by_score(scores: NDArray[np.float64]) -> Numbers:
    """As `np.lexsort` orders them, which is slow, and so is left only the ties."""
    order = np.argsort(scores[:, -1])
    same = np.diff(scores[order, -1], prepend=np.nan, append=np.nan) == 0
    tied = same[:-1] | same[1:]
    at = np.sort(order[tied])
    order[tied] = at[np.lexsort(scores[at].T)]
    return order
