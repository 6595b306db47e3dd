"""The statements behind any figure, with their posts."""

from collections.abc import Iterable

from flask import Blueprint, render_template, request
from werkzeug import Response

from stereometer.web import current
from stereometer.web.filters import Filters, command, number
from stereometer.wording import label

blueprint = Blueprint("read", __name__, url_prefix="/read")

# What this page takes beside the filters, less its number.
_OWN = ("search", "word", "theme", "copied", "burst", "dropped", "order", "seed")


@blueprint.app_template_filter()
def named(values: Iterable[str], as_labels: bool = False) -> dict[str, str]:
    return {value: label(value) if as_labels else value for value in values}


@blueprint.get("")
def read() -> str:
    filters = Filters.asked()
    selection, reading = filters.select(), None
    own = {name: value for name in _OWN if (value := request.args.get(name, "").strip())}
    if current.visit().is_warned:
        dropped = own.get("dropped", "")
        reading = selection.read(
            search=own.get("search", ""),
            word=own.get("word"),
            theme=number("theme", 0) if "theme" in own else None,
            copied="copied" in own,
            burst="burst" in own,
            dropped=dropped == "all" or dropped,
            order=own.get("order", "random"),
            seed=number("seed", 0),
            page=number("page", 1),
        )
    return render_template(
        "explore/read.html",
        filters=filters,
        selection=selection,
        choices=selection.choices(),
        own=own,
        command=command,
        reading=reading,
    )


@blueprint.post("/accept")
def accept() -> Response:
    current.visit().is_warned = True
    return current.go_back()
