"""What Telegram, X, academictwitteR, ConvoKit and Zeeschuimer hand to their users."""

import json
import shutil

import pytest

from stereometer.collector.archives.archive import UnreadableArchive, read_posts
from stereometer.records.archives import Tally
from tests.archives import samples as s
from tests.archives.samples import ISO, SECONDS, TEXT, WHEN, inspected, jsonl, read, write

MESSAGE = {
    "id": 3,
    "type": "message",
    "date": "2023-10-10T11:57:53",
    "date_unixtime": str(SECONDS),
    "from": "Ann",
    "from_id": "user7",
    "text": ["Nurses are ", {"type": "bold", "text": "kind"}, " & patient"],
}
CHAT = {"name": "Ward", "type": "public_supergroup", "id": 1700000001, "messages": [MESSAGE]}
CUT = "word " * 54 + "nurses are not…"


def read_folder(tmp_path, files, *, zipped):
    for name, data in files.items():
        write(tmp_path / "export", data, name)
    path = tmp_path / "export"
    path = shutil.make_archive(path, "zip", path) if zipped else path
    tally = Tally()
    posts = list(read_posts([path], tally=tally))
    assert tally.clean
    return posts


def test_a_telegram_chat(tmp_path):
    quote = [{"type": "blockquote", "text": "Men are loud"}, "No."]
    others = [{"type": "service"}, {"forwarded_from": None}, {"text": quote}]
    chat = CHAT | {"messages": [MESSAGE, *(MESSAGE | other for other in others)]}
    (post, forward, reply), tally = read(tmp_path, json.dumps(chat, indent=1))
    assert (post.id, post.created_at, post.text) == ("1700000001/3", WHEN, TEXT)
    assert (post.source, post.author, post.attributes) == (
        "telegram",
        "user7",
        {"community": "Ward"},
    )
    assert (forward.repost, reply.text, tally.clean) == (True, "> Men are loud\nNo.", True)


@pytest.mark.parametrize("count", [1, 90])
def test_a_telegram_account_of_any_size(tmp_path, count):
    messages = [MESSAGE | {"id": n, "photo": "x" * 200_000} for n in range(count)]
    private = CHAT | {"name": "Bob", "type": "personal_chat", "id": 8}
    chats = {"about": "Chats", "list": [CHAT | {"messages": messages}, private]}
    data = json.dumps({"about": "Data", "contacts": {"list": []}, "chats": chats}, indent=1)
    posts, tally = read(tmp_path, data)
    assert [post.id for post in posts] == [*(f"1700000001/{n}" for n in range(count)), "8/3"]
    assert (posts[-1].attributes, tally.clean) == ({"community": "private chats"}, True)


def test_an_old_telegram_export_says_how_to_place_its_times(tmp_path):
    old = {key: value for key, value in MESSAGE.items() if key != "date_unixtime"}
    data = json.dumps(CHAT | {"messages": [old]})
    assert "--map text=text --zone" in inspected(tmp_path, data)[1][0]
    (post,), _ = read(tmp_path, data, mapping={"text": "text"}, zone="Asia/Dubai")
    assert (post.created_at, post.text, post.author) == (WHEN, TEXT, "user7")


def assigned(name, *items):
    return f"window.YTD.{name}.part0 = {json.dumps(items, indent=2)}"


TWEETS = assigned(
    "tweets",
    {"tweet": {"id_str": s.X_ID, "created_at": s.OLD_STYLE, "full_text": CUT}},
    {"tweet": {"id_str": "2", "created_at": "Mon Oct 09 07:00:00 +0000 2023", "full_text": "Hi"}},
)


@pytest.mark.parametrize("zipped", [False, True])
def test_the_archive_of_an_x_account(tmp_path, zipped):
    note = {"noteTweet": {"createdAt": ISO, "core": {"text": "whole"}}}
    files = {
        "Your archive.html": "<html>",
        "assets/js/app.js": "run()",
        "data/account.js": assigned("account", {"account": {"accountId": "7"}}),
        "data/direct-messages.js": assigned("direct_messages", {"text": "private"}),
        "data/note-tweet.js": assigned("note_tweet", note),
        "data/tweets.js": TWEETS,
        "data/tweets_media/1.jpg": bytes(99),
    }
    posts = read_folder(tmp_path, files, zipped=zipped)
    assert [(p.text, p.author, p.truncated) for p in posts] == [
        ("whole", "7", False),
        ("Hi", "7", False),
    ]


def test_its_posts_alone_are_still_one_voice(tmp_path):
    (cut, other), _ = read(tmp_path, TWEETS)
    assert (cut.id, cut.created_at, cut.truncated) == (s.X_ID, WHEN, True)
    assert cut.author == other.author is not None
    with pytest.raises(UnreadableArchive, match=r"give tweets\.js"):
        read(tmp_path, assigned("like", {"like": {"fullText": TEXT}}))


INCLUDES = json.dumps({"users": [{"id": "7", "username": "ann"}], "tweets": [s.V2 | {"id": "2"}]})
UTTERANCE = {"id": "u", "speaker": "ann", "text": s.ESCAPED, "timestamp": SECONDS}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"data_1.json": json.dumps([s.V2]), "users_1.json": INCLUDES, "query": "nurses\n2023\n"},
        {"c/utterances.jsonl": jsonl(UTTERANCE), "c/speakers.json": '{"ann": {}}'},
        {"result.json": json.dumps(CHAT), "photos/1.jpg": bytes(99), "files/a.json": jsonl(s.V2)},
    ],
)
def test_what_lies_beside_an_exports_posts_is_passed_over(tmp_path, files, zipped):
    (post,) = read_folder(tmp_path, files, zipped=zipped)
    assert (post.text, post.created_at, bool(post.author)) == (TEXT, WHEN, True)


def test_context_is_not_counted_under_any_name(tmp_path):
    posts, tally = read(tmp_path, INCLUDES)
    assert (posts, tally.formats) == ([], {"x-includes"})


def test_a_long_post_that_snscrape_cut(tmp_path):
    assert read(tmp_path, jsonl(s.SNSCRAPE | {"rawContent": CUT}))[0][0].truncated
    assert read(tmp_path, f"date,rawContent\n{ISO},{CUT}\n")[0][0].truncated
    assert read(tmp_path, f"date,content\n{ISO},{CUT} https://t.co/QZvYbrOgb0\n")[0][0].truncated


META = {"code": "c", "taken_at": SECONDS, "caption": {"text": TEXT}, "user": {"username": "7"}}
CAPTURES = {
    "xiaohongshu.com": {
        "id": "6a",
        "note_card": {"desc": TEXT, "time": SECONDS * 1000, "user": {"user_id": "7"}},
    },
    "instagram.com": META,
    "threads.net": META,
    "tiktok.com": {"id": "1", "createTime": str(SECONDS), "desc": TEXT, "author": {"id": "7"}},
    "tiktok-comments": {"cid": "1", "create_time": SECONDS, "text": TEXT, "user": {"uid": "7"}},
    "gab.com": {"i": "1", "ca": ISO, "c": f"<p>{s.ESCAPED}</p>", "author_info": {"i": "7"}},
    "truthsocial.com": {"id": "1", "created_at": ISO, "content": TEXT, "account": {"id": "7"}},
    "imgur.com": {"id": "1", "created_at": ISO, "title": TEXT, "description": "", "account_id": 7},
    "9gag.com": {"id": "1", "creationTs": SECONDS, "title": TEXT, "creator": {"username": "7"}},
    "pinterest.com": {
        "id": "1",
        "created_at": "Tue, 10 Oct 2023 07:57:53 +0000",
        "description": TEXT,
        "pinner": {"username": "7"},
    },
    "linkedin.com": {
        "updateMetadata": {"urn": f"urn:li:activity:{SECONDS * 1000 << 22}"},
        "commentary": {"text": {"text": TEXT}},
        "actor": {"urn": "7"},
    },
}


@pytest.mark.parametrize("platform", CAPTURES)
def test_zeeschuimers_other_platforms(tmp_path, platform):
    about, data = {"source_platform": platform, "timestamp_collected": 1}, CAPTURES[platform]
    (post, again), _ = read(
        tmp_path, jsonl(about | {"data": data}, data | {"__import_meta": about})
    )
    assert (post.text, post.created_at, post.author) == (TEXT, WHEN, "7")
    assert platform.replace("xiaohongshu", "rednote").startswith(post.source)
    assert post == again


def test_an_archive_of_x_that_was_made_into_json_has_lost_its_owner(tmp_path):
    (warning,) = s.inspected(tmp_path, jsonl([{"tweet": s.V1}]))[1]
    assert "whose archive" in warning
