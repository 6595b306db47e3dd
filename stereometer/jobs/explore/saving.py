"""Write a view as a figure or a table, or its selection as a report."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.explore.comparing import sides
from stereometer.jobs.explore.scope import Scope
from stereometer.jobs.explore.views import View
from stereometer.jobs.publish.outputs import check_private_output
from stereometer.jobs.publish.reports import Request
from stereometer.jobs.refresh.results import refreshed_results
from stereometer.reports.exports import write_table
from stereometer.reports.spans import TimeSpan

FIGURES, TABLES, PAGES = (".svg", ".png"), (".csv", ".jsonl", ".parquet"), (".html", ".htm")


def write_view(view: View, output: Path) -> None:
    if (suffix := output.suffix.lower()) in TABLES:
        write_table(view.table, output)
    elif not view.figures:
        raise StereometerError("This view has no figure, or too little data for one.")
    elif len(view.figures) > 1:
        raise UsageError(
            f"This view has a figure for each group. Select one of: {', '.join(view.figures)}."
        )
    else:
        [chart] = view.figures.values()
        output.write_bytes(chart.png() if suffix == ".png" else chart.saved_svg.encode())


def write_report(
    scope: Scope,
    output: Path,
    *,
    by: str | None,
    versus: Scope | None,
    private: bool,
    brief: bool,
    now: datetime,
) -> None:
    """The page that `stereometer report` would write of a study with only these statements."""
    if private:
        check_private_output(output)
    study, config = refreshed_results(scope.folder, now=now), scope.folder.config
    if versus:
        Request(study, private, brief, output).comparison(*sides(scope, versus), None)
        return
    if scope.span.period and len(study.sources) == 1 and not (scope.groups or scope.having or by):
        Request(study, private, brief, output).period(scope.span.period)
        return
    # Only now, since the tests for shifts depend on how many groups there are.
    groups = {name: group for name, group in config.groups.items() if name in scope.names}
    folder = replace(scope.folder, config=config.model_copy(update={"groups": groups}))
    tables = {
        name: table[(table["source"] == scope.source) & table["group"].isin(["", *scope.names])]
        for name, table in study.tables.items()
    }
    study = replace(study, folder=folder, tables=tables, having=scope.having, only=scope.names)
    request, span = (
        Request(study, private, brief, output),
        TimeSpan(scope.span.start, scope.span.end),
    )
    request.split(by, span) if by else request.range(span)
