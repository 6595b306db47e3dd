"""Mastodon statuses."""

from typing import Any

from stereometer.collector.platforms.fields import Json, at, first_text, label, required_id, setting
from stereometer.collector.platforms.format import Format
from stereometer.collector.platforms.markup import plain_text
from stereometer.collector.platforms.times import moment
from stereometer.records import Post

SOURCE = "mastodon"


def status_post(status: Json, *, source: str = SOURCE, marks_quotes: bool = True) -> Post:
    """A status, known by its `uri`, which is the same on every server. Raises BadRecord."""
    uri = required_id(at(status, "uri") or at(status, "url"))
    edited_at = status.get("edited_at")
    return Post(
        source=source,
        id=uri,
        created_at=moment(status.get("created_at")),
        text=plain_text(first_text(status.get("content")), marks_quotes=marks_quotes),
        author=_address(status.get("account"), uri),
        lang=label(status.get("language")),
        repost=bool(status.get("reblog")),
        edited_at=moment(edited_at) if edited_at else None,
        # Truth Social and Gab, which are built on Mastodon, have groups.
        attributes=setting(at(status, "group", "display_name") or at(status, "group", "title")),
    )


def _address(account: Any, uri: str) -> str | None:
    """user@server. A server leaves its own name off its own accounts."""
    name = label(at(account, "acct"))
    if name is None or "@" in name:
        return name
    server = (label(at(account, "url")) or uri).partition("//")[2].partition("/")[0]
    return f"{name}@{server}" if server else name


FORMATS = [Format("mastodon", status_post, ["content account uri", "content account url"])]
