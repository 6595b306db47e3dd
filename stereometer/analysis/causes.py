"""What moved a series: its words, themes, terms and authors, before and after a shift."""

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.spatial.distance import cdist

from stereometer.analysis.clusters import find_clusters
from stereometer.analysis.estimates import voice_means
from stereometer.analysis.intervals import share_difference_error
from stereometer.analysis.threads import effective_voices
from stereometer.analysis.voices import trace_voices, voices
from stereometer.analysis.words import WordUse
from stereometer.config.schema import AnalysisSettings
from stereometer.records import AXES
from stereometer.records.alerts import Causes, Cohort, Regulars, Share, Shift

# Words and authors are compared with this many periods of the baseline, or more if they are thin.
_EARLIER_PERIODS = 8
_MAX_WORDS = 5
_MAX_THEMES = 3
_THEME_WORDS = 3
# A word or theme is named only if its share of voices changed by this many standard errors.
_MIN_Z = 2.5
_MIN_AUTHORS = 5
# In looking for themes, the larger side is cut to the size of the other, but not below this.
_MIN_SIDE = 200
# A change in a share of the voices this large is a caveat.
_NOTABLE_SHARE = 0.25


def periods_to_explain(shift: Shift) -> list[str]:
    earlier = max(_EARLIER_PERIODS, 2 * len(shift.window)) if shift.pooled else _EARLIER_PERIODS
    return [*shift.baseline[-earlier:], *shift.window]


def find_causes(
    shift: Shift, statements: pd.DataFrame, settings: AnalysisSettings
) -> Causes | None:
    """From the counted statements of `periods_to_explain`. None if one side's have expired."""
    if statements["period"].isin(shift.window).nunique() < 2:
        return None
    sides = _Sides(statements, shift, min_word_voices=settings.min_word_voices)
    words, anonymous, sentence = sides.words(), sides.anonymous(), sides.commonest_sentence()
    term, from_terms = sides.term_mix()
    return Causes(
        words_up=[each for each in words if each.after > each.before][:_MAX_WORDS],
        words_down=[each for each in words if each.after < each.before][:_MAX_WORDS],
        themes=sides.themes() if shift.voices >= settings.min_cluster_voices / 3 else [],
        returning=sides.returning(),
        newcomers=sides.newcomers(),
        term=term if from_terms / shift.change >= 0.5 else None,
        anonymous=anonymous if abs(anonymous.after - anonymous.before) >= _NOTABLE_SHARE else None,
        often_anonymous=anonymous.after >= _NOTABLE_SHARE,
        sentence=sentence if sentence.after - sentence.before >= _NOTABLE_SHARE else None,
        regulars=sides.once_each(),
    )


class _Sides:
    """The voices of the periods before a shift, and of its window."""

    def __init__(self, statements: pd.DataFrame, shift: Shift, *, min_word_voices: int) -> None:
        found = trace_voices(statements)
        own_author = statements["author"].where(found["accounts"] == 1)
        by_voice = statements.assign(author=own_author).groupby(found["voice"])
        heard = voice_means(statements.assign(voice=found["voice"]))
        self._heard = heard.join(by_voice[["period", "author", "term", "masked"]].first())
        after = self._heard["period"].isin(shift.window).to_numpy()
        self._sides = self._before, self._after = ~after, after
        use = WordUse.of(statements["masked"])
        # One author is a voice in every period, and must not pass for several who share a word.
        writers = voices(statements.assign(period=""))
        shared = np.flatnonzero(use.by_voice(writers).matrix.sum(axis=0) >= min_word_voices)
        use = WordUse(use.matrix[:, shared], use.words[shared])
        self._use = use.by_voice(found["voice"].to_numpy())
        self._min_word_voices = min_word_voices
        self._direction = np.sign(shift.change)
        scores = heard[shift.axis]
        if shift.shape == "split":
            scores = (scores - scores[~after].mean()).abs()
        # How far each voice lies from the baseline, in the sense in which the series moved.
        self._offsets = scores - scores[~after].mean()
        # Voices at this offset move nothing. In a split, the nearer camp counts too.
        self._neutral = 0 if shift.shape == "split" else self._offsets[after].mean() / 2

    def words(self) -> list[Share]:
        return self._movers(self._use.matrix, self._use.words.tolist())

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
        distance = cdist(points, [[cluster[axis] for axis in AXES] for cluster in named])
        reach = [2 * cluster["radius"] + 1e-9 for cluster in named]
        inside = (distance == distance.min(axis=1, keepdims=True)) & (distance <= reach)
        names = [", ".join(cluster["words"].split(", ")[:_THEME_WORDS]) for cluster in named]
        return self._movers(sparse.csr_array(inside.astype(np.int32)), names)[:_MAX_THEMES]

    def returning(self) -> Cohort:
        """Authors heard on both sides, each against their own earlier self."""
        authors = self._heard["author"]
        before, after = (self._offsets[side].groupby(authors).mean() for side in self._sides)
        return self._cohort((after - before).dropna())

    def newcomers(self) -> Cohort:
        """Authors not heard before, against all the earlier voices."""
        authors, earlier = self._heard["author"], self._offsets[self._before]
        new = self._offsets[self._after & ~authors.isin(authors[self._before])]
        variance = np.var(earlier) / _effective(earlier, self._heard["thread"][self._before])
        return self._cohort(new.groupby(authors).mean(), variance)

    def once_each(self) -> Regulars | None:
        """The change with each author counted once, if that loses half of it."""
        author = pd.factorize(self._heard["author"])[0]
        who = np.where(author < 0, -1 - np.arange(len(author)), author)
        before, after = (self._offsets[side].groupby(who[side]).mean() for side in self._sides)
        change, whole = after.mean() - before.mean(), self._offsets[self._after].mean()
        is_lost = self._direction * change < self._direction * whole / 2
        return Regulars(len(after), change) if is_lost and len(after) < self._after.sum() else None

    def term_mix(self) -> tuple[Share, float]:
        """The term that gained most, and the change to expect had only the mix of terms changed."""
        terms, offsets = self._heard["term"], self._offsets
        before, after = (terms[side].value_counts(normalize=True) for side in self._sides)
        gain = after.sub(before, fill_value=0).sort_index()
        usual = offsets[self._before].groupby(terms).mean()
        # A term that is new has no earlier mean but its present one.
        usual = usual.combine_first(offsets.groupby(terms).mean())
        term = str(gain.idxmax())
        return Share(term, before.get(term, 0), after.get(term, 0)), float((gain * usual).sum())

    def anonymous(self) -> Share:
        return self._share(self._heard["anonymous"] == self._heard["posts"])

    def commonest_sentence(self) -> Share:
        """The share of voices whose first statement is word for word the window's commonest."""
        texts = self._heard["masked"].str.lower().str.replace(r"\W+", "", regex=True)
        return self._share(texts == texts[self._after].mode().iloc[0])

    def _share(self, members: pd.Series) -> Share:
        return Share("", *(members[side].mean() for side in self._sides))

    def _movers(self, members: sparse.csr_array, names: list[str]) -> list[Share]:
        """The sets of voices, each a column, whose growth or decline moved the series."""
        sizes = np.array([side.sum() for side in self._sides])
        counts = np.array([side.astype(np.int32) @ members for side in self._sides])
        before, after = counts / sizes[:, None]
        total = counts.sum(axis=0)
        pull = (self._offsets.to_numpy() - self._neutral) @ members / np.maximum(total, 1)
        push = self._direction * (after - before) * pull
        clear = (np.abs(after - before) > _MIN_Z * share_difference_error(total, *sizes)) & (
            push > 0
        )
        clear &= np.where(after > before, counts[1], counts[0]) >= self._min_word_voices
        ranked = np.argsort(-push, kind="stable")
        return [Share(names[at], before[at], after[at]) for at in ranked[clear[ranked]]]

    def _cohort(self, changes: pd.Series, other_variance: float = 0) -> Cohort:
        n, mean = len(changes), float(changes.mean())
        if n < _MIN_AUTHORS:
            return Cohort(n, np.nan, np.nan, np.nan, moved=False)
        threads = self._heard[self._after].groupby("author")["thread"].max()[changes.index]
        variance = np.var(changes, ddof=1) / _effective(changes, threads) + other_variance
        reach = special.stdtrit(n - 1, 0.975) * np.sqrt(variance)
        return Cohort(n, mean, mean - reach, mean + reach, moved=self._direction * mean > reach)


def _effective(scores: pd.Series, threads: pd.Series) -> float:
    return float(effective_voices(scores, np.zeros(len(scores), int), threads)[0])
