"""The columns that a user keeps. None may give away an author, or be the text over again."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from stereometer.collector.archives import values
from stereometer.collector.archives.names import NAMES
from stereometer.collector.archives.paths import Getter, Keys, leaves
from stereometer.collector.platforms.fields import Json, follow
from stereometer.errors import UsageError
from stereometer.records import Post
from stereometer.records.attributes import SOURCE
from stereometer.tables.delimited import column_key

Keep = tuple[tuple[str, str], ...]

_PERSON = "(author|user|account|speaker|sender|from|poster|owner|participant|respondent|worker)"
_NAME = "(id|idstr|did|acct|handle|url|(full|screen|display|user|nick|first|last)?name)"
_AUTHOR = re.compile(
    rf".*{_PERSON}{_NAME}|(data|meta|post)?{_PERSON}|.*(screenname|email|ipaddress)|handle|did"
    r"|(recipient)?(first|last|full|real|display|nick|sur)?name|emailaddress|phone(number)?|uid"
)
_AUTHOR_COLUMNS = frozenset(map(column_key, NAMES["author"]))
_TEXTS = ("text", "body", "selftext", "fulltext", "rawcontent", "recordtext", "content")
_NO_AUTHOR = (
    "which a study holds only as a pseudonym. Leave it out; if it is not taken for the author yet, "
    "use --map author=PATH."
)
_NO_TEXT = "which is stored already. Leave it out."
_MISSING = object()


def checked_keep(keep: Iterable[tuple[str, str]], mapping: Iterable[tuple[str, str]]) -> Keep:
    """What can be refused before any record is seen."""
    mapped = {column_key(path): field for field, path in mapping}
    paths: dict[str, str] = {}
    for name, path in ((name.strip(), path.strip()) for name, path in keep):
        if not (name and path and name.isprintable()) or set(name) & set("=[]@"):
            raise UsageError(
                f"--keep {name!r}: write NAME or NAME=PATH, such as flair=link_flair_text, with "
                "none of [ ] @ in the name."
            )
        key = column_key(path)
        if mapped.get(key) == "author" or column_key(name) == "author":
            raise UsageError(f"--keep {name}: that names the author, {_NO_AUTHOR}")
        if key in _AUTHOR_COLUMNS or _AUTHOR.fullmatch(key):
            raise UsageError(
                f"--keep {name}: that names the author, {_NO_AUTHOR} If it holds something else, "
                "rename it in your file."
            )
        if name == SOURCE:
            raise UsageError(
                f"--keep {name}: every post has a source already, which is its platform. Keep the "
                f"column under another name, like --keep origin={path}."
            )
        if mapped.get(key) == "text" or (key in _TEXTS and "text" not in mapped.values()):
            raise UsageError(f"--keep {name}: that is the text, {_NO_TEXT}")
        if paths.setdefault(name, path) != path:
            raise UsageError(f"--keep gives {name} two paths. Keep one.")
    return tuple(sorted(paths.items()))


class Keeper:
    """Gives posts the kept values of their records, and notes what those turn out to be."""

    def __init__(self, keep: Keep) -> None:
        self._keep = keep
        self._getters: dict[tuple[str, ...], list[tuple[str, str, Getter]]] = {}
        self._example: Json = {}
        self._found: set[str] = set()
        self._filled, self._authors, self._texts = Counter[str](), Counter[str](), Counter[str]()

    @property
    def has_found_all(self) -> bool:
        return len(self._found) == len(self._keep)

    def added_to(self, post: Post, record: Json) -> Post:
        kept = dict(post.attributes)
        self._example = self._example or record
        for name, path, get in self._getters_for(tuple(record)):
            kept.pop(name, None)
            if (value := values.attribute(raw := get(record))) is None:
                # A null shows that the path is right. An object is no value.
                is_there = path in record or follow(record, path.split("."), _MISSING) is None
                if is_there and not isinstance(raw, dict):
                    self._found.add(name)
                continue
            self._found.add(name)
            self._filled[name] += 1
            if values.names_author(value, post.author):
                self._authors[name] += 1
            elif value == " ".join(post.text.split()):
                self._texts[name] += 1
            else:
                kept[name] = value
        return replace(post, attributes=kept)

    def check_values(self) -> None:
        for name, filled in self._filled.items():
            if self._authors[name] > filled / 2:
                raise UsageError(f"--keep {name}: its values are the authors, {_NO_AUTHOR}")
            if self._texts[name] > filled / 2:
                raise UsageError(f"--keep {name}: its values are the text, {_NO_TEXT}")

    def check_found(self, columns: Iterable[str] = ()) -> None:
        """`columns` are those of tables, whose records hold only the ones that are read."""
        there = list(dict.fromkeys([*columns, *dict(leaves(self._example))]))
        for name, path in self._keep:
            # If no record could be read, the bad lines say why.
            if name not in self._found and self._example:
                inside = [each for each in there if path in each.split(".")]
                near = inside or get_close_matches(path, there)
                hint = f"Did you mean --keep {name}={near[0]}? " if near else ""
                raise UsageError(
                    f"--keep {name}: no record has {path!r}. {hint}They have: "
                    f"{', '.join(there[:60])}{', ...' if there[60:] else '.'}"
                )

    def _getters_for(self, names: tuple[str, ...]) -> list[tuple[str, str, Getter]]:
        if names not in self._getters:
            keys = Keys(names)
            self._getters[names] = [
                (name, *found) for name, path in self._keep for found in keys.find([path]).items()
            ]
        return self._getters[names]
