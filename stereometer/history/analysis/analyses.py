"""The four analyses of one group, for traits and for all words."""

from collections.abc import Collection, Sequence

import numpy as np

from stereometer.history.analysis.associates import Ranking, Row
from stereometer.history.analysis.correlations import similarity, stability
from stereometer.history.analysis.mac import Profile, relative
from stereometer.history.records import SCOPES, WordLists

COLUMNS = {
    "associates": ["scope", "period", "rank", "word", "difference", "low", "high"],
    "overlap": ["scope", "top", "period", "overlap"],
    "valence": ["scope", "top", "period", "valence", "low", "high"],
    "slopes": ["scope", "top", "periods", "slope", "low", "high", "p"],
    "stability": ["scope", "since", "period", "words", "r", "low", "high"],
    "similarity": ["scope", "period", "r", "low", "high"],
}


def analyse(
    profile: Profile,
    versus: Profile | None,
    *,
    periods: Sequence[str],
    words: Sequence[str],
    lists: WordLists,
    labels: Collection[str],
    min_words: int,
) -> dict[str, list[Row]]:
    """The rows of each table in COLUMNS. `words` starts with the traits.

    The `labels` of the two groups are left out, since each would be its own top associate.
    """
    names = np.array(words, dtype=object)
    ratings = np.array([lists.valence.get(word, np.nan) for word in words])
    others = np.array([word not in labels for word in words])
    tables: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for scope, size in zip(SCOPES, (len(lists.traits), len(words)), strict=True):
        own, other = profile.only(others).first(size), versus and versus.first(size)
        difference = relative(own, other)
        ranking = rated = Ranking(difference, periods)
        if not (known := np.isfinite(ratings[:size])).all():
            rated = Ranking(difference.only(known), periods)
        valence, slopes = rated.valence(ratings)
        found = {
            "associates": ranking.associates(names),
            "overlap": ranking.overlap(),
            "valence": valence,
            "slopes": slopes,
            "stability": stability(own, periods, min_words=min_words),
            "similarity": similarity(own, other, periods, min_words=min_words) if other else [],
        }
        for name, rows in found.items():
            tables[name] += [(scope, *row) for row in rows]
    return tables
