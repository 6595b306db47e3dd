"""Mastodon: requests through Mastodon.py, and what each kind of refusal means."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from mastodon import Mastodon
from mastodon.errors import (
    MastodonError,
    MastodonNotFoundError,
    MastodonRatelimitError,
    MastodonWarning,
)

from stereometer.collector.live.source import TIMEOUT_SECONDS, Trouble, server_of, unreachable
from stereometer.config.sources import MastodonSettings, token_from

PAGE = 40
LOOKUP_PAGE = 20

_RATE_WINDOW_SECONDS = 300

# A closed timeline is reported as a gap instead.
warnings.filterwarnings("ignore", category=MastodonWarning)


class MastodonApi:
    def __init__(self, settings: MastodonSettings) -> None:
        self._settings = settings
        self._server = server_of(settings.url)
        self._client = Mastodon(
            api_base_url=settings.url,
            access_token=token_from(settings.token_env),
            ratelimit_method="throw",
            request_timeout=TIMEOUT_SECONDS,
            version_check_mode="none",
            user_agent=f"stereometer/{version('stereometer')}",
        )

    def page(self, timeline: str, **bounds: Any) -> list[Any]:
        """`timeline` is "public" or "tag/NAME"."""
        local = self._settings.local
        with self._troubles(f"its {timeline} timeline"):
            page = self._client.timeline(timeline, limit=PAGE, local=local, **bounds)
        if not isinstance(page, list):
            raise Trouble("outage", f"{self._server} answered with no list of posts.")
        # Since version 4.5, a closed timeline can look like an empty one.
        if not page and not self._client.timeline_is_available(
            "public" if timeline == "public" else "hashtag",
            local=local,
            with_auth=self._client.access_token is not None,
        ):
            raise self._closed(f"its {timeline} timeline")
        return page

    def statuses(self, local_ids: Sequence[str]) -> list[Any]:
        """Those that are still to be seen. A server older than 4.3 shows none this way."""
        with self._troubles("its posts"):
            try:
                return list(self._client.statuses(list(local_ids)))
            except MastodonNotFoundError:
                return []

    def status(self, local_id: str) -> Any:
        """None if it was deleted, or is no longer public."""
        with self._troubles("its posts"):
            try:
                return self._client.status(local_id)
            except MastodonError as error:
                if _status_code(error) in (404, 410):
                    return None
                raise

    @contextmanager
    def _troubles(self, what: str) -> Iterator[None]:
        try:
            yield
        except MastodonRatelimitError:
            reset = self._client.ratelimit_reset
            wait = reset and min(max(reset - time.time(), 0), _RATE_WINDOW_SECONDS) + 1
            detail = f"The rate limit of {self._server} was reached (429)."
            raise Trouble("outage", detail, wait=wait) from None
        except MastodonError as error:
            status = _status_code(error)
            if status is None:
                raise unreachable(self._settings.url, error) from None
            if status >= 500:
                raise Trouble("outage", f"{self._server} answered {status}.") from None
            raise self._closed(f"{what} ({status})") from None

    def _closed(self, what: str) -> Trouble:
        return Trouble(
            "refused",
            f"{self._server} does not show {what}. Put a valid token in "
            f"{self._settings.token_env}, or change the source's url, public or hashtags.",
        )


def _status_code(error: MastodonError) -> int | None:
    return next((each for each in error.args[1:2] if isinstance(each, int)), None)
