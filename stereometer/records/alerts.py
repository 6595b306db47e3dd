"""What analysis finds for an alert, and hands to reports to be put into words."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from stereometer.records.live import GapReason


@dataclass(frozen=True, slots=True)
class Shift:
    """For a split, the figures are of the standard deviation between voices, not of the mean."""

    axis: str
    shape: Literal["jump", "drift", "split"]
    before: float
    change: float
    low: float
    high: float
    effect: float
    voices: int
    baseline: tuple[str, ...]
    window: tuple[str, ...]

    @property
    def period(self) -> str:
        return self.window[-1]


@dataclass(frozen=True, slots=True)
class Share:
    """The share of voices that used a word, a theme or a term, before a shift and after it."""

    name: str
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Cohort:
    """How far some of the voices moved. The figures are NaN if they are too few to say."""

    voices: int
    change: float
    low: float
    high: float
    # They clearly went the way of the shift.
    moved: bool


@dataclass(frozen=True, slots=True)
class Causes:
    """What moved a series."""

    words_up: list[Share]
    words_down: list[Share]
    themes: list[Share]
    returning: Cohort
    newcomers: Cohort
    # The rest are caveats, set only where they apply. A term whose gain explains much of it:
    term: Share | None
    # A large change in the share of voices with no author, or else whether that share is large.
    anonymous: Share | None
    often_anonymous: bool
    # A large gain for one statement, word for word.
    sentence: Share | None


@dataclass(frozen=True, slots=True)
class Campaign:
    """The texts that many accounts pasted about a group in one period."""

    period: str
    accounts: int
    texts: int
    voices: int
    posts: int
    first: datetime
    last: datetime
    any_anonymous: bool
    # Texts may contradict each other, so the rest describe only the most pasted one.
    top_posts: int
    words: list[str]
    # By axis. Empty if its statements are not counted.
    place: dict[str, float]


@dataclass(frozen=True, slots=True)
class Interruption:
    """Gaps of one source that overlap, or follow one another closely."""

    source: str
    start: datetime
    # The present, while it is open.
    end: datetime
    is_open: bool
    gaps: int
    # The sum of their lengths.
    lost: timedelta
    # Each reason's latest detail.
    details: dict[GapReason, str]
    # The missing posts were all fetched afterwards.
    filled: bool

    @property
    def event(self) -> str:
        return f"source/{self.source}/{self.start:%Y-%m-%dT%H:%M:%SZ}"
