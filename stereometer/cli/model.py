from pathlib import Path
from typing import Annotated

import typer

from stereometer.cli.app import StudyOption, app, console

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
    from stereometer.cli.progress import progress_bar
    from stereometer.jobs.modelling import train_model
    from stereometer.tables.sheets import read_words

    words = read_words(withhold, megabytes=1) if withhold else []
    with progress_bar("Training") as progress:
        train_model(folder, withhold=words, progress=progress)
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
    import sys

    from stereometer.config.reading import config_or_defaults
    from stereometer.config.scorer import ScorerSettings
    from stereometer.jobs.modelling import evaluate_models
    from stereometer.reports.exports import write_csv

    config = config_or_defaults(study)
    scorers = [config.scorer]
    scorers += [ScorerSettings(model=str(path.resolve())) for path in trained or []]
    for name in filter(None, encoder or []):
        place = str(Path(name).resolve()) if Path(name).is_dir() else name
        scorers.append(ScorerSettings(method="polar", model=place))
    write_csv(evaluate_models(data, scorers, folder=study, labels=labels).round(3), sys.stdout)
