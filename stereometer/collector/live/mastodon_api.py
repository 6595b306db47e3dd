"""Mastodon: requests through Mastodon.py, and what each kind of refusal means."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple, cast

from mastodon import Mastodon
from mastodon.errors import (
    MastodonError,
    MastodonNotFoundError,
    MastodonRatelimitError,
    MastodonWarning,
)

from stereometer.collector.live.mastodon_pace import PAGED_WINDOW_SECONDS, PacedSession, pace_of
from stereometer.collector.live.source import TIMEOUT_SECONDS, Trouble, server_of, unreachable
from stereometer.collector.platforms.fields import at, label
from stereometer.config.sources import MastodonSettings, token_from

PAGE = 40
LOOKUP_PAGE = 20

# A client asks only once which timelines are open, so it is replaced after this long.
CLIENT_SECONDS = 300

# A closed timeline is reported as a gap instead.
warnings.filterwarnings("ignore", category=MastodonWarning)


class Page(NamedTuple):
    """Statuses, and the ids to page on from. Those are None for a page with no status."""

    statuses: list[Any]
    newest: str | None
    oldest: str | None
    # Posts before this were passed over.
    missed_until: datetime | None = None


class MastodonApi:
    def __init__(self, settings: MastodonSettings) -> None:
        self._settings = settings
        self._server = server_of(settings.url)
        self._pace = pace_of(self._server.lower())
        self._session = PacedSession(self._pace)
        self.renew()

    def renew(self) -> None:
        self._renewed_at = time.monotonic()
        self._client = Mastodon(
            api_base_url=self._settings.url,
            access_token=token_from(self._settings.token_env),
            session=self._session,
            ratelimit_method="throw",
            request_timeout=TIMEOUT_SECONDS,
            version_check_mode="none",
            user_agent=f"stereometer/{version('stereometer')}",
        )

    def page(self, timeline: str, **bounds: Any) -> Page:
        """`timeline` is "public" or "tag/NAME"."""
        local = self._settings.local
        if time.monotonic() - self._renewed_at >= CLIENT_SECONDS:
            self.renew()
        with self._troubles(f"its {timeline} timeline"):
            page = self._client.timeline(timeline, limit=PAGE, local=local, **bounds)
        if not isinstance(page, list) or (page and not any(map(id_of, page))):
            raise Trouble("outage", f"{self._server} answered with no list of posts.")
        # Since version 4.5, a closed timeline can look like an empty one.
        if not page and not self._client.timeline_is_available(
            "public" if timeline == "public" else "hashtag",
            local=local,
            with_auth=self._client.access_token is not None,
        ):
            raise self._closed(f"its {timeline} timeline")
        # Ids are opaque, so the server's links come first. Mastodon's guidelines sort by length,
        # then as text.
        ids = sorted(filter(None, map(id_of, page)), key=lambda id: (len(id), id))
        if not ids:
            return Page(page, None, None)
        link = partial(self._client.get_pagination_info, cast(Any, page))
        newer, older = link("previous"), link("next")
        return Page(
            page, label(at(newer, "min_id")) or ids[-1], label(at(older, "max_id")) or ids[0]
        )

    def statuses(self, local_ids: Sequence[str]) -> dict[str, Any] | None:
        """Those that are still to be seen, by id. None from a server older than 4.3."""
        with self._troubles("its posts"):
            try:
                found = self._client.statuses(list(local_ids))
            except MastodonNotFoundError:
                return None
        return {id: status for status in found if (id := id_of(status))}

    def status(self, local_id: str) -> Any:
        """None if it was deleted, or is no longer public."""
        with self._troubles("its posts"):
            try:
                return self._client.status(local_id)
            except MastodonError as error:
                if _status_code(error) in (404, 410):
                    return None
                raise

    def require_lookups(self) -> None:
        """Raise unless a status that is on a timeline can also be looked up.

        A server that has no such lookup, or a broken proxy, says "not found" of every status.
        """
        for timeline in self._settings.timelines:
            with suppress(Trouble):
                shown = filter(None, map(id_of, self.page(timeline).statuses))
                if (id := next(shown, None)) and id_of(self.status(id)) == id:
                    return
        raise Trouble(
            "outage", f"{self._server} shows no post when asked by id, so none was taken as gone."
        )

    @contextmanager
    def _troubles(self, what: str) -> Iterator[None]:
        if self._pace.spent_until > time.time():
            raise self._limited()
        try:
            yield
            if self._client.ratelimit_remaining <= 0:
                self._note_spent()
        except MastodonRatelimitError:
            self._note_spent()
            raise self._limited() from None
        except MastodonError as error:
            status = _status_code(error)
            if status is None:
                raise unreachable(self._settings.url, error) from None
            if status >= 500:
                raise Trouble("outage", f"{self._server} answered {status}.") from None
            raise self._closed(f"{what} ({status})") from None

    def _note_spent(self) -> None:
        reset = self._client.ratelimit_reset or 0
        self._pace.spent_until = min(reset, time.time() + PAGED_WINDOW_SECONDS)

    def _limited(self) -> Trouble:
        left = self._pace.spent_until - time.time()
        detail = f"The rate limit of {self._server} was reached (429)."
        return Trouble("outage", detail, wait=left + 1 if left > 0 else None)

    def _closed(self, what: str) -> Trouble:
        return Trouble(
            "refused",
            f"{self._server} does not show {what}. Put a valid token in "
            f"{self._settings.token_env}, or change the source's url, public or hashtags.",
        )


def id_of(status: Any) -> str | None:
    """The id that only this server knows it by."""
    return label(at(status, "id"))


def _status_code(error: MastodonError) -> int | None:
    return next((each for each in error.args[1:2] if isinstance(each, int)), None)
