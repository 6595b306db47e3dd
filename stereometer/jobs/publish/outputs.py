"""Where a command may write: never over a study's own files, nor unasked over a person's."""

import logging
import os
from functools import cache
from pathlib import Path

from stereometer.config.reading import CONFIG_NAME
from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.layout import REPORTS_NAME, own_files
from stereometer.reports import ownership
from stereometer.storage.files import can_write

log = logging.getLogger(__name__)


def destination(folder: StudyFolder, output: Path | None, *, usual: Path) -> Path:
    """Where a file goes that has a `usual` place in `reports/`. -o may name that place too."""
    if output is None or _entry(output) == _entry(usual):
        require_writable(usual.parent)
        if output is None and ownership.is_taken(usual):
            raise StereometerError(
                f"{usual} is a file that this study does not manage, so it was left alone. Move "
                "it, or name another file with -o."
            )
        return usual
    check_output(folder, output)
    return output


def is_free(path: Path) -> bool:
    """Whether a page may go to its usual place. A person's file there is warned of, once."""
    if taken := ownership.is_taken(path):
        _say_once(path, path.lstat().st_mtime_ns)
    return not taken


def require_writable(reports: Path) -> None:
    if not can_write(reports):
        raise StereometerError(f"{reports} is read-only. Name a file elsewhere, with -o FILE.")


def check_output(folder: StudyFolder, output: Path) -> None:
    """Refuse a path that leads, by any link, to a file that this study or another manages."""
    places = {_entry(output), _real(output)}
    above = {each for place in places for each in place.parents}
    studies = {each for each in above if (each / CONFIG_NAME).is_file()}
    for study in studies | {folder.path}:
        if _is_managed(study, places, folder.config.period if study == folder.path else None):
            raise UsageError(
                f"-o {output}: The study in {study} keeps a file of its own there. Choose another "
                "name."
            )


def check_private_output(output: Path) -> None:
    if (head := ownership.read_head(output)) and not head.private:
        raise UsageError(
            f"-o {output}: That is a public page, and a private one quotes posts. Choose another "
            "name."
        )


@cache
def _say_once(path: Path, _changed: int) -> None:
    log.warning(
        "%s is a file that this study does not manage, so it was left alone. Move it, and the "
        "study will write its own page there.",
        path,
    )


def _is_managed(study: Path, places: set[Path], kind: str | None) -> bool:
    own, reports = own_files(study), study / REPORTS_NAME
    homes = [_real(reports), _real(reports / ownership.PRIVATE_NAME)]
    pages = [
        page
        for home in homes
        for page in home.glob("*")
        if ownership.is_reserved(page.name, kind) and not page.is_symlink()
    ]
    return any(
        any(map(place.is_relative_to, own))
        or (ownership.is_reserved(place.name, kind) and _is_among(place.parent, homes))
        or _is_among(place, own + pages)
        for place in places
    )


def _is_among(path: Path, others: list[Path]) -> bool:
    """Also by a hard link, or by other capitals on a disk that ignores them."""
    return any(
        path == other or (path.exists() and other.exists() and path.samefile(other))
        for other in others
    )


def _entry(path: Path) -> Path:
    """The name itself, even if it is a link."""
    return _real(path.parent) / path.name


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
