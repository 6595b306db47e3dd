"""Find copied and nearly copied posts from their fingerprints."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stereometer.records import AXES

Numbers = NDArray[np.int64]

# Shares of equal fingerprint bytes. Posts whose statements differ must be more alike elsewhere.
_ALIKE_WITH_SAME_STATEMENTS = 0.55
_ALIKE_WITH_CLOSE_STATEMENTS = 0.7
# On the plane. A synonym stays within this distance, and an antonym goes far beyond it.
_CLOSE = 0.3


def copy_sets(posts: pd.DataFrame) -> Numbers:
    """A number for each post, shared by its copies in the same period.

    `posts` has a row a post: `period`, `fingerprint`, `stance` and its statements' mean scores.
    """
    numbers = np.arange(len(posts)) + len(posts)
    known = posts["fingerprint"].notna().to_numpy()
    if not known.any():
        return numbers
    posts = posts[known]
    prints = np.frombuffer(b"".join(posts["fingerprint"].tolist()), np.uint8)
    prints = prints.reshape(len(posts), -1)
    # Posts are compared only within a block, so a sentence never meets its negation or denial.
    blocks = posts.groupby(["period", "stance", prints[:, 0]]).ngroup().to_numpy()
    first, second = _copies(blocks, prints[:, 1:], posts[list(AXES)].to_numpy())
    graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(len(posts),) * 2)
    numbers[known] = connected_components(graph, directed=False)[1]
    return numbers


def _copies(
    blocks: Numbers, hashes: NDArray[np.uint8], scores: NDArray[np.float64]
) -> tuple[Numbers, Numbers]:
    """Pairs of copies, by locality-sensitive hashing: enough of them to connect each set.

    Posts that agree on a band of four bytes are lined up by score and each is compared with the
    next, which keeps the work linear however many copies there are.
    """
    order = np.lexsort(scores.T)
    hashes, scores = hashes[order], scores[order]
    block_keys = blocks[order] << 32
    pairs = []
    for band in hashes.view("<u4").T:
        keys = block_keys | band
        shared = np.flatnonzero(pd.Series(keys).duplicated(keep=False))
        line = shared[np.argsort(keys[shared], kind="stable")]
        neighbours = keys[line[:-1]] == keys[line[1:]]
        first, second = line[:-1][neighbours], line[1:][neighbours]
        alike = (hashes[first] == hashes[second]).mean(axis=1)
        apart = np.hypot(*(scores[first] - scores[second]).T)
        copied = (apart < 1e-9) & (alike >= _ALIKE_WITH_SAME_STATEMENTS)
        copied |= (apart <= _CLOSE) & (alike >= _ALIKE_WITH_CLOSE_STATEMENTS)
        # Only links, tags or emoji differ, and those can move a score.
        copied |= alike == 1
        pairs.append(order[np.stack([first[copied], second[copied]])])
    first, second = np.hstack(pairs)
    return first, second
