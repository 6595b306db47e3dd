import logging
import signal
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread
from typing import Annotated

import typer

from stereometer.cli.app import EXIT_FAILURE, EXIT_PARTIAL, StudyOption, app, console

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
    _log_to_stderr()
    from stereometer.jobs.folder import StudyFolder
    from stereometer.jobs.ingest import monitor

    outcome = monitor.run(StudyFolder.open(study), once=once, stop=stop)
    if once and (failed := outcome.failed_sources + outcome.failed_jobs):
        console.print(f"Error: These failed, for the reasons above: {', '.join(failed)}.")
        is_partial = outcome.partial and not outcome.failed_jobs
        raise typer.Exit(EXIT_PARTIAL if is_partial else EXIT_FAILURE)


@app.command()
def backfill(
    first: Annotated[
        datetime, typer.Argument(metavar="FIRST_DAY", formats=["%Y-%m-%d"], help="In UTC.")
    ],
    last: Annotated[
        datetime, typer.Argument(metavar="LAST_DAY", formats=["%Y-%m-%d"], help="Included.")
    ],
    study: StudyOption = Path(),
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which X source, if there are several.")
    ] = None,
) -> None:
    """Fetch past days from X's full archive. It is paid for, within the source's caps.

    Run it again to go on from where it stopped.

    Example: stereometer backfill 2024-03-01 2024-03-31 --study s
    """
    _log_to_stderr()
    from stereometer.jobs.folder import StudyFolder
    from stereometer.jobs.ingest.live import backfill as job

    with console.status("Searching") as line:
        added = job.backfill(
            StudyFolder.open(study),
            first_day=first.date(),
            last_day=last.date(),
            source=source,
            now=datetime.now(UTC),
            progress=lambda so_far: line.update(f"Stored {so_far.posts:,} posts"),
        )
    console.print(f"Stored {added.posts:,} new posts, with {added.statements:,} statements.")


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


def _log_to_stderr() -> None:
    """Our own lines only: a library's may quote a token or a post."""
    formatter = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%SZ")
    formatter.converter = time.gmtime
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    handler.addFilter(logging.Filter("stereometer"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("stereometer").setLevel(logging.INFO)
