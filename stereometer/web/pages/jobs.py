"""Watch, cancel and resume work in the background."""

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from stereometer.web import current
from stereometer.web.setup import state

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs")


@blueprint.get("/<id>")
def job(id: str) -> str:
    if (found := state.workspace().job(id)).kind != "measure":
        abort(404)
    is_done = found.state == "done"
    missing = state.out_of_reach(current.study().edit(save=False)) if is_done else []
    return render_template("setup/job.html", job=found, missing=missing)


@blueprint.get("/<id>/now")
def now(id: str) -> str:
    """For setup.js, which asks until the job has ended."""
    return render_template(
        "setup/job_now.html", job=state.workspace().job(id), ticked=request.args.getlist("term")
    )


@blueprint.post("/<id>/cancel")
def cancel(id: str) -> Response:
    state.workspace().cancel(id)
    return current.go_back()


@blueprint.post("/<id>/resume")
def resume(id: str) -> Response:
    state.workspace().resume(id)
    return current.go_back()
