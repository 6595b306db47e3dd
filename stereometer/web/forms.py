"""Numbers as they come from a form, and a table as it goes to a file."""

import io

import pandas as pd
from flask import request
from werkzeug import Response

import stereometer
from stereometer import UsageError

_GRADE = "grade."


def whole_number(name: str) -> int:
    given = request.form.get(name, "").strip()
    if not (given.isascii() and given.isdigit() and len(given) < 12):
        raise UsageError(f"The {name} must be a whole number, not {given[:40]!r}.")
    return int(given)


def grades() -> dict[str, float]:
    """The fields named "grade.AXIS" that are filled in."""
    found = {}
    for name, given in request.form.items():
        if name.startswith(_GRADE) and given.strip():
            axis = name.removeprefix(_GRADE)
            try:
                found[axis] = float(given)
            except ValueError:
                raise UsageError(
                    f"The grade for {axis} is {given[:40]!r}. Give a number."
                ) from None
    return found


def download(name: str, table: pd.DataFrame) -> Response:
    stereometer.write_csv(table, text := io.StringIO())
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(text.getvalue(), mimetype="text/csv", headers=headers)
