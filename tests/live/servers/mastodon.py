"""A local Mastodon server: timelines, single statuses and the instance's settings."""

import time as clock
from datetime import UTC, datetime

from tests.live.servers.web import Answer, Server


class Mastodon(Server):
    faulty = "/timelines/"

    def __init__(self):
        super().__init__()
        self.statuses = {}
        self.token = None
        # For the public timeline: public, authenticated or disabled.
        self.access = "public"
        self.can_look_up_several = True
        self.can_look_up_one = True
        # Seconds in which 300 requests are allowed: any, and paged ones. Then the 429s given.
        self.windows = {"all": 300, "paged": 900}
        self.throttled = 0
        self._counted = {"all": [], "paged": []}
        # The ids gain a digit on the way, so that sorting them as text would go wrong.
        self._last_id = 950

    def post(self, html, *, tags=(), time=None, local=False, **account):
        self._last_id += 1
        name = f"writer{self._last_id}"
        if local:
            account = {"acct": name, "noindex": False} | account
        else:
            account.pop("noindex", None)  # it does not travel between servers
        status = self.statuses[self._last_id] = {
            "id": str(self._last_id),
            "uri": f"https://social.example/users/{name}/statuses/{self._last_id}",
            "created_at": (time or datetime.now(UTC)).isoformat(timespec="milliseconds"),
            "content": html,
            "spoiler_text": "",
            "language": "en",
            "reblog": None,
            "tags": [{"name": tag} for tag in tags],
            "account": {"id": "1", "acct": f"{name}@social.example", "bot": False, **account},
        }
        return status

    def delete(self, status):
        del self.statuses[int(status["id"])]

    def answer(self, request):
        now = clock.time()
        is_paged = request.query.keys() & {"min_id", "max_id", "since_id"}
        for kind in ["all", "paged"] if is_paged else ["all"]:
            times = self._counted[kind]
            times.append(now)
            if len(times) > 300 and (reset := times[-301] + self.windows[kind]) > now:
                self.throttled += 1
                when = datetime.fromtimestamp(reset, UTC).isoformat()
                headers = [("X-RateLimit-Remaining", 0), ("X-RateLimit-Reset", when)]
                return Answer(429, {"error": "Too many requests"}, headers)
        return self._answer(request)

    def _answer(self, request):
        path = request.path.removeprefix("/api")
        if path == "/v2/instance":
            feeds = {"live_feeds": self.access, "hashtag_feeds": "public"}
            access = {name: {"local": value, "remote": value} for name, value in feeds.items()}
            return Answer(200, {"version": "4.5.0", "configuration": {"timelines_access": access}})
        if self.token and request.token != self.token:
            return Answer(401, {"error": "The access token is invalid"})
        if path.startswith("/v1/timelines/"):
            return self._timeline(path.partition("/tag/")[2], request.query)
        if path == "/v1/statuses" and self.can_look_up_several:
            ids = map(int, request.query["id[]"])
            return Answer(200, [self.statuses[each] for each in ids if each in self.statuses])
        local_id = path.removeprefix("/v1/statuses/")
        if self.can_look_up_one and local_id.isdecimal() and int(local_id) in self.statuses:
            return Answer(200, self.statuses[int(local_id)])
        return Answer(404, {"error": "Record not found"})

    def _timeline(self, tag, query):
        if not tag and self.access != "public":
            return Answer(200, [])
        low = int(query.get("min_id", query.get("since_id", 0)))
        found = [
            status
            for local_id, status in list(self.statuses.items())
            if low < local_id < int(query.get("max_id", 2**63))
            if "local" not in query or "@" not in status["account"]["acct"]
            if not tag or {"name": tag} in status["tags"]
        ]
        limit = min(int(query.get("limit", 20)), 40)
        return Answer(200, (found[:limit] if "min_id" in query else found[-limit:])[::-1])
