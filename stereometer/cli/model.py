import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import StudyOption, app, console, study_if_any
from stereometer.cli.progress import progress_bar

model = typer.Typer(no_args_is_help=True, help="Rebuild the built-in scorer, or measure a scorer.")
app.add_typer(model, name="model")


@model.command()
def train(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder for the new scorer.")
    ] = Path("scorer"),
    withhold: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Words never to train on, one at the start of each line."
        ),
    ] = None,
) -> None:
    """Rebuild the built-in scorer from its lexicon and sentences. Needs the 'encoders' extra.

    Example: stereometer model train my-scorer
    """
    with progress_bar() as progress:
        stereometer.train_model(folder, withhold=withhold, progress=progress)
    console.print(f"Wrote {folder}. To use it, set `model` under [scorer] in study.toml.")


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
