"""Measure a scorer as Fraser et al. (2022) did in Tables 2 to 4, and on real posts."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy import stats

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.pipeline.scoring.encoder import load_encoder
from stereometer.pipeline.scoring.polar import Encoder, Matrix, PolarScorer, Reduction
from stereometer.pipeline.scoring.scorer import Scorer, load_scorer, scorer_identity
from stereometer.pipeline.scoring.seeds import SeedSentences
from stereometer.records import AXES
from stereometer.training import evaluation_data

log = logging.getLogger(__name__)

# The scorer to use in each fold. A scorer that is not fitted on the folds is in all of them.
Folds = Mapping[int, Scorer]

_TIMED_SENTENCES = 200


class Figure(NamedTuple):
    measure: str
    value: float
    cases: int
    # A 95% bootstrap interval
    low: float | None = None
    high: float | None = None


class Benchmark:
    """The test sets in a data folder. Only `scm-benchmark` has to be there."""

    def __init__(self, data: Path, *, labels: Path) -> None:
        self._scm = data / "scm-benchmark"
        if not self._scm.is_dir():
            raise StereometerError(
                f"{data} has no folder scm-benchmark. Put the CSV files of "
                "github.com/katiefraser/computational-SCM there, or name another data folder."
            )
        self._tests = evaluation_data.fold_tests(self._scm)
        self._words = evaluation_data.word_ratings(self._scm)
        ratings = data / "ratings"
        self._groups = _optional(evaluation_data.stereoset, ratings / "stereoset-22-groups.csv")
        self._statements = _optional(evaluation_data.real_statements, labels, data / "posts")
        self._wc_sent = _optional(evaluation_data.wc_sent, ratings / "wc-sent-groups.csv")

    def measure(self, settings: ScorerSettings, *, folder: Path) -> pd.DataFrame:
        """A row for each figure, with the columns of `Figure` and the scorer's name."""
        if settings.method == "builtin":
            scorer = load_scorer(settings, folder=folder)
            folds: Folds = dict.fromkeys(self._words["fold"], scorer)
            name = scorer_identity(settings, folder=folder)
            figures = {name: [*self._on_folds(folds), *self._on_prose(folds, aspects=True)]}
            timed: Callable[[Sequence[str]], object] = scorer.score
        else:
            timed = load_encoder(settings, folder=folder)
            configurations = dict(self._polar_folds(_remembering(timed), settings.encoder))
            figures = {name: list(self._on_folds(folds)) for name, folds in configurations.items()}
            # The last is the paper's choice.
            name, folds = configurations.popitem()
            figures[name] += self._on_prose(folds, aspects=False)
        texts = pd.concat([self._tests["syntax"], self._tests["composition"]])["text"]
        sample = texts.drop_duplicates().head(_TIMED_SENTENCES).tolist()
        figures[name].append(Figure("sentences a second", speed(timed, sample), len(sample)))
        rows = [(name, *figure) for name, each in figures.items() for figure in each]
        return pd.DataFrame(rows, columns=["scorer", *Figure._fields])

    def _polar_folds(self, encode: Encoder, encoder: str) -> Iterator[tuple[str, Folds]]:
        seeds = {
            fold: SeedSentences(rows["text"].tolist(), rows["pole"].tolist())
            for fold, rows in _by_fold(evaluation_data.fold_seeds(self._scm))
        }
        for rotated, reduction in product((False, True), get_args(Reduction)):
            folds = {
                fold: PolarScorer(encode, each, rotated=rotated, reduction=reduction)
                for fold, each in seeds.items()
            }
            yield f"{encoder}, {'rotated' if rotated else 'standard'} POLAR, {reduction}", folds

    def _on_folds(self, folds: Folds) -> Iterator[Figure]:
        for name, test in self._tests.items():
            shares = [
                _at_pole(_places(folds[fold], rows), rows["pole"]).mean()
                for fold, rows in _by_fold(test)
            ]
            yield Figure(f"{name}, % right", 100 * float(np.mean(shares)), len(test))
        parts = list(_by_fold(self._words))
        places = np.concatenate([_places(folds[fold], rows) for fold, rows in parts])
        yield from _correlations("word ratings", places, pd.concat(rows for _, rows in parts))

    def _on_prose(self, folds: Folds, *, aspects: bool) -> Iterator[Figure]:
        scorers = list(dict.fromkeys(folds.values()))

        def mean_places(rows: pd.DataFrame) -> Matrix:
            return np.asarray(np.mean([_places(scorer, rows) for scorer in scorers], axis=0))

        if self._groups is not None:
            targets = self._groups["target"]
            means = pd.DataFrame(mean_places(self._groups)).groupby(targets).mean()
            right = _at_pole(means.to_numpy(), self._groups["pole"].groupby(targets).first())
            yield Figure("StereoSet groups in the right quadrant", int(right.sum()), len(right))
        if (rows := self._statements) is not None:
            yield from _correlations("real statements", mean_places(rows), rows)
            if aspects:
                found = [score.aspect for score in scorers[0].score(rows["text"].tolist())]
                share = (rows["aspect"].to_numpy() == found).mean()
                yield Figure("real statements, aspect % right", 100 * share, len(rows))
        if self._wc_sent is not None:
            yield from _correlations("W&C-Sent", mean_places(self._wc_sent), self._wc_sent)


def speed(work: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    """Texts a second, once warm. They must be distinct, since a scorer skips repeats."""
    work(texts[:8])
    start = time.perf_counter()
    work(texts)
    return len(texts) / (time.perf_counter() - start)


def _optional(read: Callable[..., pd.DataFrame], *paths: Path) -> pd.DataFrame | None:
    for path in paths:
        if not path.exists():
            log.warning("There is no %s, so its figures are left out.", path)
            return None
    return read(*paths)


def _remembering(encode: Encoder) -> Encoder:
    """Thirty fits use the same sentences."""
    vectors: dict[str, Matrix] = {}

    def remembered(texts: Sequence[str]) -> Matrix:
        if new := sorted(set(texts) - vectors.keys()):
            vectors.update(zip(new, encode(new), strict=True))
        return np.array([vectors[text] for text in texts])

    return remembered


def _by_fold(rows: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    for fold in rows["fold"].unique():
        yield fold, rows[rows["fold"] == fold]


def _places(scorer: Scorer, rows: pd.DataFrame) -> Matrix:
    return np.array([score.place for score in scorer.score(rows["text"].tolist())])


def _at_pole(places: Matrix, poles: pd.Series) -> np.ndarray:
    """Whether each place has the right sign on every axis that its pole names."""
    wanted = np.array(poles.tolist())
    return np.asarray(((wanted == 0) | (np.sign(places) == wanted)).all(axis=1))


def _correlations(name: str, places: Matrix, truth: pd.DataFrame) -> Iterator[Figure]:
    for column, axis in enumerate(AXES):
        pair = (places[:, column], truth[axis].to_numpy())
        result = stats.bootstrap(
            pair, _spearman, paired=True, n_resamples=2000, method="percentile", rng=0
        )
        low, high = result.confidence_interval
        yield Figure(f"{name}, {axis} ρ", float(_spearman(*pair)), len(truth), low, high)


def _spearman(first: Matrix, second: Matrix, axis: int = -1) -> Matrix:
    ranks = (stats.rankdata(values, axis=axis) for values in (first, second))
    return np.asarray(stats.pearsonr(*ranks, axis=axis).statistic)
