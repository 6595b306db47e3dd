"""The views of a selection, and the files that they can be saved as."""

import tempfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, render_template, request, send_file
from werkzeug import Response

from stereometer import StereometerError, UsageError
from stereometer.reports.charts.maps import theme_colours
from stereometer.reports.figures import slug
from stereometer.reports.results import KINDS, Row
from stereometer.web.filters import VERSUS, WHERE, Filters, command

blueprint = Blueprint("explore", __name__)

VIEWS = ("map", "trends", "themes", "terms", "attributes", "alerts", "history", "compare")
_TIMED = ("trends", "alerts", "history")
# Their slow part is fetched after the page, unless the address has `whole`.
_LATER = {"themes": "map", "history": None}
_FILES = ("figure.svg", "figure.png", "table.csv", "report.html", "brief.html")


@blueprint.get("/")
def home() -> tuple[str, int]:
    return show("map")


@blueprint.get("/explore/<name>")
def show(name: str) -> tuple[str, int]:
    page, code = _page(name), 200
    first = name if "whole" in request.args else _LATER.get(name, name)
    if first and page["is_possible"]:
        try:
            page["view"] = page["selection"].view(first, **_options(page))
        except StereometerError as error:
            page["problem"], code = str(error), 400 if isinstance(error, UsageError) else 409
    return render_template(f"explore/{name}.html", **page), code


@blueprint.get("/explore/<name>/part")
def part(name: str) -> str:
    if name not in (*_LATER, "compare"):
        abort(404)
    page = _page(name)
    page["view"] = page["selection"].view(name, **_options(page))
    return render_template(f"explore/{name}_part.html", **page)


@blueprint.get("/explore/<name>/<file>")
def save(name: str, file: str) -> Response:
    if file not in _FILES:
        abort(404)
    page = _page("map" if name == "statements" else name)
    with tempfile.TemporaryDirectory(prefix="stereometer-") as scratch:
        path = Path(scratch, file)
        page["selection"].save(name, path, brief=file == "brief.html", **_options(page))
        content = BytesIO(path.read_bytes())
    download = file_name(name, file, page["filters"])
    return send_file(content, as_attachment=True, download_name=download)


@blueprint.app_template_global()
def file_name(name: str, file: str, filters: Filters) -> str:
    kind, suffix = file.split(".")
    groups = [slug(group) for group in filters.all("group")[:3]]
    return "-".join([name, *groups, *[kind] * (suffix == "html")]) + f".{suffix}"


@blueprint.app_template_global()
def statements_of(filters: Filters, kind: str, group: str, by: str = "") -> Callable[[Row], str]:
    """Gives the address at which to read what lies behind a row of this kind."""

    def address(row: Row) -> str:
        narrower = filters.but(group=group or row["group"])
        if kind == "period":
            narrower = narrower.but({"from": row["period"], "to": row["period"]})
        elif kind == "term" and row["term"]:
            narrower = narrower.but(term=row["term"])
        elif kind == "value" and "value" in row:
            narrower = narrower.but({WHERE + by: row["value"]})
        own = {kind: str(row[kind])} if kind in ("theme", "word") else {}
        return narrower.address("read.read", own)

    return address


def _page(name: str) -> dict[str, Any]:
    if name not in VIEWS:
        abort(404)
    filters, other = Filters.asked(), Filters.asked(VERSUS)
    selection = filters.select()
    choices, own = selection.choices(), dict[str, str]()
    views = [each for each in VIEWS if choices["period"] != "none" or each not in _TIMED]
    page: dict[str, Any] = {
        "name": name,
        "views": views,
        "view": None,
        "problem": "",
        "other": None,
    }
    # The other pages get the filters as they were given, without a comparison's first guess.
    page["carried"] = filters
    if name == "attributes" and request.args.get("by"):
        own["by"] = request.args["by"]
    if name == "compare" and selection.source:
        filters, other = _sides(filters, other, list(choices["groups"]))
        selection, versus = filters.select(), other.select()
        page |= {"other": other, "versus": versus, "choices_versus": versus.choices()}
        page["side_of"] = lambda names: _side_of(dict(zip(names, (filters, other), strict=True)))
    has_values = name != "attributes" or bool(own or choices["attributes"])
    return page | {
        "filters": filters,
        "selection": selection,
        "choices": choices,
        "own": own,
        "is_possible": bool(selection.source) and name in views and has_values,
        "theme_colours": theme_colours,
        "command": command,
        "kinds": KINDS,
        "zip": zip,
    }


def _sides(first: Filters, second: Filters, groups: list[str]) -> tuple[Filters, Filters]:
    """Each has one group. Until a second side is chosen, it is the first with another group."""
    one, *rest = dict.fromkeys([*first.all("group"), *groups])
    terms = first.all("term") if first.all("group") == [one] else None
    if not second.pairs:
        second = first.but(group=[*rest, one][0], term=None)
    return first.but(group=one, term=terms), second.but(group=second.one("group") or one)


def _side_of(sides: dict[str, Filters]) -> Callable[[Row], str]:
    return lambda row: sides[row["group"]].address("read.read")


def _options(page: dict[str, Any]) -> dict[str, Any]:
    return {"by": page["own"].get("by"), "versus": page.get("versus")}
