"""One monitor for each study. The system frees the lock when its process ends, however it ends."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from filelock import FileLock, Timeout

from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.layout import MONITOR_LOCK_NAME, MONITOR_OWNER_NAME

# `is_monitored` takes the lock for an instant, which must not turn a monitor away.
_WAIT_SECONDS = 1


@contextmanager
def sole_monitor(folder: StudyFolder) -> Iterator[None]:
    owner = folder.path / MONITOR_OWNER_NAME
    try:
        held = FileLock(folder.path / MONITOR_LOCK_NAME).acquire(timeout=_WAIT_SECONDS)
    except Timeout:
        raise StereometerError(
            f"A monitor is already running on {folder.path} ({monitor_owner(folder)}). Stop it "
            "before you start another."
        ) from None
    with held:
        with suppress(OSError):  # a full disk is reported where it matters
            owner.write_text(
                f"process {os.getpid()} on {socket.gethostname()}, "
                f"since {datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
                encoding="utf-8",
            )
        try:
            yield
        finally:
            owner.unlink(missing_ok=True)


def monitor_owner(folder: StudyFolder) -> str:
    """The process of a monitor that is running, in words."""
    try:
        return (folder.path / MONITOR_OWNER_NAME).read_text(encoding="utf-8")
    except FileNotFoundError:
        return "just starting"


def is_monitored(folder: StudyFolder) -> bool:
    try:
        with FileLock(folder.path / MONITOR_LOCK_NAME).acquire(blocking=False):
            return False
    except Timeout:
        return True
    except OSError:
        # The study is read-only to us, so the lock cannot be tried.
        return (folder.path / MONITOR_OWNER_NAME).exists()
