"""Add live sources, and start, watch and stop the monitor. No form here takes a token."""

import re
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from stereometer import UsageError
from stereometer.web import current
from stereometer.web.setup import state

blueprint = Blueprint("live", __name__, url_prefix="/live")


@blueprint.get("")
def sources() -> str:
    return _page()


@blueprint.get("/now")
def now() -> str:
    return render_template("setup/live_now.html", **_now())


@blueprint.post("")
def edit() -> Response | str | tuple[str, int]:
    study, obstacle = current.study(), state.obstacle()
    save = "save" in request.form and not obstacle
    try:
        changes = _changes()
        found = study.edit(sources=changes, save=save, version=request.form.get("version"))
    except UsageError as error:
        return _page(error), 400
    if save:
        current.tell("The sources are saved.")
        return redirect(url_for("live.sources"), 303)
    return render_template(
        "setup/live_preview.html",
        edit=found,
        obstacle=obstacle,
        default=state.workspace().settings(default=True)["sources"].get(request.form.get("kind")),
        fields=[pair for pair in request.form.items() if pair[0] not in ("save", "version")],
    )


@blueprint.post("/start")
def start() -> Response:
    state.workspace().start_monitor()
    return redirect(url_for("live.sources"), 303)


def _page(error: Exception | None = None) -> str:
    workspace = state.workspace()
    return render_template(
        "setup/live.html",
        **_now(),
        error=error,
        is_timeless=workspace.settings()["period"] == "none",
        kinds=workspace.settings(default=True)["sources"],
    )


def _now() -> dict[str, Any]:
    current.study()
    workspace = state.workspace()
    # In this order, so that a monitor of ours that ends meanwhile is not taken for another's.
    job = next((job for job in workspace.jobs() if job.kind == "monitor"), None)
    return {"job": job, **workspace.live()}


def _changes() -> dict[str, dict[str, Any] | None]:
    form = request.form
    if "remove" in form:
        return {form["remove"]: None}
    kind, table = form["kind"], dict[str, Any]()
    if url := form.get("url", "").strip():
        table["url"] = _without_secrets(url)
    if kind == "mastodon":
        table["hashtags"] = re.findall(r"[^\s,;]+", form.get("hashtags", ""))
        table["public"] = "public" in form
    if kind == "x":
        table |= {cap: form.get(cap, "") for cap in ("daily_cap", "monthly_cap")}
    return {kind: table}


def _without_secrets(url: str) -> str:
    """No message repeats the address, which is where a token would be pasted."""
    try:
        urlsplit(url).port  # noqa: B018
    except ValueError:
        raise UsageError("The server's address will not do. Write it like the example.") from None
    if re.search("[?#@]", url):
        raise UsageError(
            "The server's address will not do. Leave out any ?, # or @ and what goes with it. "
            "A token belongs in the environment, never here."
        )
    return url
