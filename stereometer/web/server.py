"""The app on a port of this machine, and on no other network."""

import errno
import logging
import socket
from pathlib import Path
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from stereometer import StereometerError
from stereometer.web.app import create_app
from stereometer.web.security import Gate
from stereometer.workspace import Workspace

_HOST = "127.0.0.1"
_THREADS = 6


class Server:
    """It has its port from the start, and answers once it is `run`."""

    def __init__(self, folder: Path, port: int) -> None:
        if not folder.is_dir():
            raise StereometerError(f"{folder} is not a folder. Make it first, or name another.")
        self._gate = Gate()
        self.app = create_app(folder.resolve(), self._gate)
        listener = _listen(port)
        self.origin = f"http://{_HOST}:{listener.getsockname()[1]}"
        self._channels: dict[int, Any] = {}
        # It would warn each time that a request had to wait.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server: Any = create_server(
            self.app,
            self._channels,
            sockets=[listener],
            threads=_THREADS,
            ident="Stereometer",
            # It spools a body to disk before any page sees it, and refuses a longer one unread.
            max_request_body_size=Workspace.upload_limit + 1,
        )

    @property
    def address(self) -> str:
        return f"{self.origin}/?token={self._gate.token}"

    def address_for_once(self) -> str:
        return f"{self.origin}/?token={self._gate.ticket()}"

    def run(self) -> None:
        """Until Ctrl-C, or until another thread calls `stop`."""
        try:
            self._server.run()
        finally:
            self._server.task_dispatcher.shutdown()
            wasyncore.close_all(self._channels)

    def stop(self) -> None:
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._channels))


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        reason = "is taken" if error.errno == errno.EADDRINUSE else "is not open to you"
        raise StereometerError(
            f"Port {port} {reason}. Name another with --port, or take any free one with --port 0."
        ) from None
