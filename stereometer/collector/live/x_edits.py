"""X: the present text of posts that were edited. Each one read is paid for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from stereometer.collector.live.source import readable_posts
from stereometer.collector.live.x_api import XApi
from stereometer.collector.live.x_search import Budget, paid_read
from stereometer.collector.platforms.fields import Json, at, label, listed
from stereometer.collector.platforms.twitter import v2_post
from stereometer.records import Post

_PAGE = 100


def present_versions(
    api: XApi, budget: Budget, post_ids: Sequence[str], *, source: str
) -> Iterator[list[Post]]:
    """Page by page, each under the id that it was asked for by. Some may be missing."""
    # The id to ask for next, and the stored id that it stands for.
    waiting = {post_id: post_id for post_id in post_ids}
    while waiting:
        size = budget.reserve(min(len(waiting), _PAGE), shared_by=1)
        asked = {each: waiting.pop(each) for each in list(waiting)[:size]}
        answer, page = paid_read(api, budget, "/2/tweets", {"ids": ",".join(asked)}), []
        for data in listed(answer.get("data")):
            versions = _versions(data)
            if (found_by := next((each for each in versions if each in asked), None)) is None:
                continue
            stored = asked[found_by]
            # An old id may be answered with its old text, and the ids of the later versions.
            if versions[-1] != label(data.get("id")) and found_by == stored:
                waiting[versions[-1]] = stored
                continue
            for post in readable_posts([data], partial(v2_post, source=source)):
                page.append(replace(post, id=stored, edited_at=post.edited_at or post.created_at))
        yield page


def _versions(data: Json) -> list[str]:
    """Oldest first."""
    history = listed(at(data, "edit_history_tweet_ids") or at(data, "edit_history_post_ids"))
    return list(filter(None, map(label, history or [at(data, "id")])))
