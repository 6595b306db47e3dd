"""What all commands share: the app, the study option, messages and exit codes."""

import io
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from stereometer.errors import StereometerError, UsageError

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

StudyOption = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study's folder.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"stereometer {version('stereometer')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Measure how social groups are talked about. Start with: stereometer demo"""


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
