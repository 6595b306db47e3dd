"""X: recent search for the monitor, and full-archive search for a range of dates.

Pages run from newest to oldest. So a query's bounds move on only after its last page, and until
then its part of the cursor holds the next page's token. Queries take turns, a page each, so that
no one of them uses up the budget.
"""

import copy
import hashlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Event
from typing import Protocol

from stereometer.collector.live.source import Trouble, readable_posts
from stereometer.collector.live.x_api import Invalid, MaybeBilled, XApi
from stereometer.collector.live.x_queries import ARCHIVE_LIMIT, RECENT_LIMIT, pack_queries
from stereometer.collector.platforms.fields import Json, at, label, listed
from stereometer.collector.platforms.times import moment
from stereometer.collector.platforms.twitter import id_time, v2_post
from stereometer.config.groups import Group
from stereometer.config.sources import XSettings
from stereometer.records.live import Cursor, Gap, SourceUpdate

SMALLEST_PAGE = 10
ARCHIVE_PAUSE_SECONDS = 1.0

_REACH = timedelta(days=7)
# Search lags about 30 seconds behind the present.
_LAG = timedelta(minutes=1)


class CapReached(Trouble):
    """One of the study's own caps allows no more reads."""


class Budget(Protocol):
    def reserve(self, posts: int, *, shared_by: int) -> int:
        """Book up to this many reads, and say how many. Raises CapReached."""

    def settle(self, posts: int) -> None:
        """Replace the last booking with what was really read."""


def paid_read(api: XApi, budget: Budget, route: str, params: Json) -> Json:
    """Ask for posts that have been booked, and settle for those that came. A refusal is free."""
    try:
        page = api.call("GET", route, params=params | api.fields)
    except Trouble as trouble:
        if not isinstance(trouble, MaybeBilled):
            budget.settle(0)
        raise
    budget.settle(len(listed(page.get("data"))))
    return page


class _Pages:
    def __init__(self, name: str, settings: XSettings, budget: Budget, *, archive: bool) -> None:
        self._name = name
        self._api = XApi(settings)
        self._budget = budget
        self._route = "/2/tweets/search/" + ("all" if archive else "recent")
        self._largest = 500 if archive else 100

    def fetch(self, query: str, state: Json, *, shared_by: int) -> SourceUpdate:
        """The next page of a query. Its `state` has a token afterwards if there are more."""
        if "token" in state:
            size = self._budget.reserve(state["size"], shared_by=1)
        else:
            size = state["size"] = self._budget.reserve(self._largest, shared_by=shared_by)
        params = {"query": query, "max_results": size, "next_token": state.get("token")}
        page = paid_read(self._api, self._budget, self._route, params | state["bounds"])
        found = listed(page.get("data"))
        if not state.get("newest"):
            # With neither, the same posts would be paid for at each poll.
            first = at(found[0], "id") if found else None
            state["newest"] = label(at(page, "meta", "newest_id") or first)
        state.pop("token", None)
        if token := label(at(page, "meta", "next_token")):
            state["token"] = token
        posts = readable_posts(found, partial(v2_post, source=self._name))
        unreadable = len(found) - len(posts) + len(listed(page.get("errors")))
        return SourceUpdate({}, list(posts), len(posts), unreadable)


class RecentSearch:
    def __init__(
        self, name: str, settings: XSettings, groups: Mapping[str, Group], budget: Budget
    ) -> None:
        self._pages = partial(_Pages, name, settings, budget, archive=False)
        self._queries = pack_queries(groups, settings.verbs, limit=RECENT_LIMIT)
        self._latest = ""

    def read(self, cursor: Cursor) -> Generator[SourceUpdate]:
        began = datetime.now(UTC)
        today = began.date().isoformat()
        # Every post before this has been asked for.
        until = moment(cursor["until"]) if "until" in cursor else None
        # A query that is new, because the terms changed, takes over from there.
        fresh = {"bounds": {"start_time": _x_time(until)} if until else {}}
        stored = cursor.get("queries", {})
        states = {_key(each): dict(stored.get(_key(each), fresh)) for each in self._queries}
        cursor = cursor | {"queries": states}
        if cursor.get("capped_on", today) != today:
            # Reading yesterday's leftovers first would keep a busy study behind for ever.
            del cursor["capped_on"]
            for state in states.values():
                if "token" in state:
                    _move_on(state, began)
                    cursor["skipped"] = True
        try:
            yield from self._rounds(cursor, began, until)
        except Trouble as trouble:
            is_capped = isinstance(trouble, CapReached)
            if is_capped and "capped_on" not in cursor:
                yield SourceUpdate(cursor | {"capped_on": today})
            if not until and (is_capped or any("token" in state for state in states.values())):
                trouble.since = began - _REACH
            raise
        cursor.pop("capped_on", None)
        skipped = cursor.pop("skipped", False)
        cursor["until"] = (began - _LAG).isoformat()
        yield SourceUpdate(cursor, caught_up=True, skipped=skipped)

    def _rounds(
        self, cursor: Cursor, began: datetime, until: datetime | None
    ) -> Iterator[SourceUpdate]:
        pages, states = self._pages(), cursor["queries"]
        # After a failure that query goes first, so that the others' progress can't hide it.
        turns = deque(sorted(self._queries, key=lambda query: query != self._latest))
        resumed = {query for query in turns if "token" in states[_key(query)]}
        while turns:
            query = self._latest = turns.popleft()
            state = states[_key(query)]
            try:
                update = pages.fetch(query, state, shared_by=_sharers(turns, states))
            except Invalid as invalid:
                is_expired = bool(invalid.parameters & state["bounds"].keys())
                # A token from this very round would be refused again, and paid for again.
                is_stale = "_token" in invalid.parameters and query in resumed
                if not (is_expired or is_stale):
                    raise
                update = SourceUpdate(
                    {}, gaps=[_expired(state, began, until)] if is_expired else []
                )
                states[_key(query)] = {"bounds": {} if is_expired else state["bounds"]}
                resumed.discard(query)
                turns.appendleft(query)
            else:
                # With no position to expire, X can't say that the last poll is out of reach.
                if (polled := moment(state.pop("polled", began))) < began - _REACH:
                    update.gaps.append(_expired(state, began, polled))
                if "token" in state:
                    turns.append(query)
                else:
                    _move_on(state, began)
                    if query in resumed:  # what is newer than those pages is still to come
                        resumed.remove(query)
                        turns.append(query)
            yield replace(update, cursor=copy.deepcopy(cursor))
        self._latest = ""


class ArchiveSearch:
    """Every post from `start` up to `end`."""

    def __init__(
        self,
        name: str,
        settings: XSettings,
        groups: Mapping[str, Group],
        budget: Budget,
        *,
        start: datetime,
        end: datetime,
        stop: Event,
    ) -> None:
        self._pages = _Pages(name, settings, budget, archive=True)
        self._queries = pack_queries(groups, settings.verbs, limit=ARCHIVE_LIMIT)
        self._bounds = {"start_time": _x_time(start), "end_time": _x_time(end)}
        self._stop = stop

    def read(self, cursor: Cursor) -> Generator[SourceUpdate]:
        states = {_key(query): {"bounds": self._bounds} for query in self._queries} | cursor
        turns = deque(query for query in self._queries if not states[_key(query)].get("done"))
        while turns:
            query = turns.popleft()
            state: Json = states[_key(query)]
            update = self._pages.fetch(query, state, shared_by=_sharers(turns, states))
            state["done"] = "token" not in state
            yield replace(update, cursor=copy.deepcopy(states))
            if not state["done"]:
                turns.append(query)
            if turns:
                self._stop.wait(ARCHIVE_PAUSE_SECONDS)
        yield SourceUpdate(states, caught_up=True)


def _move_on(state: Json, began: datetime) -> None:
    """Set the bounds of a query's next poll. X refuses an id and a time together."""
    state.pop("token", None)
    state["polled"] = (began - _LAG).isoformat()
    since_id = state["bounds"].get("since_id")
    since = id_time(since_id) if since_id else None
    if newest := state.pop("newest", None):
        state["bounds"] = {"since_id": newest}
    elif "start_time" in state["bounds"] or (since and began - since > timedelta(days=1)):
        # The id of a query that finds nothing would expire, as if the monitor had been down.
        state["bounds"] = {"start_time": _x_time(began - _LAG)}


def _expired(state: Json, began: datetime, until: datetime | None) -> Gap:
    start = until or id_time(state["bounds"].get("since_id", "")) or began - _REACH
    detail = (
        "The saved position had expired: X's recent search reaches back 7 days. "
        "`stereometer backfill` can fetch what is missing."
    )
    return Gap("missed", start, max(start, began - _REACH), detail)


def _sharers(turns: Iterable[str], states: Json) -> int:
    """This query, and those still waiting for their first page."""
    return 1 + sum("token" not in states[_key(query)] for query in turns)


def _key(query: str) -> str:
    return hashlib.sha256(query.encode()).hexdigest()[:12]


def _x_time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
