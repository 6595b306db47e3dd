"""Download a HistWords archive, resuming where an earlier attempt stopped.

pooch would start an interrupted download again, and an archive can be 1.6 GB.
"""

import http.client
import re
import time
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

from stereometer.errors import StereometerError
from stereometer.progress import OnProgress, Progress

CORPORA = ("eng-all", "eng-fiction-all", "coha-word")

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 2**18
# The waits before each new attempt, for as long as none gets any further.
_RETRY_SECONDS = (0.1, 1, 3)
_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


def download(corpus: str, *, base_url: str, folder: Path, progress: OnProgress) -> Path:
    """The archive's path in `folder`. One that is already there is not fetched again."""
    path = folder / f"{corpus}_sgns.zip"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    url = f"{base_url.rstrip('/')}/{path.name}"
    part, version = path.with_suffix(".zip.part"), path.with_suffix(".zip.version")
    _fetch_with_retries(url, part, version, progress)
    version.unlink()
    if not zipfile.is_zipfile(part):
        part.unlink()
        raise StereometerError(
            f"{url} did not give a zip file. Check `url` under [history] in study.toml, or "
            "download the archive in a browser and import it by its path."
        )
    return part.replace(path)


def _fetch_with_retries(url: str, part: Path, version: Path, progress: OnProgress) -> None:
    waits, furthest = iter(_RETRY_SECONDS), _size(part)
    while True:
        try:
            return _fetch(url, part, version, progress)
        except urllib.error.HTTPError as error:
            cause = f"the server answered {error.code}"
            if error.code == http.HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                part.unlink(missing_ok=True)
            elif error.code < 500:
                waits = iter(())
        except (
            urllib.error.URLError,
            http.client.HTTPException,
            ConnectionError,
            TimeoutError,
        ) as error:
            cause = str(getattr(error, "reason", error))
        if _size(part) > furthest:
            waits, furthest = iter(_RETRY_SECONDS), _size(part)
        if (wait := next(waits, None)) is None:
            raise StereometerError(
                f"Could not download {url}: {cause}. Check the connection, and `url` under "
                f"[history] in study.toml. The same command resumes from byte {_size(part):,}."
            )
        time.sleep(wait)


def _fetch(url: str, part: Path, version: Path, progress: OnProgress) -> None:
    headers = {}
    if done := _size(part):
        headers["Range"] = f"bytes={done}-"
        # If the file has changed since, the server sends all of the new one.
        if version.exists() and (known := version.read_text(encoding="latin-1")):
            headers["If-Range"] = known
    request = urllib.request.Request(url, headers=headers)
    with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
        if span := _RANGE.fullmatch(response.headers.get("Content-Range", "")):
            if int(span[1]) != done:
                part.unlink(missing_ok=True)
                raise http.client.HTTPException("the server sent the wrong part of the file")
            total = int(span[2])
        else:
            done, total = 0, response.length
        with part.open("ab" if done else "wb") as file:
            known = response.headers.get("Last-Modified") or response.headers.get("ETag", "")
            version.write_text(known, encoding="latin-1")
            while block := response.read1(_BLOCK_BYTES):
                done += file.write(block)
                progress(Progress("Downloading", done, total))
    if total is not None and done < total:
        raise http.client.HTTPException("the connection closed early")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
