"""X: the batch compliance check, which says which stored posts are gone."""

import json
from collections.abc import Sequence
from typing import Any

import requests

from stereometer.collector.live.source import TIMEOUT_SECONDS, Trouble, unreachable
from stereometer.collector.live.x_api import XApi
from stereometer.collector.platforms.fields import at, label
from stereometer.config.sources import XSettings
from stereometer.records import Deletion

_ROUTE = "/2/compliance/jobs"


class JobFailed(Trouble):
    """The job will never finish, so another is needed."""


class Compliance:
    def __init__(self, name: str, settings: XSettings) -> None:
        self._name = name
        self._api = XApi(settings)

    def submit(self, post_ids: Sequence[str]) -> str:
        """Start a job. Returns its id."""
        job = self._api.call(_ROUTE, body={"type": "tweets"}).get("data")
        ids = "".join(f"{post_id}\n" for post_id in post_ids)
        _transfer("PUT", at(job, "upload_url"), data=ids, headers={"Content-Type": "text/plain"})
        return str(at(job, "id"))

    def deletions(self, job_id: str) -> list[Deletion] | None:
        """None while the job is still running."""
        try:
            job = self._api.call(f"{_ROUTE}/{job_id}").get("data")
        except Trouble as trouble:
            if trouble.reason == "refused":
                raise JobFailed("refused", str(trouble)) from None
            raise
        if at(job, "status") in ("created", "in_progress"):
            return None
        if at(job, "status") != "complete":
            raise JobFailed("outage", "X's compliance job failed or expired.")
        try:
            lines = _transfer("GET", at(job, "download_url")).splitlines()
            results = [json.loads(line) for line in lines if line.strip()]
        except ValueError:
            raise JobFailed("outage", "X's compliance job gave an unreadable result.") from None
        return [
            Deletion(self._name, "post", post_id)
            for result in results
            # A scrubbed location is not a deletion, and none is stored.
            if at(result, "action") == "delete" and at(result, "reason") != "scrub_geo"
            if (post_id := label(at(result, "id")))
        ]


def _transfer(method: str, url: Any, **options: Any) -> bytes:
    """The address is signed and on another host, so it gets no token and stays out of messages."""
    try:
        response = requests.request(method, str(url), timeout=TIMEOUT_SECONDS, **options)
    except requests.RequestException as error:
        raise unreachable(str(url), error) from None
    if not response.ok:
        raise JobFailed("outage", f"X's file store answered {response.status_code}.")
    return bytes(response.content)
