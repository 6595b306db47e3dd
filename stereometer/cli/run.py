import signal
from pathlib import Path
from threading import Event, Thread
from typing import Annotated

import typer

import stereometer
from stereometer.cli.app import EXIT_FAILURE, EXIT_PARTIAL, StudyOption, app, console
from stereometer.cli.progress import log_to_stderr

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@app.command()
def run(
    study: StudyOption = Path(),
    once: Annotated[
        bool, typer.Option("--once", help="Do what is due and exit, for cron.")
    ] = False,
) -> None:
    """Monitor the live sources: collect, score, close periods, report and alert.

    Ctrl-C finishes the work in hand, and a second one stops at once. Neither loses anything.

    Example: stereometer run --study s
    """
    stop = _stop_on_signals()
    log_to_stderr()
    outcome = stereometer.Study(study).run(once=once, stop=stop)
    if once and (failed := outcome.failed_sources + outcome.failed_jobs):
        console.print(f"Error: These failed, for the reasons above: {', '.join(failed)}.")
        is_partial = outcome.partial and not outcome.failed_jobs
        raise typer.Exit(EXIT_PARTIAL if is_partial else EXIT_FAILURE)


def _stop_on_signals() -> Event:
    stop = Event()

    def handle(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        # The interrupted thread may be holding the event's own lock.
        Thread(target=stop.set).start()

    for number in _STOP_SIGNALS:
        signal.signal(number, handle)
    return stop
