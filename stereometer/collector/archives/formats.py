"""The formats that are recognised by their keys. To add one, write a function under `@reads`.

A function returns what one JSON object holds, in any number: posts, deletions, BadRecords, and
JSON objects that are to be recognised in their turn. The first format that fits is used.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import chain
from typing import Any, NamedTuple

from stereometer.collector.platforms import bluesky, mastodon, reddit, twitter
from stereometer.collector.platforms.fields import BadRecord, Json, at, required_id
from stereometer.records import Deletion, Post


class Withdrawal(Deletion):
    """A post's own record says that it was deleted later. It is counted as a post, not a notice."""


Found = Post | Deletion | BadRecord | Json
Reader = Callable[[Json], Iterable[Found]]


class Format(NamedTuple):
    name: str
    # An object fits if it has all the keys of any one of these.
    signatures: list[frozenset[str]]
    read: Reader
    # For keys that anybody might use: whether the values bear the format out.
    only_if: Callable[[Json], bool] | None = None


_FORMATS: list[Format] = []


def recognise(keys: Set[str]) -> Format | None:
    for candidate in _FORMATS:
        if any(signature <= keys for signature in candidate.signatures):
            return candidate
    return None


def reads(
    name: str, *signatures: str, only_if: Callable[[Json], bool] | None = None
) -> Callable[[Reader], Reader]:
    def register(read: Reader) -> Reader:
        key_sets = [frozenset(keys.split()) for keys in signatures]
        _FORMATS.append(Format(name, key_sets, read, only_if))
        return read

    return register


@reads("zeeschuimer", "source_platform data")
def _zeeschuimer(capture: Json) -> Iterator[Found]:
    if not (at(capture, "data", "legacy") or at(capture, "data", "tweet")):
        raise BadRecord("it is not a post from X; for other platforms, name the fields with --map")
    yield twitter.web_post(capture["data"])


@reads("4cat", "__import_meta legacy", "__import_meta tweet", "rest_id legacy")
def _four_cat(item: Json) -> Iterator[Found]:
    yield twitter.web_post(item)


@reads("twitter-v1", "id_str user text", "id_str user full_text")
def _twitter_v1(item: Json) -> Iterator[Found]:
    yield twitter.v1_post(item)


_ONLY_X = {
    *("__twarc", "public_metrics", "note_tweet", "note_post"),
    *("referenced_tweets", "edit_history_tweet_ids", "referenced_posts", "edit_history_post_ids"),
}


@reads(
    "twarc2-flat",
    "id text author_id created_at",
    *(f"id text {key}" for key in _ONLY_X),
    only_if=lambda item: not _ONLY_X.isdisjoint(item) or _is_x_post(item),
)
def _x_post(item: Json) -> Iterator[Found]:
    yield twitter.v2_post(item)


@reads("snscrape", "renderedContent date", "rawContent date user")
def _snscrape(item: Json) -> Iterator[Found]:
    yield twitter.snscrape_post(item)


@reads(
    "reddit",
    "id body created_utc",
    "id title selftext created_utc",
    "id title subreddit created_utc",
)
def _reddit(item: Json) -> Iterator[Found]:
    yield (post := reddit.reddit_post(item))
    # What moderators removed was still said, and leaving it out would make talk look kinder.
    by_author = at(item, "_meta", "removal_type") in (None, "deleted", "author")
    if at(item, "_meta", "was_deleted_later") is True and by_author:
        yield Withdrawal(post.source, "post", post.id)


@reads("jetstream", "did time_us", "$type payload", "$type did seq", "$type error")
def _jetstream(event: Json) -> Iterator[Found]:
    if record := bluesky.jetstream_record(event):
        yield record


@reads("bluesky-postview", "uri record author")
def _post_view(view: Json) -> Iterator[Found]:
    yield bluesky.view_post(view)


@reads("mastodon", "content account uri", "content account url")
def _mastodon(status: Json) -> Iterator[Found]:
    yield mastodon.status_post(status)


def unwrap(item: Json) -> Format | None:
    """For an object that is no post itself: the format of a page, a wrapper or a notice."""
    data = item.get("data")
    first = data[0] if isinstance(data, list) and data else data
    if "__twarc" in item or _is_x_post(first) or at(first, "tweet_count") is not None:
        return Format("twarc2", [], _x_page)
    if at(item, "post", "record") is not None:
        return Format("bluesky-postview", [], _post_view)
    if "delete" in item:
        return Format("twitter-v1", [], _v1_deletion)
    if item.get("action") == "delete" and "id" in item:
        return Format("twarc2", [], _compliance_result)
    if item.keys() & _V1_NOTICES and len(item) <= 2:
        return Format("twitter-v1", [], _nothing)
    if str(item.get("_type")).startswith("snscrape."):
        return Format("snscrape", [], _nothing)
    if any(isinstance(item.get(key), list) for key in _LISTS) or item.keys() == {"kind", "data"}:
        return Format("", [], _wrapped)
    if item.keys() <= {"meta", "errors"} and (
        "errors" in item or at(item, "meta", "result_count") == 0
    ):
        return Format("twarc2", [], _nothing)
    return None


_ISO = re.compile(r"\d{4}-\d\d-\d\dT")
_OTHER_TIME = re.compile("(?i)date|time|created(?!_at)|^ts$")
_V1_NOTICES = {"limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}
# Where APIs and scripts put a list of posts.
_LISTS = ("data", "posts", "feed", "statuses", "tweets", "comments", "children", "results", "items")


def _is_x_post(item: Any) -> bool:
    return (
        isinstance(at(item, "text"), str)
        and str(item.get("id")).isdigit()
        and not any(isinstance(item.get(key), str) for key in ("author", "user", "language"))
        and item.keys().isdisjoint(("repost", "is_repost", "is_retweet"))
        and bool(_ISO.match(str(item.get("created_at"))) or twitter.id_time(str(item["id"])))
        # Other platforms' ids look like X's, and would give a wrong date.
        and not any(map(_OTHER_TIME.search, item))
    )


def _x_page(page: Json) -> Iterator[Found]:
    """A search page or a stream line. `includes` is context, and users and counts have no text."""
    data = page.get("data")
    for item in data if isinstance(data, list) else [data]:
        if item is not None and not (at(item, "username") or at(item, "start")):
            try:
                yield twitter.v2_post(item)
            except BadRecord as error:
                yield error


def _v1_deletion(notice: Json) -> Iterator[Found]:
    status = at(notice, "delete", "status")
    yield Deletion(twitter.SOURCE, "post", required_id(at(status, "id_str") or at(status, "id")))


def _compliance_result(result: Json) -> Iterator[Found]:
    yield Deletion(twitter.SOURCE, "post", required_id(result["id"]))


def _wrapped(wrapper: Json) -> Iterator[Found]:
    lists = [wrapper[key] for key in _LISTS if isinstance(wrapper.get(key), list)]
    yield from chain(*lists) if lists else [wrapper["data"]]


def _nothing(_: Json) -> Iterator[Found]:
    yield from ()
