"""How a platform's file says which JSON objects are its own, and how to read them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stereometer.collector.platforms.fields import Json
from stereometer.records import Deletion, Post


class Part(NamedTuple):
    """One record of a page, which only the page's format knows how to read."""

    record: Json
    read: Callable[[Json], Post | None]


# An object is recognised in its turn.
Found = Post | Deletion | Part | Json


class Format(NamedTuple):
    # As `inspect` shows it.
    name: str
    # What one object holds. Raises BadRecord.
    read: Callable[[Json], Found | list[Found] | None]
    # An object fits if it has all the keys in any one of these, such as "id body created_utc".
    # A page or a notice has none: it is tried only on an object that is no post itself.
    keys: Sequence[str] = ()
    # For keys that anybody might use: whether the values bear the format out.
    only_if: Callable[[Json], object] | None = None


class Withdrawal(Deletion):
    """A post's own record says that it was deleted later. It is counted as a post, not a notice."""
