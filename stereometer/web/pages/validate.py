"""Draw a blind sample, code it, and see what it says of the instrument and of the means."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import NotFound

from stereometer.results import Coding
from stereometer.web import current, forms
from stereometer.web.filters import number

blueprint = Blueprint("validate", __name__, url_prefix="/validate")

_KEEPS = {"yes": True, "no": False, "skip": None}


@blueprint.get("")
def overview() -> str:
    study = current.study()
    samples, name = study.samples(), request.args.get("sample")
    return render_template(
        "validate/overview.html",
        samples=samples,
        sample=_named(name, samples) if name else next(iter(samples), None),
        results=study.table("validation").to_dict("records"),
        choices=study.select().choices(),
        by=request.args.get("by") or None,
    )


@blueprint.post("/draw")
def draw() -> Response:
    size, seed = (forms.whole_number(name) for name in ("size", "seed"))
    drawn = current.study().draw_sample(size=size, seed=seed, groups=request.form.getlist("group"))
    current.tell(drawn.summary())
    return redirect(url_for(".overview"), 303)


@blueprint.get("/<sample>/code")
def code(sample: str) -> str:
    coding, coder = _named(sample), request.args.get("coder", "")
    row = coding.row(coder, number("row", 0) or None)
    return render_template("validate/code.html", sample=coding, coder=coder, row=row)


@blueprint.post("/<sample>/code")
def answer(sample: str) -> Response:
    form = request.form
    if form["keep"] not in _KEEPS:
        abort(400, "Answer yes, no or skip.")
    keep, aspect = _KEEPS[form["keep"]], form.get("aspect")
    _named(sample).answer(
        form["coder"], form["item"], keep=keep, grades=forms.grades(), aspect=aspect
    )
    return current.go_back()


@blueprint.post("/<sample>/read")
def read(sample: str) -> Response:
    _named(sample).read()
    return redirect(url_for(".overview", sample=sample), 303)


@blueprint.post("/<sample>/remove")
def remove(sample: str) -> Response:
    _named(sample).remove(coder := request.form["coder"])
    current.tell(f"The answers of {coder} are erased, and so are this sample’s results.")
    return redirect(url_for(".overview", sample=sample), 303)


@blueprint.get("/adjusted")
def adjusted() -> str:
    by = request.args.get("by") or None
    means = current.study().adjusted_means(by=by)
    # An attribute's column is the last.
    parts = means["period" if by in (None, "period") else means.columns[-1]].fillna("(none)")
    cells = means.assign(part=parts).groupby(["source", "group", "part"], sort=False)
    rows = [cell.to_dict("records") for _, cell in cells]
    given = [cell for cell in rows if by is None or any(row["mean"] == row["mean"] for row in cell)]
    return render_template(
        "validate/adjusted.html",
        by=by,
        cells=given,
        thin=len(rows) - len(given),
        several=means["source"].nunique() > 1,
    )


@blueprint.get("/adjusted.csv")
def save() -> Response:
    means = current.study().adjusted_means(by=request.args.get("by") or None)
    return forms.download("adjusted.csv", means)


def _named(name: str, samples: list[Coding] | None = None) -> Coding:
    for sample in current.study().samples() if samples is None else samples:
        if sample.name == name:
            return sample
    raise NotFound("This study has no such sample, or no longer uses the instrument it tested.")
