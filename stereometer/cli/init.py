import shlex
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer import UsageError
from stereometer.cli.app import app, console


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The new study's folder.")],
    period: Annotated[
        str, typer.Option(help="day, week, month, quarter or year; or none, for no dates.")
    ] = "week",
    pattern: Annotated[
        str, typer.Option(help="adjective, copula, subject or general.")
    ] = "adjective",
    group: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=term,term", help="A group, in place of the defaults. Repeatable."
        ),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A live source: bluesky, mastodon or x. Repeatable."),
    ] = None,
) -> None:
    """Start a study: a folder with a commented study.toml.

    Example: stereometer init s --period month --group "nurses=nurses,midwives"
    """
    groups = _parse_groups(group) if group else None
    stereometer.Study.create(
        folder, period=period, pattern=pattern, groups=groups, sources=source or []
    )
    step = "run" if source else "replay FILE"
    quoted = shlex.quote(folder.as_posix())
    console.print(f"Wrote {folder / 'study.toml'}. Next: stereometer {step} --study {quoted}")


def _parse_groups(options: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for option in options:
        name, _, listed = option.partition("=")
        terms = [term for term in listed.split(",") if term.strip()]
        if not name.strip() or not terms:
            raise UsageError(f'--group {option!r}: Write it like "nurses=nurses,midwives".')
        groups.setdefault(name.strip(), []).extend(terms)
    return groups
