"""A process that is killed must leave no workers behind."""

import multiprocessing
import os
import threading
import time


def end_with_parent(parent: int) -> None:
    """Call this in a worker, with the id of the process that started it."""
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    # On Windows a parent's id outlives it, and only there does loky give a handle to wait on.
    process = multiprocessing.parent_process()
    if process and process.sentinel is not None:
        process.join()
    else:
        while os.getppid() == parent:
            time.sleep(0.5)
    os._exit(1)
