"""Tell a user what a file of unknown shape holds, and the `--map` that might read it."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from stereometer.collector.archives import paths
from stereometer.collector.archives.columns import Columns, known_names
from stereometer.collector.archives.dates import DateReader
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.platforms.fields import BadRecord, Json
from stereometer.tables.delimited import column_key

_SHOWN_KEYS = 40
_DEPTH = 4
_HINTS = {
    "id": r"(?i:(^|[\W_])(id|key|uid|uuid|ref|number|no)$)|Id$",
    "created_at": r"(?i)date|time|creat|publish|posted|when|^ts$",
    "text": r"(?i)text|body|content|messag|msg|words|caption|title",
    "author": r"(?i)author|user|account|handle|name|who|(^|[\W_])(by|from)($|\.)",
}


class UnknownShape(Exception):
    """A file can't be read as posts. The message gives the cause and the fix."""


def check_header(names: Sequence[str], options: ReadOptions) -> None:
    """Refuse a table that has no text, lacks a mapped column, or has a column twice."""
    columns = Columns(names, options, DateReader(), in_table=True)
    unmatched = [
        f"{field}={path}" for field, path in options.mapping if field not in columns.mapped
    ]
    if unmatched or not columns.has_text:
        # These may be the cells of a post, which a message must not quote.
        if not all(re.fullmatch(r"(?!\d)(\w[\w.()#/ -]{0,39})?", name) for name in names):
            raise UnknownShape(
                "it is not JSON, and has no header row; name its columns in its first line, such "
                "as id,created_at,text"
            )
        raise unknown_shape(dict.fromkeys(filter(None, names)), unmatched, noun="columns")
    known = known_names(options)
    counts = Counter(name.casefold() for name in names if column_key(name) in known)
    if twice := [name for name, count in counts.items() if count > 1]:
        raise UnknownShape(f"it has the column {twice[0]!r} twice; rename or remove one")


def unknown_shape(sample: Json, unmatched: Sequence[str], *, noun: str = "keys") -> UnknownShape:
    inner = list(collections(sample))
    if inner and "0" in inner[0][0] and len(inner[0]) == len(sample):
        return UnknownShape("it holds a table by columns; in pandas, save it with orient='records'")
    # A path through a list of whole posts would read the first and lose the rest.
    whole = (each[0] for each in inner if _is_post(dict(paths.leaves(each[0]))))
    leaves = dict(paths.leaves(next(whole, sample)))
    seen = ", ".join(list(leaves)[:_SHOWN_KEYS]) + (", ..." if len(leaves) > _SHOWN_KEYS else "")
    cause = f"nothing is at --map {unmatched[0]}" if unmatched else "its shape is not known"
    suggestion = " ".join(
        f"--map {shlex.quote(f'{field}={path}')}" for field, path in _guess(leaves).items()
    )
    return UnknownShape(
        f"{cause}. Its {noun} are: {seen or '(none)'}. Say where each field is, such as: "
        f"{suggestion}"
    )


def collections(wrapper: Json, depth: int = 0) -> Iterator[list[Json]]:
    """Each list of objects inside an object, and each set of like objects filed by key."""
    values = list(wrapper.values())
    if values and all(type(each) is dict and each.keys() == values[0].keys() for each in values):
        yield values
        if len(values) > 1:
            return
    for value in values:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield value
        elif isinstance(value, dict) and depth < _DEPTH:
            yield from collections(value, depth + 1)


def _is_post(leaves: dict[str, Any]) -> bool:
    guess = _guess(leaves)
    return guess["text"] in leaves and is_date(leaves.get(guess.get("created_at", "")))


def _guess(leaves: dict[str, Any]) -> dict[str, str]:
    """By the values where they tell, and otherwise by the names."""
    guess: dict[str, str] = {}
    prose = [path for path, value in leaves.items() if isinstance(value, str) and " " in value]
    dated = [path for path, value in leaves.items() if is_date(value)]
    if prose := [path for path in prose if path not in dated]:
        guess["text"] = max(prose, key=lambda path: len(leaves[path]))
    if dated := [path for path in dated if not re.search(_HINTS["id"], path)]:
        guess["created_at"] = dated[0]
    for field, hint in _HINTS.items():
        named = [path for path in leaves if re.search(hint, path) and path not in guess.values()]
        if named:
            guess.setdefault(field, min(named, key=lambda path: path.count(".")))
    guess.setdefault("text", "NAME")
    return {field: guess[field] for field in _HINTS if field in guess}


def is_date(value: Any) -> bool:
    with suppress(BadRecord):
        return bool(DateReader("dmy").read(value))
    return False
