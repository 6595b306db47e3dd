"""Tell the files that a study keeps in `reports/` from any that a person has put there.

A file is ours only if it has one of our names and says that we wrote it under that name.
"""

import html
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stereometer.errors import UsageError
from stereometer.periods import Period

INDEX_NAME = "index.html"
HISTORY_NAME = "history.html"
SUPPLEMENT_NAME = "supplement.zip"
PRIVATE_NAME = "private"
# Before the name of the page that it stands for.
BRIEF_PREFIX = "brief-"
# The stamp of a page that is written afresh whenever it is asked for, as with -o.
ALWAYS = "always"
# That of a period's own page, which the study keeps up to date. Earlier releases put a digest.
PERIOD = "period"

# These two have no stamp. Pages that earlier releases wrote are known by the same titles.
_TITLES = {INDEX_NAME: "All reports", HISTORY_NAME: "Historical baselines"}
_DAYS = r"\d{4}-\d\d-\d\d_\d{4}-\d\d-\d\d"
_ON_REQUEST = re.compile(rf"(range|(?:compare|by|where)-[\w-]+)-({_DAYS}|all)\.html")
_TITLE = re.compile(r"<title>(.*?) · Stereometer</title>", re.DOTALL)
_STAMP = re.compile(r'<meta name="stamp" content="(\w+)">')
_PRIVATE = '<meta name="robots" content="noindex">'
_HEAD_BYTES = 4096


class Head(NamedTuple):
    """What a page says of itself. Only a public report has a stamp."""

    stamp: str | None
    title: str
    private: bool


def read_head(path: Path) -> Head | None:
    """None for anything but a page that Stereometer made."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                text = stream.read(_HEAD_BYTES).decode(errors="replace")
            if title := _TITLE.search(text):
                stamp = _STAMP.search(text)
                return Head(stamp[1] if stamp else None, html.unescape(title[1]), _PRIVATE in text)
    return None


def is_reserved(name: str, kind: str | None) -> bool:
    """Whether a study by this `kind` of period, or by any if None, may write such a file."""
    name = name.lower()
    fixed = name in (*_TITLES, SUPPLEMENT_NAME)
    name = name.removeprefix(BRIEF_PREFIX)
    return fixed or bool(_ON_REQUEST.fullmatch(name)) or _is_period(name, kind)


def is_ours(path: Path) -> bool:
    """Of a file with a reserved name."""
    if path.is_symlink():
        return False
    if path.name == SUPPLEMENT_NAME:
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as bundle:
            return {"codebook.csv", "SHA256SUMS"} <= set(bundle.namelist())
    if (head := read_head(path)) is None:
        return False
    if path.name in _TITLES:
        return head.title == _TITLES[path.name]
    if path.parent.name == PRIVATE_NAME:
        return head.private
    return head.stamp is not None and (head.stamp == ALWAYS) != _is_period(path.name, None)


def is_taken(path: Path) -> bool:
    """Whether a person's file stands where one of ours would go."""
    return (path.exists() or path.is_symlink()) and not is_ours(path)


def period_pages(folder: Path, kind: str) -> set[str]:
    """The ids of the periods that have a page of ours."""
    return {
        path.stem
        for path in folder.glob("*.html")
        if _is_period(path.name, kind) and Period.parse(path.stem).id == path.stem and is_ours(path)
    }


def other_pages(folder: Path, kind: str) -> dict[str, Head]:
    """The other public reports, by file stem: ranges, comparisons, and those saved with -o."""
    periods = period_pages(folder, kind)
    return {path.stem: head for path, head in _stamped(folder) if path.stem not in periods}


def remove_private_pages(folder: Path) -> None:
    """Every page that quotes posts, under any name, even half-written. Other files stay."""
    for path in list(folder.rglob("*")):
        if (head := read_head(path)) and head.private:
            path.unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def _stamped(folder: Path) -> list[tuple[Path, Head]]:
    # A name that is not valid text cannot go in a link.
    paths = [path for path in sorted(folder.glob("*.html")) if path.name.isprintable()]
    return [(path, head) for path in paths if (head := read_head(path)) and head.stamp]


def _is_period(name: str, kind: str | None) -> bool:
    try:
        period = Period.parse(name.removesuffix(".html"))
    except UsageError:
        return False
    return name.lower() == f"{period.id}.html".lower() and kind in (None, period.kind)
