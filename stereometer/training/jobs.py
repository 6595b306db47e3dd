"""Rebuild the built-in models, or measure a scorer. PyTorch loads only once it is needed."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import pandas as pd

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError, UsageError, require_extra, warn_caller
from stereometer.pipeline.models import SCORER_FILE


def train_models(
    folder: Path,
    *,
    data: Path | None,
    only: str | None,
    withhold: Collection[str],
    progress: Callable[[str, int, int], None],
) -> None:
    """No text with a word of `withhold` teaches the scorer."""
    if only not in {None, "scorer"}:
        raise UsageError(f"--only takes 'scorer', not {only!r}.")
    for module in ("transformers", "onnx"):
        require_extra(module, extra="encoders", purpose="Training")
    if (folder / SCORER_FILE).exists():
        raise StereometerError(
            f"{folder} already holds a scorer, which a study may depend on. Choose another folder."
        )
    if data is None:
        warn_caller(
            [
                "Without --data there are no real posts, so only the scorer is built, and only "
                "from generated sentences."
            ]
        )
    # First, so that a folder that cannot be written is found before the work is done.
    folder.mkdir(parents=True, exist_ok=True)

    from stereometer.training.building import build

    build(
        folder,
        data,
        with_reader=data is not None and only is None,
        withhold=withhold,
        progress=progress,
    )


def evaluate_models(
    data: Path, scorers: Iterable[ScorerSettings], *, folder: Path, labels: Path
) -> pd.DataFrame:
    """Columns: scorer, measure, value, cases, and a 95% interval, low and high, for each ρ."""
    from stereometer.training.evaluation import Benchmark

    benchmark = Benchmark(data, labels=labels)
    frames = [benchmark.measure(settings, folder=folder) for settings in scorers]
    return pd.concat(frames, ignore_index=True)
