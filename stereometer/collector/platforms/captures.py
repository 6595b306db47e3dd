"""Posts that Zeeschuimer captured from a website, as it exports them or as 4CAT keeps them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from stereometer.collector.platforms import twitter
from stereometer.collector.platforms.fields import (
    BadRecord,
    Json,
    at,
    first_text,
    follow,
    label,
    required_id,
    setting,
)
from stereometer.collector.platforms.format import Format
from stereometer.collector.platforms.markup import without_html
from stereometer.collector.platforms.times import EPOCH, moment
from stereometer.records import Post


class _Site(NamedTuple):
    """The paths at which each field has been seen. The first with a value is used."""

    source: str
    id: str
    time: str
    text: str
    author: str
    title: str = ""
    lang: str = ""
    repost: str = ""
    community: str = ""
    thread: str = ""


_META = _Site(
    "instagram",
    id="code shortcode pk",
    time="taken_at taken_at_timestamp created_at",
    text="caption.text edge_media_to_caption.edges.0.node.text text",
    author="user.username owner.username owner.id",
    repost="text_post_app_info.share_info.reposted_post",
    thread="code shortcode media_id",
)
_TIKTOK = _Site(
    "tiktok",
    id="cid id aweme_id",
    time="createTime create_time",
    text="text desc",
    author="author.id author.uid authorId user.uid author user.unique_id",
    lang="textLanguage comment_language",
    thread="aweme_id id",
)
_STATUS = _Site(
    "gab",
    id="id i",
    time="created_at ca",
    text="content c",
    author="account.id author_info.i",
    lang="language",
    repost="reblog",
    community="group.display_name group.title g.title",
)
# By the first word of `source_platform`, which is like "tiktok.com" or "tiktok-comments".
_SITES = {
    "instagram": _META,
    "threads": _META._replace(source="threads", thread=""),
    "tiktok": _TIKTOK,
    "douyin": _TIKTOK._replace(source="douyin"),
    "gab": _STATUS,
    "truthsocial": _STATUS._replace(source="truthsocial"),
    "imgur": _Site("imgur", "id", "created_at", "description", "account_id", "title"),
    "9gag": _Site("9gag", "id", "creationTs", "description", "creator.username", "title"),
    "pinterest": _Site(
        "pinterest",
        id="entityId id",
        time="created_at createdAt",
        text="description body",
        author="pinner.username",
        title="title",
        repost="is_repin isRepin",
    ),
    "xiaohongshu": _Site(
        "rednote",
        id="id note_id",
        time="note_card.time note.time time create_time createTime",
        text="note_card.desc note.desc desc content",
        author="note_card.user.user_id note.user.userId user.user_id user_info.user_id",
        title="note_card.title note_card.display_title note.title display_title",
        thread="note_id id",
    ),
    "linkedin": _Site(
        "linkedin",
        id="updateMetadata.urn metadata.backendUrn preDashEntityUrn entityUrn",
        time="",
        text="commentary.text.text",
        author="actor.backendUrn actor.urn actor.name.text",
    ),
}
_ACTIVITY = re.compile(r"urn:li:activity:(\d{19})")


def _capture(capture: Json) -> Post:
    data = capture["data"]
    if at(data, "legacy") or at(data, "tweet"):
        return twitter.web_post(data)
    if (site := _site(capture)) is None:
        raise BadRecord("it is not a post of a platform that is known; name its fields with --map")
    return _post(site, data)


def _imported(data: Json) -> Post:
    site = _site(data["__import_meta"])
    assert site is not None
    return _post(site, data)


def _site(capture: Any) -> _Site | None:
    name = str(at(capture, "source_platform")).lower().removeprefix("www.")
    return _SITES.get(re.split(r"\W", name)[0])


def _post(site: _Site, data: Any) -> Post:
    def values(paths: str) -> Iterator[Any]:
        return filter(None, (follow(data, path.split(".")) for path in paths.split()))

    def name(paths: str) -> str | None:
        return next(filter(None, map(label, values(paths))), None)

    post_id, time = required_id(name(site.id)), next(values(site.time), None)
    if activity := _ACTIVITY.search(post_id):
        # LinkedIn shows only "3w", but an id holds its milliseconds above 22 other bits.
        post_id, time = activity[1], EPOCH + timedelta(milliseconds=int(activity[1]) >> 22)
    elif isinstance(time, str) and "," in time:
        with suppress(ValueError):
            time = parsedate_to_datetime(time)
    parts = (first_text(*values(paths), "").strip() for paths in (site.title, site.text))
    text = without_html("\n\n".join(filter(None, parts)))
    lang = name(site.lang)
    return Post(
        source=site.source,
        id=post_id,
        created_at=moment(time),
        text=text,
        author=name(site.author),
        # TikTok's word for undetermined.
        lang=None if lang == "un" else lang,
        repost=any(values(site.repost)) or text.startswith(twitter.REPOST_PREFIX),
        attributes=setting(name(site.community), name(site.thread)),
    )


FORMATS = [Format("zeeschuimer", _capture, ["source_platform data"])]
# 4CAT adds this key to any platform's objects, so it is tried after those that they have.
IMPORTED = Format(
    "4cat", _imported, ["__import_meta"], only_if=lambda item: _site(item["__import_meta"])
)
