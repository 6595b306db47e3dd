"""Take the names of accounts out of a post, at the moment it enters."""

import hmac
import re
from dataclasses import replace

from stereometer.records import Deletion, Post

# Links and mentions name accounts too. The placeholders keep the sentence's shape.
_LINK = re.compile(
    r"(?:https?://|at://|www\.|(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,12}/(?=[\w@]))"
    r"[^\s<>()\[\]\"]*[^\s<>()\[\]\".,;:!?'*]",
    re.IGNORECASE,
)
_MENTION = re.compile(
    r"(?<![\w.+-])\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+"  # ann@example.org
    r"|(?<!\w)@\w(?:[\w.@-]*\w)?"  # @ann, @ann.bsky.social, @ann@example.social
    r"|(?<![\w/])/?u(?:ser)?/[\w-]{3,}"  # /u/ann
)
# Each link and mention has one of these and no space, and these are far quicker to look for.
_MARK = re.compile(r"/|@|\.(?<=[wW]{3}\.)")
_TELLING_LENGTH = 8
_SURROGATE = re.compile("[\ud800-\udfff]")


def pseudonymise_post(post: Post, key: bytes) -> Post:
    return replace(
        post,
        id=post_pseudonym(post.id, key),
        author=author_pseudonym(post.author, key) if post.author else None,
        lang=post.lang and _storable(post.lang),
        text=_without_accounts(_storable(post.text)),
        attributes=_attributes(post, key),
    )


def pseudonymise_deletion(deletion: Deletion, key: bytes) -> Deletion:
    pseudonym = post_pseudonym if deletion.kind == "post" else author_pseudonym
    spared = frozenset(post_pseudonym(post_id, key) for post_id in deletion.spared)
    return replace(deletion, id=pseudonym(deletion.id, key), spared=spared)


def author_pseudonym(author: str, key: bytes) -> str:
    return _keyed_hash(author.strip().removeprefix("@").casefold(), key)


def post_pseudonym(post_id: str, key: bytes) -> str:
    return _keyed_hash(post_id, key) if is_address(post_id) else _storable(post_id)


def is_address(post_id: str) -> bool:
    """Such an id holds its author's name (Bluesky, Mastodon), so it is hashed."""
    return "/" in post_id or "@" in post_id


def _attributes(post: Post, key: bytes) -> dict[str, str]:
    """A thread's id can hold its author's, under any name, and so can a link or a mention."""
    thread = post.attributes.get("thread", "")
    # A short one, like 2, holds nobody's, and another attribute may equal it by chance.
    thread = thread if len(thread) >= _TELLING_LENGTH else ""
    return {
        _storable(name): _keyed_hash(f"attribute {value}", key)
        if name == "thread" or value == thread or _without_accounts(value) != value
        else _storable(value)
        for name, value in post.attributes.items()
    }


def _without_accounts(text: str) -> str:
    parts, done = [], 0
    while mark := _MARK.search(text, done):
        start = max(done, text.rfind(" ", done, mark.start()))
        if (end := text.find(" ", mark.start())) < 0:
            end = len(text)
        hidden = _MENTION.sub("@user", _LINK.sub("https://link", text[start:end]))
        parts += [text[done:start], hidden]
        done = end
    return "".join(parts) + text[done:]


def _storable(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _keyed_hash(name: str, key: bytes) -> str:
    return hmac.digest(key, _storable(name).encode(), "sha256")[:16].hex()
