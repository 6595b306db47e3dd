"""Mastodon statuses."""

import re
from html.parser import HTMLParser
from typing import Any

from stereometer.collector.platforms.fields import Json, at, first_text, label, required_id
from stereometer.collector.platforms.format import Format
from stereometer.collector.platforms.times import moment
from stereometer.records import Post

SOURCE = "mastodon"

# On any other "<", html.parser may search the rest of the text again, or fail an assertion.
_NO_TAG = re.compile(r"""<(?!/?[a-zA-Z](?:[^<>"']|"[^<>"]*"|'[^<>']*')*+>)""")
_BLOCKS = frozenset({"p", "div", "li", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"})


def status_post(status: Json, *, source: str = SOURCE) -> Post:
    """A status, known by its `uri`, which is the same on every server. Raises BadRecord."""
    uri = required_id(at(status, "uri") or at(status, "url"))
    edited_at = status.get("edited_at")
    return Post(
        source=source,
        id=uri,
        created_at=moment(status.get("created_at")),
        text=plain_text(first_text(status.get("content"))),
        author=_address(status.get("account"), uri),
        lang=label(status.get("language")),
        repost=bool(status.get("reblog")),
        edited_at=moment(edited_at) if edited_at else None,
    )


def plain_text(html: str) -> str:
    reader = _TextReader()
    reader.feed(_NO_TAG.sub("&lt;", html))
    reader.close()
    return "".join(reader.parts).strip()


def _address(account: Any, uri: str) -> str | None:
    """user@server. A server leaves its own name off its own accounts."""
    name = label(at(account, "acct"))
    if name is None or "@" in name:
        return name
    server = (label(at(account, "url")) or uri).partition("//")[2].partition("/")[0]
    return f"{name}@{server}" if server else name


class _TextReader(HTMLParser):
    """Adds no space for other tags, since links and hashtags are split over several spans."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        # The tag of the "RE: link" line that stands in for a quoted post, and how many are open.
        self._hidden_tag = ""
        self._hidden_depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hidden_depth:
            self._hidden_depth += tag == self._hidden_tag
        elif tag == "br":
            self.parts.append("\n")
        elif "quote-inline" in (dict(attrs).get("class") or "").split():
            self._hidden_tag, self._hidden_depth = tag, 1

    def handle_endtag(self, tag: str) -> None:
        if self._hidden_depth:
            self._hidden_depth -= tag == self._hidden_tag
        elif tag in _BLOCKS:
            self.parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden_depth:
            self.parts.append(data)


FORMATS = [Format("mastodon", status_post, ["content account uri", "content account url"])]
