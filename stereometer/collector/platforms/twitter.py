"""Posts of X, formerly Twitter: API v2, API v1.1 and the website's own objects."""

import re
from datetime import datetime, timedelta
from typing import Any

from stereometer.collector.platforms.fields import (
    Json,
    at,
    first_text,
    label,
    listed,
    required_id,
    setting,
    unescape,
)
from stereometer.collector.platforms.times import EPOCH, moment
from stereometer.records import Post

SOURCE = "x"
# Default API fields don't mark a repost, and before 2010 people typed this by hand.
REPOST_PREFIX = "RT @"

# Since November 2010 an id holds its time: milliseconds from this one, above 22 other bits.
_ID_EPOCH = EPOCH + timedelta(milliseconds=1288834974657)
_TIMED_ID = re.compile(r"\d{15,19}", re.ASCII)
# A long post that was fetched without its note ends like this, near 280 characters.
_CUT = re.compile(r"…(\s*https://t\.co/\w+){0,2}\s*$")
_CUT_LENGTH = 260
# Unless it is asked for the full text, API v1.1 ends a post so, within 140 characters.
_SHORTENED = re.compile(r"(?s).{90,116}… https://t\.co/\w{10}")


def id_time(post_id: str) -> datetime | None:
    """When a post was made, to the second as the API gives it; None if its id doesn't say."""
    if not _TIMED_ID.fullmatch(post_id):
        return None
    return (_ID_EPOCH + timedelta(milliseconds=int(post_id) >> 22)).replace(microsecond=0)


def v2_post(data: Json, *, source: str = SOURCE) -> Post:
    """One item of a v2 response's `data`, in either spelling. Raises BadRecord."""
    note = at(data, "note_tweet", "text") or at(data, "note_post", "text")
    text = first_text(note, at(data, "text"))
    references = listed(data.get("referenced_tweets") or data.get("referenced_posts"))
    versions = listed(data.get("edit_history_tweet_ids") or data.get("edit_history_post_ids"))
    return _post(
        source=source,
        post_id=data.get("id"),
        first_id=versions[0] if versions else None,
        time=data.get("created_at"),
        text=text,
        author=data.get("author_id") or at(data, "author", "id"),
        lang=data.get("lang"),
        repost=any(at(item, "type") in ("retweeted", "reposted") for item in references),
        truncated=not note and looks_cut(text),
        thread=data.get("conversation_id"),
        community=data.get("community_id"),
    )


def v1_post(data: Json) -> Post:
    whole = at(data, "extended_tweet", "full_text") or data.get("full_text")
    return _post(
        post_id=data.get("id_str") or data.get("id"),
        first_id=at(data, "edit_history", "initial_tweet_id"),
        time=data.get("created_at"),
        text=first_text(whole, data.get("text")),
        author=at(data, "user", "id_str") or at(data, "user", "id") or data.get("user_id_str"),
        lang=data.get("lang"),
        repost=bool(data.get("retweeted_status")),
        truncated=not whole and data.get("truncated") is True,
        thread=data.get("conversation_id_str"),
    )


def web_post(data: Json) -> Post:
    """A post as the website loads it, which is what Zeeschuimer and 4CAT keep."""
    if isinstance(data.get("tweet"), dict):
        data = data["tweet"]
    legacy = data.get("legacy")
    note = at(data, "note_tweet", "note_tweet_results", "result", "text")
    return _post(
        post_id=data.get("rest_id") or at(legacy, "id_str"),
        first_id=at(data, "edit_control", "initial_tweet_id"),
        time=at(legacy, "created_at"),
        text=first_text(note, at(legacy, "full_text"), at(legacy, "text")),
        author=at(legacy, "user_id_str") or at(data, "core", "user_results", "result", "rest_id"),
        lang=at(legacy, "lang"),
        repost=any(at(legacy, f"retweeted_status_{key}") for key in ("result", "id_str")),
        thread=at(legacy, "conversation_id_str"),
        community=at(data, "community_results", "result", "id_str"),
    )


def own_post(item: Json) -> Post:
    """From the archive that X gives an account's owner, with its `owner` and `note` if known."""
    data, note = item["tweet"], item.get("note")
    text = first_text(note, data.get("full_text"), data.get("text"))
    edits = data.get("edit_info")
    return _post(
        post_id=data.get("id_str"),
        first_id=at(edits, "edit", "initialTweetId")
        or next(iter(listed(at(edits, "initial", "editTweetIds"))), None),
        time=data.get("created_at"),
        text=text,
        author=item.get("owner"),
        lang=data.get("lang"),
        repost=False,
        truncated=not note and looks_cut(text),
        community=data.get("community_id_str"),
    )


def snscrape_post(data: Json) -> Post:
    text = first_text(data.get("rawContent"), data.get("content"))
    return _post(
        post_id=data.get("id"),
        time=data.get("date"),
        text=text,
        author=at(data, "user", "id"),
        lang=data.get("lang"),
        repost=bool(data.get("retweetedTweet")),
        truncated=looks_cut(text),
        thread=data.get("conversationId"),
    )


def looks_cut(text: str) -> bool:
    return len(text) >= _CUT_LENGTH and _CUT.search(text[-80:]) is not None


def looks_shortened(text: str) -> bool:
    return _SHORTENED.fullmatch(text) is not None


def _post(
    *,
    post_id: Any,
    time: Any,
    text: str,
    author: Any,
    lang: Any,
    repost: bool,
    first_id: Any = None,
    truncated: bool = False,
    community: Any = None,
    thread: Any = None,
    source: str = SOURCE,
) -> Post:
    own_id = required_id(post_id)
    created_at = moment(time or id_time(own_id))
    original_id = label(first_id) or own_id
    edited_at = None
    if original_id != own_id:
        # An edit has an id and a time of its own, but is filed under those of the first version.
        edited_at = created_at
        began = id_time(original_id)
        if began and timedelta(0) <= created_at - began <= timedelta(days=1):
            created_at = began
    return Post(
        source=source,
        id=original_id,
        created_at=created_at,
        text=unescape(text),
        author=label(author),
        lang=label(lang),
        repost=repost or text.startswith(REPOST_PREFIX),
        edited_at=edited_at,
        truncated=truncated,
        edit_id=own_id if edited_at else None,
        attributes=setting(community, thread),
    )
