import json

import pytest

from stereometer.collector.archives.archive import UnreadableArchive, read_posts
from stereometer.collector.platforms.markup import plain_text
from stereometer.records.archives import Tally
from tests.archives import samples as s
from tests.archives.samples import jsonl, plain, read, write


@pytest.mark.parametrize(
    "wrapper",
    [
        {"messages": [plain(1), plain(2)]},
        {"name": "chat", "result": {"messages": [plain(1), plain(2)]}},
        {"posts": [plain(1)], "comments": [plain(2)]},
        {"a": plain(1), "b": plain(2)},
        {"message": "ok", "data": [plain(1), plain(2)]},
        {"code": 200, "message": "ok", "result": {"list": [plain(1), plain(2)]}},
    ],
)
def test_every_post_in_a_wrapper_is_read(tmp_path, wrapper):
    posts, tally = read(tmp_path, json.dumps(wrapper))
    assert ([post.id for post in posts], tally.clean) == (["1", "2"], True)


def test_a_message_beside_data_is_a_post_only_if_it_has_an_id_or_author(tmp_path):
    answer = {"message": "ok", "date": s.ISO, "data": [plain(1)]}
    assert [post.text for post in read(tmp_path, jsonl(answer))[0]] == [s.TEXT]
    assert [post.text for post in read(tmp_path, jsonl(answer | {"id": "9"}))[0]] == ["ok"]


def test_the_map_suggested_for_a_wrapper_reads_all_its_posts(tmp_path):
    said = [{"when": s.ISO, "say": f"post {number}"} for number in range(2)]
    data = json.dumps({"exported": s.ISO, "said": said})
    with pytest.raises(UnreadableArchive) as caught:
        read(tmp_path, data)
    mapping = dict(pair.strip().split("=") for pair in str(caught.value).split("--map ")[1:])
    posts, _ = read(tmp_path, data, mapping=mapping)
    assert [post.text for post in posts] == ["post 0", "post 1"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"headline": "Hello there", "when": s.ISO, "replies": [plain(1)]}, "--map"),
        ({"text": {"0": "a b", "1": "c"}, "date": {"0": s.ISO, "1": s.ISO}}, "orient='records'"),
    ],
)
def test_a_shape_that_would_be_read_only_in_part_is_refused(tmp_path, record, cause):
    with pytest.raises(UnreadableArchive, match=cause):
        read(tmp_path, jsonl(record))


def test_author_id_alone_does_not_make_a_post_one_of_x(tmp_path):
    records = [
        plain(1, created_at="10 October 2023 07:57:53", author_id="7"),
        plain(2, author_id="7", repost=True),
        plain("a3", author_id="7"),
    ]
    posts, tally = read(tmp_path, jsonl(*records))
    assert [(post.created_at, post.repost) for post in posts] == [
        (s.WHEN, is_repost) for is_repost in (False, True, False)
    ]
    assert tally.sources == {"archive"}


def test_an_undated_post_of_a_platform_names_a_way_to_date_it(tmp_path):
    data = jsonl({"id": "5", "text": s.TEXT, "public_metrics": {}})
    assert "--map text=PATH" in read(tmp_path, data)[1].problems[0]
    (post,), _ = read(tmp_path, data, mapping={"text": "text"}, date=s.ISO)
    assert post.created_at == s.WHEN


@pytest.mark.parametrize("extra", [{"title": None}, {"title": "Thread", "parent_id": "t3_s1"}])
def test_a_reddit_comment_does_not_say_its_threads_title(tmp_path, extra):
    (post,), _ = read(tmp_path, jsonl(s.COMMENT | extra))
    assert (post.id, post.text) == ("t1_c1", s.TEXT)


def test_tags_that_never_close_are_text():
    assert plain_text("<p>" + "<a " * 30_000 + "x</p>") == "<a " * 30_000 + "x"


def test_a_message_quotes_nothing_that_cannot_be_stored(tmp_path):
    _, tally = read(tmp_path, jsonl(plain(1, created_at="\ud800 10:00")))
    assert tally.problems[0].isprintable()


def test_a_folder_is_read_through_its_links_and_a_broken_one_is_reported(tmp_path):
    folder = write(tmp_path, jsonl(plain(1)), "dumps/a").parent
    (folder / "b").symlink_to(write(tmp_path, jsonl(plain(2)), "elsewhere/b").parent)
    (folder / "c").symlink_to(tmp_path / "unmounted")
    (folder / "loop").symlink_to(folder)
    tally = Tally()
    assert [post.id for post in read_posts([folder], tally=tally)] == ["1", "2"]
    assert tally.faults == [f"{folder / 'c'}: No such file or directory"]
