import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, console, study_if_any
from stereometer.cli.progress import progress_bar

model = typer.Typer(no_args_is_help=True, help="Rebuild the built-in models, or measure a scorer.")
app.add_typer(model, name="model")


@model.command()
def train(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder for the new models.")
    ] = Path("scorer"),
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The folder with the real posts that the labels point to."
        ),
    ] = None,
    only: Annotated[
        str | None,
        typer.Option(metavar="scorer", help="Leave out the reader, which takes longest."),
    ] = None,
    withhold: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Words never to train the scorer on, one at the start of each line.",
        ),
    ] = None,
) -> None:
    """Rebuild the reader and the scorer. Needs the 'encoders' extra.

    If it is stopped, the same command carries on. Without --data, only the scorer is built.

    Example: stereometer model train my-models --data ../shared/data
    """
    with progress_bar() as progress:
        stereometer.train_model(folder, data=data, only=only, withhold=withhold, progress=progress)
    console.print(
        f"Wrote {folder}. To use it, name it in study.toml as scorer.model or filter.reader."
    )


@model.command()
def evaluate(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="The folder that holds scm-benchmark.")
    ] = Path("../shared/data"),
    study: StudyOption = Path(),
    trained: Annotated[
        list[Path] | None,
        typer.Option("--model", metavar="DIR", help="A scorer from `model train`. Repeatable."),
    ] = None,
    encoder: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The paper's method on this encoder. Repeatable."),
    ] = None,
    labels: Annotated[
        Path, typer.Option(metavar="FILE", help="Grades of real statements in DATA/posts.")
    ] = Path("benchmarks/labels/statements.csv"),
) -> None:
    """Measure the study's scorer, or the built-in one, and any others named, as CSV.

    The paper's method is fitted on the benchmark's five folds, in all six configurations.

    Example: stereometer model evaluate ../shared/data --encoder intfloat/e5-small-v2
    """
    measures = stereometer.evaluate_models(
        data, study=study_if_any(study), models=trained, encoders=encoder or [], labels=labels
    )
    stereometer.write_csv(measures.round(3), sys.stdout)
