"""Write a commented study.toml. The comments are the schema's own descriptions."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit

from stereometer.config.groups import Group, default_groups
from stereometer.config.reading import check_config
from stereometer.config.schema import Config
from stereometer.config.section import Section
from stereometer.errors import StereometerError, UsageError

_HEADER = """\
# A Stereometer study. A line that starts with # is a comment, or a setting left at its default.
# After adding a group, replay your archives again. After changing a group's terms or pattern,
# [filter] or [scorer], run: stereometer rescore
"""


def new_config(
    *,
    period: str,
    pattern: str,
    groups: Mapping[str, Sequence[str]] | None,
    sources: Sequence[str],
) -> Config:
    """The settings of a new study. A group named like a default one inherits the rest of it."""
    defaults = {
        name: group.model_dump(exclude_unset=True) for name, group in default_groups().items()
    }
    tables = defaults
    if groups is not None:
        tables = {name: defaults.get(name, {}) | {"terms": terms} for name, terms in groups.items()}
    for table in tables.values():
        if table.get("versus") not in tables:
            table.pop("versus", None)
    settings = {
        "period": period,
        "pattern": pattern,
        "groups": tables,
        "sources": {name: {} for name in sources},
    }
    try:
        return check_config(settings, place="The new study's settings")
    except StereometerError as error:
        raise UsageError(str(error)) from None


def to_toml(config: Config) -> str:
    lines = [_HEADER, *_settings(config)]
    for name, section in config:
        if isinstance(section, Section):
            lines += ["", *_about(name), f"[{name}]", *_settings(section)]
    lines += ["", *_about("sources")]
    if not config.sources:
        lines.append("# [sources.bluesky]")
    for name, source in config.sources.items():
        lines += [f"[sources.{tomlkit.key(name).as_string()}]", *_settings(source), ""]
    lines += ["", *_about("groups")]
    for name, field in Group.model_fields.items():
        lines += _comment(f"{name}: {field.description}", indent="  ")
    for name, group in config.groups.items():
        lines += ["", f"[groups.{tomlkit.key(name).as_string()}]"]
        written = group.model_dump(mode="json", exclude_defaults=True, exclude={"pattern"})
        written = {"terms": written["terms"], "pattern": group.pattern} | written
        lines += [_assignment(key, value) for key, value in written.items()]
    return "\n".join(lines) + "\n"


def _settings(section: Section) -> list[str]:
    lines = []
    for name, value in section.model_dump(mode="json").items():
        if isinstance(value, dict):
            continue
        field = type(section).model_fields[name]
        lines += _comment(field.description or name)
        if value is None:
            lines.append(f"# {_assignment(name, field.examples[0] if field.examples else '')}")
        else:
            lines.append(_assignment(name, value))
    return lines


def _about(table: str) -> list[str]:
    return _comment(Config.model_fields[table].description or table)


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, 98, initial_indent=f"# {indent}", subsequent_indent=f"# {indent * 2}"
    )


def _assignment(key: str, value: Any) -> str:
    return f"{key} = {tomlkit.item(value).as_string()}"
