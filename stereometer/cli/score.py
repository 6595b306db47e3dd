import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer import UsageError
from stereometer.cli.app import StudyOption, app, study_if_any


@app.command()
def score(
    file: Annotated[
        Path | None,
        typer.Argument(help="A sentence a line, or a table. By default, standard input."),
    ] = None,
    study: StudyOption = Path(),
    aspect: Annotated[
        bool, typer.Option("--aspect", help="Add a column: trait, appearance or circumstance.")
    ] = False,
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Score this column of a CSV, Excel or Parquet table."),
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="TERM,TERM", help="Whom every row is about, to be masked.")
    ] = None,
    target_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that says whom a row is about.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Give means for each value of this column. Repeatable."),
    ] = None,
    author: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The column of respondents. Each counts once in a mean."),
    ] = None,
) -> None:
    """Score sentences for warmth and competence, from -1 to 1, as CSV.

    Group terms are masked first. Where there is a study, its groups and scorer are used.

    Example: echo "Nurses are kind but disorganised" | stereometer score
    """
    if column is not None:
        if file is None or str(file) == "-":
            raise UsageError("--column reads a file. Name it: score answers.csv --column answer")
        table = stereometer.score(
            file,
            study=study_if_any(study),
            column=column,
            target=target,
            target_column=target_column,
            by=by or (),
            author=author,
        )
        # By its place, since the table may have an `aspect` of its own.
        stereometer.write_csv(table if aspect or by else table.iloc[:, :-1], sys.stdout)
        return
    if by or (target, target_column, author) != (None, None, None):
        raise UsageError("--target, --target-column, --by and --author need --column.")
    for number, frame in enumerate(stereometer.score_file(file or "-", study=study_if_any(study))):
        shown = frame if aspect else frame.drop(columns="aspect")
        stereometer.write_csv(shown, sys.stdout, header=number == 0)
