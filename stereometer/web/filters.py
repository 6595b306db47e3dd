"""The one set of filters, which lives in the address."""

import shlex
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
# It comes before each filter of a comparison's second side.
VERSUS = "vs."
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
        return cls(tuple(dict.fromkeys(known)))._without_stray_terms()

    def _without_stray_terms(self) -> "Filters":
        """A term stays ticked in the form when its group is changed for another."""
        if not (self.all("term") and self.all("group")):
            return self
        terms: dict[str, list[str]] = current.study().select().choices()["groups"]
        stray = {term for group in terms.keys() - self.all("group") for term in terms[group]}
        stray -= {term for group in self.all("group") for term in terms.get(group, ())}
        return Filters(tuple(p for p in self.pairs if p[0] != "term" or p[1] not in stray))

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

    def unnarrowed(self) -> "Filters":
        """Only its dates, source and groups."""
        return Filters(tuple(pair for pair in self.pairs if pair[0] in _NAMES[:4]))

    def prefixed(self, prefix: str) -> dict[str, list[str]]:
        return {prefix + name: self.all(name) for name, _ in self.pairs}

    def options(self) -> list[str]:
        """As `stereometer view` takes them."""
        words = []
        for name, value in self.pairs:
            is_attribute = name.startswith(WHERE)
            words += ["--where" if is_attribute else f"--{name}"]
            words += [f"{name.removeprefix(WHERE)}={value}" if is_attribute else value]
        return words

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


def command(
    view: str, filters: Filters, output: str, *, by: str | None, other: Filters | None
) -> str:
    words = ["view", view, *filters.options()]
    words += ["--by", by] if by else []
    words += ["--versus", shlex.join(other.options())] if other else []
    words += ["--brief"] * output.endswith("brief.html")
    return current.command(*words, "-o", output)


def number(name: str, usual: int) -> int:
    """A whole number from the address."""
    given = request.args.get(name) or str(usual)
    if not (given.isascii() and given.isdigit() and len(given) < 12):
        raise UsageError(f"In the address, {name} must be a whole number, not {given!r}.")
    return int(given)
