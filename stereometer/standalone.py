"""The calls that need no study. Each imports its job, so that a quick one never waits for a model.

Where one is given a `study`, it reads only that study's study.toml.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from stereometer import arguments
from stereometer.arguments import Place, optional
from stereometer.errors import UsageError, warn_caller
from stereometer.progress import OnProgress
from stereometer.records import Pattern

if TYPE_CHECKING:
    import pandas as pd

    from stereometer.config.schema import Config
    from stereometer.results import Inspection
    from stereometer.study import Study


def score(
    texts: Iterable[str] | pd.DataFrame | Place,
    *,
    study: Study | Place | None = None,
    column: str | None = None,
    target: str | None = None,
    target_column: str | None = None,
    by: str | Iterable[str] = (),
    author: str | None = None,
) -> pd.DataFrame:
    """Score sentences, with group terms masked: text, warmth, competence, aspect.

    Without a study, the default groups and the built-in scorer are used. The scores of a Series
    keep its index, so that they line up with it.

    With a `column`, `texts` is a DataFrame or a table's file. It comes back with each row's
    warmth, competence, sentences and aspect or, with `by`, as the means of each condition.
    """
    import pandas as pd

    from stereometer.jobs import scoring

    config, folder = _settings(study)
    conditions = arguments.texts("by", by)
    warnings: list[str] = []
    if column is not None:
        from stereometer.jobs.table_scoring import score_table

        if not isinstance(texts, pd.DataFrame | str | os.PathLike):
            raise arguments.wrong("texts", texts, "a DataFrame or a path, since `column` is given")
        scores, warnings = score_table(
            texts if isinstance(texts, pd.DataFrame) else arguments.path("texts", texts),
            arguments.text("column", column),
            target=optional(arguments.text, "target", target),
            target_column=optional(arguments.text, "target_column", target_column),
            by=conditions,
            author=optional(arguments.text, "author", author),
            config=config,
            folder=folder,
        )
    elif conditions or (target, target_column, author) != (None, None, None):
        raise UsageError("`target`, `target_column`, `by` and `author` need a table's `column`.")
    elif isinstance(texts, pd.DataFrame):
        raise arguments.wrong("texts", texts, 'texts. Pass one column, or name it: column="text"')
    else:
        listed = arguments.texts("texts", texts)
        scores = scoring.score(listed, config=config, folder=folder, warn=warnings.append)
    warn_caller(warnings)
    return scores.set_axis(texts.index) if isinstance(texts, pd.Series) else scores


def score_file(file: Place, *, study: Study | Place | None = None) -> Iterator[pd.DataFrame]:
    """`score` for each line of a file, or of standard input if it is "-", a table at a time."""
    from stereometer.jobs.scoring import score_lines

    config, folder = _settings(study)
    path = arguments.path("file", file)
    return score_lines(path, config=config, folder=folder, warn=lambda each: warn_caller([each]))


def extract(
    texts: Iterable[str], *, study: Study | Place | None = None, pattern: str | None = None
) -> pd.DataFrame:
    """The filter's decision on each candidate in some posts. A `pattern` holds for every group."""
    from stereometer.jobs import extracting

    config, folder = _filtering(study, pattern)
    return extracting.extract(arguments.texts("texts", texts), config=config, folder=folder)


def extract_file(
    file: Place, *, study: Study | Place | None = None, pattern: str | None = None
) -> Iterator[pd.DataFrame]:
    """`extract` for each line of a file, or of standard input if it is "-", a table at a time."""
    from stereometer.jobs.extracting import extract_chunks
    from stereometer.jobs.lines import line_chunks

    config, folder = _filtering(study, pattern)
    return extract_chunks(line_chunks(arguments.path("file", file)), config=config, folder=folder)


def inspect(
    file: Place,
    *,
    mapping: Mapping[str, str] | None = None,
    date_order: str | None = None,
    keep: str | Iterable[str] | Mapping[str, str] | None = None,
    zone: str | None = None,
    each_post: Callable[[dict[str, Any]], object] | None = None,
    progress: OnProgress | None = None,
) -> Inspection:
    """Say what an archive holds. `each_post` is given every post as found, with its author."""
    from stereometer.collector.archives.options import ReadOptions
    from stereometer.jobs import inspecting

    options = ReadOptions.checked(
        mapping=arguments.mapping(mapping),
        date_order=optional(arguments.text, "date_order", date_order),
        keep=arguments.keep(keep),
        zone=optional(arguments.text, "zone", zone),
    )
    path, progress = arguments.path("file", file), arguments.progress(progress)
    found, warnings = inspecting.inspect(path, options, each_post=each_post, progress=progress)
    warn_caller(warnings)
    return found


def likely_yield(
    *files: Place | Iterable[Place],
    groups: Mapping[str, Sequence[str]] | None = None,
    sample: int = 1_200,
    seed: int = 0,
    mapping: Mapping[str, str] | None = None,
    date_order: str | None = None,
    zone: str | None = None,
    progress: OnProgress | None = None,
) -> pd.DataFrame:
    """Estimate each group's voices under each pattern and period, from about `sample` posts."""
    from stereometer.collector.archives.options import ReadOptions
    from stereometer.config.writing import new_config
    from stereometer.jobs import yields

    groups = arguments.keyed("groups", groups, example='{"nurses": ["nurses", "midwives"]}')
    found, warnings = yields.likely_yield(
        arguments.paths("files", files),
        ReadOptions.checked(**arguments.reading(mapping=mapping, date_order=date_order, zone=zone)),
        config=new_config(period="week", pattern="general", groups=groups, sources=()),
        sample=arguments.number("sample", sample, range(30, 10**7 + 1)),
        seed=arguments.number("seed", seed),
        progress=arguments.progress(progress),
    )
    warn_caller(warnings)
    return found


def discover(
    *files: Place | Iterable[Place],
    study: Study | Place | None = None,
    sample: int = 3_500,
    seed: int = 0,
    mapping: Mapping[str, str] | None = None,
    date_order: str | None = None,
    progress: OnProgress | None = None,
) -> pd.DataFrame:
    """Rank the kinds of people that archives generalise about, reading about `sample` mentions.

    With a study, `group` suggests where each term belongs, and `listed` says if it is there.
    """
    from stereometer.collector.archives.options import ReadOptions
    from stereometer.jobs import discovering

    config, folder = _settings(study)
    found, warnings = discovering.discover(
        arguments.paths("files", files),
        ReadOptions.checked(
            mapping=arguments.mapping(mapping),
            date_order=optional(arguments.text, "date_order", date_order),
        ),
        config=config,
        folder=folder,
        suggest=study is not None,
        sample=arguments.number("sample", sample, range(100, 10**7 + 1)),
        seed=arguments.number("seed", seed),
        progress=arguments.progress(progress),
    )
    warn_caller(warnings)
    return found


def train_model(
    folder: Place,
    *,
    data: Place | None = None,
    only: str | None = None,
    withhold: Place | None = None,
    progress: OnProgress | None = None,
) -> None:
    """Rebuild the reader and the scorer in a folder, or carry on with training begun there."""
    from stereometer.tables.sheets import read_words
    from stereometer.training.jobs import train_models

    words = optional(arguments.path, "withhold", withhold)
    train_models(
        arguments.path("folder", folder),
        data=optional(arguments.path, "data", data),
        only=optional(arguments.text, "only", only),
        withhold=read_words(words, megabytes=1) if words else [],
        progress=arguments.steps(progress),
    )


def evaluate_models(
    data: Place,
    *,
    study: Study | Place | None = None,
    models: Iterable[Place] | None = None,
    encoders: Iterable[str] = (),
    labels: Place = "benchmarks/labels/statements.csv",
) -> pd.DataFrame:
    """Measure the study's scorer, any trained `models`, and the paper's method on `encoders`."""
    from stereometer.config.scorer import ScorerSettings
    from stereometer.training import jobs

    config, folder = _settings(study)
    trained = arguments.paths("models", (models,)) if models else []
    scorers = [config.scorer, *(ScorerSettings(model=str(path.resolve())) for path in trained)]
    for name in filter(None, arguments.texts("encoders", encoders)):
        place = str(Path(name).resolve()) if Path(name).is_dir() else name
        scorers.append(ScorerSettings(method="polar", model=place))
    data, labels = arguments.path("data", data), arguments.path("labels", labels)
    return jobs.evaluate_models(data, scorers, folder=folder, labels=labels)


def _settings(study: object) -> tuple[Config, Path]:
    """With the folder that their paths start from."""
    from stereometer.config.reading import default_config, read_config

    if study is None:
        return default_config(), Path()
    if not isinstance(place := getattr(study, "path", study), str | os.PathLike):
        raise arguments.wrong("study", study, 'a Study, like Study("my-study"), or its folder')
    folder = arguments.path("study", place)
    return read_config(folder), folder


def _filtering(study: object, pattern: str | None) -> tuple[Config, Path]:
    config, folder = _settings(study)
    if pattern is None:
        return config, folder
    if (name := arguments.text("pattern", pattern).lower()) not in get_args(Pattern):
        known = ", ".join(get_args(Pattern))
        raise UsageError(f"There is no pattern {pattern!r}. Choose from: {known}.")
    groups = {key: each.model_copy(update={"pattern": name}) for key, each in config.groups.items()}
    return config.model_copy(update={"groups": groups}), folder
