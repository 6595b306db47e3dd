"""X's deletion check: run compliance jobs over the stored ids, and act on their results.

Each step is in the cursor before the next begins, so no failure or kill leaves a job unknown.
"""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta

from stereometer.collector.live.source import Trouble
from stereometer.collector.live.x_api import XApi
from stereometer.collector.live.x_compliance import ACTIVE, Compliance, JobFailed, Results
from stereometer.collector.live.x_edits import present_versions
from stereometer.collector.platforms.fields import Json
from stereometer.config.sources import XSettings
from stereometer.jobs.ingest.live.budget import StoredBudget
from stereometer.jobs.ingest.live.deletions import EVERY, DeletionCheck
from stereometer.records import Deletion
from stereometer.storage import watchlist

# About 80 MB, which is within X's limit on an upload.
IDS_A_JOB = 4_000_000

# A post can be edited for an hour at most.
_EDITABLE = timedelta(hours=2)


def check_x(check: DeletionCheck, settings: XSettings) -> bool:
    """Returns whether it got to the end."""
    if not check.cursor.get("job") and not _next_ids(check):
        if check.cursor.get("after"):
            check.finish()
        return True
    api = XApi(settings)
    edited: list[str] = []
    while results := _run_job(check, Compliance(api)):
        gone = [Deletion(check.name, "post", post_id) for post_id in results.gone]
        check.commit({"job": None, "after": check.cursor.get("through", "")}, gone)
        edited += results.edited
        if not check.cursor["after"]:
            break
    _follow_edits(check, api, settings, edited)
    if results:
        check.finish()
    return bool(results)


def _next_ids(check: DeletionCheck) -> list[str]:
    """Those for one job, and one more if another job is needed."""
    with check.store.read() as db:
        after = check.cursor.get("after", "")
        return watchlist.numeric_ids(db, check.name, after=after, limit=IDS_A_JOB + 1)


def _run_job(check: DeletionCheck, compliance: Compliance) -> Results | None:
    """None if the turn ended first."""
    job: Json = {}
    try:
        job_id = check.cursor.get("job")
        job = compliance.find(job_id) if job_id else _create_job(check, compliance)
        if job.get("status") == "created" and check.cursor.get("uploaded") is False:
            post_ids = _next_ids(check)
            # The next job starts after this id. With none, this is the last.
            check.commit({"through": post_ids[-2] if len(post_ids) > IDS_A_JOB else ""})
            compliance.upload(job, post_ids[:IDS_A_JOB])
            check.commit({"uploaded": True})
            job = compliance.find(check.cursor["job"])
        while job.get("status") in ACTIVE:
            if not check.cursor.get("created"):
                check.commit({"created": datetime.now(UTC).isoformat()})
            if datetime.now(UTC) - datetime.fromisoformat(check.cursor["created"]) > EVERY:
                raise JobFailed("X's compliance job had not finished after 12 hours.")
            if not check.pause():
                return None
            job = compliance.find(check.cursor["job"])
        return compliance.results(job)
    except JobFailed:
        if job.get("status") in ACTIVE:
            compliance.cancel(job)
        check.commit({"job": None})
        raise


def _create_job(check: DeletionCheck, compliance: Compliance) -> Json:
    if not check.cursor.get("name"):
        check.commit({"name": f"stereometer-{secrets.token_hex(6)}"})
    job = compliance.create(check.cursor["name"])
    created = datetime.now(UTC).isoformat()
    check.commit({"job": str(job["id"]), "uploaded": False, "created": created})
    return job


def _follow_edits(check: DeletionCheck, api: XApi, settings: XSettings, edited: list[str]) -> None:
    """X names an edited post in every check, so those that can change no more are remembered."""
    final = set(check.cursor.get("final", []))
    stale = [post_id for post_id in edited if _digest(post_id) not in final]
    budget = StoredBudget(check.store, check.name, settings)
    try:
        for page in present_versions(api, budget, stale, source=check.name):
            old = datetime.now(UTC) - _EDITABLE
            final |= {_digest(post.id) for post in page if post.created_at < old}
            check.commit({"final": sorted(final)}, page)
    except Trouble as trouble:
        if trouble.reason != "outage":
            # The deletions are done, and another job soon would meet the same refusal.
            check.finish()
        detail = f"Edited posts still have their old text. {trouble}"
        raise Trouble(trouble.reason, detail, wait=trouble.wait) from None


def _digest(post_id: str) -> str:
    return hashlib.sha256(post_id.encode()).hexdigest()[:12]
