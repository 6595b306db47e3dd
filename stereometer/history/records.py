"""The typed records of the historical analyses."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

TOP = 10
LONG_TOP = 50
# A top list picked from fewer than this many times its length says little.
CHOICE = 2
SCOPES = ("traits", "words")
# The period of a figure that collapses across all of them.
ALL_TIME = ""
# The fewest words of text in a period on which trained embeddings may support findings.
MIN_TOKENS = 10_000_000

SHORT_CITATION = "Charlesworth et al. (2022)"
CITATION = (
    "Charlesworth, T. E. S., Caliskan, A. and Banaji, M. R. (2022). Historical representations of "
    "social groups across 200 years of word embeddings from Google Books. PNAS 119, "
    "doi 10.1073/pnas.2121798119"
)

# A corpus's results, by the names in storage/schema.
Tables = dict[str, pd.DataFrame]


def is_plain(token: str) -> bool:
    """Whether it can be one of the frequent words: not a number, a name's capitals or a scrap."""
    return len(token) > 2 and token.isalpha() and token.islower()


@dataclass(frozen=True)
class Vectors:
    """Some words of an embedding, in its own order. A row of zeros is a word with no vector."""

    words: list[str]
    matrix: NDArray[np.float64]


@dataclass(frozen=True)
class Embedding:
    """One period of a series, not yet read."""

    period: str
    # Gives the vectors of these lower-case words, and of as many of the most frequent.
    read: Callable[[Collection[str], int], Vectors]
    # The words of text that it is trained on, if known.
    tokens: int | None = None


@dataclass(frozen=True)
class WordLists:
    traits: tuple[str, ...]
    # From -4 to 4.
    valence: Mapping[str, float]
    # How many of the embeddings' most frequent words join the rated ones as "all words".
    frequent: int
    traits_from: str
    valence_from: str

    @property
    def words(self) -> list[str]:
        """The traits, then the other rated words."""
        return [*self.traits, *sorted(self.valence.keys() - set(self.traits))]


@dataclass(frozen=True)
class Published:
    """Tables 1 to 4 of the paper. Traits are lists."""

    top: pd.DataFrame
    by_decade: pd.DataFrame
    stability: pd.DataFrame
    overlap: pd.DataFrame


class Difference(NamedTuple):
    """A group's mean less its comparison group's, with a 95% interval."""

    mean: float
    low: float
    high: float


class Rank(NamedTuple):
    """A group's rank on an axis, from 1 for the highest, among `among` groups."""

    among: int
    # By decade.
    then: dict[str, int]
    # The rest are None for a group with no posts to compare.
    now: int | None = None
    # The ranks that the intervals leave open.
    best: int | None = None
    worst: int | None = None


class Survivor(NamedTuple):
    """A published trait that voices use today."""

    trait: str
    decades: tuple[str, ...]
    voices: int
    share: float
    # None if there is nothing like the paper's comparison.
    versus_share: float | None


class Resemblance(NamedTuple):
    period: str
    r: float
    traits: int
    # Other periods that resampling the traits cannot rule out.
    rivals: tuple[str, ...]


@dataclass(frozen=True)
class Change:
    """A group's traits in a corpus of the past, set against today's."""

    # None for the published lists.
    corpus: str | None
    # The period of the embeddings trained on the study's posts; None for the statements.
    trained: str | None
    versus: str | None
    # None if the statements have too few voices to tell.
    faded: list[str] | None = None
    new: list[str] | None = None
    resembles: Resemblance | None = None
    # One side was trained on too little text to support findings.
    small: bool = False


@dataclass(frozen=True)
class ThenAndNow:
    group: str
    # The paper's names for the group and its comparison group, if it has them.
    baseline: tuple[str, str] | None = None
    # A row for each published decade: decade, a score on each axis, and traits.
    points: pd.DataFrame | None = None
    # Its comparison group in the study, and whether that stands for the paper's.
    versus: str | None = None
    as_in_paper: bool = False
    # None unless the group has enough voices.
    voices: int | None = None
    now: Mapping[str, Difference] = field(default_factory=dict)
    ranks: Mapping[str, Rank] = field(default_factory=dict)
    # None if the statements are too few, or have expired.
    survivors: list[Survivor] | None = None
    changes: list[Change] = field(default_factory=list)
