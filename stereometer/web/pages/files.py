"""Choose or upload a file, and settle how it is read."""

from dataclasses import replace
from zoneinfo import available_timezones

from flask import Blueprint, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from werkzeug import Response

from stereometer import StereometerError, UsageError
from stereometer.web import current
from stereometer.web.setup import plain, state
from stereometer.web.setup.drafts import FIELDS, Draft
from stereometer.workspace import Preview

blueprint = Blueprint("files", __name__, url_prefix="/files")

_LISTED = 100


@blueprint.record_once
def _furnish(setup: BlueprintSetupState) -> None:
    environment = setup.app.jinja_env
    environment.filters.update(sentence=plain.sentence, size=plain.size, file_name=state.name_of)
    environment.filters.update(by_cause=plain.by_cause)
    environment.globals.update(unfinished_job=state.unfinished)


@blueprint.before_app_request
def _begin_here() -> Response | None:
    is_new = request.method == "GET" and request.path == "/" and not current.has_study()
    return redirect(url_for("files.choose")) if is_new else None


@blueprint.get("")
def choose() -> str:
    workspace, under = state.workspace(), request.args.get("under", "")
    wanted = request.args.get("name", "").strip()
    files = workspace.files(under)
    in_folder = [f for f in files if not f.uploaded and wanted.casefold() in f.name.casefold()]
    has_study = current.has_study()
    tries = [job for job in workspace.jobs() if job.kind == "yield" and not has_study]
    return render_template(
        "setup/choose.html",
        under=under,
        wanted=wanted,
        uploads=[each for each in files if each.uploaded],
        files=in_folder[:_LISTED],
        more=len(in_folder[_LISTED:]),
        limit=workspace.upload_limit,
        status=current.study().status() if has_study else None,
        jobs=state.measurings(),
        left_off=Draft.of_job(tries[0].arguments).address("new.choices", job=tries[0].id)
        if tries
        else None,
    )


@blueprint.post("/upload")
def upload() -> Response | dict[str, str] | tuple[dict[str, str], int]:
    """The page's script sends the file's bytes alone, and its name in the address."""
    workspace = state.workspace()
    if (name := request.args.get("name")) is not None:
        try:
            file = workspace.upload(name, request.input_stream, request.content_length or 0)
        except StereometerError as error:
            return {"error": str(error)}, 400
        return {"next": url_for("files.read", file=file.path)}
    request.max_content_length = workspace.upload_limit
    if not (sent := request.files.get("file")):
        raise UsageError("No file was chosen. Choose one, and then press Upload.")
    size = sent.stream.seek(0, 2)
    sent.stream.seek(0)
    file = workspace.upload(sent.filename or "", sent.stream, size)
    return redirect(url_for("files.read", file=file.path), 303)


@blueprint.post("/discard")
def discard() -> Response:
    file = request.form["file"]
    busy = [each for job in state.measurings() if job.active for each in job.arguments["archives"]]
    if any(each["file"] == file for each in busy):
        raise StereometerError("That file is being read. Cancel the job first.")
    state.workspace().discard(file)
    current.tell(f"The uploaded copy of {state.name_of(file)} is deleted.")
    return redirect(url_for("files.choose"), 303)


@blueprint.get("/read")
def read() -> str:
    draft, guessed = _for_this_study(Draft.read(request.args)), False
    file = state.workspace().file(draft.file)
    earlier = [each for path, each in state.readings().items() if state.name_of(path) == file.name]
    is_first_look = list(request.args) == ["file"]
    if is_first_look and earlier:
        draft = replace(earlier[-1], file=file.path)
    preview = _preview(draft)
    if is_first_look and preview.problem and preview.suggested:
        draft, guessed = replace(draft, mapping=preview.suggested), True
        preview = _preview(draft)
    period = state.workspace().settings()["period"] if current.has_study() else None
    inputs = current.study().status()["inputs"] if period else []
    used = {*draft.mapping.values(), *(name for its in preview.columns.values() for name in its)}
    return render_template(
        "setup/read.html",
        draft=draft,
        file=file,
        preview=preview,
        guessed=guessed,
        period=period,
        is_known=any(each["name"] == file.name for each in inputs),
        is_remembered=bool(earlier),
        fields=FIELDS,
        columns=list(preview.records[0]) if preview.records else [],
        keepable=list(
            dict.fromkeys([*(n for n in preview.keepable if n not in used), *draft.keep])
        ),
        zones=sorted(name for name in available_timezones() if "/" in name and name[:4] != "Etc/"),
    )


@blueprint.post("/read")
def settle() -> Response:
    draft = _for_this_study(Draft.read(request.form))
    again = redirect(draft.address("files.read", shown="yes"), 303)
    if "next" not in request.form:
        return again
    if (preview := _preview(draft)).problem:
        return again
    if preview.bad_lines > request.form.get("bad_lines", 0, int):
        current.tell("Your new choices leave more posts out. Check that, and then go on.")
        return again
    if not current.has_study():
        return redirect(replace(draft, undated=not preview.dated).address("new.groups"), 303)
    if not (preview.dated or draft.undated):
        return again
    job = state.workspace().start_measuring({draft.file: draft.reading()})
    return redirect(url_for("jobs.job", id=job.id), 303)


def _for_this_study(draft: Draft) -> Draft:
    if not current.has_study():
        return draft
    return replace(draft, undated=state.workspace().settings()["period"] == "none")


def _preview(draft: Draft) -> Preview:
    try:
        return state.workspace().preview(draft.file, draft.reading())
    except UsageError as error:
        # The form needs the columns, to let the choice be mended.
        found = state.workspace().preview(draft.file, {"mapping": draft.mapping, "dated": False})
        return replace(found, problem=str(error), posts=[])
