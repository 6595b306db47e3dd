"""Where the built-in models' files are, and the names that they go by. Cheap to import."""

import hashlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from stereometer.errors import StereometerError

SHIPPED = Path(__file__).with_name("weights")
TOKENIZER_FILE = "tokenizer.json"
SCORER_FILE, SCREEN_FILE = "scorer.onnx", "screen.onnx"
# The reader's first layers, and the rest.
READER_FILE, DEEPER_FILE = "reader.onnx", "reader-deeper.onnx"
SCORER_FILES = (SCORER_FILE, TOKENIZER_FILE)
READER_FILES = (READER_FILE, DEEPER_FILE, SCREEN_FILE, TOKENIZER_FILE)

# No model reads more of a text than this: about a hundred words.
MAX_TOKENS = 128

_OTHER_SCORERS = " For a sentence-transformers model, choose the method 'polar'."

_Loaded = TypeVar("_Loaded")


def model_folder(setting: str | None, files: Iterable[str], *, folder: Path) -> Path:
    """The shipped folder, or the one that a setting names, relative to the study's."""
    model = folder / Path(setting).expanduser() if setting else SHIPPED
    for name in files:
        if not (model / name).is_file():
            raise StereometerError(
                f"The model's folder {model} has no {name}. Name a folder made by `stereometer "
                "model train`." + (_OTHER_SCORERS if name == SCORER_FILE else "")
            )
    return model


def once_for_each_file(load: Callable[[Path], _Loaded]) -> Callable[[Path], _Loaded]:
    """Keeps what was made of the last few files, until they change."""
    cached = lru_cache(maxsize=6)(lambda path, _version: load(path))

    def loaded(path: Path) -> _Loaded:
        stat = path.stat()
        return cached(path.resolve(), (stat.st_mtime_ns, stat.st_size))

    return loaded


@once_for_each_file
def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(_checksum, paths))).hexdigest()[:12]
