"""From a post or an account as a person copies it, to the ids that our readers give it."""

import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from stereometer.collector.platforms import bluesky, mastodon, reddit, twitter

PLATFORMS = (bluesky.SOURCE, mastodon.SOURCE, reddit.SOURCE, twitter.SOURCE)

_WRAPPING = " \t\r\n\"'`“”‘’„«»<>()[]{},;\u200b\u200e\u200f\u202a\u202c\ufeff"
_MARKDOWN_LINK = re.compile(r"\[.*\]\((\S+)\)")
_X = r"(?:\w+\.)?(?:x|twitter|fxtwitter|vxtwitter|fixupx)\.com/(?:#!/)?"
_REDDIT = r"(?:(?:\w+\.)?reddit\.com)?/?"
_BLUESKY = r"(?:at://|bsky\.app/profile/)(?P<who>[^/]+)"
_MASTODON = r"(?P<server>[^/@]+)/(?:web/|deck/)?(?:@|users/)(?P<who>[^/]+)"
# No two platforms will share an id this long.
_SNOWFLAKE_DIGITS = 15


@dataclass(frozen=True)
class Reference:
    # Ids that mean the thing named, whatever source holds them.
    sure: tuple[str, ...]
    # Ids that may mean it, or may be another's.
    doubtful: tuple[str, ...] = ()
    platform: str | None = None
    # The doubtful ids are the platform's own, and so are sure among its posts.
    native: bool = False
    # A Mastodon server, and its own number for the post.
    status: tuple[str, str] | None = None


def unwrapped(text: str) -> str:
    """Without the quotes, brackets and punctuation that were copied with it."""
    link = _MARKDOWN_LINK.search(text)
    return (link[1] if link else text).lstrip(_WRAPPING).rstrip(_WRAPPING + ".")


def post_reference(text: str) -> Reference:
    """A table may hold the link itself as the id, so `text` is always among the sure ones."""
    found = _post(_address(text))
    links = (text, text.partition("?")[0]) if "://" in text else (text,)
    return replace(found, sure=(*links, *found.sure))


def author_reference(text: str) -> Reference:
    found = _author(_address(text), query=text.partition("?")[2])
    return replace(found, sure=(text, *found.sure))


def _post(address: str) -> Reference:
    if match := _match(r"(t[13])_([0-9a-z]+)", address):
        return _reddit_post(match[1], match[2])
    if _match(r"[0-9a-z]{1,10}", address):
        return Reference((), (f"t1_{address.lower()}", f"t3_{address.lower()}"))
    thread = rf"{_REDDIT}(?:(?:r|u|user)/[^/]+/)?(?:comments|gallery)/([0-9a-z]+)"
    if match := _match(rf"{thread}/[^/]*/([0-9a-z]+)", address):
        return _reddit_post("t1", match[2])
    if match := _match(rf"{thread}(?:/[^/]*)?", address) or _match(r"redd\.it/(\w+)", address):
        return _reddit_post("t3", match[1])
    if _match(rf"{_REDDIT}r/.+", address):
        return Reference((), platform=reddit.SOURCE)
    if match := _match(rf"{_X}(\w+(?:/web)?)/status(?:es)?/(\d+)(?:/.*)?", address):
        links = [f"https://{host}.com/{match[1]}/status/{match[2]}" for host in ("x", "twitter")]
        return _x_number(match[2], *links)
    if match := _match(rf"{_BLUESKY}/(?:post|{bluesky.COLLECTION})/([^/]+)", address):
        who, key = match["who"].lower(), match[2]
        ids = f"at://{who}/{bluesky.COLLECTION}/{key}", f"https://bsky.app/profile/{who}/post/{key}"
        return Reference(ids, platform=bluesky.SOURCE)
    if match := _match(rf"{_MASTODON}/(?:statuses/)?(\w+)(?:/activity|/embed)?", address):
        server, number = match["server"].lower(), match[3]
        forms = ("users/{}/statuses", "@{}", "@{}/statuses")
        names = dict.fromkeys([match["who"], match["who"].lower()])
        links = [f"https://{server}/{f.format(name)}/{number}" for f in forms for name in names]
        return Reference(tuple(links), (number,), mastodon.SOURCE, status=(server, number))
    return Reference(())


def _author(address: str, *, query: str) -> Reference:
    if match := _match(rf"{_REDDIT}u(?:ser)?/([\w-]+)(?:/[a-z]+)?", address):
        return Reference((f"u/{match[1]}", f"/u/{match[1]}"), (match[1],), reddit.SOURCE, True)
    if _match(rf"{_X}intent/\w+", address) and (match := re.search(r"user_id=(\d+)", query)):
        return _x_number(match[1])
    if match := _match(rf"{_X}i/user/(\d+)", address):
        return _x_number(match[1])
    if match := _match(rf"{_X}@?(\w+)(?:/[a-z_]+)?", address):
        # A name that is all digits is not the account with that number.
        return Reference((), () if match[1].isdigit() else (match[1],), twitter.SOURCE, True)
    if match := _match(_BLUESKY, address):
        return Reference((match["who"],), platform=bluesky.SOURCE)
    if match := _match(rf"{_MASTODON}(?:/with_replies|/media)?", address):
        who = match["who"] if "@" in match["who"] else f"{match['who']}@{match['server']}"
        return Reference((who,), platform=mastodon.SOURCE)
    if _match(r"@?[\w-]+(\.[\w-]+)+", address):
        return Reference((), platform=bluesky.SOURCE)
    return Reference(())


def _reddit_post(prefix: str, id: str) -> Reference:
    """A table may hold the id without the prefix that tells a comment from a submission."""
    return Reference((f"{prefix}_{id}".lower(),), (id.lower(),), reddit.SOURCE)


def _x_number(number: str, *links: str) -> Reference:
    if len(number) >= _SNOWFLAKE_DIGITS:
        return Reference((number, *links), platform=twitter.SOURCE)
    return Reference(links, (number,), twitter.SOURCE, True)


def _address(text: str) -> str:
    """A link without its scheme, query, fragment or last slash."""
    if "/" not in text:
        return text
    path = re.split(r"\?|#(?!!/)", text)[0]
    return unquote(re.sub(r"(?i)^(https?://)?(www\.)?", "", path)).rstrip("/")


def _match(pattern: str, address: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, address, re.IGNORECASE)
