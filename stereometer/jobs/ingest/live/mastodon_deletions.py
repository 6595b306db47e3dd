"""Mastodon's deletion check: look the stored posts up, a page at a time."""

from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice

from stereometer.collector.live import mastodon_api
from stereometer.collector.live.source import readable_posts, server_of
from stereometer.collector.platforms.mastodon import status_post
from stereometer.config.sources import MastodonSettings
from stereometer.jobs.ingest.live.deletions import DeletionCheck
from stereometer.records import Deletion
from stereometer.storage import watchlist

# It has to be asked 20 posts at a time, so the check is of recent ones.
_REACH = timedelta(days=30)


def check_mastodon(check: DeletionCheck, settings: MastodonSettings) -> bool:
    """Returns whether it got to the end."""
    api, after = mastodon_api.MastodonApi(settings), check.cursor.get("after", "")
    with check.store.read() as db:
        since = datetime.now(UTC) - _REACH
        stored = watchlist.local_ids(
            db, check.name, server_of(settings.url), since=since, after=after
        )
    waiting = iter(stored)
    while asked := list(islice(waiting, mastodon_api.LOOKUP_PAGE)):
        if (found := api.statuses(asked)) is None:
            api.require_lookups()
            found = {}
        for count, local_id in enumerate(asked):
            # A deletion can't be undone, so being left out of a list is not proof enough.
            if local_id not in found:
                if not check.pause():
                    del asked[count:]
                    break
                found[local_id] = api.status(local_id)
        gone = [Deletion(check.name, "post", stored[each]) for each in asked if found[each] is None]
        current = readable_posts(found.values(), partial(status_post, source=check.name))
        after = asked[-1] if asked else after
        check.commit({"after": after}, [*gone, *(post for post in current if post.edited_at)])
        if after != max(stored) and not check.pause():
            return False
    if after:
        check.finish()
    return True
