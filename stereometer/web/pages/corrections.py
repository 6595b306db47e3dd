"""Make a correction from a statement's card, undo one, and read the log."""

import re
from typing import Any

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from stereometer.web import current, forms
from stereometer.web.filters import Filters, number
from stereometer.wording import label

blueprint = Blueprint("corrections", __name__, url_prefix="/corrections")

_PAGE = 50
_MASK_WORDS = ("these", "other", "people", "their")


@blueprint.get("")
def log() -> str:
    table = current.study().table("corrections")
    pages = max(-(-len(table) // _PAGE), 1)
    page = min(max(number("page", 1), 1), pages)
    shown = table[::-1][_PAGE * (page - 1) : _PAGE * page]
    rows = shown.astype(object).where(shown.notna(), None).to_dict("records")
    return render_template(
        "corrections/log.html",
        rows=[row | {"address": _where_to_read(row)} for row in rows],
        statuses=table["status"].value_counts().to_dict(),
        page=page,
        pages=pages,
    )


@blueprint.get("/log.csv")
def save() -> Response:
    return forms.download("corrections.csv", current.study().table("corrections"))


@blueprint.post("/make")
def make() -> Response:
    form = request.form
    changes: dict[str, Any] = {"keep": False}
    done = "left out"
    if form["action"] != "leave-out":
        is_let_in = form["action"] == "let-in"
        changes = {name: form.get(name) or None for name in ("stance", "aspect")}
        changes |= {"keep": is_let_in or None, "grades": forms.grades()}
        done = "let in" if is_let_in else "changed"
    made = current.study().correct(
        form["post_id"],
        reason=form["reason"],
        source=form["source"],
        group=form["group"],
        position=forms.whole_number("position"),
        # A browser changes a field's line ends, so only the first line is sure to match.
        sentence=re.split(r"[\x00-\x1f]", form["sentence"])[0],
        **changes,
    )
    current.tell(
        f"Correction {made}: the statement on {label(form['group'])} is {done}.",
        undo=url_for(".undo", correction=made),
    )
    return current.go_back()


@blueprint.post("/<int(max=999999999):correction>/undo")
def undo(correction: int) -> Response:
    current.study().undo_correction(correction)
    current.tell(f"Correction {correction} is undone.")
    return current.go_back()


def _where_to_read(row: dict[Any, Any]) -> str:
    """Read's page for the statement's group and period, searched for some of its words."""
    words = re.findall(r"\b[^\W\d_]{4,}\b", row["masked"] or "")
    filters = Filters(()).but(source=row["source"], group=row["group"], term=row["term"])
    if row["period"] != "all":
        filters = filters.but({"from": row["period"], "to": row["period"]})
    search = " ".join([word for word in words if word.lower() not in _MASK_WORDS][-4:])
    is_out = row["status"] == "in_force" and row["keep"] is False
    return filters.address("read.read", {"search": search, "dropped": is_out and "all"})
