import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import FromOption, StudyOption, ToOption, WhereOption, app, console

validate = typer.Typer(
    help="Check the filter and the scores against your own coders: draw, read, adjust.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.add_typer(validate, name="validate")


@validate.command()
def draw(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The sheet: .xlsx or .csv.")
    ] = Path("coding-sheet.xlsx"),
    size: Annotated[int, typer.Option(help="How many sentences.")] = 300,
    seed: Annotated[int, typer.Option(help="Another seed draws another sample.")] = 0,
    group: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Draw only from this group. Repeatable."),
    ] = None,
    study: StudyOption = Path(),
) -> None:
    """Write a blind, stratified sample of the study's sentences as a sheet for coders.

    Example: stereometer validate draw -o sheet.xlsx --size 200
    """
    sample = stereometer.Study(study).draw_sample(output, size=size, seed=seed, groups=group or ())
    console.print(
        f"{sample.summary()} Give each coder a copy, then "
        f"run: stereometer validate read FILE... --study {shlex.quote(study.as_posix())}"
    )


@validate.command()
def read(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Every coder's copy: .xlsx or .csv.")
    ],
    study: StudyOption = Path(),
) -> None:
    """Read coded sheets, and give precision, recall and agreement as CSV, with 95% intervals.

    Example: stereometer validate read first-coder.xlsx second-coder.csv
    """
    validation = stereometer.Study(study).read_coding(files)
    stereometer.write_csv(validation.results, sys.stdout)
    sys.stdout.flush()
    console.print(validation.summary())


@validate.command()
def adjust(
    start: FromOption = None,
    end: ToOption = None,
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Split by period, or by an attribute.")
    ] = None,
    where: WhereOption = None,
    study: StudyOption = Path(),
) -> None:
    """Give each group's mean as CSV, adjusted for the instrument's error by the coded sample.

    Example: stereometer validate adjust --by period
    """
    found = stereometer.Study(study).adjusted_means(start=start, end=end, by=by, where=where)
    if found.empty:
        raise stereometer.StereometerError(
            "No coded sample covers these posts. Draw one with `stereometer validate draw`, and "
            "read its answers with `stereometer validate read`, or do both in the app."
        )
    stereometer.write_csv(found, sys.stdout)
    sys.stdout.flush()
    if thin := found["mean"].isna().sum():
        console.print(
            f"{thin:,} of {len(found):,} means are empty: too few of their rows are coded."
        )
