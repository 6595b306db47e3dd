"""X: requests through tweepy, and what each kind of refusal means."""

import time
from typing import Any
from urllib.parse import urlsplit

import requests
import tweepy
from requests.adapters import HTTPAdapter

from stereometer.collector.live.source import TIMEOUT_SECONDS, Trouble, unreachable
from stereometer.collector.platforms.fields import Json, at, listed
from stereometer.config.sources import XSettings, token_from

_RATE_WINDOW_SECONDS = 900
_HOSTS = ("api.x.com", "api.twitter.com")
_FIELDS = {
    "tweet": {
        "tweet.fields": "created_at,lang,author_id,conversation_id,referenced_tweets,note_tweet"
    },
    "post": {"post.fields": "created_at,lang,conversation_id,note_post", "expansions": "author_id"},
}


class MaybeBilled(Trouble):
    """The server may have sent posts, which never arrived whole."""


class Conflict(Trouble):
    """A 409."""


class NotFound(Trouble):
    """A 404."""


class Invalid(Trouble):
    """A 400. Only the names of the parameters at fault are kept: the message quotes values."""

    def __init__(self, body: Any) -> None:
        self.parameters = {
            name
            for name in ("since_id", "start_time", "end_time", "_token", "fields", "query")
            for error in listed(at(body, "errors"))
            if name in str(list(at(error, "parameters") or ()) or at(error, "message"))
        }
        fix = "Check the source's url, and the groups' terms."
        if "fields" in self.parameters:
            fix = "It refused the field names: try the other value of the source's field_names."
        elif self.parameters & {"start_time", "end_time"}:
            fix = "It refused the dates. Check them, and this machine's clock."
        super().__init__("refused", f"X answered 400, invalid request. {fix}")


class XApi:
    def __init__(self, settings: XSettings) -> None:
        token = token_from(settings.token_env)
        if token is None or not (token.isascii() and token.isprintable()):
            raise Trouble(
                "refused",
                f"There is no usable token for X. Put the bearer token in the environment variable "
                f"{settings.token_env}, and start again.",
            )
        self._settings = settings
        # What to ask for of each post.
        self.fields = _FIELDS[settings.field_names]
        # Waiting is left to us: tweepy would take a monthly cap for a rate limit.
        self._client = tweepy.Client(token, return_type=dict, wait_on_rate_limit=False)
        self._client.session.mount("https://", _Redirect(settings.url))
        # tweepy's own exceptions fail on an error whose body is not the usual object.
        self._client.session.hooks["response"].append(self._check)

    def call(
        self, method: str, route: str, *, params: Json | None = None, body: Json | None = None
    ) -> Json:
        try:
            response = self._client.request(method, route, params, body)
            if method == "DELETE":
                return {}
            answer = response.json()
        except tweepy.HTTPException as error:
            raise self.refusal(error.response) from None
        except (requests.ReadTimeout, requests.exceptions.ChunkedEncodingError, ValueError) as lost:
            raise MaybeBilled("outage", str(unreachable(self._settings.url, lost))) from None
        except requests.RequestException as error:
            raise unreachable(self._settings.url, error) from None
        if not isinstance(answer, dict) or not (answer.get("data") or _is_sound_but_empty(answer)):
            raise Trouble("outage", "X answered with no data, and not for want of any.")
        return answer

    def signed_address(self, url: str) -> tuple[str, dict[str, str]]:
        """Where to send a request for an address that X gave, and with which headers.

        The token goes only to the source's url, which stands for X's own hosts.
        """
        given, ours = urlsplit(url), urlsplit(self._settings.url)
        if (given.scheme, given.netloc) != (ours.scheme, ours.netloc):
            if given.netloc not in _HOSTS:
                return url, {}
            url = f"{self._settings.url}/{given.path.lstrip('/')}?{given.query}"
        return url, {"Authorization": f"Bearer {self._client.bearer_token}"}

    def _check(self, response: requests.Response, **_: Any) -> None:
        if not response.ok:
            raise self.refusal(response)

    def refusal(self, response: requests.Response) -> Trouble:
        status = response.status_code
        try:
            body = response.json()
        except ValueError:
            body = None
        # The same types appear under two hosts.
        kind = str(at(body, "type")).rpartition("/")[2]
        if status == 400:
            return Invalid(body)
        if status == 401:
            fix = f"Put a valid one in {self._settings.token_env}, and start again."
            return Trouble("refused", f"X refused the token (401). {fix}")
        if status == 402:
            return Trouble("budget", "The X account has no credits left (402). Add some.")
        if status == 403:
            fix = "Check in X's developer console that the app is enrolled for it."
            return Trouble("refused", f"X forbids this request (403). {fix}")
        if status == 404:
            return NotFound("refused", "X answered 404. Check the source's url.")
        if status == 409:
            return Conflict(
                "refused",
                "Another compliance job of this X app is active (409). Wait for it, cancel it, or "
                "give this study an app of its own.",
            )
        if status == 429 and (kind == "usage-capped" or at(body, "title") == "UsageCapExceeded"):
            fix = "Raise it in X's developer console, or wait for the next billing month."
            return Trouble("budget", f"The X account has reached its usage cap (429). {fix}")
        if status == 429:
            return Trouble("outage", "X's rate limit was reached (429).", wait=_reset(response))
        if status >= 500:
            return Trouble("outage", f"X answered {status}.")
        return Trouble("refused", f"X answered {status}. Check the source's url.")


def _is_sound_but_empty(answer: Json) -> bool:
    """It has a count, or names what is not to be had. Any other error is the server's own."""
    errors = listed(answer.get("errors"))
    return all(at(error, "resource_id") for error in errors) if errors else "meta" in answer


def _reset(response: requests.Response) -> float | None:
    reset = response.headers.get("x-rate-limit-reset", "")
    if not reset.isdecimal():
        return None
    return min(max(int(reset) - time.time(), 0), _RATE_WINDOW_SECONDS) + 1


class _Redirect(HTTPAdapter):
    """tweepy has a fixed host, and no timeout."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url

    def send(self, request: Any, *_: Any, **options: Any) -> requests.Response:
        request.url = self._url + request.path_url
        options["proxies"] = requests.utils.get_environ_proxies(request.url)
        options["timeout"] = TIMEOUT_SECONDS
        return super().send(request, **options)
