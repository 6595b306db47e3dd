"""A local X API: both searches and the compliance check, with their documented limits."""

import json
import re
from datetime import UTC, datetime, timedelta
from html import escape

from tests.live.servers.web import Answer, Server

TOKEN = "AAAAsecret-bearer-token"
_ID_EPOCH_MS = 1288834974657
# Longest query and largest page.
_LIMITS = {"/2/tweets/search/recent": (512, 100), "/2/tweets/search/all": (1024, 500)}


def problem(status, kind, title, **more):
    body = {"title": title, "detail": title, "type": f"https://api.twitter.com/2/problems/{kind}"}
    return Answer(status, body | more)


def invalid(name, message="is not valid"):
    errors = [{"parameters": {name: ["value"]}, "message": f"'{name}' {message}"}]
    return problem(400, "invalid-request", "Invalid Request", errors=errors)


class X(Server):
    faulty = "/search/"

    def __init__(self):
        super().__init__()
        self.posts = []
        self.reach = timedelta(days=7)
        self.spelling = "tweet"
        self.billed = 0
        # What the compliance check says of an id, and what it was asked.
        self.gone = {}
        self.uploads = []
        self.job_states = []
        self._pages = {}

    def post(self, text, *, time=None, author=None, edit_of=None):
        time = time or datetime.now(UTC)
        serial = len(self.posts)
        post_id = (int(time.timestamp() * 1000) - _ID_EPOCH_MS << 22) + serial
        history = [edit_of, str(post_id)] if edit_of else [str(post_id)]
        author = author or str(770_000_000 + serial)
        self.posts.append(
            {"id": post_id, "time": time, "text": text, "author": author, "history": history}
        )
        return str(post_id)

    def answer(self, request):
        if request.path.startswith("/files/"):
            return self._file(request)
        if request.token != TOKEN:
            return Answer(401, {"title": "Unauthorized", "type": "about:blank"})
        if request.path in _LIMITS:
            return self._refusal(request) or self._search(request)
        if request.path.startswith("/2/compliance/jobs"):
            return self._job(request)
        return Answer(404, b"not found")

    def _refusal(self, request):
        query, (longest, largest) = request.query, _LIMITS[request.path]
        if len(query["query"]) > longest:
            return invalid("query")
        if not 10 <= int(query.get("max_results", 10)) <= largest:
            return invalid("max_results")
        if "since_id" in query and query.keys() & {"start_time", "end_time"}:
            return invalid("start_time", "cannot be used with since_id")
        if "next_token" in query and self._pages.get(query["next_token"]) != _search_of(query):
            return invalid("next_token")
        if request.path.endswith("recent"):
            horizon = datetime.now(UTC) - self.reach
            since_ms = (int(query.get("since_id", 2**63)) >> 22) + _ID_EPOCH_MS
            if since_ms < horizon.timestamp() * 1000:
                return invalid("since_id", f"must be a tweet id created after {horizon}")
            if "start_time" in query and datetime.fromisoformat(query["start_time"]) < horizon:
                return invalid("start_time", f"must be on or after {horizon}")
        return None

    def _search(self, request):
        query, now = request.query, datetime.now(UTC)
        reach = self.reach if request.path.endswith("recent") else timedelta(days=30)
        start = datetime.fromisoformat(query.get("start_time", (now - reach).isoformat()))
        end = datetime.fromisoformat(query.get("end_time", now.isoformat()))
        phrases = "|".join(map(re.escape, re.findall('"(.*?)"', query["query"])))
        low, high = int(query.get("since_id", 0)), int(query.get("next_token", 2**63))
        found = [
            post
            for post in sorted(self.posts, key=lambda post: -post["id"])
            if low < post["id"] < high and start <= post["time"] < end
            if re.search(rf"(?i)\b(?:{phrases})\b", post["text"])
        ]
        page = found[: int(query.get("max_results", 10))]
        if not page:
            return Answer(200, {"meta": {"result_count": 0}})
        self.billed += len(page)
        newest, oldest = str(page[0]["id"]), str(page[-1]["id"])
        meta = {"newest_id": newest, "oldest_id": oldest, "result_count": len(page)}
        if len(found) > len(page):
            meta["next_token"] = oldest
            self._pages[oldest] = _search_of(query)
        wanted = ",".join(query.get(name, "") for name in ("tweet.fields", "post.fields"))
        wanted += query.get("expansions", "")
        return Answer(200, {"data": [self._shown(post, wanted) for post in page], "meta": meta})

    def _shown(self, post, wanted):
        text = escape(post["text"], quote=False)
        shown = {
            "id": str(post["id"]),
            "text": text if len(text) <= 280 else text[:275] + "… https://t.co/abc",
            f"edit_history_{self.spelling}_ids": post["history"],
        }
        optional = {
            "created_at": f"{post['time']:%Y-%m-%dT%H:%M:%S}.000Z",
            "author_id": post["author"],
            "lang": "en",
        }
        if len(text) > 280 and "note_" in wanted:
            shown[f"note_{self.spelling}"] = {"text": text}
        return shown | {name: value for name, value in optional.items() if name in wanted}

    def _job(self, request):
        if request.method == "POST" and json.loads(request.body) != {"type": "tweets"}:
            return invalid("type")
        state = "created" if request.method == "POST" else "complete"
        if request.method == "GET" and self.job_states:
            state = self.job_states.pop(0)
        files = {f"{way}_url": f"{self.url}/files/{way}?signed=1" for way in ("upload", "download")}
        return Answer(200, {"data": {"id": "1382081613278814209", "status": state, **files}})

    def _file(self, request):
        if request.method == "PUT":
            self.uploads.append(request.body.decode().split())
            return Answer(200, b"")
        results = (
            {"id": post_id, "action": "delete", "reason": self.gone[post_id]}
            for post_id in self.uploads[-1]
            if post_id in self.gone
        )
        return Answer(200, "".join(json.dumps(result) + "\n" for result in results).encode())


def _search_of(query):
    return {
        name: value for name, value in query.items() if name not in ("next_token", "max_results")
    }
