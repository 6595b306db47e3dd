"""A new study: its groups, then its pattern and period."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

import stereometer
from stereometer import UsageError
from stereometer.web import current
from stereometer.web.setup import state
from stereometer.web.setup.drafts import Draft, Groups

blueprint = Blueprint("new", __name__, url_prefix="/new")


@blueprint.before_request
def _only_once() -> Response | None:
    if not current.has_study():
        return None
    current.tell("This folder has its study now. To start another, open the app in another folder.")
    return redirect(url_for("files.choose"), 303)


@blueprint.get("/groups")
def groups() -> str:
    return _groups_page(Draft.read(request.args))


@blueprint.post("/groups")
def choose_groups() -> Response | tuple[str, int]:
    draft, workspace = Draft.read(request.form), state.workspace()
    if "discover" in request.form:
        draft = replace(draft, search=workspace.start_discover(draft.file, draft.reading()).id)
    elif "cancel" in request.form:
        workspace.cancel(draft.search)
    else:
        try:
            chosen = _chosen(draft)
            job = workspace.start_yield(draft.file, chosen, draft.reading()) if draft.file else None
        except UsageError as error:
            return _groups_page(draft, error), 400
        return redirect(draft.address("new.choices", job=job and job.id), 303)
    return redirect(draft.address("new.groups", _anchor="search"), 303)


@blueprint.get("/choices")
def choices() -> str:
    draft = Draft.read(request.args)
    job = state.workspace().job(request.args["job"]) if "job" in request.args else None
    return render_template("setup/choices.html", draft=draft, job=job, groups=_chosen(draft))


@blueprint.post("/choices")
def create() -> Response | tuple[str, int]:
    draft, workspace = Draft.read(request.form), state.workspace()
    period = request.form["period"]
    draft = replace(draft, undated=period == "none")
    if draft.file:
        # Before there is a study, which could not be taken back.
        workspace.preview(draft.file, draft.reading())
    try:
        stereometer.Study.create(
            current.folder(), period=period, pattern=request.form["pattern"], groups=_chosen(draft)
        )
    except UsageError as error:
        return _groups_page(draft, error), 400
    if not draft.file:
        return redirect(url_for("live.sources"), 303)
    job = workspace.start_measuring({draft.file: draft.reading()})
    return redirect(url_for("jobs.job", id=job.id), 303)


def _groups_page(draft: Draft, error: Exception | None = None) -> str:
    search = state.workspace().job(draft.search) if draft.search else None
    return render_template(
        "setup/new_groups.html", draft=draft, defaults=_defaults(), search=search, error=error
    )


def _chosen(draft: Draft) -> Groups:
    if not (chosen := draft.groups(_defaults())):
        raise UsageError("Tick or type at least one group.")
    return chosen


def _defaults() -> Any:
    return state.workspace().settings(default=True)["groups"]
