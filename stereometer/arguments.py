"""What a notebook passes to the Python API, as the plain values that the jobs take.

pydantic's `validate_call` would take a DataFrame's column names for texts, and name no fix.
"""

import os
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar

from stereometer.errors import UsageError
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.records import AXES, TOP_GRADE

Value = TypeVar("Value")

Place = str | Path
# A period or a day: "2013-Q2", "2013-05-14", the year 2013, or a date.
When = str | int | date

# What narrows a table or a page.
Where = str | Iterable[str] | Mapping[str, str | Iterable[str]]


def optional(read: Callable[[str, object], Value], name: str, value: object) -> Value | None:
    return None if value is None else read(name, value)


def path(name: str, value: object) -> Path:
    """No shell has expanded a `~` here."""
    if _is_table(value):
        raise wrong(name, value, 'a path. Save it first, with .to_parquet("posts.parquet")')
    if not isinstance(value, str | os.PathLike):
        raise wrong(name, value, "a path")
    found = Path(value)
    return found.expanduser() if found.parts[:1] == ("~",) else found


def paths(name: str, values: tuple[object, ...]) -> list[Path]:
    """Each value is a path, or a collection of them such as `Path.glob` gives."""
    found: list[Path] = []
    for value in values:
        if isinstance(value, Iterable) and not (isinstance(value, str | bytes) or _is_table(value)):
            found += [path(name, each) for each in value]
        else:
            found.append(path(name, value))
    if not found:
        raise UsageError(f"`{name}` is empty. Name at least one file or folder.")
    return found


def inputs(name: str, values: tuple[object, ...]) -> list[Any]:
    """As `paths`, but any of them may be a DataFrame."""
    import pandas as pd

    items = [each for v in values for each in (v if isinstance(v, list | tuple) else [v])]
    frames = [each for each in items if isinstance(each, pd.DataFrame)]
    others = tuple(each for each in items if not isinstance(each, pd.DataFrame))
    return [*(paths(name, others) if others or not frames else []), *frames]


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, value, "text")
    return value


def texts(name: str, values: object) -> list[str]:
    """A lone string is one item, not a list of letters."""
    # These would give their column names or keys, which would be scored without complaint.
    if _is_table(values) or isinstance(values, Mapping):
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


def when(name: str, value: object) -> str:
    if isinstance(value, date):
        # pandas holds a day as its midnight.
        return re.sub(r"T00:00:00(\+00:00)?$", "", value.isoformat())
    return str(value) if isinstance(value, Integral) else text(name, value)


def day(name: str, value: object) -> date:
    try:
        return date.fromisoformat(when(name, value))
    except ValueError:
        raise UsageError(f'`{name}` is {value!r}. Give a day, like "2024-03-01".') from None


def number(name: str, value: object, within: range | None = None) -> int:
    if not isinstance(value, Integral):
        raise wrong(name, value, "a whole number")
    if within and int(value) not in within:
        raise UsageError(f"`{name}` is {value}. Choose from {within[0]} to {within[-1]}.")
    return int(value)


def flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise wrong(name, value, "True or False")
    return bool(value)


def grades(value: object) -> dict[str, float]:
    """A person's grade on some or all of the axes."""
    given = keyed("grades", value, example=str(dict.fromkeys(AXES, 3))) or {}
    for axis, grade in given.items():
        if axis not in AXES:
            raise UsageError(f"`grades` has no axis {axis!r}. Choose from: {', '.join(AXES)}.")
        if not (isinstance(grade, Real) and abs(float(grade)) <= TOP_GRADE):
            raise UsageError(
                f"The grade for {axis} is {reprlib.repr(grade)}. Give a number from -{TOP_GRADE} "
                f"to {TOP_GRADE}."
            )
    return {axis: float(grade) for axis, grade in given.items()}


def keyed(name: str, value: object, *, example: str) -> Mapping[str, Any] | None:
    if value is not None and not isinstance(value, Mapping):
        raise wrong(name, value, f"a dictionary, like {example}")
    return value


def mapping(value: object) -> dict[str, str]:
    fields = keyed("mapping", value, example='{"text": "body"}') or {}
    return {field: text(f"mapping[{field!r}]", place) for field, place in fields.items()}


def keep(value: object) -> list[tuple[str, str]]:
    """A dictionary of names and paths, or one or more of "NAME" and "NAME=PATH"."""
    if isinstance(value, Mapping):
        return [(text("keep", name), text(f"keep[{name!r}]", at)) for name, at in value.items()]
    items = [] if value is None else texts("keep", value)
    return [(item.partition("=")[0], item.split("=", 1)[-1]) for item in items]


def reading(**options: object) -> dict[str, Any]:
    """The options that say how an archive is read, as values that JSON can hold."""
    texts_of = dict.fromkeys(("source", "date_order", "zone"), text) | {"date": when}
    found = {
        "mapping": mapping(options.pop("mapping", None)),
        "keep": keep(options.pop("keep", None)),
        "dated": bool(options.pop("dated", True)),
        **{name: optional(read, name, options.pop(name, None)) for name, read in texts_of.items()},
    }
    if options:
        raise UsageError(f"There is no option {min(options)!r}. Choose from: {', '.join(found)}.")
    return found


def changes(name: str, value: object, *, example: str) -> dict[str, Any]:
    """For each name, a dictionary of settings or None."""
    tables = keyed(name, value, example=example) or {}
    return {
        text(name, key): keyed(f"{name}[{key!r}]", its, example=example)
        for key, its in tables.items()
    }


def where(value: object) -> list[tuple[str, str]]:
    """A dictionary of names and one or more values each, or one or more of "NAME=VALUE"."""
    if isinstance(value, Mapping):
        pairs = []
        for name, given in value.items():
            if not (values := texts(f"where[{name!r}]", given)):
                raise wrong(f"where[{name!r}]", given, "one or more values")
            pairs += [(text("where", name), each) for each in values]
        return pairs
    items = [] if value is None else texts("where", value)
    for item in items:
        if "=" not in item:
            raise UsageError(f"--where {item}: write NAME=VALUE, such as community=nursing.")
    return [(item.partition("=")[0], item.partition("=")[2]) for item in items]


def progress(callback: OnProgress | None) -> OnProgress:
    if callback is not None and not callable(callback):
        raise wrong("progress", callback, "a function, like print")
    return callback or unwatched


def steps(callback: OnProgress | None) -> Callable[[str, int, int | None], None]:
    """For work that tells its step, how much is done and the total."""
    checked = progress(callback)

    def tell(step: str, done: int, total: int | None) -> None:
        checked(Progress(step, done, total))

    return tell


def wrong(name: str, value: object, wanted: str) -> UsageError:
    return UsageError(f"`{name}` is of type {type(value).__name__}, and must be {wanted}.")


def _is_table(value: object) -> bool:
    """Asking pandas would make `inspect` wait for it to load."""
    return hasattr(type(value), "columns")
