"""HTML to plain text: line breaks for <br> and <p>, and a blockquote as quoted lines."""

import html
import re
import unicodedata
from functools import lru_cache
from html.parser import HTMLParser

_BLOCKS = (
    "p|div|li|pre|blockquote|h1|h2|h3|h4|h5|h6|tr|dd|dt|article|section|figcaption|aside|main|nav|"
    "details|summary|caption"
)
_HIDDEN = "script|style|head|svg|noscript"
_INLINE = (
    "a|abbr|b|bdi|big|body|br|center|cite|code|del|dl|em|figure|font|footer|header|hr|html|i|"
    "iframe|img|ins|link|mark|meta|ol|q|rp|rt|ruby|s|small|span|strike|strong|sub|sup|table|tbody|"
    "td|th|thead|time|title|tt|u|ul|wbr|audio|video|source|picture|embed|object|path|button|input|"
    "label|form|kbd|samp|var|nobr|tfoot|col|colgroup"
)
# A site's own tags have a hyphen or a prefix, like <tg-emoji>.
_OWN = r"[a-z]{1,20}[-:][a-z-]{1,30}"
_TAGS = f"{_BLOCKS}|{_HIDDEN}|{_INLINE}|emoji"
_BLOCK_TAGS, _HIDDEN_TAGS = frozenset(_BLOCKS.split("|")), frozenset(_HIDDEN.split("|"))
# What nobody types in prose, unlike "<3", "a<b", "<user>" or a sarcastic "</s>".
_MARKUP = re.compile(
    rf"<(?: ?br[\s/]{{0,3}}>|(?:p|hr|li|div|blockquote|em|strong|span|h[1-6])[\s/]{{0,3}}>|"
    rf"(?<!\w<)[biu]>|/(?!s>)(?:{_TAGS})>"
    rf"|(?:{_TAGS}|{_OWN})\s+[\w-]+=)",
    re.I,
)
# On any other "<", html.parser may search the rest of the text again, or fail an assertion.
_NO_TAG = re.compile(
    rf"""<(?!/?(?:{_TAGS}|{_OWN})(?=[\s/>])(?:[^<>"']|"[^<"]*"|'[^<>']*'|(?<=\w)')*+>"""
    r"|!--[^<>]*-->)",
    re.I,
)
# What stands around a document, and a link that a limit on length cut off.
_SCRAPS = re.compile(r'(?i)<!doctype html>|^\s*<!\[CDATA\[|\]\]>\s*$|<a href="[^<>]*$')
# In a paragraph's source, a line may end in the middle of a sentence.
_WRAPPED = re.compile(r"(?<=[a-z,]) ?\r?\n[ \t]*(?=[a-z])")
# Without its semicolon, an entity may be part of a link, as in `&copy=2`.
_NAME = r"(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});"
_ENTITY, _NO_ENTITY = re.compile(f"&(?:amp;)*({_NAME})"), re.compile(f"&(?!{_NAME})")


def without_html(text: str) -> str:
    """For text that may have tags or entities, even escaped twice, or be plain already."""
    if "<" in text and _MARKUP.search(text):
        text = _WRAPPED.sub(" ", text) if "</p>" in text else text
        text = plain_text(text).replace("\xa0", " ")
    if "&" not in text or ";" not in text:
        return text
    pieces = _ENTITY.split(text)
    pieces[1::2] = map(_character, pieces[1::2])
    return without_tags("".join(pieces))


def without_tags(text: str) -> str:
    """For a platform's text, where an entity is one that its author typed."""
    return plain_text(text) if "<" in text and _MARKUP.search(text) else text


def plain_text(markup: str, *, marks_quotes: bool = True) -> str:
    reader = _TextReader(marks_quotes)
    # Browsers take this slip for a break too.
    markup = re.sub(r"(?i)</br>|< br[\s/]{0,3}>", "<br>", _SCRAPS.sub("", markup))
    reader.feed(_NO_TAG.sub("&lt;", _NO_ENTITY.sub("&amp;", markup)))
    reader.close()
    reader.end_quote()
    return unicodedata.normalize("NFC", "".join(reader.parts).strip())


@lru_cache(maxsize=1024)
def _character(name: str) -> str:
    found = html.unescape(f"&{name}")
    # It reads "&notes;" as "¬es;".
    return found.replace("\xa0", " ") if len(found) <= 2 else f"&{name}"


class _TextReader(HTMLParser):
    """Adds no space for other tags, since links and hashtags are split over several spans."""

    def __init__(self, marks_quotes: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._marks_quotes = marks_quotes
        # A script, or the "RE: link" line that stands in for a quoted post, and how many are open.
        self._hidden_tag = ""
        self._hidden_depth = 0
        # The part where each open blockquote starts.
        self._quotes: list[int] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hidden_depth:
            self._hidden_depth += tag == self._hidden_tag
        elif tag in ("br", "hr"):
            self.parts.append("\n")
        elif tag in _HIDDEN_TAGS or "quote-inline" in (dict(attrs).get("class") or "").split():
            self._hidden_tag, self._hidden_depth = tag, 1
        elif tag in _BLOCK_TAGS:
            # A paragraph need not be closed.
            if self.parts and not self.parts[-1].endswith("\n"):
                self.parts.append("\n\n")
            if tag == "blockquote" and self._marks_quotes:
                self._quotes.append(len(self.parts))
        elif tag == "q":
            self.parts.append('"')

    def handle_endtag(self, tag: str) -> None:
        if self._hidden_depth:
            self._hidden_depth -= tag == self._hidden_tag
        elif tag == "blockquote" and self._quotes[1:]:
            self._quotes.pop()
            self.parts.append("\n\n")
        elif tag in _BLOCK_TAGS:
            if tag == "blockquote":
                self.end_quote()
            self.parts.append("\n\n")
        elif tag in ("q", "td", "th"):
            self.parts.append('"' if tag == "q" else " ")

    def handle_data(self, data: str) -> None:
        if not self._hidden_depth:
            self.parts.append(data)

    def end_quote(self) -> None:
        if self._quotes:
            start = self._quotes[0]
            self.parts[start:] = [quoted("".join(self.parts[start:]))]
            self._quotes.clear()


def quoted(text: str) -> str:
    return "\n".join(f"> {line.strip()}" for line in text.splitlines() if line.strip())
