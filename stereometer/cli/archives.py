"""What the commands that read archives share."""

from typing import Annotated

import typer

from stereometer import UsageError
from stereometer.cli.app import EXIT_FAILURE, EXIT_PARTIAL

MapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="FIELD=PATH",
        help="The column or dotted JSON path that holds id, created_at, text, author, lang, "
        "repost, title, clock or zone. A table with no header takes column numbers. Repeatable.",
    ),
]
KeepOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME[=PATH]",
        help="Keep a column or dotted JSON path as an attribute. Repeatable. community and thread "
        "are kept unasked.",
    ),
]
ZoneOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The zone of times that have none, like Europe/London."),
]
DateOrderOption = Annotated[
    str | None,
    typer.Option(metavar="dmy|mdy|ymd", help="Whether 01/02/03 has the day, month or year first."),
]


def parse_mapping(pairs: list[str] | None) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for pair in pairs or []:
        field, _, path = pair.partition("=")
        if mapping.setdefault(field.strip().lower(), path.strip()) != path.strip():
            raise UsageError(f"--map gives {field} two paths. Keep one.")
    return mapping


def incomplete(*, read_some: bool) -> typer.Exit:
    return typer.Exit(EXIT_PARTIAL if read_some else EXIT_FAILURE)
