"""The JSON formats that are recognised. The first that fits an object is used."""

from collections.abc import Callable, Set
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from stereometer.collector.platforms import (
    bluesky,
    captures,
    mastodon,
    reddit,
    telegram,
    twitter,
    twitter_formats,
)
from stereometer.collector.platforms.fields import Json
from stereometer.collector.platforms.format import Format, Found

# Where APIs and scripts put a list of posts.
_LISTS = ("data", "posts", "feed", "statuses", "tweets", "comments", "children", "results", "items")


def _wrapped(wrapper: Json) -> list[Found]:
    lists = [wrapper[key] for key in _LISTS if isinstance(wrapper.get(key), list)]
    return list(chain(*lists)) if lists else [wrapper["data"]]


def _is_wrapper(item: Json) -> bool:
    return any(isinstance(item.get(key), list) for key in _LISTS) or item.keys() == {"kind", "data"}


_FORMATS = [
    *captures.FORMATS,
    *twitter_formats.FORMATS,
    *reddit.FORMATS,
    *bluesky.FORMATS,
    *mastodon.FORMATS,
    captures.IMPORTED,
    *telegram.FORMATS,
    Format("", _wrapped, only_if=_is_wrapper),
]
_BY_KEYS = [(frozenset(keys.split()), each) for each in _FORMATS for keys in each.keys]
_BY_VALUES = [(each.only_if, each) for each in _FORMATS if each.only_if and not each.keys]
# The formats that `ReadOptions.first_rules` reads in another way, or as plain JSON.
_FIRST_RULES: dict[str, Callable[[Json], Any]] = {
    "mastodon": partial(mastodon.status_post, marks_quotes=False),
    "snscrape": lambda item: replace(twitter.snscrape_post(item), truncated=False),
}
_LATER = (captures.IMPORTED, *telegram.FORMATS)


def recognise(keys: Set[str], *, first_rules: bool) -> Format | None:
    found = next((each for needed, each in _BY_KEYS if needed <= keys), None)
    if found is None or not first_rules:
        return found
    read = _FIRST_RULES.get(found.name, found.read)
    return None if found in _LATER else found._replace(read=read)


def unwrap(item: Json) -> Format | None:
    """For an object that is no post itself: the format of a page, a wrapper or a notice."""
    return next((each for fits, each in _BY_VALUES if fits(item)), None)
