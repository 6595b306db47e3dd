"""Reddit comments and submissions, as Pushshift and Arctic Shift dump them."""

from stereometer.collector.platforms.fields import (
    Json,
    at,
    first_text,
    label,
    required_id,
    setting,
    unescape,
)
from stereometer.collector.platforms.format import Format, Found, Withdrawal
from stereometer.collector.platforms.times import moment
from stereometer.records import Post

SOURCE = "reddit"
# What stands in for erased text, and for an erased account, which is not one person.
PLACEHOLDERS = ("[deleted]", "[removed]")


def reddit_post(data: Json) -> Post:
    """Raises BadRecord."""
    # Scripts often give a comment the title of its thread, or a null one.
    if data.get("title") is not None and not data.get("parent_id"):
        body = first_text(data.get("selftext"), data.get("body"), "")
        prefix, parts = "t3_", [first_text(data["title"]), body]
    else:
        prefix, parts = "t1_", [first_text(data.get("body"))]
    author = label(data.get("author"))
    edited = data.get("edited")
    post_id = prefix + required_id(data.get("id")).removeprefix(prefix)
    return Post(
        source=SOURCE,
        id=post_id,
        created_at=moment(data.get("created_utc")),
        text=unescape("\n\n".join([part for part in parts if part and part not in PLACEHOLDERS])),
        author=None if author in PLACEHOLDERS else author,
        repost=bool(data.get("crosspost_parent")),
        # Old dumps say only true or false.
        edited_at=moment(edited) if isinstance(edited, int | float) and edited > 1e9 else None,
        attributes=setting(
            community(data.get("subreddit")), post_id if prefix == "t3_" else data.get("link_id")
        ),
    )


def community(subreddit: object) -> object:
    """A profile's own subreddit is named after its owner."""
    return "user profiles" if type(subreddit) is str and subreddit[:2] == "u_" else subreddit


def _read(item: Json) -> list[Found]:
    post = reddit_post(item)
    # What moderators removed was still said, and leaving it out would make talk look kinder.
    by_author = at(item, "_meta", "removal_type") in (None, "deleted", "author")
    is_gone = by_author and at(item, "_meta", "was_deleted_later") is True
    return [post, Withdrawal(SOURCE, "post", post.id)] if is_gone else [post]


_KEYS = ["id body created_utc", "id title selftext created_utc", "id title subreddit created_utc"]
FORMATS = [Format("reddit", _read, _KEYS)]
