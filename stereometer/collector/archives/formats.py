"""The JSON formats that are recognised. The first that fits an object is used."""

from collections.abc import Set
from itertools import chain

from stereometer.collector.platforms import bluesky, mastodon, reddit, twitter_formats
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
    *twitter_formats.FORMATS,
    *reddit.FORMATS,
    *bluesky.FORMATS,
    *mastodon.FORMATS,
    Format("", _wrapped, only_if=_is_wrapper),
]
_BY_KEYS = [(frozenset(keys.split()), each) for each in _FORMATS for keys in each.keys]
_BY_VALUES = [(each.only_if, each) for each in _FORMATS if each.only_if and not each.keys]


def recognise(keys: Set[str]) -> Format | None:
    return next((each for needed, each in _BY_KEYS if needed <= keys), None)


def unwrap(item: Json) -> Format | None:
    """For an object that is no post itself: the format of a page, a wrapper or a notice."""
    return next((each for fits, each in _BY_VALUES if fits(item)), None)
