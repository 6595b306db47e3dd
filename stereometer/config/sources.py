"""Live sources."""

import os
import re
from typing import Annotated, Any, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from stereometer.config.section import AnyCase, Section

# What `init` writes: at most $2.50 a day and $75 a month.
_FIRST_CAPS = {"daily_cap": 500, "monthly_cap": 15_000}
_KIND = "The platform: bluesky, mastodon or x. Needed only if the source has another name."
_SILENCE = "With no new post for this long, the source is recorded as silent."
_POLL = "How often to ask for new posts."
_DELETIONS = "Twice a day, ask which stored posts are gone, and remove them."
_YEAR = 365 * 86_400


def _variable_name(name: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]{0,63}", name):
        raise ValueError(
            "Give the name of an environment variable, in capitals. The token itself never goes "
            "in this file"
        )
    return name


_Variable = Annotated[str, AfterValidator(_variable_name)]


def token_from(variable: str) -> str | None:
    return os.environ.get(variable, "").strip() or None


class _Source(Section):
    schemes: ClassVar[tuple[str, str]] = ("https", "http")
    # What is often pasted after a server's address. The client adds its own path.
    spare_path: ClassVar[str] = ""

    @field_validator("url", check_fields=False)
    @classmethod
    def _check_url(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if parts.scheme not in cls.schemes or not parts.hostname or parts.port == 0:
            secure, plain = cls.schemes
            raise ValueError(f"Write it like {secure}://host, or {plain}://127.0.0.1:8000")
        if "@" in parts.netloc:
            raise ValueError("Take the user name and password out. Tokens go in the environment")
        if parts.query and parts.scheme.startswith("http"):
            raise ValueError("Leave out the ? and what follows it")
        path = re.sub(f"{cls.spare_path}$", "", parts.path.rstrip("/"))
        return parts._replace(path=path, fragment="").geturl()


class BlueskySettings(_Source):
    schemes = ("wss", "ws")

    kind: Literal["bluesky"] = Field(default="bluesky", description=_KIND)
    url: str = "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
    """A Jetstream server. An address that ends in /subscribe is read as version 1."""
    silence_seconds: float = Field(default=30, gt=0, le=_YEAR, description=_SILENCE)

    @property
    def interval(self) -> float:
        """A stream is read all the time. This is the pause after a silent one was closed."""
        return 1


class MastodonSettings(_Source):
    spare_path = r"/(api(/v[12](/timelines(/public)?)?)?|public|explore|home|about)"

    kind: Literal["mastodon"] = Field(default="mastodon", description=_KIND)
    url: str = "https://mastodon.social"
    """The server to read. Check that its rules allow research. Some, reportedly this one too, have
    closed their public timeline: then list hashtags, or pick another."""
    token_env: _Variable = "MASTODON_ACCESS_TOKEN"
    """The environment variable with an access token, if the server wants one."""
    public: bool = True
    """Read the public timeline."""
    hashtags: tuple[str, ...] = ()
    """Also read these hashtags, like ["nursing", "ageism"]."""
    local: bool = False
    """Read only this server's own accounts."""
    skip_accounts: tuple[Annotated[Literal["noindex", "unindexable", "bot"], AnyCase], ...] = (
        "noindex",
    )
    """Accounts to leave out: noindex (opted out of search engines, which is known only of the
    server's own accounts), unindexable (did not opt in to Mastodon's search), bot."""
    check_deletions: bool = Field(default=True, description=_DELETIONS)
    poll_seconds: float = Field(
        default=10,
        ge=1,
        le=86_400,
        description=f"{_POLL} The rate limit makes it at least 7 seconds for each timeline.",
    )
    silence_seconds: float = Field(default=21_600, gt=0, le=_YEAR, description=_SILENCE)

    @property
    def timelines(self) -> list[str]:
        return ["public"] * self.public + [f"tag/{tag}" for tag in self.hashtags]

    @property
    def interval(self) -> float:
        """A server allows a page in 3 seconds, and a poll takes two or so for each timeline."""
        return max(self.poll_seconds, 7 * len(self.timelines))

    @field_validator("hashtags")
    @classmethod
    def _tidy_hashtags(cls, hashtags: tuple[str, ...]) -> tuple[str, ...]:
        tidy = [tag.strip().removeprefix("#").lower() for tag in hashtags]
        for tag in tidy:
            if not tag or re.search(r"[^\w\x80-\U0010ffff]|\s", tag):
                raise ValueError(f"{tag!r} is not a hashtag. Use letters, digits and _ only")
        return tuple(dict.fromkeys(tidy))

    @model_validator(mode="after")
    def _check_timelines(self) -> Self:
        if not self.timelines:
            raise ValueError("There is nothing to read. Set public = true, or list hashtags")
        return self


class XSettings(_Source):
    spare_path = r"/2(/tweets.*)?"

    kind: Literal["x"] = Field(default="x", description=_KIND)
    url: str = "https://api.x.com"
    """The API's address."""
    token_env: _Variable = "X_BEARER_TOKEN"
    """The environment variable with the bearer token."""
    daily_cap: int = Field(ge=10)
    """Required. The most posts to read in a UTC day. X charges for each."""
    monthly_cap: int = Field(ge=10)
    """Required. The most posts to read in a calendar month."""
    dollars_per_post: float = Field(default=0.005, ge=0)
    """X's price. Used only to show the spend."""
    verbs: tuple[Annotated[str, Field(pattern=r"^\w[\w' ]{0,29}$")], ...] = Field(
        default=("are", "aren't"), min_length=1
    )
    """Each term is searched with each of these, as in "nurses are". A group with the pattern
    'subject' or 'general' is searched by its bare terms, which match, and cost, about 18 times as
    many posts."""
    field_names: Annotated[Literal["tweet", "post"], AnyCase] = "tweet"
    """Ask with tweet.fields or post.fields; answers are read in both spellings. With post, authors
    come as an expansion, which X may bill beyond the caps."""
    check_deletions: bool = Field(default=True, description=_DELETIONS)
    poll_seconds: float = Field(default=300, ge=1, le=86_400, description=_POLL)
    silence_seconds: float = Field(default=86_400, gt=0, le=_YEAR, description=_SILENCE)

    @property
    def interval(self) -> float:
        return self.poll_seconds


KINDS: dict[str, type[Section]] = {
    "bluesky": BlueskySettings,
    "mastodon": MastodonSettings,
    "x": XSettings,
}


def _of_its_kind(table: Any) -> Any:
    """Picks the class here, so that a mistake is reported once and not for each kind."""
    if isinstance(table, _Source):
        return table
    if not isinstance(table, dict):
        raise ValueError("This must be a table, under a heading like [sources.bluesky]")
    if table.get("kind") not in KINDS:
        raise ValueError(
            "This is not a kind of source. Name it bluesky, mastodon or x, or give its table one "
            'of those, like kind = "bluesky"'
        )
    return KINDS[table["kind"]].model_validate(table)


SourceSettings = Annotated[
    BlueskySettings | MastodonSettings | XSettings, BeforeValidator(_of_its_kind)
]


def named_sources(tables: dict[str, object]) -> dict[str, object]:
    """Fill in what a source's name implies, before its table is checked."""
    if any(not name.strip() for name in tables):
        raise ValueError("A source has no name. Write it like [sources.bluesky]")
    return {
        name: _with_kind(name, table) if isinstance(table, dict) else table
        for name, table in tables.items()
    }


def _with_kind(name: str, table: dict[str, object]) -> dict[str, object]:
    key = next((key for key in table if key.lower() == "kind"), "kind")
    kind = str(table.get(key, name)).strip().lower()
    if kind == "x" and not table:
        return {"kind": kind, **_FIRST_CAPS}
    return {other: value for other, value in table.items() if other != key} | {"kind": kind}
