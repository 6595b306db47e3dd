"""Where a visit begins."""

from flask import Blueprint, render_template

from stereometer.web import current

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> str:
    return render_template("home.html", status=current.study().status())
