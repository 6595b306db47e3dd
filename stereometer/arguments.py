"""What a notebook passes to the Python API, as the plain values that the command line gives."""

import os
import re
import reprlib
from collections.abc import Iterable, Mapping
from datetime import date
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from stereometer.errors import UsageError


def path(name: str, value: object) -> Path:
    """No shell has expanded a `~` here."""
    if isinstance(value, pd.DataFrame):
        raise wrong(name, value, 'a path. Save it first, with .to_parquet("posts.parquet")')
    if not isinstance(value, str | os.PathLike):
        raise wrong(name, value, "a path")
    found = Path(value)
    return found.expanduser() if found.parts[:1] == ("~",) else found


def paths(name: str, values: tuple[object, ...]) -> list[Path]:
    """Each value is a path, or a collection of them such as `Path.glob` gives."""
    found: list[Path] = []
    for value in values:
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | pd.DataFrame):
            found += [path(name, each) for each in value]
        else:
            found.append(path(name, value))
    if not found:
        raise UsageError(f"`{name}` is empty. Name an archive, or a folder of them.")
    return found


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, value, "text")
    return value


def optional_text(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def texts(name: str, values: object) -> list[str]:
    """A lone string is one item, not a list of letters."""
    # These would give their column names or keys, which would be scored without complaint.
    if isinstance(values, pd.DataFrame | Mapping):
        raise wrong(name, values, 'a list of texts. Pass one column, like posts["text"]')
    if not isinstance(values, Iterable) or isinstance(values, bytes):
        raise wrong(name, values, "text, or a list of texts")
    items = [values] if isinstance(values, str) else list(values)
    for place, item in enumerate(items):
        if not isinstance(item, str):
            raise UsageError(
                f"Item {place} of `{name}` is {reprlib.repr(item)}, not text. Drop it or convert "
                "it to str."
            )
    return items


def when(name: str, value: object) -> str | None:
    """A period or day. A year may be a number, and a day a date."""
    if isinstance(value, date):
        # pandas holds a day as its midnight.
        return re.sub(r"T00:00:00(\+00:00)?$", "", value.isoformat())
    return str(value) if isinstance(value, Integral) else optional_text(name, value)


def count(name: str, value: object) -> int | None:
    if value is not None and not isinstance(value, Integral):
        raise wrong(name, value, "a whole number")
    return None if value is None else int(value)


def keyed(name: str, value: object, *, example: str) -> Mapping[str, Any] | None:
    if value is not None and not isinstance(value, Mapping):
        raise wrong(name, value, f"a dictionary, like {example}")
    return value


def wrong(name: str, value: object, wanted: str) -> UsageError:
    return UsageError(f"`{name}` is of type {type(value).__name__}, and must be {wanted}.")
