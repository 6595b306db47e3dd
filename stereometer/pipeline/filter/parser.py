"""Find and load the spaCy pipeline. Only `load_parser` pays for importing spaCy."""

import importlib.util
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from stereometer.errors import StereometerError
from stereometer.pipeline.filter.parser_download import fetch_parser

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_PARSER = "en_core_web_sm"
_VERSION = "3.8.0"
# The rules read Penn Treebank tags and dependencies, and nothing that these add.
_UNUSED = ("ner", "lemmatizer", "attribute_ruler", "senter")


def ensure_parser(name: str) -> Path:
    """The pipeline's folder. The default pipeline is fetched if this machine lacks it."""
    if name != DEFAULT_PARSER and Path(name).expanduser().is_dir():
        return _data_folder(Path(name).expanduser())
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    if spec and spec.origin:
        return _data_folder(Path(spec.origin).parent)
    if name != DEFAULT_PARSER:
        raise StereometerError(
            f"filter.parser = {name!r}: That is neither a folder nor an installed spaCy pipeline. "
            f"Correct it, or run: python -m spacy download {name}"
        )
    folder = user_cache_path("stereometer") / f"{name}-{_VERSION}"
    if not folder.is_dir():
        fetch_parser(name, _VERSION, folder)
    return folder


def parser_identity(name: str) -> str:
    """The pipeline's own name and version, such as "en_core_web_sm 3.8.0"."""
    path = ensure_parser(name) / "meta.json"
    try:
        meta = json.loads(path.read_bytes())
        return f"{meta['lang']}_{meta['name']} {meta['version']}"
    except (OSError, ValueError, KeyError) as error:
        raise _damaged(path.parent, error) from None


@cache
def load_parser(name: str) -> "Language":
    folder = ensure_parser(name)
    with _without_torch() if name == DEFAULT_PARSER else nullcontext():
        import spacy

    try:
        nlp = spacy.load(folder, exclude=_UNUSED)
    except (OSError, ValueError) as error:
        raise _damaged(folder, error) from None
    if nlp.lang != "en" or not {"tagger", "parser"} <= set(nlp.pipe_names):
        raise StereometerError(
            f"filter.parser = {name!r}: The filter needs an English pipeline with a tagger and a "
            f"parser, such as {DEFAULT_PARSER}."
        )
    return nlp


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy imports PyTorch wherever it is installed, which costs each worker 2 s and 200 MB."""
    if "torch" in sys.modules:
        yield
        return
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["torch"]


def _damaged(folder: Path, error: Exception) -> StereometerError:
    return StereometerError(
        f"The spaCy pipeline in {folder} cannot be read: {error}. Install it again. If it is "
        "Stereometer's own copy, delete that folder and it will be fetched again."
    )


def _data_folder(folder: Path) -> Path:
    """A packaged pipeline keeps its data one level down, in a folder named for its version."""
    for config in (folder / "config.cfg", *sorted(folder.glob("*/config.cfg"))):
        if config.is_file():
            return config.parent
    raise StereometerError(
        f"filter.parser: {folder} is not a spaCy pipeline, as it has no config.cfg. Name a "
        f"pipeline's folder, or {DEFAULT_PARSER}."
    )
