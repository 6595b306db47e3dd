"""When to try a failing source again, and when a failure is more than a hiccup."""

from threading import Event

from stereometer.collector.live.source import Trouble

FIRST_WAIT_SECONDS = 0.5
# So many failures in a row, with nothing gained between them, are an outage.
LASTING_FAILURES = 4

_LONGEST_BACKOFF_SECONDS = 60
# A refusal or a spent budget needs a person, or a new day. Asking again is free.
_REFUSAL_WAIT_SECONDS = 3600


class Retries:
    """Unless `patient`, it gives up on a lasting failure, and on a wait above `longest_wait`."""

    def __init__(self, stop: Event, *, patient: bool, longest_wait: float = 90) -> None:
        self._stop = stop
        self._patient = patient
        self._longest_wait = longest_wait
        self._failures = 0

    def reset(self) -> None:
        self._failures = 0

    def is_lasting(self, trouble: Trouble) -> bool:
        return (
            trouble.reason != "outage"
            or self._failures + 1 >= LASTING_FAILURES
            or (not self._patient and (trouble.wait or 0) > self._longest_wait)
        )

    def wait(self, trouble: Trouble) -> bool:
        """Wait out a failure. Returns whether to try again."""
        if not self._patient and self.is_lasting(trouble):
            return False
        backoff = min(FIRST_WAIT_SECONDS * 2 ** min(self._failures, 20), _LONGEST_BACKOFF_SECONDS)
        usual = backoff if trouble.reason == "outage" else _REFUSAL_WAIT_SECONDS
        self._failures += 1
        return not self._stop.wait(trouble.wait or usual)
