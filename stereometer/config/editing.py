"""Change the groups and sources in the text of a study.toml, and keep every comment."""

import difflib
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from stereometer.config.groups import default_groups
from stereometer.config.reading import CONFIG_NAME, check_config
from stereometer.config.schema import Config
from stereometer.errors import StereometerError, UsageError

# For each name, the settings to change. None takes a table, or one setting, out.
Changes = Mapping[str, Mapping[str, Any] | None]
_Table = MutableMapping[str, Any]

_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^"'#])*+(#.*)""")


def edited(text: str, *, groups: Changes, sources: Changes) -> tuple[str, Config]:
    """A setting that keeps its meaning keeps its spelling too."""
    before = check_config(tomllib.loads(text), place=CONFIG_NAME)
    changes = {"groups": _completed(groups, before), "sources": sources}
    plain = tomllib.loads(text)
    _change(plain, changes)
    try:
        after = check_config(plain, place=CONFIG_NAME)
    except StereometerError as error:
        raise UsageError(str(error).replace(f"{CONFIG_NAME}: ", "")) from None
    try:
        document = tomlkit.parse(text)
        _change(document, _differences(changes, before, after))
        written = _with_comments_of(text, tomlkit.dumps(document))
        if check_config(tomllib.loads(written), place=CONFIG_NAME) == after:
            return written, after
    except (TOMLKitError, ValueError, StereometerError):
        pass
    raise StereometerError(
        f"{CONFIG_NAME} is laid out in a way that this cannot change safely, so it was left alone. "
        "Give each group and source a heading of its own, like [groups.nurses], or edit it by hand."
    )


def changed_lines(old: str, new: str) -> list[str]:
    """Each starts with - or +, or with a space for the heading that it stands under."""
    lines, heading = [], ""
    for mark, line in _compared(old, new):
        is_heading = line.lstrip().startswith("[")
        if mark == " ":
            heading = line if is_heading else heading
        elif line.strip():
            lines += [f" {heading}"] if heading and not is_heading else []
            lines.append(mark + line)
            heading = ""
    return lines


def _completed(groups: Changes, config: Config) -> Changes:
    """A new group that is named like a default one inherits the rest of it, as under `init`."""
    defaults, found = default_groups(), dict(groups)
    names = {name for name in {*config.groups, *groups} if groups.get(name, {}) is not None}
    for name, table in groups.items():
        if table is not None and name in defaults.keys() - config.groups.keys():
            inherited = defaults[name].model_dump(mode="json", exclude_unset=True)
            if inherited.get("versus") not in names:
                inherited.pop("versus", None)
            found[name] = inherited | dict(table)
    for name, group in config.groups.items():
        if name in names and group.versus and group.versus not in names:
            found[name] = {"versus": None, "drop_contrast": None, **(groups.get(name) or {})}
    return found


def _differences(changes: dict[str, Changes], before: Config, after: Config) -> dict[str, Changes]:
    """Those that change anything, with their values tidied."""
    old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
    return {
        section: {
            name: table
            and {
                key: None if value is None else new[section][name][key.lower()]
                for key, value in table.items()
                if value is None
                or new[section][name][key.lower()] != old[section].get(name, {}).get(key.lower())
            }
            for name, table in tables.items()
        }
        for section, tables in changes.items()
    }


def _change(document: _Table, changes: dict[str, Changes]) -> None:
    is_text = isinstance(document, tomlkit.TOMLDocument)
    for section, tables in changes.items():
        section = _spelling(document, section)
        for name, settings in tables.items():
            if settings is None:
                if name not in document.get(section, {}):
                    raise UsageError(f"There is no {name!r} among the study's {section}.")
                del document[section][name]
            elif name in document.get(section, {}):
                for key, value in settings.items():
                    _set(document[section][name], key, value)
            else:
                if section not in document:
                    document[section] = tomlkit.table(is_super_table=True) if is_text else {}
                document[section][name] = {k: v for k, v in settings.items() if v is not None}


def _set(table: _Table, key: str, value: Any) -> None:
    key = _spelling(table, key)
    old = table.get(key)
    if value is None:
        table.pop(key, None)
    elif isinstance(old, tomlkit.items.Array) and "\n" in old.as_string():
        # Item by item, so that each keeps its line.
        for place in reversed(range(len(old))):
            if old[place] not in value:
                del old[place]
        for place, item in enumerate(value):
            if item not in old:
                old.insert(place, item)
        if old != value:
            table[key] = value
    else:
        table[key] = value


def _spelling(table: _Table, key: str) -> str:
    return next((written for written in table if written.lower() == key.lower()), key)


def _with_comments_of(old: str, new: str) -> str:
    """tomlkit drops the comments in and below what it removes, even those on the next table."""
    lost = Counter(map(_comment, old.split("\n"))) - Counter(map(_comment, new.split("\n")))
    lines = []
    for mark, line in _compared(old, new):
        if mark != "-":
            lines.append(line)
        elif (comment := _comment(line)) and lost[comment] > 0:
            lost[comment] -= 1
            lines.append(comment)
    return "\n".join(lines)


def _comment(line: str) -> str:
    found = _COMMENT.match(line)
    return found[1] if found else ""


def _compared(old: str, new: str) -> Iterator[tuple[str, str]]:
    before, after = old.split("\n"), new.split("\n")
    for kind, a, b, c, d in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        yield from ((" " if kind == "equal" else "-", line) for line in before[a:b])
        yield from (("+", line) for line in after[c:d] if kind != "equal")
