"""Ask X and Mastodon which stored posts are gone. Bluesky's stream says so itself."""

import logging
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from threading import Event

from stereometer.collector.live.source import Trouble
from stereometer.config.sources import MastodonSettings, XSettings
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.live.measuring import SharedMeasurer, describe
from stereometer.jobs.ingest.live.retries import Retries
from stereometer.records import Deletion, Post
from stereometer.records.live import Cursor
from stereometer.storage import cursors, posts

log = logging.getLogger(__name__)

PAUSE_SECONDS = 3.0
# A check that takes longer goes on from its cursor in the next turn.
TURN_SECONDS = 60
# X asks for deletions to be followed within a day.
EVERY = timedelta(hours=12)

_FAILURES_KEPT = 100


class DeletionCheck:
    """The turns of one source's check. Each platform's own steps use `commit` and `pause`."""

    def __init__(
        self,
        folder: StudyFolder,
        name: str,
        settings: XSettings | MastodonSettings,
        measurer: SharedMeasurer,
        *,
        stop: Event,
    ) -> None:
        self.store = folder.store
        self.name = name
        self.cursor: Cursor = {}
        self._settings = settings
        self._measurer = measurer
        self._stop = stop
        self._deadline = 0.0

    def run(self) -> None:
        """Do a turn of the check, if one is due. A failure is an alert, but no gap."""
        with self.store.read() as db:
            self.cursor = cursors.get(db, self.name, cursors.DELETIONS)
        checked = self.cursor.get("checked")
        if checked and datetime.now(UTC) - datetime.fromisoformat(checked) < EVERY:
            return
        self._deadline = time.monotonic() + TURN_SECONDS
        retries = Retries(self._stop, patient=False)
        while True:
            try:
                if self._check():
                    self._note_failure(None)
                return
            except Trouble as raised:
                trouble = raised
            except Exception as error:
                self._note_failure(describe(error))
                raise
            if not retries.wait(trouble):
                break
        if not self._stop.is_set():
            log.warning("%s: could not check for deleted posts. %s", self.name, trouble)
            self._note_failure(str(trouble))

    def pause(self) -> bool:
        """Returns whether this turn may go on."""
        return time.monotonic() < self._deadline and not self._stop.wait(PAUSE_SECONDS)

    def commit(self, moved: Cursor, changes: Sequence[Post | Deletion] = ()) -> None:
        batch, _ = self._measurer.measure(list(changes))
        with self.store.write() as db:
            removed = posts.add(db, batch, index=self._measurer.index).removed
            cursors.put(db, self.name, cursors.DELETIONS, self.cursor | moved)
        self.cursor |= moved
        if removed:
            log.info("%s: removed %s posts that are gone from it.", self.name, f"{removed:,}")

    def finish(self) -> None:
        self.commit({"after": "", "checked": _now()})

    def _check(self) -> bool:
        """Returns whether it got to the end. A client library is loaded only if it is needed."""
        if isinstance(self._settings, XSettings):
            from stereometer.jobs.ingest.live.x_deletions import check_x

            return check_x(self, self._settings)
        from stereometer.jobs.ingest.live.mastodon_deletions import check_mastodon

        return check_mastodon(self, self._settings)

    def _note_failure(self, detail: str | None) -> None:
        """None says that the check works."""
        failures = self.cursor.get("failures", [])
        is_failing = bool(failures) and not failures[-1]["over"]
        if detail is None and not is_failing:
            return
        latest = failures.pop() if is_failing else {"since": _now()}
        latest |= {"last": _now(), "over": detail is None, "detail": detail or latest["detail"]}
        self.cursor["failures"] = [*failures, latest][-_FAILURES_KEPT:]
        with self.store.write() as db:
            cursors.put(db, self.name, cursors.DELETIONS, self.cursor)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
