import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stereometer.cli.app import EXIT_FAILURE, StudyOption, app, console

if TYPE_CHECKING:
    import pandas as pd

    from stereometer.jobs.folder import StudyFolder

_UNTESTED = {
    "few_voices": "had too few voices",
    "short_baseline": "had too little baseline",
    "gap": "lost too much to gaps",
}


@app.command()
def alerts(
    study: StudyOption = Path(),
    test: Annotated[
        bool, typer.Option("--test", help="Only send a test message to $STEREOMETER_NOTIFY.")
    ] = False,
) -> None:
    """Test the closed periods not yet tested, and list all alerts. Notifies nobody.

    In a terminal the list is in sentences. Sent to a file or a pipe, it is CSV.

    Example: stereometer alerts --study s
    """
    from stereometer.jobs.folder import StudyFolder

    folder = StudyFolder.open(study, to_read=True)
    if test:
        _send_test(folder)
    else:
        _list(folder)


def _send_test(folder: "StudyFolder") -> None:
    from stereometer.jobs.publish.notifications import send_test_message

    results = send_test_message(folder)
    for name, sent in results.items():
        failure = f"Could not reach {name}. Check its address, port and credentials."
        console.print(f"Sent a test message to {name}." if sent else failure)
    if not all(results.values()):
        raise typer.Exit(EXIT_FAILURE)


def _list(folder: "StudyFolder") -> None:
    from stereometer.jobs.refresh.alerts import list_alerts
    from stereometer.reports.exports import write_csv

    found, tests = list_alerts(folder, now=datetime.now(UTC))
    if sys.stdout.isatty():
        for alert in found.itertuples():
            typer.echo(f"{alert.period}  {alert.kind}  {alert.source}")
            typer.echo(f"  {alert.summary}\n  {alert.explanation}\n")
    else:
        write_csv(found, sys.stdout)
    console.print(f"Alerts: {len(found):,}. {_coverage(tests)}")


def _coverage(tests: "pd.DataFrame") -> str:
    """So that no alerts is never taken for no change, when nothing could be tested."""
    if tests.empty:
        return "No closed period has statements yet, so nothing was tested."
    counts = tests["status"].value_counts()
    untested = {why: counts[status] for status, why in _UNTESTED.items() if status in counts}
    return (
        f"Shift tests, one for each group, axis and closed period: "
        f"{len(tests) - sum(untested.values()):,} ran"
        + "".join(f"; {count:,} {why}" for why, count in untested.items())
        + "."
    )
