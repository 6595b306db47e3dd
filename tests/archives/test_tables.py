import csv
import gzip
import io
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.collector.archives.archive import UnreadableArchive
from stereometer.collector.archives.dates import DateReader
from stereometer.collector.platforms.fields import BadRecord
from tests.archives.samples import SECONDS, WHEN, X_ID, jsonl, plain, read


@given(
    texts=st.lists(st.text(st.sampled_from('aé ,;|\t"\n')).map("x{}x".format), min_size=1),
    separator=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from(
        ["", "\ufeff", "sep=;\n", "Text\n\n", '"Posts, by date",,\n', "[Draft]\n"]
    ),
    header=st.sampled_from([("id", "created_at", "text"), ("Tweet ID", " CREATED AT ", "Text")]),
)
def test_a_table_as_people_save_it_gives_the_same_posts(
    tmp_path_factory, texts, separator, line_end, above, header
):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator)
    writer.writerow(header)
    for text in texts:
        writer.writerows([(X_ID, WHEN, text), (), ("", "", "")])
    writer.writerow(header)
    posts, tally = read(
        tmp_path_factory.getbasetemp(), above + out.getvalue().replace("\r\n", line_end)
    )
    assert [(p.id, p.created_at, p.text) for p in posts] == [(X_ID, WHEN, t) for t in texts]
    assert tally.clean


def test_damaged_rows_are_reported_and_swallow_no_others(tmp_path):
    data = (
        b'id,date,text\n1,2023-01-01,"two\nlines"\n2,2023-01-01,"never closed\n'
        b'3,2023-01-01,fine\n4,2023-01-01,"fine, too"\n5,2023-01-01,one, two\n'
        b"6,2023-01-01,caf\xe9\n7,2023-01-01,fine\n8,2023-01"
    )
    posts, tally = read(tmp_path, data)
    assert [post.id for post in posts] == ["1", "3", "4", "7"]
    assert [problem.split(":")[0] for problem in tally.problems] == [
        f"line {number}" for number in (4, 7, 8, 10)
    ]


@pytest.mark.parametrize("end", ["2,2023-01", '2,2023-01-01,"Nurses are'])
def test_a_table_that_ends_inside_a_row_is_partial(tmp_path, end):
    posts, tally = read(tmp_path, "id,date,text\n1,2023-01-01,whole\n" + end)
    assert (len(posts), tally.partial) == (1, True)


def test_a_spare_empty_cell_is_accepted_only_where_most_rows_have_it(tmp_path):
    header, row = "date,text,author,lang\n", "2023-01-01,Nurses are kind,ann,"
    posts, tally = read(tmp_path, header + f"{row}en,\n" * 2)
    assert (len(posts), tally.clean) == (2, True)
    posts, tally = read(tmp_path, f"{header}{row.replace('kind', 'kind, or not')}\n{row}\n")
    assert [post.author for post in posts] == ["ann"]
    assert tally.problems[0].startswith("line 2: it has 5 cells")


def test_tsv_with_no_quoting_keeps_its_quotes(tmp_path):
    posts, _ = read(tmp_path, 'date\ttext\n2023-01-01\t"Kind," he said\n2023-01-01\t"open\n')
    assert [post.text for post in posts] == ['"Kind," he said', '"open']


def test_the_row_that_a_broken_download_ends_in_is_not_a_post(tmp_path):
    data = b"date,text\n2023-01-01,whole\n2023-01-01,Nurses are kind of lazy\n"
    posts, tally = read(tmp_path, gzip.compress(data, 0)[:-17])
    assert ([post.text for post in posts], tally.partial) == (["whole"], True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Nr,When,Said\n1,2023-01-01,hello\n", "columns are: Nr, When, Said.*--map text="),
        ("date,text,Text\n2023-01-01,a,b\n", "'text' twice"),
        ("date,text\n2023-01-01,\n2023-01-02,\n", "text column is empty"),
    ],
)
def test_a_table_without_one_clear_text_column_is_refused(tmp_path, data, cause):
    with pytest.raises(UnreadableArchive, match=cause):
        read(tmp_path, data)


def test_map_names_columns_in_any_case(tmp_path):
    data = "Survey\nNr;When;Said it;text\n1;2023-10-10 07:57:53;hello;notes\n"
    (post,), _ = read(tmp_path, data, mapping={"id": "nr", "created_at": "WHEN", "text": "said it"})
    assert (post.id, post.created_at, post.text) == ("1", WHEN, "hello")


def test_the_exports_of_twarc_csv_4cat_and_reddit(tmp_path):
    twarc = (
        "id,referenced_tweets.retweeted.id,author_id,author.id,created_at,text\n"
        f"1,,7,7,{WHEN},one\\ntwo &amp; three\n2,1,8,8,{WHEN},the original's text\n"
    )
    posts, _ = read(tmp_path, twarc)
    assert (posts[0].text, posts[0].repost, posts[1].repost) == ("one\ntwo & three", False, True)

    four_cat = (
        "id,timestamp,unix_timestamp,author,author_id,body,is_retweet\n"
        f"1,2023-10-10 09:57:53,{SECONDS},REDACTED,REDACTED,a,no\n2,,{SECONDS},ann,7,b,yes\n"
    )
    posts, _ = read(tmp_path, four_cat)
    assert [(p.created_at, p.author, p.repost) for p in posts] == [
        (WHEN, None, False),
        (WHEN, "7", True),
    ]

    posts, _ = read(tmp_path, f"id,title,selftext,created_utc\na,One,Two,{SECONDS}.0\n")
    assert posts[0].text == "One\n\nTwo"


def test_separate_date_and_time_columns_are_joined(tmp_path):
    (post,), _ = read(tmp_path, "date,time,text\n2023-10-10,07:57:53,a\n")
    assert post.created_at == WHEN


@pytest.mark.parametrize(
    "id",
    [
        *("1.25E+18", '"1,25E+18"', "1250000000000000000", "", "NA"),
        *('"1,250,000,000,000,010,000"', "1250000000000000256.0"),
    ],
)
def test_a_damaged_id_does_not_merge_different_posts(tmp_path, id):
    rows = [f"{id},2023-01-01 09:30,{text},{author}\n" for text, author in ("a1", "b1", "a2", "a1")]
    posts, _ = read(tmp_path, "id,date,text,author\n" + "".join(rows))
    assert len({post.id for post in posts}) == 3
    assert posts[0].id == posts[3].id


def test_sound_ids_stay_text(tmp_path):
    ids = [X_ID, f"'{X_ID}", f'"=""{X_ID}"""', "007", "12.0"]
    posts, _ = read(tmp_path, "id,date,text\n" + "".join(f"{id},2023-01-01,a\n" for id in ids))
    assert [post.id for post in posts] == [X_ID, X_ID, X_ID, "007", "12"]
    posts, _ = read(tmp_path, jsonl(plain(0) | {"id": int(X_ID)}, plain(0) | {"id": float(X_ID)}))
    assert posts[0].id == X_ID
    assert "#" in posts[1].id


def test_a_rounded_author_id_gives_way_to_the_name(tmp_path):
    posts, _ = read(tmp_path, "date,text,user_id,username\n2023-01-01,a,1.25E+18,ann\n")
    assert posts[0].author == "ann"


@pytest.mark.parametrize("unit", ["ms", "ns"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet(tmp_path, unit, pack):
    columns = {
        "id": [int(X_ID)],
        "created_at": pa.array([WHEN], pa.timestamp(unit, "Asia/Tokyo")),
        "text": ["hello"],
        "user": [{"id": 7}],
        "picture": [b"\xff"],
    }
    pq.write_table(pa.table(columns), out := io.BytesIO())
    (post,), tally = read(tmp_path, pack(out.getvalue()))
    assert (post.id, post.created_at, post.text, post.author) == (X_ID, WHEN, "hello", "7")
    assert tally.formats == {"parquet"}
    with pytest.raises(UnreadableArchive, match="ends early"):
        read(tmp_path, pack(out.getvalue()[:-20]))


@pytest.mark.parametrize(
    "value",
    [
        "2023-10-10T09:57:53+02:00",
        "2023-10-10t07:57:53z",
        " 2023-10-10 07:57:53 UTC ",
        "2023/10/10 07:57:53",
        "20231010T075753Z",
        "20231010075753",
        "10.10.2023 07:57:53",
        "10/10/2023 7:57:53 AM",
        "10 October 2023 00:57:53 PDT",
        "Oct 10, 2023 at 7:57:53 am",
        "10-Oct-23 07:57:53",
        "Tue, 10 Oct 2023 07:57:53 GMT",
        "Tue Oct 10 2023 09:57:53 GMT+0200 (Central European Summer Time)",
        *(SECONDS * 1000**power for power in range(4)),
        f"{SECONDS}000",
        float(SECONDS),
    ],
)
def test_date_spellings(value):
    assert DateReader().read(value) == WHEN


@pytest.mark.parametrize(
    "value",
    [
        *("2023", "2023-10", "October 2023", "10 October", "07:57", "2023-13-01", "31/02/2023"),
        *("2023-10-10 07:57 IST", "Mon 01/02/2023", "07:57 01-02-2023", "1.69692E+09", "45209"),
        *("01 02 2023", "2023-31-01", "2023/31/01", "01022023", 0, -5, True, float("nan"), {}),
    ],
)
def test_dates_with_a_part_missing_or_unclear_are_not_guessed(value):
    with pytest.raises(BadRecord):
        DateReader().read(value)


def test_a_compact_time_is_not_read_as_milliseconds():
    assert DateReader().read("202310100757") == WHEN.replace(second=0)


@given(st.text("0123456789 /.-:+TZapmOct", max_size=30) | st.integers() | st.floats())
def test_any_value_is_a_plausible_date_or_a_bad_line(value):
    try:
        found = DateReader().read(value)
    except BadRecord:
        return
    assert found.tzinfo is UTC
    assert 1499 <= found.year <= datetime.now(UTC).year + 3


def dated(*dates):
    return "date,text\n" + "".join(f"{date},{'long ' * 20_000}\n" for date in dates)


@pytest.mark.parametrize(("telling", "month"), [("25/02/2024", 2), ("02/25/2024", 1)])
def test_one_telling_date_anywhere_settles_the_order(tmp_path, telling, month):
    posts, tally = read(tmp_path, dated(*["01/02/2024"] * 15, telling))
    assert (posts[0].created_at.month, tally.clean) == (month, True)


@pytest.mark.parametrize("others", [[], ["25/02/2024", "02/25/2024"]])
def test_an_unsettled_order_is_asked_for(tmp_path, others):
    with pytest.raises(UnreadableArchive, match=r"01/02/2024 may have.*--date-order dmy or"):
        read(tmp_path, dated("01/02/2024", *others))
    posts, tally = read(tmp_path, dated("01/02/2024", *others), date_order="DMY")
    assert (posts[0].created_at.month, tally.bad_lines) == (2, len(others) // 2)


@pytest.mark.parametrize(
    ("dates", "order", "day"),
    [
        (["5/14/13"], None, "2013-05-14"),
        (["05/14/13"], None, "2013-05-14"),
        (["1/5/13", "14/5/13"], None, "2013-05-01"),
        (["14.05.13", "14.05.00"], None, "2013-05-14"),
        (["23/05/14", "99/05/14"], None, "2023-05-14"),
        (["23/05/14"], "ymd", "2023-05-14"),
        (["23/05/14"], "dmy", "2014-05-23"),
        (["23-May-14"], "ymd", "2023-05-14"),
    ],
)
def test_years_of_two_digits(tmp_path, dates, order, day):
    posts, tally = read(tmp_path, dated(*dates), date_order=order)
    assert (str(posts[0].created_at.date()), tally.clean) == (day, True)


def test_a_year_that_may_come_first_is_asked_about(tmp_path):
    with pytest.raises(UnreadableArchive, match="--date-order dmy or --date-order ymd"):
        read(tmp_path, dated("23/05/14", "23/05/02"))


def test_a_date_written_as_its_midnight_takes_the_time_column(tmp_path):
    (post,), _ = read(tmp_path, "date,time,text\n2023-10-10 00:00:00,07:57:53,a\n")
    assert post.created_at == WHEN


def test_a_language_is_a_code_or_nothing(tmp_path):
    codes = {
        **{
            "en-GB": "en",
            "DE": "de",
            "['de', 'en']": "en",
            "English (US)": "en",
            "German": "de",
        },
        **dict.fromkeys(["???", "0", "1.0", "TRUE", "<NA>", "[]", "ann_smith1", "not set"]),
    }
    posts, _ = read(tmp_path, jsonl(*(plain(1, lang=value) for value in codes)))
    assert [post.lang for post in posts] == list(codes.values())


def test_only_a_flag_or_an_id_marks_a_repost(tmp_path):
    values = ["Nein", "<NA>", "original", "WAHR", X_ID, "12", "maybe"]
    posts, tally = read(tmp_path, "date,text,repost\n" + "".join(f"{WHEN},a,{v}\n" for v in values))
    assert [post.repost for post in posts] == [False, False, False, True, True]
    assert ["--map repost=" in problem for problem in tally.problems] == [True, True]


def test_nested_columns_give_the_whole_text_and_the_repost(tmp_path):
    row = plain(1, "cut", truncated=True, extended_tweet=None, retweeted_status={"id": 1})
    rows = [row, row | {"extended_tweet": {"full_text": "whole"}, "retweeted_status": None}]
    pq.write_table(pa.Table.from_pylist(rows), out := io.BytesIO())
    posts, _ = read(tmp_path, out.getvalue())
    assert [(post.text, post.truncated, post.repost) for post in posts] == [
        ("cut", True, True),
        ("whole", False, False),
    ]


def test_titles_and_both_kinds_of_reddit_text(tmp_path):
    posts, _ = read(tmp_path, f"date,title,selftext,body\n{WHEN},One,Two,\n{WHEN},,,Three\n")
    assert [post.text for post in posts] == ["One\n\nTwo", "Three"]
    (post,), _ = read(tmp_path, f"date,title,text\n{WHEN},One,Two\n", mapping={"title": "title"})
    assert post.text == "One\n\nTwo"


def test_joined_tables_may_order_their_columns_differently(tmp_path):
    posts, _ = read(tmp_path, f"date,text,author\n{WHEN},a,ann\ndate,author,text\n{WHEN},bob,b\n")
    assert [(post.text, post.author) for post in posts] == [("a", "ann"), ("b", "bob")]


def test_quotes_in_two_rows_of_unquoted_tsv_do_not_swallow_those_between(tmp_path):
    texts = ['"Nurses are kind', "between", 'he said"']
    posts, _ = read(tmp_path, "date\ttext\n" + "".join(f"{WHEN}\t{text}\n" for text in texts))
    assert [post.text for post in posts] == texts


@pytest.mark.parametrize("title", ["", "Author,Ann,,,\n", "Posts\n\n"])
def test_a_row_whose_cells_are_usual_column_names_is_not_the_header(tmp_path, title):
    rows = "date,text,kind,under,by\n2024-01-01,one,comment,post,user\n2024-01-02,two,post,,\n"
    posts, tally = read(tmp_path, title + rows)
    assert ([post.text for post in posts], tally.clean) == (["one", "two"], True)
