"""Write reference.md from the code. Run it with `make docs`; a test fails when it is behind."""

import inspect
import json
from pathlib import Path

import typer

from stereometer.cli.app import app
from stereometer.config.groups import Group, default_groups
from stereometer.config.schema import Config
from stereometer.config.section import Section
from stereometer.config.sources import KINDS
from stereometer.jobs.publish.exports import TABLES
from stereometer.validation.codebook import CODEBOOK, IF_CORRECTED, ROWS

PAGE = Path(__file__).with_suffix(".md")

INTRODUCTION = """\
# Reference

[Commands](#commands), [settings](#settings) and [tables](#tables). This page is written from the
code by `make docs`.

## Commands

`--study DIR` defaults to the current folder. Data goes to standard output, and progress and
messages to standard error. The exit code is 0 for success, 1 for failure, 2 for wrong usage, and 3
when the work was done but some input was unreadable or, for `forget`, matched nothing.
"""


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines]
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def commands(group, path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
            continue
        about, _, example = inspect.cleandoc(command.help).partition("Example:")
        yield f"### `{path} {name}`\n\n{about.strip()}\n"
        yield "".join(f"    {line.strip()}\n" for line in example.strip().splitlines())
        if rows := [parameter(each) for each in command.params if "--study" not in each.opts]:
            yield table(["argument", "default", "meaning"], rows)


def parameter(each):
    name = each.metavar or each.name.upper()
    if each.param_type_name == "option":
        name = ", ".join(each.opts) + ("" if each.is_flag else f" {name}")
    shown = each.default is not None and each.default is not False
    return [f"`{name}`", f"`{each.default}`" if shown else "", each.help]


def settings(heading, section):
    rows = []
    for name, field in section.model_fields.items():
        if not isinstance(field.default, Section) and name not in ("groups", "sources"):
            default = "required" if field.is_required() else f"`{json.dumps(field.default)}`"
            rows.append([f"`{name}`", default.replace("`null`", "unset"), field.description])
    return f"### {heading}\n\n" + table(["key", "default", "meaning"], rows)


def render():
    parts = [INTRODUCTION, *commands(typer.main.get_command(app), "stereometer")]
    parts += ["## Settings\n\nIn `study.toml`, of at most 1 MB.\n", settings("Top level", Config)]
    for name, field in Config.model_fields.items():
        if isinstance(field.default, Section):
            parts.append(settings(f"`[{name}]`", type(field.default)))
    parts += [settings(f"`[sources.{kind}]`", section) for kind, section in KINDS.items()]
    parts += [settings("`[groups.NAME]`", Group), "The default groups:\n"]
    rows = [[f"`{n}`", ", ".join(g.terms), g.versus or ""] for n, g in default_groups().items()]
    parts.append(table(["group", "terms", "versus"], rows))
    parts.append(
        "## Tables\n\nFrom `stereometer export` and `Study.table`. Numbers are unrounded. In CSV, "
        "text that a\nspreadsheet would run starts with an added `'`.\n"
    )
    for name in [*TABLES, "adjusted"]:
        rows = [[f"`{column}`", meaning] for column, meaning in CODEBOOK[name].items()]
        rows += [
            [f"`{column}`", f"Only where there are [corrections](corrections.md). {meaning}"]
            for column, meaning in IF_CORRECTED.get(name, {}).items()
        ]
        parts += [f"### `{name}`\n\n{ROWS[name]}\n", table(["column", "meaning"], rows)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
