"""Find a record's value by the name of a column, or by a dotted path."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from stereometer.collector.archives.values import ABSENT
from stereometer.collector.platforms.fields import Json, at, follow
from stereometer.tables.delimited import column_key

Getter = Callable[[Json], Any]


class Keys:
    """The keys that some records all have."""

    def __init__(self, names: Sequence[str]) -> None:
        self.by_key = {column_key(name): name for name in reversed(names)}

    def __contains__(self, name: str) -> bool:
        return column_key(name) in self.by_key

    def find(self, paths: Iterable[str]) -> dict[str, Getter]:
        """A getter for each path that may lead somewhere, by the name that the file gives it."""
        return dict(self._found(paths))

    def _found(self, paths: Iterable[str]) -> Iterator[tuple[str, Getter]]:
        for path in paths:
            head, *steps = path.split(".")
            if (whole := self.by_key.get(column_key(path))) is not None:
                yield whole, itemgetter(whole)
            elif steps and (name := self.by_key.get(column_key(head))) is not None:
                yield ".".join([name, *steps]), _follower([name, *steps])


def first(getters: Iterable[Getter], row: Json) -> Any:
    for get in getters:
        value = get(row)
        if value is not None and not (type(value) is str and value.strip() in ABSENT):
            return value
    return None


def leaves(
    value: Any, path: str = "", depth: int = 4, width: int = 200
) -> Iterator[tuple[str, Any]]:
    """Each value inside an object with its path, fit to be shown.

    A list gives its first item, and a chat with a model its first answer.
    """
    if isinstance(value, list) and value:
        answers = (n for n, item in enumerate(value[:10]) if at(item, "role") == "assistant")
        place = next(answers, 0)
        value = {str(place): value[place]}
    if isinstance(value, dict) and depth:
        for key, inner in list(value.items())[:width]:
            shown = key[:200] if key.isprintable() else "?"
            yield from leaves(inner, f"{path}.{shown}" if path else shown, depth - 1)
    else:
        yield path, value


def _follower(steps: list[str]) -> Getter:
    return lambda row: follow(row, steps)
