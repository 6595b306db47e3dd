"""The typed records that pass between stages. Every datetime is aware and in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Literal, NamedTuple, get_args

from stereometer.records.axes import AXES as AXES

Pattern = Literal["adjective", "copula", "subject", "general"]
Stance = Literal["asserted", "reported", "denied", "question", "conditional"]
Aspect = Literal["trait", "appearance", "circumstance"]

STANCES: tuple[Stance, ...] = get_args(Stance)
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)

# Each axis is graded from minus this to this, as in docs/grading.md.
TOP_GRADE = 10

MASK = "these people"
OTHER_MASK = "other people"
# The reason why a candidate is not kept, if a correction left it out.
LEFT_OUT = "left_out_by_hand"
# The source of the demo's posts. A page or chart that shows it says so.
GENERATED = "generated"
# A post that came with no id is given this, and a digest of its time, author and text.
NO_ID = "#"


class Fate(IntEnum):
    """What the instrument did with a sentence. The first two are one stratum."""

    COUNTED = 0
    # Kept, but of an aspect that the study does not count.
    KEPT = 1
    DROPPED = 2
    PASSED_OVER = 3


@dataclass(frozen=True, slots=True)
class Post:
    """One item from a source or an archive. `source` and `id` together identify it."""

    source: str
    id: str
    created_at: datetime
    text: str
    author: str | None = None
    lang: str | None = None
    repost: bool = False
    # Set on a later version of the same post. The latest version wins, in any order of arrival.
    edited_at: datetime | None = None
    # The platform or collector cut the text short, so its last sentence is not to be scored.
    truncated: bool = False
    # On X, an edit has an id of its own, by which the post can also be deleted.
    edit_id: str | None = None
    # `community`, `thread` and the columns that a user keeps. One with no value is left out.
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    # When a stream sent it, if that was long after it was made. It is then stored only if a resync
    # had taken it out of the study.
    resent_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Deletion:
    """A post was deleted, or an author's account was, with all its posts.

    An account can come back. Its deletion then has an `until`, and takes only the posts made up to
    that time. A "return" gives that end to an earlier deletion that had none. A "resync" takes the
    account's posts up to `until`, except those whose ids are `spared`, and keeps none out.
    """

    source: str
    kind: Literal["post", "author", "return", "resync"]
    id: str
    until: datetime | None = None
    spared: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Candidate:
    """A place where a post may say something of a group, and what the filter made of it."""

    group: str
    term: str
    sentence: str
    masked: str
    stance: Stance
    # It is about the whole group and fits the pattern, whatever its stance.
    is_statement: bool
    # Why it was not kept; empty when it was.
    reason: str
    # The reader's probability that it is a statement and has this stance.
    confidence: float

    @property
    def kept(self) -> bool:
        return self.is_statement and self.stance == "asserted"


class Extreme(NamedTuple):
    """The group that is lowest or highest on an axis."""

    group: str
    mean: float
    # It is clearly beyond every other group.
    alone: bool


class Score(NamedTuple):
    # From -1 to 1 on each axis, in the order of AXES.
    place: tuple[float, ...]
    aspect: Aspect


# What a scorer gives a blank text.
NEUTRAL = Score((0.0,) * len(AXES), "trait")


@dataclass(frozen=True, slots=True)
class Finding:
    """A candidate, with its score if it is a statement."""

    candidate: Candidate
    score: Score | None
    counted: bool


@dataclass(frozen=True, slots=True)
class MeasuredPost:
    """A pseudonymised post and all that the pipeline found in it."""

    post: Post
    # The groups whose terms it mentions.
    groups: tuple[str, ...]
    findings: tuple[Finding, ...]
    # Lets analysis find copies without the text; None if the post is too short to tell.
    fingerprint: bytes | None


@dataclass(frozen=True, slots=True)
class Batch:
    """What the pipeline hands to storage, which commits it whole or not at all."""

    posts: list[MeasuredPost] = field(default_factory=list)
    deletions: list[Deletion] = field(default_factory=list)
    # The id of the instrument that measured each group.
    instruments: dict[str, str] = field(default_factory=dict)
    # Pseudonymised posts that were measured before, and come again only for their attributes.
    known: list[Post] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Instrument:
    """All that decides a group's scores. A series never mixes two."""

    id: str
    group: str
    # Each part by name (parser, rules, terms, pattern, scorer, ...), in words that can be cited.
    parts: dict[str, str]
    # The scorer is made from the user's own files.
    supplied: bool = False

    @property
    def terms(self) -> list[str]:
        return self.parts["terms"].split(", ") if self.parts else []
