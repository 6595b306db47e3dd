import json

import pytest

import stereometer
from stereometer.collector.archives.archive import read_posts
from stereometer.collector.archives.options import ReadOptions
from stereometer.errors import UsageError
from stereometer.pipeline.pseudonyms import pseudonymise_post
from tests.archives import samples as s
from tests.archives.samples import jsonl, plain, read, write

REPLY = s.RECORD | {"reply": {"root": {"uri": "at://root"}, "parent": {"uri": "at://parent"}}}
TABLE = f"date,text,author,Score,nick,copy\n{s.ISO},one two,ann,3.0,@Ann,one two\n"


@pytest.mark.parametrize(
    ("record", "community", "thread"),
    [
        (plain(1), None, None),
        (plain(1, community="ward", thread=7), "ward", "7"),
        (plain(1, community="Ann", author="ann"), None, None),
        (s.COMMENT | {"subreddit": "nursing", "link_id": "t3_s1"}, "nursing", "t3_s1"),
        (s.COMMENT | {"subreddit": "a\xa0 b"}, "a b", None),
        (s.SUBMISSION | {"subreddit": "u_ann"}, "user profiles", "t3_s1"),
        ({"data": [s.V2 | {"conversation_id": "5"}]}, None, "5"),
        (s.SNSCRAPE | {"conversationId": 5}, None, "5"),
        (s.WEB | {"legacy": s.WEB["legacy"] | {"conversation_id_str": "5"}}, None, "5"),
        (s.JETSTREAM_1, None, s.URI),
        (s.JETSTREAM_1 | {"commit": s.COMMIT | {"record": REPLY}}, None, "at://root"),
        (s.VIEW | {"record": REPLY}, None, "at://root"),
    ],
)
def test_community_and_thread_are_kept_unasked(tmp_path, record, community, thread):
    (post,), _ = read(tmp_path, jsonl(record))
    assert (post.attributes.get("community"), post.attributes.get("thread")) == (community, thread)


@pytest.mark.parametrize(
    ("data", "path"),
    [
        (TABLE, "score"),
        (jsonl(plain(1, meta={"votes": [3]})), "meta.votes.0"),
        (jsonl({"kind": "t1", "data": s.COMMENT | {"ups": 3.0}}), "ups"),
        (jsonl({"data": [s.V2 | {"public_metrics": {"likes": 3}}]}), "public_metrics.likes"),
    ],
)
def test_a_column_or_a_path_is_kept_from_the_posts_own_record(tmp_path, data, path):
    (post,), _ = read(tmp_path, data, keep=[("votes", path)])
    assert post.attributes == {"votes": "3"}


def test_values_are_spelled_one_way_and_a_missing_one_is_left_out(tmp_path):
    spelled = [(True, "true"), ("TRUE", "true"), (0, "0"), (2.5, "2.5"), (" a\nb ", "a b")]
    spelled += [(["a", 1], "a, 1"), ("-4.0", "-4"), ("None", "None"), ("NA", None), (None, None)]
    data = jsonl(*(plain(1, x=value) for value, _ in spelled), plain(2))
    posts, _ = read(tmp_path, data, keep=[("x", "x")])
    assert [post.attributes.get("x") for post in posts] == [text for _, text in spelled] + [None]


@pytest.mark.parametrize(
    ("keep", "cause"),
    [
        ("scroe", "no record has 'scroe'. Did you mean --keep scroe=Score"),
        ("who=author", "names the author"),
        ("user.screen_name", "names the author"),
        ("author_fullname", "names the author"),
        ("First Name", "names the author"),
        ("Page Name", "names the author"),
        ("source", "under another name"),
        ("nick", "its values are the authors"),
        ("text", "that is the text"),
        ("copy", "its values are the text"),
        ("a=", "write NAME or NAME=PATH"),
        (["a=score", "a=date"], "two paths"),
    ],
)
def test_what_cannot_be_kept_is_refused(tmp_path, keep, cause):
    with pytest.raises(UsageError, match=cause):
        stereometer.inspect(write(tmp_path, TABLE), keep=keep)


def test_one_file_with_the_name_is_enough_and_an_author_never_slips_in(tmp_path):
    later = [plain(n, author="ann", flair=flair) for n, flair in enumerate(["a", "b", "ann"])]
    paths = [write(tmp_path, jsonl(plain(9)), "a"), write(tmp_path, jsonl(*later), "b")]
    posts = read_posts(paths, ReadOptions.checked(keep=[("flair", "flair")]))
    assert [post.attributes.get("flair") for post in posts] == [None, "a", "b", None]


def test_a_value_that_equals_the_author_or_thread_by_chance_stays(tmp_path):
    record = plain(1, author="A", thread=2, arm="A", wave=2)
    (post,), _ = read(tmp_path, jsonl(record), keep=[("arm", "arm"), ("wave", "wave")])
    stored = pseudonymise_post(post, b"key").attributes
    assert (stored["arm"], stored["wave"], len(stored["thread"])) == ("A", "2", 32)


def test_the_first_rules_have_the_digest_that_studies_hold():
    assert json.loads(ReadOptions(first_rules=True).digest) == [[], None, None, None, False]
    assert ReadOptions(keep=(("a", "b"),)).digest != ReadOptions().digest


def test_bad_dates_are_not_blamed_on_a_kept_column(tmp_path):
    _, tally = read(tmp_path, "date,text,score\n44303,a,3\n", keep=[("score", "score")])
    assert "a spreadsheet's day number" in tally.problems[0]
