"""Failures that a user can put right. Each message gives the value, its place and the fix."""

import importlib.util
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_gathering: ContextVar[list[str] | None] = ContextVar("gathering", default=None)


class StereometerError(Exception):
    """Something in the input, the study or the machine stops the work."""


class UsageError(StereometerError):
    """An argument or option is wrong."""


class StereometerWarning(UserWarning):
    """The work was done, but something was left out or is in doubt."""


def warn_caller(messages: Iterable[str]) -> None:
    """For a public call to use. Each warning points at the line that made that call."""
    if (gathered := _gathering.get()) is not None:
        gathered.extend(messages)
        return
    for message in messages:
        warnings.warn(message, StereometerWarning, stacklevel=3)


@contextmanager
def gathered_warnings() -> Iterator[list[str]]:
    """This thread's warnings go into a list. `warnings.catch_warnings` would take all threads'."""
    gathered: list[str] = []
    token = _gathering.set(gathered)
    try:
        yield gathered
    finally:
        _gathering.reset(token)


def require_extra(module: str, *, extra: str, purpose: str) -> None:
    """Stop, naming the install command, unless an optional dependency is there."""
    if importlib.util.find_spec(module) is None:
        raise StereometerError(
            f"{purpose} needs the '{extra}' extra. In your copy of the Stereometer repository, "
            f'run: pip install ".[{extra}]"'
        )
