"""What a page needs of the running app: its study, and a way to tell the user something."""

import re
import shlex
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from flask import current_app, g, redirect, request, url_for
from werkzeug import Response

import stereometer

# A browser reads //host and /\host as another site, and drops tabs and line ends first.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[^\x00-\x1f]*")
_MOST_NOTICES = 50


class NoStudy(stereometer.StereometerError):
    """The page needs a study, and the folder has none yet."""


class Notice(NamedTuple):
    text: str
    is_warning: bool
    # The address of a form that takes back what was done.
    undo: str


@dataclass
class Visit:
    """What lasts from one request to the next. A run has one user."""

    folder: Path
    notices: deque[Notice] = field(default_factory=lambda: deque(maxlen=_MOST_NOTICES))
    # The user has been told that posts can be abusive, and chose to see them.
    is_warned: bool = False
    study: "stereometer.Study | None" = None


def visit() -> Visit:
    found: Visit = current_app.extensions["visit"]
    return found


def folder() -> Path:
    return visit().folder


def has_study() -> bool:
    return (folder() / "study.toml").exists()


def study() -> "stereometer.Study":
    if not has_study():
        raise NoStudy(f"There is no study in {folder()} yet.")
    # It holds only its path, and opens the study afresh for each operation.
    own = visit()
    own.study = own.study or stereometer.Study(folder())
    return own.study


def command(*words: str) -> str:
    """For this study, as a shell takes it in any folder."""
    return shlex.join(["stereometer", *words, "--study", str(folder())])


def tell(text: str, *, warning: bool = False, undo: str = "") -> None:
    """Show this once, at the top of the next page. The study's warnings are told for you."""
    visit().notices.append(Notice(text, warning, undo))


def take_notices() -> list[Notice]:
    pass_on_warnings()
    waiting = visit().notices
    taken = list(waiting)
    waiting.clear()
    return list(dict.fromkeys(taken))


def pass_on_warnings() -> None:
    warned: list[str] = g.get("warnings", [])
    while warned:
        tell(warned.pop(0), warning=True)


def go_back() -> Response:
    """After a form, return to the address in its `back` field. Browsers send us no referrer."""
    address = request.form.get("back", "")
    return redirect(address if _OWN_ADDRESS.fullmatch(address) else url_for("explore.home"), 303)
