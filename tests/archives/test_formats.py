import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.collector.archives.archive import UnreadableArchive, read_posts
from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.platforms.markup import plain_text
from stereometer.errors import UsageError
from stereometer.records import Deletion
from stereometer.records.archives import Tally
from tests.archives import samples as s
from tests.archives.samples import jsonl, plain, read

X = ("x", s.X_ID, "7")
BLUESKY = ("bluesky", s.URI, s.DID)
SHAPES = [
    ("plain", plain(1, author="ann"), ("archive", "1", "ann")),
    ("plain", {"posts": [plain(1, author="ann")]}, ("archive", "1", "ann")),
    ("plain", {"data": [plain(1, author="ann")]}, ("archive", "1", "ann")),
    ("twitter-v1", s.V1, X),
    ("twitter-v1", {"statuses": [s.V1]}, X),
    ("twarc2", {"data": [s.V2], "includes": {"tweets": [s.V2 | {"id": "2"}]}}, X),
    ("twarc2", {"data": s.V2, "matching_rules": []}, X),
    ("twarc2-flat", s.V2, X),
    ("snscrape", s.SNSCRAPE, X),
    ("zeeschuimer", {"id": 3, "source_platform": "x.com", "data": s.WEB}, X),
    ("zeeschuimer", {"source_platform": "x.com", "data": {"tweet": s.WEB}}, X),
    ("4cat", s.WEB | {"__import_meta": {}}, X),
    ("reddit", s.COMMENT, ("reddit", "t1_c1", "ann")),
    ("reddit", s.SUBMISSION | {"author": "[deleted]"}, ("reddit", "t3_s1", None)),
    ("reddit", {"kind": "t1", "data": s.COMMENT}, ("reddit", "t1_c1", "ann")),
    ("jetstream", s.JETSTREAM_1, BLUESKY),
    ("jetstream", s.JETSTREAM_2, BLUESKY),
    ("bluesky-postview", s.VIEW, BLUESKY),
    ("bluesky-postview", {"feed": [{"post": s.VIEW}]}, BLUESKY),
    (
        "bluesky-postview",
        s.VIEW | {"indexedAt": None, "record": {"text": s.TEXT, "created_at": s.ISO}},
        BLUESKY,
    ),
    ("mastodon", s.STATUS, ("mastodon", s.STATUS["uri"], "ann@toots.example")),
]


def decode(*records, screen=None):
    return Decoded(Chunk("", jsonl(*records), range(1, len(records) + 1)), ReadOptions(), screen)


@pytest.mark.parametrize(("name", "record", "identity"), SHAPES)
@pytest.mark.parametrize("layout", ["lines", "array", "indented"])
def test_each_shape_gives_the_same_post(tmp_path, name, record, identity, layout):
    data = {
        "lines": jsonl(record),
        "array": json.dumps([record]),
        "indented": json.dumps(record, indent=2),
    }[layout]
    (post,), tally = read(tmp_path, data)
    assert (post.source, post.id, post.author) == identity
    assert (post.text, post.created_at, post.repost) == (s.TEXT, s.WHEN, False)
    assert (tally.formats, tally.clean) == ({name}, True)


@pytest.mark.parametrize(
    "record",
    [
        s.V1 | {"truncated": True, "extended_tweet": {"full_text": "whole"}},
        s.V1 | {"full_text": "whole"},
        s.V2 | {"note_tweet": {"text": "whole"}},
        s.V2 | {"note_post": {"text": "whole"}},
        s.WEB | {"note_tweet": {"note_tweet_results": {"result": {"text": "whole"}}}},
        plain(1, full_text="whole"),
    ],
)
def test_the_full_text_of_a_long_post_is_read(record):
    (post,) = decode(record).posts
    assert (post.text, post.truncated) == ("whole", False)


def test_text_that_the_collector_cut_short_is_marked():
    cut = "word " * 54 + "nurses are not… https://t.co/abc"
    posts = decode(s.V1 | {"truncated": True}, s.V2 | {"text": cut}, s.V2 | {"text": "Well…"}).posts
    assert [post.truncated for post in posts] == [True, True, False]


@pytest.mark.parametrize(
    ("record", "is_repost"),
    [
        (s.V1 | {"retweeted_status": s.V1}, True),
        (s.V1 | {"retweeted": True}, False),
        (s.V2 | {"referenced_tweets": [{"type": "retweeted"}]}, True),
        (s.V2 | {"referenced_posts": [{"type": "retweeted"}]}, True),
        (s.V2 | {"referenced_tweets": [{"type": "quoted"}]}, False),
        (s.SNSCRAPE | {"retweetedTweet": s.SNSCRAPE}, True),
        (s.WEB | {"legacy": s.WEB["legacy"] | {"retweeted_status_result": {"result": 1}}}, True),
        (s.SUBMISSION | {"crosspost_parent": "t3_s0"}, True),
        ({"post": s.VIEW, "reason": {"$type": "app.bsky.feed.defs#reasonRepost"}}, True),
        ({"post": s.VIEW, "reason": {"$type": "app.bsky.feed.defs#reasonPin"}}, False),
        (s.STATUS | {"content": "", "reblog": s.STATUS}, True),
        (plain(1, "RT @ann: Nurses are kind"), True),
    ],
)
def test_reposts_are_marked(record, is_repost):
    assert [post.repost for post in decode(record).posts] == [is_repost]


def test_deletions_of_posts_and_of_accounts():
    micros = 17 * 10**14

    def account(status):
        return {"did": s.DID, "time_us": micros, "account": {"active": False, "status": status}}

    decoded = decode(
        {"delete": {"status": {"id_str": "1"}}},
        {"id": "2", "action": "delete", "reason": "protected"},
        s.JETSTREAM_1 | {"commit": s.COMMIT | {"operation": "delete"}},
        s.JETSTREAM_1 | {"commit": s.COMMIT | {"operation": "delete", "collection": "a.like"}},
        account("deleted"),
        account("deactivated"),
    )
    assert decoded.deletions == [
        Deletion("x", "post", "1"),
        Deletion("x", "post", "2"),
        Deletion("bluesky", "post", s.URI),
        Deletion("bluesky", "author", s.DID, datetime.fromtimestamp(micros / 10**6, UTC)),
    ]
    assert (decoded.tally.deletions, decoded.tally.bad_lines) == (4, 0)


def test_reddit_posts_go_when_their_author_deleted_them_but_not_when_a_moderator_did():
    decoded = decode(
        *(
            s.COMMENT | {"id": who, "_meta": {"was_deleted_later": True, "removal_type": who}}
            for who in ("deleted", "moderator")
        ),
        s.COMMENT | {"body": "[removed]"},
    )
    assert [deletion.id for deletion in decoded.deletions] == ["t1_deleted"]
    assert decoded.posts[2].text == ""


def test_notices_are_neither_posts_nor_bad_lines():
    tally = decode(
        {"limit": {"track": 5}},
        {"errors": [{"title": "operational-disconnect"}]},
        {"meta": {"result_count": 0}},
        {"data": [{"id": "7", "username": "ann"}], "__twarc": {}},
        {"_type": "snscrape.modules.twitter.Tombstone", "id": 1, "text": None},
        {"$type": "message", "payload": {"$type": "x#info", "name": "OutdatedCursor"}},
    ).tally
    assert (tally.posts, tally.bad_lines) == (0, 0)


def test_an_edit_is_filed_under_the_first_version():
    later = "2023-10-10T08:10:00Z"
    edit = s.V2 | {
        "id": "9" * 19,
        "created_at": later,
        "edit_history_tweet_ids": [s.X_ID, "9" * 19],
    }
    (post,) = decode(edit).posts
    assert (post.id, post.created_at) == (s.X_ID, s.WHEN)
    assert post.edited_at == datetime.fromisoformat(later)
    assert post.edit_id == "9" * 19


def test_a_post_of_x_with_default_fields_is_dated_by_its_id():
    (post,) = decode({"data": [{"id": s.X_ID, "text": "Hello"}]}).posts
    assert post.created_at == s.WHEN


@pytest.mark.parametrize("wrap", [lambda post: post, lambda post: {"data": [post]}])
def test_another_platform_with_ids_like_those_of_x_keeps_its_own_dates(wrap):
    record = {"id": s.X_ID, "text": "Hello", "author_id": "7", "timestamp": "2019-01-01"}
    (post,) = decode(wrap(record)).posts
    assert (post.source, post.created_at.year) == ("archive", 2019)


@pytest.mark.parametrize("screen", [None, lambda texts: ["émigrés" in text for text in texts]])
def test_accents_stored_apart_are_composed(screen):
    (post,) = decode(plain(1, "e\u0301migre\u0301s", author="Zoe\u0308"), screen=screen).posts
    assert (post.text, post.author) == ("émigrés", "Zoë")


def test_a_resent_bluesky_post_keeps_its_date_and_a_backdated_one_does_not():
    made = s.WHEN - timedelta(days=90)
    number = int(made.timestamp()) * 10**6 << 10
    key = "".join("234567abcdefghijklmnopqrstuvwxyz"[number >> 5 * n & 31] for n in range(13))[::-1]
    events = [
        s.JETSTREAM_1 | {"commit": s.COMMIT | {"rkey": key, "record": s.RECORD | {"createdAt": t}}}
        for t in (made.isoformat(), "2011-01-01T00:00:00Z")
    ]
    assert [post.created_at for post in decode(*events).posts] == [made, s.WHEN]


def test_mastodon_html_becomes_text():
    html = (
        '<p class="quote-inline">RE: <a><span>link</span></a></p>'
        "<p>One<br>two &lt;3</p><p>#<span>nurses</span> <![odd</p>"
    )
    assert plain_text(html) == "One\ntwo <3\n\n#nurses <![odd"


def test_only_the_three_entities_are_undone():
    (post,) = decode(s.V2 | {"text": "&amp;lt; &gt; ?a&copy=2"}).posts
    assert post.text == "&lt; > ?a&copy=2"


def test_one_bad_post_in_a_page_does_not_lose_the_others():
    tally = decode({"data": [s.V2, {"id": "5"}, s.V2]}).tally
    assert (tally.posts, tally.problems) == (2, ["line 1: it has no text"])


NESTED = {"ref": "a1", "meta": {"when": s.ISO, "by": {"nick": "ann"}}, "parts": [{"say": s.TEXT}]}


def test_an_unknown_shape_gets_its_keys_and_a_map_that_works(tmp_path):
    with pytest.raises(UnreadableArchive) as caught:
        read(tmp_path, jsonl(NESTED))
    message = str(caught.value)
    assert "ref, meta.when, meta.by.nick, parts.0.say" in message
    assert "kind" not in message
    mapping = dict(pair.strip().split("=") for pair in message.split("--map ")[1:])
    (post,), _ = read(tmp_path, jsonl(NESTED), mapping=mapping)
    assert (post.id, post.created_at, post.text, post.author) == ("a1", s.WHEN, s.TEXT, "ann")


@pytest.mark.parametrize("path", ["writer", "meta.by.name"])
def test_a_mistyped_path_is_refused_rather_than_read_as_no_author(tmp_path, path):
    mapping = {"text": "parts.0.say", "created_at": "meta.when", "author": path}
    with pytest.raises(UnreadableArchive, match=f"nothing is at --map author={path}"):
        read(tmp_path, jsonl(NESTED), mapping=mapping)


@pytest.mark.parametrize(
    "options", [{"mapping": {"txet": "a"}}, {"date": "soon"}, {"date_order": "ydm"}, {"source": ""}]
)
def test_wrong_options_are_usage_errors(options):
    with pytest.raises(UsageError):
        ReadOptions.checked(**options)


def test_undated_posts_name_the_option_that_dates_them(tmp_path):
    data = jsonl({"id": "1", "text": s.TEXT})
    with pytest.raises(UnreadableArchive, match="--date 2023"):
        read(tmp_path, data)
    posts, _ = read(tmp_path, data + jsonl(plain(2)), date="2020-02-03")
    assert [post.created_at for post in posts] == [datetime(2020, 2, 3, tzinfo=UTC), s.WHEN]


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


@st.composite
def mangled(draw, value):
    """The value with one part of it, at any depth, replaced by junk."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 5)) == 0:
        return draw(JUNK)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = draw(mangled(value[key]))
    return copy


@given(st.tuples(*(mangled(record) for _, record, _ in SHAPES)))
def test_a_mangled_record_is_a_sound_post_or_a_bad_line(records):
    for post in decode(*records).posts:
        assert post.created_at.tzinfo is UTC
        assert post.id
        "".join([post.id, post.text, post.author or "", post.lang or ""]).encode()


@given(
    st.lists(
        st.builds(
            plain,
            st.integers(0, 9),
            st.sampled_from(["nurses", "other", "RT @a: nurses", "RT @a: other", "", None]),
            st.sampled_from(
                [
                    s.ISO,
                    s.ISO,
                    s.SECONDS + 1,
                    "2001-02-03",
                    "soon",
                    "1970-01-01T00:00Z",
                    "9999-01-01T00:00Z",
                ]
            ),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_a_screen_changes_no_count_and_loses_no_wanted_post(records):
    whole = decode(*records)
    screened = decode(*records, screen=lambda texts: [text == "nurses" for text in texts])
    assert screened.tally == whole.tally
    wanted = [post for post in whole.posts if post.text == "nurses"]
    assert [post for post in screened.posts if not post.repost] == wanted


# Posts, reposts, deletions and bad lines, from that folder's README.
REAL = {
    "twitter-v1/100-sample.jsonl": (100, 47, 0, 0),
    "twitter-v1/original_format_examples.json": (25, 3, 0, 0),
    "twarc2/brexit.jsonl": (100, 67, 0, 0),
    "twarc2/flat.jsonl": (100, 47, 0, 0),
    "twarc2/streaming_output_with_error.jsonl": (7, 0, 0, 1),
    "twarc2/edited_before.jsonl": (1, 0, 0, 0),
    "twarc2/edited_after.jsonl": (1, 0, 0, 0),
    "twarc2/counts.jsonl": (0, 0, 0, 0),
    "twarc2/tweets_compliance.jsonl": (0, 0, 2, 0),
    "x-api-v2/search_recent.json": (10, 0, 0, 0),
    "snscrape/tweets-a.jsonl": (100, 0, 0, 0),
    "zeeschuimer/twitter-test.ndjson": (104, 0, 0, 0),
    "reddit/RC_2005-12.zst": (1075, 0, 0, 0),
    "reddit/test_submissions.json": (31, 1, 0, 0),
    "jetstream/expected_v1.jsonl": (17, 0, 1, 0),
    "jetstream/bluesky-firehose-posts.json": (9, 0, 0, 0),
    "bluesky-postview/bluesky-posts.json": (123, 2, 0, 0),
    "mastodon/public_timeline.json": (8, 0, 0, 0),
    "mastodon/reblog.json": (1, 1, 0, 0),
    "csv/tweet-export.csv": (4, 1, 0, 0),
}


@pytest.mark.parametrize("name", REAL)
def test_real_archives(shared_data, name):
    tally = Tally()
    posts = list(read_posts([shared_data / "formats" / name], tally=tally))
    assert (len(posts), tally.reposts, tally.deletions, tally.bad_lines) == REAL[name]


def test_the_details_of_real_archives(shared_data):
    def posts(name):
        return list(read_posts([shared_data / "formats" / name]))

    sample = posts("twitter-v1/100-sample.jsonl")
    assert sum(post.lang == "en" for post in sample) == 33
    assert not any(post.truncated for post in sample)
    comments = posts("reddit/RC_2005-12.zst")
    assert sum(not post.text for post in comments) == 120
    assert sum(post.author is None for post in comments) == 185
    assert len({post.id for post in posts("bluesky-postview/bluesky-posts.json")}) == 119
    assert sum(not post.text for post in posts("jetstream/expected_v1.jsonl")) == 1
    assert max(len(post.text) for post in posts("zeeschuimer/twitter-test.ndjson")) > 500
    (before,), (after,) = (posts(f"twarc2/edited_{name}.jsonl") for name in ("before", "after"))
    assert (before.id, before.created_at, before.edited_at) == (after.id, after.created_at, None)
    assert after.edited_at > before.created_at
