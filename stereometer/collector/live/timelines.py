"""Mastodon: public and hashtag timelines, paged forward from a cursor."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from stereometer.collector.live.mastodon_api import PAGE, MastodonApi, Page, id_of
from stereometer.collector.live.source import Trouble, readable_posts, server_of
from stereometer.collector.platforms.fields import at
from stereometer.collector.platforms.mastodon import status_post
from stereometer.collector.platforms.times import moment
from stereometer.config.sources import MastodonSettings
from stereometer.records.live import Cursor, Gap, SourceUpdate

# With no cursor, a timeline is read back this far: it may have been empty at the last poll.
_FIRST_PAGES = 10
_FIRST_REACH = timedelta(days=1)


class Timelines:
    def __init__(self, name: str, settings: MastodonSettings) -> None:
        self._settings = settings
        self._server = server_of(settings.url)
        self._api = MastodonApi(settings)
        self._post = partial(status_post, source=name)
        self._timelines = settings.timelines
        self._latest = ""

    def read(self, cursor: Cursor) -> Generator[SourceUpdate]:
        began = datetime.now(UTC)
        if cursor.get("server", self._server) != self._server:
            detail = f"The source moved to {self._server}, where the old position means nothing."
            gap = Gap("missed", moment(cursor["until"]), began, detail)
            cursor = {}
            yield SourceUpdate(cursor, gaps=[gap])
        # Ids belong to one server. A timeline that was dropped and comes back starts afresh.
        newest = {k: v for k, v in cursor.get("newest", {}).items() if k in self._timelines}
        until = cursor.get("until", began.isoformat())
        last_poll = moment(until)
        closed = None
        # After a failure that timeline goes first, so that the others' progress can't hide it.
        for timeline in sorted(self._timelines, key=lambda each: each != self._latest):
            self._latest = timeline
            try:
                if timeline in newest:
                    pages = self._pages(timeline, newest[timeline], began)
                else:
                    pages = self._first_page(timeline, min(last_poll, began - _FIRST_REACH))
                for page in pages:
                    newest = newest | {timeline: page.newest}
                    moved = {"server": self._server, "newest": newest, "until": until}
                    update = self._update(page.statuses, moved)
                    if "until" in cursor and page.missed_until and page.missed_until > last_poll:
                        detail = f"The {timeline} timeline had more than is read back at first."
                        update.gaps.append(Gap("missed", last_poll, page.missed_until, detail))
                    yield update
            except Trouble as trouble:
                if trouble.reason == "outage":
                    raise
                closed = trouble
        self._latest = ""
        if closed:
            # The server may open it again.
            self._api.renew()
            if len(self._timelines) > 1 or closed.reason == "silent":
                closed.wait = self._settings.interval
            raise closed
        done = {"server": self._server, "newest": newest, "until": began.isoformat()}
        yield SourceUpdate(done, caught_up=True)

    def _pages(self, timeline: str, newest: str, began: datetime) -> Iterator[Page]:
        # `min_id` pages forward. `since_id` would skip all but the newest page.
        while (page := self._api.page(timeline, min_id=newest)).newest not in (None, newest):
            newest = page.newest or newest
            yield page
            # A short page need not be the last: servers drop hidden posts after counting. Nor
            # does a post from the future show that the present was reached.
            now = datetime.now(UTC)
            if len(page.statuses) < PAGE and any(began <= t <= now for t in self._times(page)):
                return

    def _first_page(self, timeline: str, back_to: datetime) -> Iterator[Page]:
        """All that is read of a timeline with no cursor, as one page. Nothing if it is empty."""
        first = page = self._api.page(timeline)
        if first.newest is None and timeline == "public":
            raise Trouble(
                "silent",
                f"The public timeline of {self._server} is empty, so probably closed. Change "
                "the source's url, or list hashtags and set public = false.",
            )
        found, missed_until = list(first.statuses), None
        while len(page.statuses) >= PAGE and any(t >= back_to for t in self._times(page)):
            if len(found) >= _FIRST_PAGES * PAGE:
                missed_until = min(self._times(page))
                break
            page = self._api.page(timeline, max_id=page.oldest)
            found += page.statuses
        if found:
            yield Page(found, first.newest, page.oldest, missed_until)

    def _times(self, page: Page) -> list[datetime]:
        return [post.created_at for post in readable_posts(page.statuses, self._post)]

    def _update(self, page: list[Any], cursor: Cursor) -> SourceUpdate:
        update = SourceUpdate(cursor)
        seen = 0
        for status in page:
            for post in readable_posts([status], self._post):
                seen += 1
                if not self._is_skipped(at(status, "account")):
                    update.items.append(post)
                    if local_id := id_of(status):
                        update.local_ids[local_id] = post.id
        return replace(update, seen=seen, unreadable=len(page) - seen)

    def _is_skipped(self, account: Any) -> bool:
        applies = {
            "noindex": at(account, "noindex") is True,
            "unindexable": at(account, "indexable") is not True,
            "bot": at(account, "bot") is True,
        }
        return any(applies[kind] for kind in self._settings.skip_accounts)
