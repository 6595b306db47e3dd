"""Pages: templates in which every value is escaped, written as single self-contained files."""

import base64
import hashlib
import secrets
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from stereometer import wording
from stereometer.records import ASPECTS, STANCES, TOP_GRADE, axes


def render(template: str, *, generated: bool, package: str = __package__, **context: Any) -> str:
    """Fill a template that extends base.html, from the `templates` folder of `package`.

    `generated` marks the page as the demo's.
    """
    return environment(package).get_template(template).render(generated=generated, **context)


def write_page(path: Path, page: str) -> None:
    """Replace the file at once, so that a browser or web server never gets half a page."""
    content = page.encode(errors="replace")
    if path.is_file() and not path.is_symlink() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    spare = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        spare.write_bytes(content)
        spare.replace(path)
    finally:
        spare.unlink(missing_ok=True)


@cache
def environment(package: str) -> Environment:
    made = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    assets = files(__package__) / "templates"
    script = (assets / "page.js").read_text(encoding="utf-8")
    made.globals.update(
        version=version("stereometer"),
        axes=axes.AXES,
        plane=axes.PLANE,
        primary=axes.PRIMARY,
        ASPECTS=ASPECTS,
        STANCES=STANCES,
        TOP_GRADE=TOP_GRADE,
        style=Markup((assets / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    made.filters.update(
        count=wording.count,
        counted=wording.counted,
        label=wording.label,
        listed=wording.listed,
        percent=wording.percent,
        plural=wording.plural,
        scores=wording.scores,
        sentences=wording.sentences,
        signed=wording.signed,
        typeset=wording.typeset,
    )
    return made
