"""Edit a study's groups: a form, then what it will change, then the change."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from stereometer import StereometerError, UsageError
from stereometer.results import Edit
from stereometer.web import current
from stereometer.web.setup import state
from stereometer.web.setup.drafts import Draft, split_terms
from stereometer.wording import label

blueprint = Blueprint("groups", __name__, url_prefix="/groups")

# The names of the buttons.
_ACTIONS = ("preview", "save", "revise", "discover", "cancel")


@blueprint.get("")
def form() -> str:
    return _form(Draft())


@blueprint.post("")
def edit() -> Response | str | tuple[str, int]:
    draft, workspace = Draft.read(request.form), state.workspace()
    if "discover" in request.form:
        if (read := state.within_reach().get(request.form["discover"])) is None:
            raise StereometerError("That file is no longer in the study's folder.")
        return _form(replace(draft, search=workspace.start_discover(read.file, read.reading()).id))
    if "cancel" in request.form:
        workspace.cancel(draft.search)
    if "cancel" in request.form or "revise" in request.form:
        return _form(draft)
    obstacle = state.obstacle()
    save = "save" in request.form and not obstacle
    try:
        changes = _changes(draft)
        found = current.study().edit(groups=changes, save=save, version=request.form["version"])
    except UsageError as error:
        return _form(draft, error), 400
    if save:
        current.tell("The groups are saved.")
        return _caught_up(found)
    return render_template(
        "setup/groups_preview.html",
        edit=found,
        obstacle=obstacle,
        coded=_coded_rows({*found.rescore, *found.set_aside}),
        missing=state.out_of_reach(found),
        is_live=bool(workspace.settings()["sources"]),
        frozen=current.study().status()["frozen"],
        fields=[pair for pair in request.form.items(multi=True) if pair[0] not in _ACTIONS],
    )


@blueprint.post("/update")
def update() -> Response:
    if obstacle := state.obstacle():
        raise StereometerError(obstacle)
    return _caught_up(current.study().edit(save=False))


def _coded_rows(changed: set[str]) -> int:
    """In the samples that test any of these groups, and so would no longer hold."""
    try:
        samples = current.study().samples()
    except StereometerError:
        # A rescore is unfinished, and has already put its samples out of use.
        return 0
    return sum(int(each.coders["coded"].sum()) for each in samples if changed & {*each.groups})


def _caught_up(edit: Edit) -> Response:
    if job := state.catch_up(edit):
        return redirect(url_for("jobs.job", id=job.id), 303)
    return redirect(url_for("files.choose" if edit.replay else "groups.form"), 303)


def _form(draft: Draft, error: Exception | None = None) -> str:
    needed, workspace = current.study().edit(save=False), state.workspace()
    groups, defaults = workspace.settings()["groups"], workspace.settings(default=True)["groups"]
    taken = {term for group in groups.values() for term in group["terms"]}
    return render_template(
        "setup/groups.html",
        draft=draft,
        error=error,
        needed=needed,
        missing=state.out_of_reach(needed),
        groups=groups,
        defaults={
            name: group
            for name, group in defaults.items()
            if name not in groups and taken.isdisjoint(group["terms"])
        },
        searchable=list(state.within_reach()),
        search=workspace.job(draft.search) if draft.search else None,
    )


def _changes(draft: Draft) -> dict[str, dict[str, Any] | None]:
    workspace = state.workspace()
    groups = workspace.settings()["groups"]
    changes: dict[str, dict[str, Any] | None] = {}
    for place, (name, group) in enumerate(groups.items()):
        terms = split_terms(request.form.get(f"terms.{place}", ",".join(group["terms"])))
        if f"remove.{place}" in request.form:
            changes[name] = None
        elif not terms:
            raise UsageError(f"{label(name)} has no terms. Type one, or tick “Take out”.")
        else:
            pattern = request.form.get(f"pattern.{place}", group["pattern"])
            changes[name] = {"terms": terms, "pattern": pattern}
    taken = [term for group in changes.values() if group for term in group["terms"]]
    for name, terms in draft.groups(workspace.settings(default=True)["groups"], taken).items():
        # Typing the name of a group that the study has adds to its terms.
        group = changes.get(name) or {"terms": []}
        changes[name] = group | {"terms": [*group["terms"], *terms]}
    return changes
