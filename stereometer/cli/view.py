import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import stereometer
from stereometer.cli.app import FromOption, StudyOption, ToOption, WhereOption, app, console

_FILTERS = ("start", "end", "source", "groups", "terms", "where", "stances", "aspects")


def _several(flag: str, about: str) -> Any:
    return typer.Option(flag, metavar="NAME", help=f"{about} Repeatable.")


@app.command()
def view(
    context: typer.Context,
    name: Annotated[
        str,
        typer.Argument(
            metavar="VIEW",
            help="map, trends, themes, terms, attributes, alerts, history, compare or statements.",
        ),
    ],
    start: FromOption = None,
    end: ToOption = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, the one with the most posts.")
    ] = None,
    groups: Annotated[list[str] | None, _several("--group", "Only this group.")] = None,
    terms: Annotated[list[str] | None, _several("--term", "Only this term.")] = None,
    where: WhereOption = None,
    stances: Annotated[
        list[str] | None, _several("--stance", "Count this stance, not the study's.")
    ] = None,
    aspects: Annotated[
        list[str] | None, _several("--aspect", "Count this aspect, not the study's.")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="For attributes: the one to split by.")
    ] = None,
    versus: Annotated[
        str | None,
        typer.Option(metavar="FILTERS", help="For compare: all the other side's filters, quoted."),
    ] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Make the .html file a brief.")] = False,
    private: Annotated[
        bool, typer.Option("--private", help="Quote posts, in a report or in statements.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A figure (.svg, .png), a table (.csv, .jsonl, .parquet) or a report (.html).",
        ),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Save one of the app's views, or write its table as CSV on standard output.

    Example: stereometer view compare --group women --versus "--group men" -o gap.svg
    """
    opened = stereometer.Study(study)

    def select(given: dict[str, Any]) -> Any:
        return opened.select(**{key: given[key] for key in _FILTERS if given[key]})

    other = None
    if versus is not None:
        try:
            words = shlex.split(versus)
        except ValueError as error:
            raise stereometer.UsageError(f"--versus {versus}: {error}.") from None
        other = select(context.command.make_context("view --versus", [name, *words]).params)
    selection = select(context.params)
    if output is None:
        if brief:
            raise stereometer.UsageError("A brief is a page. Name its file, like: -o brief.html")
        found = selection.view(name, by=by, versus=other, private=private)
        stereometer.write_csv(found.table, sys.stdout)
        notes = found.notes
    else:
        notes = selection.save(name, output, by=by, versus=other, private=private, brief=brief)
        console.print(f"Wrote {output}")
    for note in notes:
        console.print(note)
