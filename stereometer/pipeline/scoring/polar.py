"""The method of Fraser, Kiritchenko and Nejadgholi (2022), section 3.1."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.preprocessing import FunctionTransformer, normalize

from stereometer.pipeline.scoring.seeds import Pole, SeedSentences
from stereometer.records import NEUTRAL, Score

Matrix = NDArray[np.float64]
# Gives a vector of unit length for each text.
Encoder = Callable[[Sequence[str]], Matrix]
Reduction = Literal["none", "PCA", "PLS"]

_COMPONENTS = 10


class PolarScorer:
    """The defaults are the paper's choice. It has no aspects, so every statement is a trait."""

    def __init__(
        self,
        encode: Encoder,
        seeds: SeedSentences,
        *,
        rotated: bool = True,
        reduction: Reduction = "PLS",
    ) -> None:
        self._encode = encode
        vectors, poles = encode(seeds.texts), np.array(seeds.poles)
        self._reducer = {
            "none": FunctionTransformer(),
            "PCA": PCA(_COMPONENTS, svd_solver="full"),
            "PLS": PLSRegression(_COMPONENTS),
        }[reduction].fit(vectors, poles)
        reduced = self._reduce(vectors)

        def direction(pole: Pole) -> Matrix:
            ends = [reduced[(poles == np.multiply(pole, sign)).all(axis=1)] for sign in (1, -1)]
            high, low = normalize([end.mean(axis=0) for end in ends])
            difference: Matrix = high - low
            return difference

        basis: list[Pole] = [(1, 1), (1, -1)] if rotated else [(1, 0), (0, 1)]
        directions = normalize([direction(pole) for pole in basis])
        # For the diagonals, the second factor is the turn by 45° back to the usual axes.
        self._projection = np.linalg.pinv(directions) @ normalize(basis)

    def score(self, texts: Sequence[str]) -> list[Score]:
        cleaned = list(texts)
        distinct = sorted(set(cleaned) - {""})
        scores = {"": NEUTRAL}
        if distinct:
            places = (self._reduce(self._encode(distinct)) @ self._projection).clip(-1, 1)
            for text, place in zip(distinct, places.tolist(), strict=True):
                scores[text] = Score(tuple(place), "trait")
        return [scores[text] for text in cleaned]

    def _reduce(self, vectors: Matrix) -> Matrix:
        reduced: Matrix = normalize(self._reducer.transform(vectors))
        return reduced
