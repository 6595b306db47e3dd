"""Whatever a user's file is for, its bytes and its table are read in one way."""

import gzip
import json

import openpyxl
import pytest

from stereometer.collector.archives.archive import read_posts
from stereometer.errors import StereometerError
from stereometer.history.word_lists import read_norms
from stereometer.records.archives import Tally
from stereometer.tables.sheets import read_rows, read_words
from stereometer.text import NOT_UTF8, read_text
from stereometer.validation.coded_sheets import read_answers


def post_text(path):
    tally = Tally()
    posts = list(read_posts([path], tally=tally))
    if not tally.clean:
        raise StereometerError(tally.warnings(path.name)[0])
    return posts[0].text


def coded_item(path):
    return read_answers([path], items={"naïve"})["item"][0]


POST = json.dumps({"date": "2023-01-01", "text": "naïve"}, ensure_ascii=False)
# A file with "naïve" on its second line, and how to get that word from it.
KINDS = {
    "text": ("kind\r\nnaïve\r\n", lambda path: read_text(path).split("\n")[1]),
    "words": ("kind\r\nnaïve\r\n", lambda path: read_words(path)[1]),
    "norms": ("Word\tvalence\r\nnaïve\t4\r\n", lambda path: min(read_norms(path))),
    "coded sheet": ("item\tkeep\r\nnaïve\tno\r\n", coded_item),
    "table of posts": ("date\ttext\r\n2023-01-01\tnaïve\r\n", post_text),
    "JSON lines": (f"\r\n{POST}\r\n", post_text),
}


def saved(folder, data, name="a.txt"):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / name


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_gives_the_encoding(tmp_path, kind, encoding):
    text, read = KINDS[kind]
    assert read(saved(tmp_path, f"\ufeff{text}".encode(encoding))) == "naïve"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("encoding", "place"), [("cp1252", ", (line|row) 2"), ("utf-16-le", ""), ("utf-32", "")]
)
def test_any_other_encoding_gets_the_same_error_with_its_place(tmp_path, kind, encoding, place):
    text, read = KINDS[kind]
    with pytest.raises(StereometerError, match=f"a.txt{place}: ") as caught:
        read(saved(tmp_path, text.encode(encoding)))
    assert NOT_UTF8 in str(caught.value)


def test_a_small_table_may_be_packed_or_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My words"], ["Score", "Word"], [2.5, "kind"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    packed = saved(tmp_path, gzip.compress(b"Score;Word\n2.5;kind\n"), "a.csv.gz")
    for path in (tmp_path / "a.xlsx", packed):
        assert [cells for _, cells in read_rows(path, ["word", "score"])] == [["kind", "2.5"]]
        assert read_words(path) == ["kind"]


@pytest.mark.parametrize(
    "text",
    [
        "kind\n\nHard to please\n",
        "kind, hard\u00a0to please",
        '"kind; hard to please"\n',
        '"kind";0,5\n"hard to please" \n',
        'Word;warmth\r\n"kind";1\r\nhard to please;-1\r\n',
        "Traits\nkind; from the paper\n'hard to please', ours, added later\n",
        "id,word\n1,kind\n2,hard to please",
    ],
)
def test_a_list_of_words_as_people_type_it(tmp_path, text):
    assert read_words(saved(tmp_path, text)) == ["kind", "hard to please"]


def test_a_heading_far_down_a_list_costs_none_of_the_words_above_it(tmp_path):
    assert read_words(saved(tmp_path, "kind\n" * 9 + "word\nlazy\n")) == ["kind"] * 9 + ["lazy"]


def test_numbers_are_not_words(tmp_path):
    with pytest.raises(StereometerError, match="has no words"):
        read_words(saved(tmp_path, "1,kind\n2,rude"))
