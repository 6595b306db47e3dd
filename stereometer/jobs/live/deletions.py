"""Ask X and Mastodon which stored posts are gone. Bluesky's stream says so itself."""

import logging
import time
from datetime import UTC, datetime, timedelta
from itertools import islice
from threading import Event

from stereometer.collector.live.source import Trouble, readable_posts, server_of
from stereometer.collector.platforms.mastodon import status_post
from stereometer.config.sources import MastodonSettings, XSettings
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.live.intake import Intake
from stereometer.records import Deletion, Post
from stereometer.records.live import Cursor
from stereometer.storage import cursors, posts, watchlist

log = logging.getLogger(__name__)

PAUSE_SECONDS = 3.0
# A check that takes longer goes on from its cursor in the next turn.
TURN_SECONDS = 60

# X asks for deletions to be followed within a day.
_EVERY = timedelta(hours=12)
# Mastodon has to be asked 20 posts at a time, so the check is of recent ones.
_MASTODON_REACH = timedelta(days=30)


class DeletionCheck:
    def __init__(
        self,
        folder: StudyFolder,
        name: str,
        settings: XSettings | MastodonSettings,
        intake: Intake,
        *,
        stop: Event,
    ) -> None:
        self._store = folder.store
        self._name = name
        self._settings = settings
        self._intake = intake
        self._stop = stop
        self._cursor: Cursor = {}
        self._deadline = 0.0

    def run(self) -> None:
        """Do a turn of the check, if one is due. A failure is no gap: no post is missed by it."""
        with self._store.read() as db:
            self._cursor = cursors.get(db, self._name, cursors.DELETIONS)
        checked = self._cursor.get("checked")
        if checked and datetime.now(UTC) - datetime.fromisoformat(checked) < _EVERY:
            return
        self._deadline = time.monotonic() + TURN_SECONDS
        try:
            if isinstance(self._settings, XSettings):
                self._check_x(self._settings)
            else:
                self._check_mastodon(self._settings)
        except Trouble as trouble:
            log.warning("%s: could not check for deleted posts. %s", self._name, trouble)

    def _check_x(self, settings: XSettings) -> None:
        from stereometer.collector.live.x_compliance import Compliance, JobFailed

        if not self._cursor.get("job"):
            with self._store.read() as db:
                post_ids = watchlist.numeric_ids(db, self._name)
            if not post_ids:
                return
            self._commit([], {"job": Compliance(self._name, settings).submit(post_ids)})
        compliance = Compliance(self._name, settings)
        try:
            while (gone := compliance.deletions(self._cursor["job"])) is None:
                if not self._pause():
                    return
        except JobFailed:
            self._commit([], {"job": None})
            raise
        self._commit(list(gone), {"job": None, "checked": _now()})

    def _check_mastodon(self, settings: MastodonSettings) -> None:
        from stereometer.collector.live.mastodon_api import LOOKUP_PAGE, MastodonApi

        api, after = MastodonApi(settings), self._cursor.get("after", "")
        with self._store.read() as db:
            since = datetime.now(UTC) - _MASTODON_REACH
            stored = watchlist.local_ids(
                db, self._name, server_of(settings.url), since=since, after=after
            )
        waiting = iter(stored)
        while asked := list(islice(waiting, LOOKUP_PAGE)):
            if (found := api.statuses(asked)) is None:
                api.require_lookups()
                found = {}
            for count, local_id in enumerate(asked):
                # A deletion can't be undone, so being left out of a list is not proof enough.
                if local_id not in found:
                    if not self._pause():
                        del asked[count:]
                        break
                    found[local_id] = api.status(local_id)
            changes: list[Post | Deletion] = [
                Deletion(self._name, "post", stored[each]) for each in asked if found[each] is None
            ]
            current = readable_posts(found.values(), lambda s: status_post(s, source=self._name))
            changes += [post for post in current if post.edited_at]
            after = asked[-1] if asked else after
            self._commit(changes, {"after": after})
            if after != max(stored) and not self._pause():
                return
        if after:
            self._commit([], {"after": "", "checked": _now()})

    def _pause(self) -> bool:
        """Returns whether this turn may go on."""
        return time.monotonic() < self._deadline and not self._stop.wait(PAUSE_SECONDS)

    def _commit(self, changes: list[Post | Deletion], moved: Cursor) -> None:
        batch, _ = self._intake.measure(changes)
        self._cursor |= moved
        with self._store.write() as db:
            removed = posts.add(db, batch).removed
            cursors.put(db, self._name, cursors.DELETIONS, self._cursor)
        if removed:
            log.info("%s: removed %s posts that are gone from it.", self._name, f"{removed:,}")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
