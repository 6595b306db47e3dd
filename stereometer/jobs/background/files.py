"""The archives within a study's reach: those in its folder, and uploads that wait to be read.

A file is named by its path from the folder, with forward slashes.
"""

import re
import secrets
import shutil
import time
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.layout import REPORTS_NAME, UPLOADS_NAME, own_files

UPLOAD_LIMIT = 10**9
_BLOCK = 2**20
_NAME_BYTES = 200
_UPLOAD = re.compile(rf"{re.escape(UPLOADS_NAME)}/[0-9a-f]{{16}}/[^/.][^/]*")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)")
# No upload's own name starts with a dot.
_PARTIAL = ".partial"
# A part that has not grown for this long was left by a kill.
_STALLED_SECONDS = 3600


@dataclass(frozen=True)
class File:
    path: str
    # None for a folder.
    size: int | None

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def uploaded(self) -> bool:
        return is_upload(self.path)


def is_upload(file: str) -> bool:
    return bool(_UPLOAD.fullmatch(file))


def locate(folder: Path, file: str) -> Path:
    """A link that the folder's owner put there is followed, but not to the study's own files."""
    parts = PurePosixPath(file).parts
    is_plain = PureWindowsPath(file).parts == parts and not file.startswith("/")
    is_open = is_upload(file) or not any(part.startswith(".") for part in parts)
    with suppress(OSError, ValueError, RuntimeError):
        path = folder / file
        if is_plain and is_open and path.exists() and not _is_own(path, _own(folder)):
            return path
    if is_upload(file):
        raise StereometerError(f"The uploaded copy of {parts[-1]} is gone. Upload the file again.")
    raise StereometerError(f"There is no file {file} in this folder. Choose another.")


def listing(folder: Path, under: str) -> list[File]:
    """Folders, then files, each by name. The top folder's starts with the uploads."""
    found, own = [], _own(folder)
    if not (place := locate(folder, under)).is_dir():
        raise StereometerError(f"{under} is not a folder.")
    for path in place.iterdir():
        # A name that is not valid Unicode cannot be put in a page.
        if path.name.startswith(".") or not path.name.isprintable():
            continue
        with suppress(OSError, RuntimeError):
            if (path.is_dir() or path.is_file()) and not _is_own(path, own):
                found.append(described(folder, path))
    found.sort(key=lambda each: (each.size is not None, each.name.casefold()))
    return found if under else _uploads(folder) + found


def described(folder: Path, path: Path) -> File:
    return File(path.relative_to(folder).as_posix(), None if path.is_dir() else path.stat().st_size)


def receive(folder: Path, name: str, stream: IO[bytes], size: int) -> File:
    """Each upload has a new folder, so that no name can meet another file."""
    if size > UPLOAD_LIMIT:
        raise UsageError(
            f"That file is over the limit of {UPLOAD_LIMIT / 10**9:g} GB for an upload. Put it in "
            f"{folder}, and choose it there."
        )
    if size <= 0:
        raise UsageError("That file is empty. Choose another.")
    if size > shutil.disk_usage(folder).free:
        raise StereometerError(f"The disk of {folder} has no room for that file. Free some first.")
    home = folder / UPLOADS_NAME / secrets.token_hex(8)
    home.mkdir(mode=0o700, parents=True)
    try:
        with (home / _PARTIAL).open("xb") as file:
            while file.tell() < size and (block := stream.read(min(_BLOCK, size - file.tell()))):
                file.write(block)
            if file.tell() < size:
                raise StereometerError("The upload broke off, and was not kept. Try it again.")
        return described(folder, (home / _PARTIAL).rename(home / safe_name(name)))
    except BaseException:
        shutil.rmtree(home, ignore_errors=True)
        raise


def discard(folder: Path, file: str) -> None:
    if not is_upload(file):
        raise UsageError(f"{file} is not an upload, and only those are deleted from here.")
    with suppress(FileNotFoundError):
        shutil.rmtree(folder / PurePosixPath(file).parent)


def safe_name(name: str) -> str:
    """The last part of a name, as every system can store it."""
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", name))[-1]
    plain = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in last)
    short = plain.encode()[-_NAME_BYTES:].decode(errors="ignore").strip(". ")
    return f"_{short}" if _DEVICE.match(short) else short or "upload"


def _uploads(folder: Path) -> list[File]:
    found = []
    for path in (folder / UPLOADS_NAME).glob("*/*"):
        with suppress(OSError):
            if path.name != _PARTIAL:
                found.append((-path.stat().st_mtime, path.name, described(folder, path)))
            elif time.time() - path.stat().st_mtime > _STALLED_SECONDS:
                shutil.rmtree(path.parent)
    return [file for *_, file in sorted(found, key=lambda each: each[:2])]


def _own(folder: Path) -> list[Path]:
    return [*own_files(folder), (folder / REPORTS_NAME).resolve()]


def _is_own(path: Path, own: list[Path]) -> bool:
    return any(map(path.resolve().is_relative_to, own))
