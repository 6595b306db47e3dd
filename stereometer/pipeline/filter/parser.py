"""Find, fetch and load the spaCy pipeline. Only `load_parser` pays for importing spaCy."""

import importlib.util
import json
import logging
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from stereometer.errors import StereometerError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_PARSER = "en_core_web_sm"
_VERSION = "3.8.0"
_FETCH_SECONDS = 600
# The rules read Penn Treebank tags and dependencies, and nothing that these add.
_UNUSED = ("ner", "lemmatizer", "attribute_ruler", "senter")

log = logging.getLogger(__name__)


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
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                _fetch(folder)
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


def _fetch(folder: Path) -> None:
    log.warning("Fetching spaCy's English model (12 MB) into %s. This happens once.", folder)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        target = Path(scratch) / "model"
        for command in _fetch_commands(target):
            problem = _run(command)
            if not problem and (config := next(target.rglob(f"{folder.name}/config.cfg"), None)):
                # A rename, so that no process ever sees half a model.
                config.parent.rename(folder)
                return
            shutil.rmtree(target, ignore_errors=True)
    raise StereometerError(
        f"spaCy's English model could not be fetched ({problem}). Check the network, or copy "
        f"{folder.name} from another machine and name its folder as filter.parser in study.toml."
    )


def _fetch_commands(target: Path) -> list[list[str]]:
    download = [sys.executable, "-m", "spacy", "download", f"{DEFAULT_PARSER}-{_VERSION}"]
    commands = [[*download, "--direct", "--no-deps", "--target", str(target)]]
    if mamba := shutil.which("micromamba") or shutil.which("mamba"):
        package = f"spacy-model-{DEFAULT_PARSER}={_VERSION}"
        create = [mamba, "create", "--yes", "--prefix", str(target)]
        commands.insert(0, [*create, "--channel", "conda-forge", "--no-deps", package])
    return commands


def _run(command: list[str]) -> str:
    """What went wrong, or nothing."""
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_FETCH_SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {_FETCH_SECONDS} s"
    if result.returncode == 0:
        return ""
    last_line = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return last_line[:200] or f"exit code {result.returncode}"
