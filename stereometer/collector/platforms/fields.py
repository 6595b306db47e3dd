"""Take values out of decoded JSON whose shape nothing guarantees."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]

_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))


class BadRecord(ValueError):
    """One record can't be read. The message gives the cause, never an author or text."""


def at(value: Any, *path: str) -> Any:
    """The value at a path of keys, or None where the path leads nowhere."""
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def follow(value: Any, steps: Iterable[str], missing: Any = None) -> Any:
    for step in steps:
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step, missing) if isinstance(value, dict) else missing
    return value


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def first_text(*values: Any) -> str:
    """The first value that is a string, without the lone surrogates that storage refuses.

    Accents are composed, so that a term or a name is the same however a system stored it.
    """
    for value in values:
        if isinstance(value, str):
            if value.isascii():
                return value
            whole = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            return unicodedata.normalize("NFC", whole)
    raise BadRecord("it has no text")


def label(value: Any) -> str | None:
    """An id, a name or a language as text; None if there is none."""
    if isinstance(value, str):
        return first_text(value).strip() or None
    # pandas writes 7.0, and a larger float has lost digits.
    is_whole = type(value) is float and value.is_integer() and abs(value) < 2**53
    return str(int(value)) if is_whole or type(value) is int else None


def required_id(value: Any) -> str:
    if (found := label(value)) is None:
        raise BadRecord("it has no id")
    return found


def setting(community: Any = None, thread: Any = None) -> dict[str, str]:
    """The attributes that are kept unasked."""
    found = {}
    if community and (name := label(community)):
        found["community"] = " ".join(name.split())
    if thread and (name := label(thread)):
        found["thread"] = name
    return found


def unescape(text: str) -> str:
    """Undo the three entities that X and Reddit write. `html.unescape` would also eat `&copy=2`."""
    return _ENTITY.sub(lambda match: _ENTITIES[match[0]], text) if "&" in text else text
