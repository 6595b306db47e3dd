"""What the collectors of X write: posts, and the pages and notices among them."""

import re
from typing import Any

from stereometer.collector.platforms import twitter
from stereometer.collector.platforms.fields import Json, at, required_id
from stereometer.collector.platforms.format import Format, Found, Part
from stereometer.records import Deletion

_ONLY_X = {
    *("__twarc", "public_metrics", "note_tweet", "note_post"),
    *("referenced_tweets", "edit_history_tweet_ids", "referenced_posts", "edit_history_post_ids"),
}
_ISO = re.compile(r"\d{4}-\d\d-\d\dT")
_OTHER_TIME = re.compile("(?i)date|time|created(?!_at)|^ts$")
_V1_NOTICES = {"limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}


def _is_post(item: Any) -> bool:
    return (
        isinstance(at(item, "text"), str)
        and str(item.get("id")).isdigit()
        and not any(isinstance(item.get(key), str) for key in ("author", "user", "language"))
        and item.keys().isdisjoint(("repost", "is_repost", "is_retweet"))
        and bool(_ISO.match(str(item.get("created_at"))) or twitter.id_time(str(item["id"])))
        # Other platforms' ids look like X's, and would give a wrong date.
        and not any(map(_OTHER_TIME.search, item))
    )


def _is_page(item: Json) -> bool:
    data = item.get("data")
    first = data[0] if isinstance(data, list) and data else data
    if "__twarc" in item or _is_post(first) or at(first, "tweet_count") is not None:
        return True
    is_empty = "errors" in item or at(item, "meta", "result_count") == 0
    return is_empty and item.keys() <= {"meta", "errors"}


def _page(page: Json) -> list[Found]:
    """A search page or a stream line. `includes` is context, and users and counts have no text."""
    data = page.get("data")
    return [
        Part(item, twitter.v2_post)
        for item in (data if isinstance(data, list) else [data])
        if item is not None and not (at(item, "username") or at(item, "start"))
    ]


def _is_includes(item: Json) -> bool:
    """academictwitteR saves each page's context in a file of its own."""
    users = item.get("users")
    return (
        item.keys() <= {"users", "tweets", "places", "media", "polls", "errors"}
        and isinstance(users, list)
        and all(at(user, "username") and str(user.get("id")).isdigit() for user in users)
        and bool(users)
    )


def _is_own_post(item: Json) -> bool:
    return at(item, "tweet", "id_str") is not None and item.keys() <= {"tweet", "owner", "note"}


def _deletion(post: Any) -> Deletion:
    return Deletion(twitter.SOURCE, "post", required_id(at(post, "id_str") or at(post, "id")))


def _is_v1_notice(item: Json) -> bool:
    return "delete" in item or (len(item) <= 2 and not _V1_NOTICES.isdisjoint(item))


def _v1_notice(notice: Json) -> Deletion | None:
    return _deletion(at(notice, "delete", "status")) if "delete" in notice else None


def _is_compliance_result(item: Json) -> bool:
    return item.get("action") == "delete" and "id" in item


def _is_snscrape_notice(item: Json) -> bool:
    return str(item.get("_type")).startswith("snscrape.")


FORMATS = [
    Format(
        "4cat", twitter.web_post, ["__import_meta legacy", "__import_meta tweet", "rest_id legacy"]
    ),
    Format("twitter-v1", twitter.v1_post, ["id_str user text", "id_str user full_text"]),
    Format(
        "twarc2-flat",
        twitter.v2_post,
        ["id text author_id created_at", *(f"id text {key}" for key in _ONLY_X)],
        only_if=lambda item: not _ONLY_X.isdisjoint(item) or _is_post(item),
    ),
    Format("snscrape", twitter.snscrape_post, ["renderedContent date", "rawContent date user"]),
    Format("x-archive", twitter.own_post, only_if=_is_own_post),
    Format("x-includes", lambda _: None, only_if=_is_includes),
    Format("twarc2", _page, only_if=_is_page),
    Format("twitter-v1", _v1_notice, only_if=_is_v1_notice),
    Format("twarc2", _deletion, only_if=_is_compliance_result),
    Format("snscrape", lambda _: None, only_if=_is_snscrape_notice),
]
