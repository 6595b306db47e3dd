"""A local X API: both searches, lookup and compliance jobs, with their documented limits."""

import json
import re
from datetime import UTC, datetime, timedelta
from html import escape

from tests.live.servers.web import Answer, Server

TOKEN = "AAAAsecret-bearer-token"
_ID_EPOCH_MS = 1288834974657
_JOBS = "/2/compliance/jobs"
_ACTIVE = ("created", "in_progress")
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
        # A job with its ids is in these states at the next looks, and then complete.
        self.job_states = []
        self.jobs = {}
        # Where the older flow put a job's files. They took no token there.
        self.file_store = None
        self._pages = {}
        self._histories = {}

    def post(self, text, *, time=None, author=None, edit_of=None):
        time = time or datetime.now(UTC)
        serial = len(self.posts)
        post_id = (int(time.timestamp() * 1000) - _ID_EPOCH_MS << 22) + serial
        # All versions of a post share one list.
        history = self._histories.setdefault(edit_of or str(post_id), [])
        history.append(str(post_id))
        author = author or str(770_000_000 + serial)
        self.posts.append(
            {"id": post_id, "time": time, "text": text, "author": author, "history": history}
        )
        return str(post_id)

    def answer(self, request):
        if request.token != TOKEN:
            return Answer(401, {"title": "Unauthorized", "type": "about:blank"})
        if request.path in _LIMITS:
            return self._refusal(request) or self._search(request)
        if request.path == "/2/tweets":
            return self._look_up(request.query)
        if request.path == _JOBS:
            return self._create_job(request) if request.method == "POST" else self._list_jobs()
        job_id, _, way = request.path.removeprefix(f"{_JOBS}/").partition("/")
        if job_id in self.jobs:
            return self.file(request) if way else self._job(request, self.jobs[job_id])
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
        return Answer(200, {"data": [self._shown(post, query) for post in page], "meta": meta})

    def _look_up(self, query):
        """An old id gives its own text, and the ids of all versions."""
        ids = query["ids"].split(",")
        if len(ids) > 100:
            return invalid("ids")
        found = [post for post in self.posts if str(post["id"]) in ids]
        self.billed += len(found)
        return Answer(200, {"data": [self._shown(post, query) for post in found]})

    def _shown(self, post, query):
        wanted = ",".join(query.get(k, "") for k in ("tweet.fields", "post.fields", "expansions"))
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

    def add_job(self, *, status="created", minutes_old=0, **fields):
        job_id = str(1382081613278814209 + len(self.jobs))
        expires = datetime.now(UTC) + timedelta(minutes=15 - minutes_old)
        root = f"{self.file_store or self.url}{_JOBS}/{job_id}"
        self.jobs[job_id] = {
            "id": job_id,
            "status": status,
            "upload_expires_at": expires.isoformat(),
            **{f"{way}_url": f"{root}/{way}?token=signed-{way}" for way in ("upload", "download")},
            **fields,
        }
        return self.jobs[job_id]

    def file(self, request):
        job_id, way = request.path.split("/")[-2:]
        job = self.jobs[job_id]
        is_late = datetime.fromisoformat(job["upload_expires_at"]) < datetime.now(UTC)
        if request.query.get("token") != f"signed-{way}" or (way == "upload" and is_late):
            return problem(403, "client-forbidden", "Forbidden")
        if way == "upload":
            self.uploads.append(request.body.decode().split())
            job["status"] = "in_progress"
            return Answer(200, {"data": job})
        results = [{"id": "not_a_valid_id", "error": "invalid_id"}, *self._events()]
        return Answer(200, "".join(json.dumps(result) + "\n" for result in results).encode())

    def _events(self):
        for post_id in self.uploads[-1]:
            if reason := self.gone.get(post_id):
                action = "scrub_geo" if reason == "geo_scrubbed" else "delete"
                yield {"id": post_id, "action": action, "reason": reason, "redacted_at": None}
            elif self._histories.get(post_id, [post_id])[-1] != post_id:
                yield {"id": post_id, "action": "rehydrate", "reason": "tweet_edited"}

    def _create_job(self, request):
        fields = json.loads(request.body)
        if fields.get("type") != "tweets" or len(fields.get("name", "")) > 64:
            return invalid("type")
        if any(job["status"] in _ACTIVE for job in self.jobs.values()):
            return problem(409, "conflict", "Conflict")
        return Answer(200, {"data": self.add_job(**fields)})

    def _list_jobs(self):
        jobs = list(self.jobs.values())
        return Answer(200, {"data": jobs, "meta": {"result_count": len(jobs)}})

    def _job(self, request, job):
        if request.method == "DELETE":
            job["status"] = "failed"
        elif job["status"] == "in_progress":
            job["status"] = self.job_states.pop(0) if self.job_states else "complete"
        return Answer(200, {"data": job})


def _search_of(query):
    return {
        name: value for name, value in query.items() if name not in ("next_token", "max_results")
    }
