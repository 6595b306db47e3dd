"""How a long call tells of its progress. An exception that the callback raises cancels the call."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    # In words, such as "Reading". Each step counts in a unit of its own.
    step: str
    done: int
    # None if it is not known, as for a pipe.
    total: int | None = None
    # How many have been read so far, in a step that reads posts.
    posts: int | None = None


OnProgress = Callable[[Progress], object]


def unwatched(progress: Progress) -> None:
    """The callback that shows nothing."""
