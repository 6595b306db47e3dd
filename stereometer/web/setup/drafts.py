"""What the user has chosen so far. It travels in the address, so Back and Reload both work."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from flask import url_for
from werkzeug.datastructures import MultiDict

from stereometer import UsageError
from stereometer.wording import label

# Each field of a post that a column can be named for, as the form calls it.
FIELDS = {
    "text": "Text",
    "created_at": "Date",
    "author": "Author",
    "id": "Post id",
    "title": "Title",
    "clock": "Time of day",
    "zone": "Zone of each post",
    "lang": "Language",
    "repost": "Repost",
}
_OPTIONS = ("date_order", "zone", "date", "source")
_MOST_GROUPS = 200

Groups = dict[str, list[str]]


@dataclass(frozen=True)
class Draft:
    file: str = ""
    mapping: dict[str, str] = field(default_factory=dict)
    keep: list[str] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    undated: bool = False
    # The default groups and the discovered terms that are ticked, and the lines that were typed.
    defaults: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    typed: str = ""
    # The id of the search for groups, once there is one.
    search: str = ""

    @classmethod
    def read(cls, form: "MultiDict[str, str]") -> "Draft":
        return cls(
            form.get("file", ""),
            {name: path for name in FIELDS if (path := form.get(f"map.{name}"))},
            form.getlist("keep"),
            {name: value for name in _OPTIONS if (value := form.get(name, "").strip())},
            bool(form.get("undated")),
            form.getlist("default"),
            form.getlist("term"),
            form.get("typed", ""),
            form.get("search", ""),
        )

    @classmethod
    def of_job(cls, arguments: Mapping[str, Any]) -> "Draft":
        reading, groups = arguments["reading"], arguments.get("groups", {})
        return cls(
            arguments["file"],
            reading["mapping"],
            [path for _, path in reading["keep"]],
            {name: reading[name] for name in _OPTIONS if reading[name]},
            not reading["dated"],
            typed="\n".join(f"{name}: {', '.join(terms)}" for name, terms in groups.items()),
        )

    def reading(self) -> dict[str, Any]:
        """The options of `Workspace.preview`."""
        keep = {re.sub(r"[=\[\]@]", "_", path): path for path in self.keep}
        found = {"mapping": self.mapping, "keep": keep, "dated": not self.undated}
        if not self.undated:
            return found | self.options
        mapping = {name: path for name, path in self.mapping.items() if name != "created_at"}
        return found | {"mapping": mapping, "source": self.options.get("source")}

    def groups(self, defaults: Mapping[str, Any], taken: Iterable[str] = ()) -> Groups:
        """A ticked term is a group of its own, unless another group has it or it is `taken`."""
        found = {name: list(defaults[name]["terms"]) for name in self.defaults if name in defaults}
        for name, terms in _typed(self.typed):
            found[name] = list(dict.fromkeys([*found.get(name, []), *terms]))
        used = {*taken, *(term for terms in found.values() for term in terms)}
        for term in (each for each in self.terms if each not in used):
            found.setdefault(_name(term), []).append(term)
        if len(found) > _MOST_GROUPS:
            raise UsageError(f"That is over {_MOST_GROUPS} groups, the most that this page takes.")
        return found

    def fields(self, *, groups: bool = True) -> list[tuple[str, str]]:
        """For an address, or for hidden inputs."""
        pairs = [
            ("file", self.file),
            *((f"map.{name}", path) for name, path in self.mapping.items()),
            *(("keep", path) for path in self.keep),
            *self.options.items(),
            ("undated", "yes" * self.undated),
            ("search", self.search),
        ]
        if groups:
            pairs += [("default", name) for name in self.defaults]
            pairs += [*(("term", term) for term in self.terms), ("typed", self.typed)]
        return [pair for pair in pairs if pair[1]]

    def address(self, endpoint: str, **more: Any) -> str:
        values: dict[str, Any] = MultiDict(self.fields()).to_dict(flat=False)
        return url_for(endpoint, **values, **more)


def split_terms(text: str) -> list[str]:
    tidy = (" ".join(term.lower().split()).strip('"“”') for term in re.split("[,;\n]", text))
    return list(dict.fromkeys(filter(None, tidy)))


def _typed(text: str) -> Iterable[tuple[str, list[str]]]:
    """Each line is "name: term, term", or only the terms."""
    for line in filter(str.strip, text.splitlines()):
        name, _, listed = line.rpartition(":")
        if not (terms := split_terms(listed)):
            raise UsageError(f"{label(name.strip())} has no terms. Type them after the colon.")
        yield _name(name.strip() or terms[0]), terms


def _name(words: str) -> str:
    return re.sub(r"\W+", "_", words.lower()).strip("_") or words
