import tomllib

import pytest

from stereometer.config.reading import check_config
from stereometer.config.writing import new_config, to_toml
from stereometer.errors import StereometerError

CAPS = {"daily_cap": 100, "monthly_cap": 1000}


def sources(**tables):
    settings = {"groups": {"nurses": {"terms": ["nurses"]}}, "sources": tables}
    return check_config(settings, place="study.toml").sources


def test_init_writes_sources_that_read_back():
    config = new_config(
        period="week", pattern="adjective", groups=None, sources=["bluesky", "mastodon", "X"]
    )
    written = tomllib.loads(to_toml(config))
    assert check_config(written, place="study.toml").sources == config.sources
    assert written["sources"]["X"]["daily_cap"] == 500


def test_a_second_source_names_its_kind():
    found = sources(west={"Kind": "Bluesky", "URL": " ws://127.0.0.1:1/ "})["west"]
    assert (found.kind, found.url) == ("bluesky", "ws://127.0.0.1:1")


@pytest.mark.parametrize(
    ("name", "pasted", "path"),
    [
        ("x", "/2/", ""),
        ("x", "/2/tweets/search/recent", ""),
        ("x", "/proxy/2", "/proxy"),
        ("mastodon", "/api/v1", ""),
        ("mastodon", "/api/v1/timelines/public", ""),
        ("mastodon", "/explore#top", ""),
        ("mastodon", "/tags/care", "/tags/care"),
    ],
)
def test_a_pasted_address_loses_the_path_that_the_client_adds(name, pasted, path):
    table = {"url": "http://127.0.0.1:1" + pasted} | (CAPS if name == "x" else {})
    assert sources(**{name: table})[name].url == "http://127.0.0.1:1" + path


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"twitter": {}}, "sources.twitter: This is not a kind of source"),
        ({"bluesky": True}, "must be a table"),
        ({"x": {"daily_cap": 100}}, "sources.x.monthly_cap: This is missing"),
        ({"x": CAPS | {"daily_cap": 0}}, "sources.x.daily_cap = 0"),
        ({"x": CAPS | {"token": "s3cret"}}, "no such setting"),
        ({"x": CAPS | {"token_env": "AAAAs3cret"}}, "never goes in this file"),
        ({"bluesky": {"url": "https://127.0.0.1"}}, "wss://host"),
        ({"mastodon": {"url": "127.0.0.1"}}, "https://host"),
        ({"mastodon": {"url": "http://me:s3cret@127.0.0.1"}}, "password out"),
        ({"mastodon": {"url": "http://127.0.0.1/?local=true"}}, "what follows it"),
        ({"mastodon": {"public": False}}, "nothing to read"),
        ({"mastodon": {"hashtags": ["old age"]}}, "not a hashtag"),
    ],
)
def test_a_mistake_is_named_once_and_repeats_no_secret(tables, words):
    with pytest.raises(StereometerError, match=words) as caught:
        sources(**tables)
    assert "\n" not in str(caught.value)
    assert "s3cret" not in str(caught.value)
