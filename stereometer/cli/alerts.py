import sys
from pathlib import Path
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import EXIT_FAILURE, StudyOption, app, console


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
    if test:
        _send_test(study)
    else:
        _list(study)


def _send_test(study: Path) -> None:
    results = stereometer.Study(study).send_test_alert()
    for name, sent in results.items():
        failure = f"Could not reach {name}. Check its address, port and credentials."
        console.print(f"Sent a test message to {name}." if sent else failure)
    if not all(results.values()):
        raise typer.Exit(EXIT_FAILURE)


def _list(study: Path) -> None:
    found = stereometer.Study(study).alerts()
    if sys.stdout.isatty():
        for alert in found.alerts.itertuples():
            typer.echo(f"{alert.period}  {alert.kind}  {alert.source}")
            typer.echo(f"  {alert.summary}\n  {alert.explanation}\n")
    else:
        stereometer.write_csv(found.alerts, sys.stdout)
    console.print(found.summary())
