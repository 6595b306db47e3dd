"""What a live source hands over, and what goes wrong with one."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from stereometer.records import Deletion, Post

# "missed" is time that had passed out of the platform's reach before the monitor asked for it.
GapReason = Literal["outage", "silent", "budget", "refused", "missed"]

# Where a source has got to, as JSON. It holds no author and no text.
Cursor = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Gap:
    """A time in which a source was not read. It is open while it has no end."""

    reason: GapReason
    started_at: datetime
    ended_at: datetime | None
    detail: str


@dataclass(frozen=True, slots=True)
class FailedCheck:
    """A time in which a source's check for deletions failed. It is no gap: no post is missed."""

    source: str
    started_at: datetime
    # The last failure or, once it is over, the check that worked.
    last_at: datetime
    is_over: bool
    detail: str

    @property
    def event(self) -> str:
        return f"source/{self.source}/deletions/{self.started_at:%Y-%m-%dT%H:%M:%SZ}"


@dataclass(frozen=True, slots=True)
class SourceUpdate:
    """What a source read since its last update. It is committed whole, with its cursor."""

    cursor: Cursor
    items: list[Post | Deletion] = field(default_factory=list)
    seen: int = 0  # posts not sent before, whether or not they name a group
    unreadable: int = 0
    gaps: list[Gap] = field(default_factory=list)
    # The server has nothing more for now.
    caught_up: bool = False
    # Posts were passed over since it last caught up.
    skipped: bool = False
    # The post's id for each id that only this server knows it by.
    local_ids: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Contact:
    """All that has been heard from a source. Times are by this machine's clock."""

    first_at: datetime
    last_at: datetime
    # The last new post, or the first contact if there has been none.
    last_post_at: datetime
    seen: int
    unreadable: int
