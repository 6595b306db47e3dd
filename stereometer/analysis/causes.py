"""What moved a series: its words, themes, terms and authors, before and after a shift."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from stereometer.analysis.clusters import find_clusters
from stereometer.analysis.contrasts import Floats
from stereometer.analysis.estimates import voice_means
from stereometer.analysis.shifts import Shift
from stereometer.analysis.voices import attribute, voices
from stereometer.analysis.words import WordUse
from stereometer.records import AXES

_MAX_WORDS = 5
_MAX_THEMES = 3
_THEME_WORDS = 3
# A word or theme is named only if its share of voices changed by this many standard errors.
_MIN_Z = 2.5
_MIN_AUTHORS = 5
# In looking for themes, the larger side is cut to the size of the other, but not below this.
_MIN_SIDE = 200


@dataclass(frozen=True, slots=True)
class Share:
    """The share of voices that used a word, a theme or a term."""

    name: str
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Part:
    """How far some of the voices moved. The interval is NaN if they are too few to say."""

    voices: int
    change: float
    low: float
    high: float


class Causes:
    """The voices of a shift's window, and of the periods before it, from counted statements."""

    def __init__(self, statements: pd.DataFrame, shift: Shift, *, min_word_voices: int) -> None:
        found = attribute(statements)
        own_author = statements["author"].where(found["accounts"] == 1)
        by_voice = statements.assign(author=own_author).groupby(found["voice"])
        heard = voice_means(statements.assign(voice=found["voice"]))
        self._heard = heard.join(by_voice[["period", "author", "term", "masked"]].first())
        self._after = self._heard["period"].isin(shift.window).to_numpy()
        use = WordUse.of(statements["masked"])
        # One author is a voice in every period, and must not pass for several who share a word.
        writers = pd.factorize(voices(statements.assign(period="")))[0]
        shared = np.flatnonzero(use.by_voice(writers).matrix.sum(axis=0) >= min_word_voices)
        use = WordUse(use.matrix[:, shared], use.words[shared])
        self._use = use.by_voice(found["voice"].to_numpy())
        self._min_word_voices = min_word_voices
        self._direction = np.sign(shift.change)
        scores = heard[shift.axis].to_numpy()
        if shift.shape == "split":
            scores = np.abs(scores - scores[~self._after].mean())
        # How far each voice lies from the baseline, in the sense in which the series moved.
        self._offsets: Floats = scores - scores[~self._after].mean()
        # Voices at this offset move nothing. In a split, the nearer camp counts too.
        self._neutral = 0 if shift.shape == "split" else self._offsets[self._after].mean() / 2

    def words(self) -> tuple[list[Share], list[Share]]:
        """Words whose use rose, and words whose use fell, in a way that moved the series."""
        shares = self._movers(self._use.matrix, self._use.words.tolist())
        rose = [each for each in shares if each.after > each.before]
        fell = [each for each in shares if each.after < each.before]
        return rose[:_MAX_WORDS], fell[:_MAX_WORDS]

    def themes(self) -> list[Share]:
        """Both sides are clustered together, so that a theme has the same borders in each."""
        points = self._heard[list(AXES)].to_numpy()
        # Beside a long baseline, a theme that is new would be too rare to make a cluster.
        most = max(_MIN_SIDE, min(side.sum() for side in self._sides))
        shuffle = np.random.default_rng(0).permutation
        rows = np.concatenate([shuffle(np.flatnonzero(side))[:most] for side in self._sides])
        use, least = self._use.take(rows), self._min_word_voices
        found = find_clusters(points[rows], use, min_word_voices=least).clusters
        named = [cluster for cluster in found if cluster["words"]]
        if not named:
            return []
        centres = np.array([[cluster[axis] for axis in AXES] for cluster in named])
        distance = np.linalg.norm(points[:, None] - centres, axis=2)
        reach = [2 * cluster["radius"] + 1e-9 for cluster in named]
        inside = (distance == distance.min(axis=1, keepdims=True)) & (distance <= reach)
        names = [", ".join(cluster["words"].split(", ")[:_THEME_WORDS]) for cluster in named]
        return self._movers(sparse.csr_array(inside.astype(np.int32)), names)[:_MAX_THEMES]

    def returning(self) -> Part:
        """Authors heard on both sides, each against their own earlier self."""
        offsets, authors = pd.Series(self._offsets), self._heard["author"]
        before, after = (offsets[side].groupby(authors).mean() for side in self._sides)
        return _part((after - before).dropna())

    def newcomers(self) -> Part:
        """Authors not heard before, against all the earlier voices."""
        authors = self._heard["author"]
        new = self._after & ~authors.isin(authors[~self._after])
        earlier = self._offsets[~self._after]
        offsets = pd.Series(self._offsets)[new].groupby(authors).mean()
        return _part(offsets, other_variance=earlier.var() / len(earlier))

    def term_mix(self) -> tuple[Share, float]:
        """The term that gained most, and the change to expect had only the mix of terms changed."""
        terms, offsets = self._heard["term"], pd.Series(self._offsets)
        before, after = (terms[side].value_counts(normalize=True) for side in self._sides)
        gain = after.sub(before, fill_value=0).sort_index()
        # A term that is new has no earlier mean but its present one.
        usual = (
            offsets[~self._after].groupby(terms).mean().combine_first(offsets.groupby(terms).mean())
        )
        term = str(gain.idxmax())
        return Share(term, before.get(term, 0), after.get(term, 0)), float((gain * usual).sum())

    def anonymous(self) -> Share:
        nameless = self._heard["anonymous"] == self._heard["posts"]
        return Share("", *(nameless[side].mean() for side in self._sides))

    def commonest_sentence(self) -> Share:
        """The share of voices whose first statement is word for word the window's commonest."""
        texts = self._heard["masked"].str.lower().str.replace(r"\W+", "", regex=True)
        same = texts == texts[self._after].mode().iloc[0]
        return Share("", *(same[side].mean() for side in self._sides))

    @property
    def _sides(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return ~self._after, self._after

    def _movers(self, members: sparse.csr_array, names: list[str]) -> list[Share]:
        """The sets of voices, each a column, whose growth or decline moved the series."""
        sizes = np.array([side.sum() for side in self._sides])
        counts = np.array([side.astype(np.int32) @ members for side in self._sides])
        before, after = counts / sizes[:, None]
        total = counts.sum(axis=0)
        pooled = total / sizes.sum()
        error = np.sqrt(pooled * (1 - pooled) * (1 / sizes).sum())
        pull = (self._offsets - self._neutral) @ members / np.maximum(total, 1)
        push = self._direction * (after - before) * pull
        clear = (np.abs(after - before) > _MIN_Z * error) & (push > 0)
        clear &= np.where(after > before, counts[1], counts[0]) >= self._min_word_voices
        ranked = np.argsort(-push, kind="stable")
        return [Share(names[at], before[at], after[at]) for at in ranked[clear[ranked]]]


def _part(changes: pd.Series, other_variance: float = 0) -> Part:
    n, mean = len(changes), float(changes.mean())
    if n < _MIN_AUTHORS:
        return Part(n, np.nan, np.nan, np.nan)
    reach = special.stdtrit(n - 1, 0.975) * np.sqrt(
        changes.to_numpy().var(ddof=1) / n + other_variance
    )
    return Part(n, mean, mean - reach, mean + reach)
