"""X: the batch compliance check, which says which stored posts are gone or were edited.

An app may have one active job. It is `created`, gets its ids, is `in_progress`, then `complete`.
"""

import io
import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import requests

from stereometer.collector.live.source import TIMEOUT_SECONDS, Trouble, unreachable
from stereometer.collector.live.x_api import Conflict, NotFound, XApi
from stereometer.collector.platforms.fields import Json, at, label, listed
from stereometer.collector.platforms.times import standard_time

ACTIVE = ("created", "in_progress")

_ROUTE = "/2/compliance/jobs"


class JobFailed(Trouble):
    """The job will never give its results, so the next turn makes another."""

    def __init__(self, detail: str) -> None:
        super().__init__("refused", detail)


class Results(NamedTuple):
    gone: list[str]
    edited: list[str]


class Compliance:
    def __init__(self, api: XApi) -> None:
        self._api = api

    def create(self, name: str) -> Json:
        """Any active job of this name is one whose id was lost, and is cancelled."""
        try:
            return self._create(name)
        except Conflict:
            for job in listed(self._api.call("GET", _ROUTE, params={"type": "tweets"}).get("data")):
                if at(job, "status") in ACTIVE and (job.get("name") == name or _is_lapsed(job)):
                    self.cancel(job)
        return self._create(name)

    def find(self, job_id: str) -> Json:
        with suppress(NotFound):
            job = self._api.call("GET", f"{_ROUTE}/{job_id}").get("data")
            if isinstance(job, dict):
                return job
        raise JobFailed("X no longer has the compliance job.")

    def cancel(self, job: Json) -> None:
        # It may have ended by itself.
        with suppress(Conflict, NotFound):
            self._api.call("DELETE", f"{_ROUTE}/{job.get('id')}")

    def upload(self, job: Json, post_ids: Sequence[str]) -> None:
        self._transfer("PUT", job.get("upload_url"), "".join(f"{id}\n" for id in post_ids))

    def results(self, job: Json) -> Results:
        if job.get("status") != "complete":
            raise JobFailed("X's compliance job failed or expired.")
        try:
            lines = self._transfer("GET", job.get("download_url")).splitlines()
            events = [json.loads(line) for line in lines if line.strip()]
        except ValueError:
            raise JobFailed("X's compliance job gave an unreadable result.") from None
        return Results(_ids(events, "delete"), _ids(events, "rehydrate"))

    def _create(self, name: str) -> Json:
        job = self._api.call("POST", _ROUTE, body={"type": "tweets", "name": name}).get("data")
        if not label(at(job, "id")):
            raise Trouble("outage", "X made no compliance job.")
        return dict(job or {})

    def _transfer(self, method: str, url: Any, text: str = "") -> bytes:
        """The address is signed, so it stays out of messages."""
        address, headers = self._api.signed_address(str(url))
        if text:
            headers["Content-Type"] = "application/octet-stream" if headers else "text/plain"
        # As a file, it is sent in blocks, and the timeout is for each.
        data = io.BytesIO(text.encode()) if text else None
        try:
            response = requests.request(
                method, address, data=data, headers=headers, timeout=TIMEOUT_SECONDS
            )
        except requests.RequestException as error:
            raise unreachable(address, error) from None
        status = response.status_code
        if status == 429 or status >= 500:
            raise self._api.refusal(response)
        if not response.ok:
            raise JobFailed(
                f"X answered {status} to the {'upload' if text else 'download'} of a compliance "
                "job. Check in X's developer console that the app is enrolled for it."
            )
        return bytes(response.content)


def _is_lapsed(job: Json) -> bool:
    """It can no longer get its ids, so whoever made it has no use for it."""
    until = standard_time(job.get("upload_expires_at"))
    return job["status"] == "created" and until is not None and until < datetime.now(UTC)


def _ids(events: list[Any], action: str) -> list[str]:
    return [
        post_id
        for event in events
        # The older flow called a scrubbed location a deletion. None is stored.
        if at(event, "action") == action and at(event, "reason") != "scrub_geo"
        if (post_id := label(at(event, "id")))
    ]
