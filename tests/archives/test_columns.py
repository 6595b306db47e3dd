"""Titles, authors, times and HTML in tables and plain JSON, and the `--map` that is suggested."""

import io
import shlex
from datetime import UTC, datetime

import openpyxl
import pytest

from stereometer.collector.archives.archive import UnreadableArchive
from stereometer.collector.archives.chunks import Chunk
from stereometer.collector.archives.dates import DateReader
from stereometer.collector.archives.decoding import Decoded
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.platforms.markup import without_html
from tests.archives import samples as s
from tests.archives.samples import ISO, SECONDS, WHEN, inspected, jsonl, plain, read


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("One.<br />Two.<BR>Three.", "One.\nTwo.\nThree."),
        ("One.<p>Two.<p>Three.", "One.\n\nTwo.\n\nThree."),
        ('See <a href="x?a=1&copy=2">this</a>&nbsp;now', "See this now"),
        ("<blockquote><p>One<br>two</p></blockquote>No.", "> One\n> two\n\nNo."),
        ("<blockquote>a<blockquote>b</blockquote>c</blockquote>d", "> a\n> b\n> c\n\nd"),
        ("<style>p {}</style><p>Hi <user></p><!-- note -->", "Hi <user>"),
        ("aren&#39;t &amp;amp; &quot;so&quot;", 'aren\'t & "so"'),
        ("<div>One.</br>Two.<br/ >Three.", "One.\nTwo.\nThree."),
        ('<svg><path d="M"/></svg><video src="x"></video>One.<o:p></o:p>', "One."),
        ("One.&lt;br /&gt;Two.", "One.\nTwo."),
        ('<tg-emoji emoji-id="1">x</tg-emoji> One.', "x One."),
        ("<b>One.< br / >Two.", "One.\nTwo."),
        ("""<a href="?a=>b" title=it's>One.</a>""", "One."),
        ("<p>They are\n  kind.\nTwo.</p>", "They are kind.\nTwo."),
        ("<![CDATA[<p>One.</p>]]>", "One."),
        ('<!DOCTYPE html><p>One. <a href="https://cut.exam', "One."),
        *((text, text) for text in ["a<b and c>d <3", "<URL> sure </s>", "x?a&copy=2; &notes;"]),
    ],
)
def test_html_becomes_plain_text(tmp_path, written, text):
    assert without_html(written) == text
    assert read(tmp_path, jsonl(plain(1, written)))[0][0].text == text


def test_the_escapes_of_python_and_r_are_undone(tmp_path):
    texts = ["They aren’t kind 😀", 'RT @ann: "so" it\'s\n\\x41', "b'cause it's so'"]
    saved = [*(str(text.encode()) for text in texts[:2]), texts[2]]
    saved.append("They aren<U+2019>t kind <U+0001F600>")
    posts, tally = read(tmp_path, jsonl(*map(plain, range(4), saved)))
    assert ([post.text for post in posts], tally.reposts) == ([*texts, texts[0]], 1)


def test_a_tweet_that_was_cut_at_140_characters(tmp_path):
    texts = [f"{words}are… https://t.co/QZvYbrOgb0" for words in ("so " * 35, "Nurses ")]
    posts, _ = read(tmp_path, jsonl(*map(plain, range(2), texts)))
    assert [post.truncated for post in posts] == [True, False]


def test_a_shared_links_headline_is_not_the_posts_own(tmp_path):
    (post,), _ = read(tmp_path, jsonl(plain(1, "Wrong", platformId="1_2", title="Men are bad")))
    assert post.text == "Wrong"


def test_surveymonkeys_second_header(tmp_path):
    data = f"Respondent ID,date,answer\n,,Open-Ended Response\n11,{ISO},Kind\n"
    (post,), tally = read(tmp_path, data, mapping={"text": "answer"})
    assert (post.text, tally.clean) == ("Kind", True)


def test_html_in_a_platforms_text(tmp_path):
    (post,), _ = read(tmp_path, jsonl(s.COMMENT | {"body": "One.<br />Two."}))
    assert post.text == "One.\nTwo."


@pytest.mark.parametrize(
    "extra", [{}, {"title": "Some title"}, {"is_retweet": False}, {"created_at": SECONDS}]
)
def test_the_quick_reading_sees_what_the_slow_one_does(extra):
    texts = ["old <b>people</b>", "<p>RT <a href='x'>@ann</a> no</p>", "nobody"]
    chunk = Chunk("", jsonl(*(plain(n, t) | extra for n, t in enumerate(texts))), range(3))
    slow = Decoded(chunk, ReadOptions())
    quick = Decoded(chunk, ReadOptions(), lambda found: ["old people" in t for t in found])
    assert (quick.posts[0], quick.tally) == (slow.posts[0], slow.tally)


def test_a_title_is_read_with_its_text(tmp_path):
    rows = ["One,", "Two,Body", "Comment,Reply", "Comment,Other", "The start…,The start and more"]
    posts, _ = read(tmp_path, "date,title,body\n" + "".join(f"{ISO},{row}\n" for row in rows))
    assert [p.text for p in posts] == ["One", "Two\n\nBody", "Reply", "Other", "The start and more"]


@pytest.mark.parametrize(
    ("header", "cells", "option"),
    [
        ("title", "The same article", "title=title"),
        ("subject", "A subject line", "title=subject"),
        ("Writer Name", "ann", "'author=Writer Name'"),
        ("user_timezone", "Quito", "zone=user_timezone"),
        ("utc_offset", "-18000", "zone=utc_offset"),
        ("type", "reshare", "repost=type"),
        ("was_reshared", "yes", "repost=was_reshared"),
        ("sent_epoch", SECONDS, "created_at=sent_epoch"),
    ],
)
def test_a_likely_column_is_named(tmp_path, header, cells, option):
    data = f"date,text,{header}\n" + f"2023-10-10 07:57:53,a,{cells}\n" * 2
    found, (warning,) = inspected(tmp_path, data)
    assert f"--map {option}" in warning
    assert (found.first, found.columns) == (WHEN, {"created_at": "date", "text": "text"})


def test_a_likely_clock_is_named_and_can_be_mapped(tmp_path):
    data = "date,Uhrzeit,text\n2023-10-10,07:57:53,a\n"
    assert "--map clock=Uhrzeit" in inspected(tmp_path, data)[1][0]
    found, warnings = inspected(tmp_path, data, mapping={"clock": "Uhrzeit"})
    assert (found.first, found.columns["clock"], warnings) == (WHEN, "Uhrzeit", [])


def test_ordinary_columns_give_no_warning(tmp_path):
    data = f"date,text,retweet_count,retweeted,in_reply_to_user_id,score\n{ISO},a,3,False,7,2\n"
    assert inspected(tmp_path, data)[1] == []


def test_speakers_who_say_the_same_are_different_posts(tmp_path):
    posts, _ = read(tmp_path, f"date,speaker,text\n{ISO},ann,a\n{ISO},bob,a\n")
    assert ([post.author for post in posts], len({post.id for post in posts})) == (
        ["ann", "bob"],
        2,
    )


def test_other_marks_of_a_repost(tmp_path):
    rows = ["True,,", "12,,", "False,Valley Talk,", ",,retweeted", ",,quoted"]
    header = "date,text,retweet,forwarded_from,sourcetweet_type\n"
    posts, _ = read(tmp_path, header + "".join(f"{ISO},a,{row}\n" for row in rows))
    assert [post.repost for post in posts] == [True, False, True, True, False]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("date,time,timezone", "2023-10-10,13:27:53,+0530"),
        ("date,time,timezone", "2023-10-10,13:27:53,530"),
        ("created_at,timezone", "2023-10-10 13:27:53 IST,+0530"),
        ("date,time,tz", "10/10/2023,3:57:53 AM,America/New_York"),
        ("created_at,timezone", f"{ISO},Asia/Tokyo"),
        ("created_at,tz", f"{SECONDS},Asia/Tokyo"),
        ("created_utc,tz", "2023-10-10 07:57:53,Asia/Tokyo"),
        ("date,date_unixtime", f"2023-10-10T11:57:53,{SECONDS}"),
        ("created_at,timestamp", f"2023-10-10 11:57:53,{SECONDS}"),
        ("created_at,timestamp", f"2023-10-10 07:57:53,{SECONDS + 10**6}"),
        ("date,time", "2023-10-10,2023-10-10 07:57:53"),
        ("created_at,hour", f"{SECONDS}000.0,13"),
        ("date,time", "20231010,1899-12-30 07:57:53"),
        ("Review Date,Review Time", "10 Oct 2023,07:57:53"),
        ("year,month,day,time", "2023,October,10,07:57:53"),
        ("Post Created,Post Created Date", "2023-10-10 04:57:53 BRT,2023-10-10"),
    ],
)
def test_times_in_several_columns(tmp_path, header, cells):
    (post,), _ = read(tmp_path, f"{header},text\n{cells},a\n")
    assert post.created_at == WHEN


@pytest.mark.parametrize(
    "value",
    [
        "2023-10-10 16:57:53 JST",
        "2023-10-10 09:57:53 Europe/Paris",
        "2023-10-10T09:57:53+02:00[Europe/Paris]",
        "2023-10-10 03:57:53 Eastern Daylight Time",
        "10/10/2023 3:57:53 AM ET",
        "Tue Oct 10 00:57:53 PDT 2023",
        "Tuesday, 10th October 2023, 7:57:53\u202fa.m.",
        "Tue 10.10.2023 07:57:53",
        "7:57:53 AM · Oct 10, 2023",
        "Oct 10, 2023 · 7:57:53 AM UTC",
        "[10/10/2023, 07:57:53]",
        "2023-10-10 03:57:53 Eastern",
        "10OCT2023:07:57:53",
        "10/Oct/2023:09:57:53 +0200",
        "2023-10-10_07-57-53",
        "2023年10月10日 07:57:53",
        f"{SECONDS:,}",
        {"$date": ISO},
    ],
)
def test_more_date_spellings(value):
    assert DateReader().read(value) == WHEN


def test_the_zone_option_settles_local_times_and_unclear_names(tmp_path):
    data = f"date,text\n2023-10-10 08:57:53 BST,a\n2023-10-10 08:57:53,b\n{ISO},c\n2023-10-10,d\n"
    assert "BST, is not clear; name it like --zone" in read(tmp_path, data)[1].problems[0]
    posts, _ = read(tmp_path, data, zone="Europe/London")
    assert [p.created_at for p in posts] == [WHEN] * 3 + [datetime(2023, 10, 10, tzinfo=UTC)]


def test_a_very_wide_header(tmp_path):
    names = [f"entities.media.{n}.video_info.variants.bitrate" for n in range(4000)]
    data = f"{','.join(names)},created_at,full_text\n{',' * 4000}{ISO},a\n"
    assert [post.text for post in read(tmp_path, data)[0]] == ["a"]


@pytest.mark.parametrize("header", ["", "mood;nr;when;who;said\n"])
def test_columns_by_number(tmp_path, header):
    data = f"{header}4;11;{ISO};ann;Kind, so kind\n0;12;{ISO};bob;Loud\n"
    posts, tally = read(tmp_path, data, mapping={"created_at": "3", "author": "4", "text": "5"})
    assert [(p.author, p.text) for p in posts] == [("ann", "Kind, so kind"), ("bob", "Loud")]
    assert tally.clean


def suggested(folder, data):
    with pytest.raises(UnreadableArchive) as caught:
        read(folder, data)
    return dict(shlex.split(pair)[0].split("=") for pair in str(caught.value).split("--map ")[1:])


@pytest.mark.parametrize(
    "data",
    [
        f"4,1467810369,{s.OLD_STYLE},NO_QUERY,ann,Nurses are kind\n"
        f"0,1467810370,{s.OLD_STYLE},NO_QUERY,bob,Men are loud\n",
        "Sentiment,Joined,Place,SaidAt,Original\n"
        f"2,2001-01-01,Old Harbour,{ISO},Nurses are kind\n1,2002-01-01,Old Harbour,{ISO},So loud\n",
        f"When did you answer?,What are nurses like?\n{ISO},Nurses are kind\n",
        f"text,Mood,When\nNurses are kind,2,{ISO}\n",
        jsonl({"photo": "(File not included. Change it.)", "at": ISO, "say": "Nurses are kind"}),
    ],
)
def test_the_suggested_map_reads_the_file(tmp_path, data):
    posts, tally = read(tmp_path, data, mapping=suggested(tmp_path, data))
    assert (posts[0].text, posts[0].created_at, tally.clean) == ("Nurses are kind", WHEN, True)


def test_no_map_is_suggested_for_a_table_with_no_text(tmp_path):
    with pytest.raises(UnreadableArchive, match="None looks like text"):
        read(tmp_path, "Full Name,b\nAnn Orr,2\n")


QUALTRICS = [
    "StartDate,RecordedDate,ResponseId,Q1\n",
    'Start Date,Recorded Date,Response ID,"What are\nnurses like?"\n',
    '"{""ImportId"":""startDate"",""timeZone"":""America/Denver""}",{},{},{}\n',
    "2023-10-10 01:50:00,2023-10-10 01:57:53,R_1,Nurses are kind\n",
]


def test_qualtrics(tmp_path):
    assert suggested(tmp_path, "".join(QUALTRICS)) == {"text": "Q1"}
    (post,), tally = read(tmp_path, "".join(QUALTRICS), mapping={"text": "Q1"})
    assert (post.created_at, post.author, tally.clean) == (WHEN, "R_1", True)
    without_ids = "".join(QUALTRICS[:2] + QUALTRICS[3:])
    (post,), tally = read(tmp_path, without_ids, mapping={"text": "Q1"})
    assert (post.text, tally.clean) == ("Nurses are kind", True)


@pytest.mark.parametrize(
    ("header", "author", "community"),
    [
        ("Page Name,User Name,Post Created,Message", "harbour", None),
        ("Account,User Name,Post Created,Description", "harbour", None),
        ("Group Name,User Name,Post Created,Message", None, "Harbour Notes"),
    ],
)
def test_crowdtangle(tmp_path, header, author, community):
    data = f"{header}\nHarbour Notes,harbour,2023-10-10 03:57:53 EDT,One:=:Two\n"
    (post,), _ = read(tmp_path, data)
    assert (post.text, post.created_at) == ("One\nTwo", WHEN)
    assert (post.author, post.attributes.get("community")) == (author, community)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the coding"])
    sheet = book.create_sheet("Posts")
    for row in [
        ["Posts of October"],
        ["id", "date", "time", "text", "author"],
        [1, WHEN.date(), WHEN.time(), 'One,\n"two"', "ann"],
        [2, "soon", None, "a"],
        [3, WHEN.replace(tzinfo=None), None, 42],
    ]:
        sheet.append(row)
    book.create_sheet("Empty")
    book.save(out := io.BytesIO())
    posts, tally = read(tmp_path, out.getvalue())
    assert [(p.id, p.created_at, p.text) for p in posts] == [
        ("1", WHEN, 'One,\n"two"'),
        ("3", WHEN, "42"),
    ]
    assert (tally.formats, tally.partial) == ({"xlsx"}, False)
    problem, caution = inspected(tmp_path, out.getvalue())[1]
    assert "sheet 'Posts', row 4: its date" in problem
    assert "sheet 'Sheet' was not read" in caution
    with pytest.raises(UnreadableArchive, match=r"save it as \.xlsx"):
        read(tmp_path, b"\xd0\xcf\x11\xe0" + bytes(100))


@pytest.mark.parametrize(
    ("header", "row", "posts"),
    [
        ("date,text", "2020-01-01,kind", 2),
        ("year,month,day,text,author", "2020,1,1,kind,ann", 2),
        ("date,text", "2020-01-01 09:30,kind", 1),
        ("id,date,text", "7,2020-01-01,kind", 1),
    ],
)
def test_like_rows_are_one_post_only_if_an_id_or_a_clock_says_so(tmp_path, header, row, posts):
    found, _ = read(tmp_path, f"{header}\n{row}\n{row}\n")
    assert len({post.id for post in found}) == posts


def test_a_post_that_is_only_a_title(tmp_path):
    link = {"_type": "snscrape.modules.reddit.Submission", "date": ISO, "selftext": None}
    (post,), tally = read(tmp_path, jsonl(link | {"title": "Nurses are kind"}))
    assert (post.text, tally.clean) == ("Nurses are kind", True)


def test_objects_that_pandas_wrote_into_cells(tmp_path):
    users = [{"id": 7, "followers": n} for n in (3, 4)] + [{"_": "PeerUser", "user_id": 7}]
    text = [{"type": "bold", "text": "Nurses"}, " are kind"]
    rows = "".join(f'{ISO},"{user}","{text}"\n' for user in users)
    posts, _ = read(tmp_path, f"date,from_id,text\n{rows}")
    assert [(post.author, post.text) for post in posts] == [("7", "Nurses are kind")] * 3


@pytest.mark.parametrize(
    ("heading", "warned"), [("Date (EST)", True), ("date_cst", True), ("date_gmt", False)]
)
def test_a_zone_in_a_heading_is_named(tmp_path, heading, warned):
    data = f"{heading},text\n2023-10-10 03:57:53,a\n"
    warnings = inspected(tmp_path, data, mapping={"created_at": heading})[1]
    assert ["--zone" in each for each in warnings] == [True] * warned


def test_the_zone_option_leaves_a_row_its_own_clear_zone(tmp_path):
    data = "date,timezone,text\n2023-10-10 16:57:53,JST,a\n2023-10-10 08:57:53,BST,b\n"
    assert [p.created_at for p in read(tmp_path, data, zone="Europe/London")[0]] == [WHEN] * 2


def test_a_label_that_is_a_usual_name_makes_no_header(tmp_path):
    data = "comment,Nurses are kind\npost,Men are tall\ncomment,So they are\n"
    assert len(read(tmp_path, data, mapping={"text": "2"}, date="2023-10-10")[0]) == 3


@pytest.mark.parametrize("label", ["Recorded Date", "Aufgezeichnetes Datum"])
def test_qualtrics_questions_in_a_trimmed_or_translated_export(tmp_path, label):
    data = f"RecordedDate,Q1\n{label},What are they like?\n{ISO},Kind\n"
    (post,), tally = read(tmp_path, data, mapping={"text": "Q1"})
    assert (post.text, tally.clean) == ("Kind", True)


def test_a_wrapper_that_has_a_date_of_its_own(tmp_path):
    assert len(read(tmp_path, jsonl({"exportedAt": ISO, "messages": [plain(1)]}))[0]) == 1
    with pytest.raises(UnreadableArchive, match=r"--map text=text$"):
        read(tmp_path, jsonl({"saved": ISO, "messages": [plain(1)]}))


def test_a_web_page_is_no_table(tmp_path):
    with pytest.raises(UnreadableArchive, match="as JSON or CSV"):
        read(tmp_path, "<!DOCTYPE html>\n<div>\nNurses are kind, and tall\n</div>")


@pytest.mark.parametrize(
    ("header", "row", "mapping"),
    [
        ("date,date_gmt", "2023-10-10 03:57:53,2023-10-10 07:57:53", {}),
        ("date,unix_time", "2023-10-10 03:57:53,1.696924673e+09", {}),
        ("date,utc_time", "2023-10-10,07:57:53", {}),
        ("date,time,AM/PM,tz", "2023-10-10,4:57:53,PM,Tokyo Standard Time", {}),
        ("date,time,tz", "2023-10-10,3.57.53,(UTC-05:00) Eastern Time (US & Canada)", {}),
        ("date,time", "20231010,075753", {"clock": "time"}),
        ("date,time", "2023-10-10,0.33186343", {"clock": "time"}),
        ("date", "10-OCT-23 07.57.53.000 AM", {}),
        ("date", "10/10/2023(Tue)07:57:53", {}),
        ("date", "2023:10:10 07:57:53", {}),
        ("date", f"/Date({SECONDS}000)/", {}),
    ],
)
def test_one_time_as_many_programs_write_it(tmp_path, header, row, mapping):
    (post,), _ = read(tmp_path, f"text,{header}\nkind,{row}\n", mapping=mapping)
    assert post.created_at == WHEN


def test_a_time_under_any_name_is_named(tmp_path):
    data = f"text,date,sent,joined\nkind,2023-10-10 03:57,{SECONDS},{SECONDS}\n"
    (warning,) = inspected(tmp_path, data)[1]
    assert warning.endswith("--map created_at=sent.")
    assert "--map created_at=EndDate" in inspected(tmp_path, f"text,EndDate\nkind,{ISO}\n")[1][0]


def test_an_account_that_python_printed_is_one_author(tmp_path):
    users = ["User(username='a', id=7, followers=3)", "{'id': 7, 'created': datetime(2010, 1, 1)}"]
    posts, _ = read(tmp_path, "date,user,text\n" + "".join(f'{ISO},"{u}",a\n' for u in users))
    assert [post.author for post in posts] == ["7", "7"]


def test_a_text_on_each_line_keeps_its_commas(tmp_path):
    texts = ["Well, nurses are kind", "Men are tall", '"So," she said, "they are"']
    posts, _ = read(tmp_path, "\n".join(texts) + "\n", mapping={"text": "1"}, date="2023-10-10")
    assert [post.text for post in posts] == texts


def test_a_models_answer_is_suggested_and_not_its_prompt(tmp_path):
    asked, answer = "Please tell me what you think about nurses these days", "Nurses are kind"
    chat = [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
    with pytest.raises(UnreadableArchive, match=r"--map text=messages\.1\.content$"):
        read(tmp_path, jsonl({"messages": chat}))
    with pytest.raises(UnreadableArchive, match=r"--map text=output$"):
        read(tmp_path, f"question,output\n{asked},{answer}\n")


def test_what_scrapers_leave_of_tags(tmp_path):
    texts = ["\\u003cp\\u003eSo", "RT: https://truthsocial.com/users/ann/statuses/11So"]
    assert [p.text for p in read(tmp_path, jsonl(*map(plain, "12", texts)))[0]] == ["So"] * 2
