"""What a long command shows on standard error while it works."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stereometer import Progress
from stereometer.cli.app import console


@contextmanager
def progress_bar(*, logged: bool = False) -> Iterator[Callable[[Progress], None]]:
    """A bar for each step in turn, in a terminal. If `logged`, each step also leaves a line."""
    from rich import progress as bars

    columns = [*bars.Progress.get_default_columns(), bars.TextColumn("{task.fields[posts]}")]
    bar = bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("", total=None, posts="")

    def show(now: Progress) -> None:
        nonlocal task
        if now.step != bar.tasks[0].description:
            # A task that has had a total cannot go back to having none.
            bar.remove_task(task)
            task = bar.add_task(now.step, total=None, posts="")
            if logged:
                console.print(f"{now.step}…")
        posts = "" if now.posts is None else f"posts: {now.posts:,}"
        bar.update(task, completed=now.done, total=now.total, posts=posts)

    with bar:
        yield show


def log_to_stderr() -> None:
    """Our own lines only: a library's may quote a token or a post."""
    formatter = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%SZ")
    formatter.converter = time.gmtime
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    handler.addFilter(logging.Filter("stereometer"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("stereometer").setLevel(logging.INFO)
