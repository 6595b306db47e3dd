"""The Flask app: its templates, its pages, and what a failure looks like."""

from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from flask import Flask, Response, g, render_template
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.exceptions import HTTPException, InternalServerError

from stereometer import StereometerError, UsageError
from stereometer.errors import gathered_warnings
from stereometer.reports import page
from stereometer.web import current, pages
from stereometer.web.security import Gate

# A page that takes a file raises this for its own request.
_LARGEST_FORM_BYTES = 1_000_000
_TITLES = {403: "This page is locked", 404: "There is no such page"}


def create_app(folder: Path, gate: Gate) -> Flask:
    app = Flask(__package__)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_FORM_BYTES
    app.extensions["visit"] = current.Visit(folder)
    gate.guard(app)
    _furnish_templates(app)
    _gather_warnings(app)
    for kind in (StereometerError, OSError, HTTPException):
        app.register_error_handler(kind, _failure)
    app.add_url_rule("/report.css", "report_style", _report_style)
    for name in pages.MODULES:
        app.register_blueprint(import_module(f"{pages.__name__}.{name}").blueprint)
    return app


def _furnish_templates(app: Flask) -> None:
    """They have the reports' filters and macros."""
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader(__package__), PackageLoader("stereometer.reports")]),
        "autoescape": True,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    reports = page.environment("stereometer.reports")
    app.jinja_env.filters.update(reports.filters)
    app.jinja_env.globals.update(reports.globals, current=current, tabs=pages.TABS)


def _gather_warnings(app: Flask) -> None:
    @app.before_request
    def begin() -> None:
        g.gathering = ExitStack()
        g.warnings = g.gathering.enter_context(gathered_warnings())

    @app.teardown_request
    def end(_: BaseException | None) -> None:
        current.pass_on_warnings()
        g.get("gathering", ExitStack()).close()


def _report_style() -> Response:
    return Response(render_template("report.css"), mimetype="text/css")


def _failure(error: Exception) -> tuple[str, int]:
    title, message, code = "That did not work", str(error), 409
    if isinstance(error, InternalServerError):
        code = 500
        message = (
            "This is a fault in Stereometer, and nothing was lost. The details are in the "
            "terminal where `stereometer serve` is running."
        )
    elif isinstance(error, HTTPException):
        code, message = error.code or 500, error.description or ""
        title = _TITLES.get(code, title)
    elif isinstance(error, current.NoStudy):
        title, code = "No study yet", 404
        message += " To start one, follow the link “Stereometer” at the top of this page."
    elif isinstance(error, UsageError):
        code = 400
    elif isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        message = f"{place}{error.strerror or error}. Check the path and the disk."
    # Whoever is refused must learn nothing of the study, not even its name.
    return render_template("failure.html", title=title, message=message, locked=code == 403), code
