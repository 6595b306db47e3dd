"""Rebuilding the built-in scorer, and measuring any scorer."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError, require_extra
from stereometer.pipeline.scoring.scorer import GRAPH_FILE, SHIPPED_MODEL

_NOTICE = "NOTICE.txt"


def train_model(
    output: Path, *, withhold: Iterable[str] = (), progress: Callable[[int, int], None]
) -> None:
    """Fine-tune a scorer into a new folder. No text with a word of `withhold` is trained on."""
    for module in ("sentence_transformers", "onnx"):
        require_extra(module, extra="encoders", purpose="Training")
    if (output / GRAPH_FILE).exists():
        raise StereometerError(
            f"{output} already holds a scorer, which a study may depend on. Choose another folder."
        )
    # First, so that a folder that cannot be written is found before the work is done.
    output.mkdir(parents=True, exist_ok=True)
    (output / _NOTICE).write_bytes((SHIPPED_MODEL / _NOTICE).read_bytes())

    from stereometer.pipeline.training.base_model import load_student
    from stereometer.pipeline.training.composition import Composer
    from stereometer.pipeline.training.examples import avoiding, load_corpus
    from stereometer.pipeline.training.export import export
    from stereometer.pipeline.training.fitting import Recipe, fit

    recipe = Recipe()
    composer = Composer(load_corpus(), allowed=avoiding(withhold), seed=recipe.seed)
    student = load_student(layers=recipe.layers, dropout=recipe.dropout)
    fit(student, composer, recipe, progress)
    export(student, output)


def evaluate_models(
    data: Path, scorers: Iterable[ScorerSettings], *, folder: Path, labels: Path
) -> pd.DataFrame:
    """Columns: scorer, measure, value, cases, and a 95% interval, low and high, for each ρ."""
    from stereometer.pipeline.training.evaluation import Benchmark

    benchmark = Benchmark(data, labels=labels)
    frames = [benchmark.measure(settings, folder=folder) for settings in scorers]
    return pd.concat(frames, ignore_index=True)
