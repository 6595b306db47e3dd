"""Fetch spaCy's English model. Its own downloader needs pip, which uv and pipx leave out."""

import io
import logging
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from pathlib import Path

from filelock import FileLock

from stereometer.errors import StereometerError

RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_SILENCE_SECONDS = 60
_MAMBA_SECONDS = 600

log = logging.getLogger(__name__)


class _RouteError(Exception):
    """Why one way of getting the model failed."""


def fetch_parser(name: str, version: str, folder: Path) -> None:
    """Put the pipeline in `folder`, unless another process does so first."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                _fetch(name, version, folder)
    except OSError as error:
        raise StereometerError(
            f"spaCy's English model cannot be saved in {folder.parent}: {error.strerror or error}. "
            f"Make that a folder that you can write to, or copy {folder.name} from another "
            "machine and name its folder as filter.parser in study.toml."
        ) from None


def _fetch(name: str, version: str, folder: Path) -> None:
    log.warning("Fetching spaCy's English model (12 MB) into %s. This happens once.", folder)
    problems = []
    for route in (_from_conda_forge, _from_releases) if _mamba() else (_from_releases,):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            target = Path(scratch) / "model"
            try:
                route(name, version, target)
            except _RouteError as error:
                problems.append(str(error))
                continue
            if config := next(target.rglob(f"{name}-{version}/config.cfg"), None):
                # A rename, so that no process ever sees half a model.
                config.parent.rename(folder)
                return
            problems.append("The download held no such model.")
    causes = "\n".join(problems)
    raise StereometerError(
        f"spaCy's English model could not be fetched.\n{causes}\nTry again, or copy {folder.name} "
        "from another machine and name its folder as filter.parser in study.toml."
    )


def _mamba() -> str:
    return shutil.which("micromamba") or shutil.which("mamba") or ""


def _from_conda_forge(name: str, version: str, target: Path) -> None:
    command = [_mamba(), "create", "--yes", "--prefix", str(target), "--channel", "conda-forge"]
    command += ["--no-deps", f"spacy-model-{name}={version}"]
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_MAMBA_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise _RouteError(f"{command[0]}: no answer in {_MAMBA_SECONDS} s.") from None
    except OSError as error:
        raise _RouteError(f"{command[0]}: {error.strerror}.") from None
    if result.returncode:
        last_line = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise _RouteError(f"{command[0]}: {last_line[:200] or f'exit code {result.returncode}'}")


def _from_releases(name: str, version: str, target: Path) -> None:
    # Unlike urllib, it has certificates in python.org's Python for macOS. Few runs need it.
    import requests

    url = f"{RELEASES}/{name}-{version}/{name}-{version}-py3-none-any.whl"
    try:
        response = requests.get(url, timeout=_SILENCE_SECONDS)
    except OSError as error:
        raise _RouteError(f"{url}: {_first_cause(error)}. Check the network.") from None
    if not response.ok:
        raise _RouteError(f"{url}: The server or a proxy answered {response.status_code}.")
    try:
        with zipfile.ZipFile(io.BytesIO(response.content)) as wheel:
            wheel.extractall(target)
    except (zipfile.BadZipFile, zlib.error):
        raise _RouteError(
            f"{url}: The answer is not a whole zip file. The network may want you to log in."
        ) from None


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.__context__) if error.__context__ else error
