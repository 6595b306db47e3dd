"""Where the built-in models' files are, and the names that they go by. Cheap to import."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from stereometer.errors import StereometerError

SHIPPED = Path(__file__).with_name("weights")
TOKENIZER_FILE = "tokenizer.json"
SCORER_FILE, READER_FILE, SCREEN_FILE = "scorer.onnx", "reader.onnx", "screen.onnx"
SCORER_FILES = (SCORER_FILE, TOKENIZER_FILE)
READER_FILES = (READER_FILE, SCREEN_FILE, TOKENIZER_FILE)

# No model reads more of a text than this: about a hundred words.
MAX_TOKENS = 128


def model_folder(setting: str | None, files: Iterable[str], *, folder: Path) -> Path:
    """The shipped folder, or the one that a setting names, relative to the study's."""
    model = folder / Path(setting).expanduser() if setting else SHIPPED
    for name in files:
        if not (model / name).is_file():
            raise StereometerError(
                f"The model's folder {model} has no {name}. Name a folder made by `stereometer "
                "model train`. For a sentence-transformers model, choose the method 'polar'."
            )
    return model


def digest(paths: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:12]
