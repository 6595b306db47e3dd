"""The one thing that a scorer does, and how settings choose one. Cheap to import."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from stereometer.config.scorer import ScorerSettings
from stereometer.pipeline.models import SCORER_FILES, digest, model_folder
from stereometer.pipeline.names import hide
from stereometer.records import Score

# Far more than any scorer reads, so cutting here only spares the tokenizer.
_MAX_CHARACTERS = 4000


class Scorer(Protocol):
    def score(self, texts: Sequence[str]) -> list[Score]:
        """Place each masked statement on the plane."""


class _Blind:
    """Keeps from a scorer every word that says who is meant."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def score(self, texts: Sequence[str]) -> list[Score]:
        return self._scorer.score([hide(readable(text)) for text in texts])


def load_scorer(settings: ScorerSettings, *, folder: Path, threads: int | None = None) -> Scorer:
    """Paths in the settings are relative to `folder`. By default, all cores are used."""
    return _Blind(_load(settings, folder, threads))


def _load(settings: ScorerSettings, folder: Path, threads: int | None) -> Scorer:
    if settings.method == "builtin":
        from stereometer.pipeline.scoring.builtin import BuiltinScorer

        model = model_folder(settings.model, SCORER_FILES, folder=folder)
        return BuiltinScorer(model, threads=threads)

    from stereometer.pipeline.scoring.encoder import load_encoder
    from stereometer.pipeline.scoring.polar import PolarScorer
    from stereometer.pipeline.scoring.seeds import load_seeds, seed_sentences

    seeds = seed_sentences(load_seeds(settings, folder=folder))
    return PolarScorer(load_encoder(settings, folder=folder, threads=threads), seeds)


def scorer_identity(settings: ScorerSettings, *, folder: Path) -> str:
    """A name to cite, which changes with the weights, the encoder or the seeds. Loads no model."""
    if settings.method == "builtin":
        model = model_folder(settings.model, SCORER_FILES, folder=folder)
        return f"builtin {digest(model / name for name in SCORER_FILES)}"

    from stereometer.pipeline.scoring.seeds import load_seeds

    seeds = hashlib.sha256(repr(load_seeds(settings, folder=folder)).encode()).hexdigest()[:12]
    if local := settings.encoder_folder(folder):
        suffixes = {".safetensors", ".bin", ".json", ".txt", ".model"}
        encoder = f"folder {digest(sorted(p for p in local.rglob('*') if p.suffix in suffixes))}"
    else:
        encoder = settings.encoder + (f"@{settings.revision}" if settings.revision else "")
    return f"rotated POLAR with PLS on {encoder}, seeds {seeds}"


def readable(text: str) -> str:
    """The part of a text that a tokenizer gets. JSON can hold lone surrogates; it cannot."""
    return text.strip()[:_MAX_CHARACTERS].encode(errors="ignore").decode()
