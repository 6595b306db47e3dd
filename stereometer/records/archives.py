"""The typed records that describe an archive and what was found in it."""

from dataclasses import dataclass, field
from datetime import datetime

# How many problems a tally describes. It counts them all.
MAX_PROBLEMS = 20


@dataclass(slots=True)
class Tally:
    """What an archive, or a chunk of one, holds."""

    formats: set[str] = field(default_factory=set)
    sources: set[str] = field(default_factory=set)
    # As found: reposts and duplicates included.
    posts: int = 0
    reposts: int = 0
    deletions: int = 0
    bad_lines: int = 0
    first: datetime | None = None
    last: datetime | None = None
    # The place and cause of the first bad lines.
    problems: list[str] = field(default_factory=list)
    # Why the archive, or a file inside it, could not be read to its end.
    faults: list[str] = field(default_factory=list)

    @property
    def partial(self) -> bool:
        return bool(self.faults)

    @property
    def clean(self) -> bool:
        return not self.bad_lines and not self.faults

    def warnings(self, name: str) -> list[str]:
        """All that could not be read in the input of this name."""
        lines = [f"{name}, {problem}" for problem in self.problems]
        if self.bad_lines > len(self.problems):
            lines.append(f"{name} has {self.bad_lines:,} bad lines in all")
        return lines + [f"{name} is partial: {fault}" for fault in self.faults]

    def add(self, later: "Tally") -> None:
        self.formats |= later.formats
        self.sources |= later.sources
        self.posts += later.posts
        self.reposts += later.reposts
        self.deletions += later.deletions
        self.bad_lines += later.bad_lines
        self.first = min(filter(None, (self.first, later.first)), default=None)
        self.last = max(filter(None, (self.last, later.last)), default=None)
        self.problems = (self.problems + later.problems)[:MAX_PROBLEMS]
        self.faults = (self.faults + later.faults)[:MAX_PROBLEMS]


@dataclass(slots=True)
class InputReading:
    """How far one input has been read, with one set of options and terms."""

    # Of the checksum, the options and the terms. Empty for a pipe until its end gives the checksum.
    key: str
    # Without its folder, which is nobody else's business.
    name: str
    sha256: str
    size: int
    # A JSON object of each group's terms.
    terms: str
    tally: Tally = field(default_factory=Tally)
    # Chunks are committed in order, so this many from the start are in the study.
    chunks: int = 0
    complete: bool = False
    # Like `key`, but the same whichever attributes are kept.
    posts_key: str = ""


@dataclass(frozen=True, slots=True)
class Unread:
    """An input that was never read to its end for all the terms of these groups."""

    name: str
    groups: list[str]
    sources: list[str]
    first: datetime
    last: datetime
