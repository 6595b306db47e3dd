"""What all commands share: the app, the study option, messages and exit codes."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

from stereometer import StereometerError, StereometerWarning, UsageError

EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_PARTIAL = 3
# What typer makes of Ctrl-C.
_EXIT_INTERRUPTED = 130

app = typer.Typer(
    name="stereometer",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

# Progress and messages. Markup is off, since messages carry users' text.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE", help="Only posts with this value of an attribute. Repeatable."
    ),
]
FromOption = Annotated[
    str | None, typer.Option("--from", metavar="DATE", help="A range's first day or period.")
]
ToOption = Annotated[
    str | None, typer.Option("--to", metavar="DATE", help="A range's last day or period.")
]
StudyOption = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study's folder.")]


def study_if_any(folder: Path) -> Path | None:
    """For a command that needs no study. A folder named by mistake must not pass for none."""
    return folder if folder != Path() or Path("study.toml").exists() else None


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"stereometer {version('stereometer')}")
        raise typer.Exit


@app.callback()
def _root(
    context: typer.Context,
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Measure how social groups are talked about. Start with: stereometer demo"""
    context.obj = context.with_resource(_warnings_last())


@contextmanager
def _warnings_last() -> Iterator[list[str]]:
    """Gather the API's warnings, and print them under all that the command prints."""
    ours: list[str] = []
    show = warnings.showwarning

    def gather(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if category is StereometerWarning:
            ours.append(str(message))
        else:
            show(message, category, *place)

    try:
        with warnings.catch_warnings(action="always", category=StereometerWarning):
            warnings.showwarning = gather  # type: ignore[assignment]
            yield ours
    finally:
        sys.stdout.flush()
        for message in ours:
            console.print(message)


def run_app() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        app(prog_name="stereometer")
    except SystemExit as stop:
        if stop.code == _EXIT_INTERRUPTED:
            console.print("Interrupted. What was finished is saved: run it again to go on.")
        raise
    except StereometerError as error:
        console.print(f"Error: {error}")
        sys.exit(EXIT_USAGE if isinstance(error, UsageError) else EXIT_FAILURE)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        console.print(f"Error: {place}{error.strerror or error}. Check the path and the disk.")
        sys.exit(EXIT_FAILURE)
