"""The one set of filters, which lives in the address."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from flask import request, url_for

from stereometer import UsageError
from stereometer.results import Selection
from stereometer.web import current

Pairs = tuple[tuple[str, str], ...]

# In the address, an attribute is "where.NAME". The rest are named as the command's options are.
WHERE = "where."
_NAMES = ("from", "to", "source", "group", "term", "stance", "aspect")


@dataclass(frozen=True)
class Filters:
    pairs: Pairs

    @classmethod
    def asked(cls, prefix: str = "") -> "Filters":
        """Those of this request whose names follow `prefix`."""
        given = (
            (name.removeprefix(prefix), value.strip())
            for name, value in request.args.items(multi=True)
            if name.startswith(prefix) and value.strip()
        )
        known = (pair for pair in given if pair[0] in _NAMES or pair[0].startswith(WHERE))
        return cls(tuple(dict.fromkeys(known)))

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.pairs if each == name]

    def one(self, name: str) -> str | None:
        return next(reversed(self.all(name)), None)

    @property
    def where(self) -> dict[str, list[str]]:
        names = (name for name, _ in self.pairs if name.startswith(WHERE))
        return {name.removeprefix(WHERE): self.all(name) for name in names}

    def but(self, changes: dict[str, Any] | None = None, **more: Any) -> "Filters":
        """With these values in the place of its own. None takes a filter away."""
        changes = (changes or {}) | more
        kept = [pair for pair in self.pairs if pair[0] not in changes]
        for name, values in changes.items():
            listed = values if isinstance(values, list | tuple) else [values]
            kept += [(name, str(value)) for value in listed if value]
        return Filters(tuple(kept))

    def address(self, endpoint: str, extra: dict[str, Any] | None = None, **parts: Any) -> str:
        """`extra` is what only that page takes."""
        query = urlencode(self.but(extra).pairs)
        return url_for(endpoint, **parts) + (f"?{query}" if query else "")

    def select(self) -> Selection:
        return current.study().select(
            start=self.one("from"),
            end=self.one("to"),
            source=self.one("source"),
            groups=self.all("group"),
            terms=self.all("term"),
            where=self.where,
            stances=self.all("stance"),
            aspects=self.all("aspect"),
        )


def number(name: str, usual: int) -> int:
    """A whole number from the address."""
    given = request.args.get(name) or str(usual)
    if not (given.isascii() and given.isdigit() and len(given) < 12):
        raise UsageError(f"In the address, {name} must be a whole number, not {given!r}.")
    return int(given)
