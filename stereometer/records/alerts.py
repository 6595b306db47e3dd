"""What analysis finds for an alert, and hands to reports to be put into words."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar, Literal

from stereometer.records.live import GapReason

# The kinds of alert that a test can raise. Each is also the `status` of that test.
MOVES = ("shift", "spike", "thread", "mix", "season")
# The statuses of a period that could not be tested.
UNTESTED = ("few_voices", "short_baseline", "gap")
# Fewer voices outside a thread cannot show whether it spoke like everyone else.
LEAST_OTHERS = 5
# A move of more periods is a shift, whatever follows.
LONGEST_SPIKE = 2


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
    # Its last period had too few voices to be tested alone.
    pooled: bool = False
    # The periods, of either side, whose largest thread was left out.
    set_aside: tuple[str, ...] = ()
    # The standard error that ordinary variation from period to period gives the change.
    wobble: float = 0
    # The part of `before` that is due to the time of year. None if there is no year to learn from.
    season: float | None = None
    # If it `may_pass`: whether the next periods bore it out. None until they can tell.
    lasted: bool | None = None
    # What else accounts for it, if it is not simply a shift.
    cause: "Burst | Mix | Recurrence | None" = None
    # A change of mix that came with it, but does not account for it.
    mix: "Mix | None" = None

    @property
    def period(self) -> str:
        return self.window[-1]

    @property
    def may_pass(self) -> bool:
        """Whether later periods could show it to be a spike."""
        return self.cause is None and self.shape != "split" and len(self.window) <= LONGEST_SPIKE

    @property
    def kind(self) -> str:
        if self.cause:
            return self.cause.kind
        return "spike" if self.lasted is False else "shift"


@dataclass(frozen=True, slots=True)
class Burst:
    """One unusually large thread, which moved a period's mean."""

    kind: ClassVar = "thread"

    voices: int
    mean: float
    other_voices: int
    # NaN if there are none.
    other_mean: float


@dataclass(frozen=True, slots=True)
class Mix:
    """A change in the communities' shares of the voices."""

    kind: ClassVar = "mix"

    # Those whose growth or decline moved the mean, and that have enough voices to be named.
    moved: "list[Share]"
    # The change within communities. NaN if too few voices are in ones heard on both sides.
    within: float
    low: float
    high: float
    # That change is a shift in itself.
    is_shift: bool


@dataclass(frozen=True, slots=True)
class Recurrence:
    """A like move, from a like level, at the same time of an earlier year."""

    kind: ClassVar = "season"

    period: str
    change: float


@dataclass(frozen=True, slots=True)
class Share:
    """The share of voices with a word, theme, term or community, before a shift and after it."""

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
class Regulars:
    """Authors who were a voice in several periods of a window, and made much of its move."""

    # Of the whole window, and with each counted once.
    authors: int
    change: float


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
    regulars: Regulars | None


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
