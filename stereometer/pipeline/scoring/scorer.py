"""The one thing that a scorer does, and how settings choose one. Cheap to import."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.records import AXES, Score

SHIPPED_MODEL = Path(__file__).with_name("model")
GRAPH_FILE = "scorer.onnx"
TOKENIZER_FILE = "tokenizer.json"

# What a scorer gives a blank text.
NEUTRAL = Score((0.0,) * len(AXES), "trait")

# Every scorer reads this much of a text: about a hundred words.
MAX_TOKENS = 128
# Far more than that, so cutting here only spares the tokenizer.
_MAX_CHARACTERS = 4000


class Scorer(Protocol):
    def score(self, texts: Sequence[str]) -> list[Score]:
        """Place each masked statement on the plane."""


def load_scorer(settings: ScorerSettings, *, folder: Path, threads: int | None = None) -> Scorer:
    """Paths in the settings are relative to `folder`. By default, all cores are used."""
    if settings.method == "builtin":
        from stereometer.pipeline.scoring.builtin import BuiltinScorer

        return BuiltinScorer(_model_folder(settings, folder), threads=threads)

    from stereometer.pipeline.scoring.encoder import load_encoder
    from stereometer.pipeline.scoring.polar import PolarScorer
    from stereometer.pipeline.scoring.seeds import load_seeds, seed_sentences

    seeds = seed_sentences(load_seeds(settings, folder=folder))
    return PolarScorer(load_encoder(settings, folder=folder, threads=threads), seeds)


def scorer_identity(settings: ScorerSettings, *, folder: Path) -> str:
    """A name to cite, which changes with the weights, the encoder or the seeds. Loads no model."""
    if settings.method == "builtin":
        model = _model_folder(settings, folder)
        return f"builtin {_digest([model / GRAPH_FILE, model / TOKENIZER_FILE])}"

    from stereometer.pipeline.scoring.seeds import load_seeds

    seeds = hashlib.sha256(repr(load_seeds(settings, folder=folder)).encode()).hexdigest()[:12]
    if local := encoder_folder(settings, folder):
        suffixes = {".safetensors", ".bin", ".json", ".txt", ".model"}
        encoder = f"folder {_digest(sorted(p for p in local.rglob('*') if p.suffix in suffixes))}"
    else:
        encoder = settings.encoder + (f"@{settings.revision}" if settings.revision else "")
    return f"rotated POLAR with PLS on {encoder}, seeds {seeds}"


def encoder_folder(settings: ScorerSettings, folder: Path) -> Path | None:
    """Where the encoder is, unless its name is for the model hub."""
    path = folder / Path(settings.encoder).expanduser()
    return path if path.is_dir() else None


def readable(text: str) -> str:
    """The part of a text that a tokenizer gets. JSON can hold lone surrogates; it cannot."""
    return text.strip()[:_MAX_CHARACTERS].encode(errors="ignore").decode()


def _model_folder(settings: ScorerSettings, folder: Path) -> Path:
    model = folder / Path(settings.model).expanduser() if settings.model else SHIPPED_MODEL
    for name in (GRAPH_FILE, TOKENIZER_FILE):
        if not (model / name).is_file():
            raise StereometerError(
                f"The scorer's folder {model} has no {name}. Name a folder made by `stereometer "
                "model train`, or choose the method 'polar' for a sentence-transformers model."
            )
    return model


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
