import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.errors import StereometerError
from stereometer.validation import coded_sheets

ITEMS = {"bb-cc", "dd-ff", "gg-hh"}
HEADER = "item,keep,warmth,competence,aspect\n"
CLEAN = [["bb-cc", 1, -3.5, 7, "trait"], ["dd-ff", 0, "", "", ""]]


def read(*paths):
    answers = coded_sheets.read_answers(paths, items=ITEMS).sort_values("item")
    return answers.drop(columns="coder").astype(object).fillna("").to_numpy().tolist()


def saved(folder, text, name="a.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "bb-cc,yes,-3.5,7,trait\ndd-ff,no,,,\ngg-hh,,,,\n",
        "\ufeffitem;keep;warmth;competence;aspect\r\nbb-cc;WAHR;-3,5;7,00;Trait\r\ndd-ff;FALSCH;;;",
        "sep=;\nitem;keep;warmth;competence;aspect\nbb-cc;1,0;(3,5);7;t\ndd-ff;0,0;NA;n/a;-\n",
        "Coding, May\n\nAspect\tCompetence \tWARMTH\tKeep?\tItem\n\t\t\tN\tDD-FF\n\n"
        "traits\t+7\t−3.5\t Y \tbb-cc\u00a0\n",
        ',item,notes,keep,warmth,competence,aspect\n1,bb-cc,"two\nlines",TRUE,\'-3.5,7e0,trait\n'
        "2,dd-ff,,FALSE\n,,,,,,\n,Done on Friday\n",
        HEADER + "bb-cc,yes,–3.5,７,trait\ndd-ff,no,,,\n" + HEADER + "dd-ff,N,,,\n",
    ],
)
def test_a_csv_as_spreadsheets_save_it(tmp_path, text):
    assert read(saved(tmp_path, text)) == CLEAN


def test_text_in_a_windows_code_page_does_not_matter(tmp_path):
    text = "item,sentence,keep\nbb-cc,café’s,no\n"
    assert read(saved(tmp_path, text, encoding="cp1252")) == [["bb-cc", 0, "", "", ""]]


def test_a_workbook_with_a_title_and_typed_cells(tmp_path):
    rows = [["My coding"], [], [None, *HEADER.strip().split(",")]]
    rows += [[None, "dd-ff", False], [None, "bb-cc", True, -3.5, "7", "trait"]]
    assert read(workbook(tmp_path / "a.XLSX", Mine=rows)) == CLEAN


def test_files_worksheets_and_a_coder_column_each_tell_coders_apart(tmp_path):
    rows = [["item", "keep"], ["bb-cc", "no"]]
    paths = [
        workbook(tmp_path / "a.xlsx", One=rows, Two=rows),
        saved(tmp_path, "coder,item,keep\nA,bb-cc,no\nB,bb-cc,yes\na,dd-ff,no\n"),
    ]
    assert coded_sheets.read_answers(paths, items=ITEMS)["coder"].nunique() == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "bb-cc,maybe,,,\n", r"a.csv, row 2: keep = 'maybe'. Write yes or no"),
        (HEADER + "bb-cc,no,,,\ndd-ff,yes,11,,\n", "row 3: warmth = '11'. Write a number from -10"),
        (HEADER + "bb-cc,yes,1,inf,\n", "competence = 'inf'"),
        (HEADER + "bb-cc,yes,0 5,1,\n", "warmth = '0 5'"),
        (HEADER + "bb-cc,yes,3,5,2,trait\n", "row 2: it has 6 cells"),
        (HEADER + "bb-cc,yes,1,1,looks\n", "aspect = 'looks'. Write one of trait"),
        (HEADER + "zz-zz,no,,,\n", "item 'zz-zz' is in no sample of this study"),
        (HEADER + "bb-cc,no,,,\nbb-cc,yes,,,\n", "row 3: bb-cc is there twice"),
        (HEADER + "bb-cc,yes,,,\ndd-ff,,,,\n", "an empty cell does not mean no"),
        (HEADER + "bb-cc,,3,5,trait\ndd-ff,no,,,\n", "a grade does not mean yes"),
        (HEADER + "bb-cc,,,,\n", "has no answers"),
        (HEADER + "bb-cc,x,,,\n" * 30, "and 10 more"),
        ("item,keep,keep\nbb-cc,no,yes\n", "two columns named `keep`"),
        ("bb-cc,no\n", "no header with the columns `item` and `keep`"),
        ("", "no header"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_fix(tmp_path, text, message):
    with pytest.raises(StereometerError, match=message):
        read(saved(tmp_path, text))


def test_a_grade_that_became_a_date_is_named_by_sheet_and_row(tmp_path):
    rows = [["Title"], [], ["item", "notes", "keep", "warmth"], ["dd-ff", "two\nlines", "no"]]
    rows.append(["bb-cc", None, "yes", date(2024, 5, 3)])
    with pytest.raises(StereometerError, match="sheet 'Mine', row 5: warmth = '2024-05-03"):
        read(workbook(tmp_path / "a.xlsx", Mine=rows))


@pytest.mark.parametrize(
    ("name", "encoding", "message"),
    [
        ("a.xlsx", "utf-8", "is not a workbook"),
        ("a.ods", "utf-8", "Save it as .xlsx or .csv"),
        ("a.txt", "utf-16-le", "CSV UTF-8"),
    ],
)
def test_another_format_is_told_how_to_save(tmp_path, name, encoding, message):
    with pytest.raises(StereometerError, match=message):
        read(saved(tmp_path, HEADER + "bb-cc,no,,,\n", name, encoding))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(50 * 10**6 + 1))
    with pytest.raises(StereometerError, match="over 50 MB"):
        read(tmp_path / "a.xlsx")


@given(
    tenths=st.integers(-100, 100),
    minus=st.sampled_from("-−–"),
    point=st.sampled_from(".,"),
    separator=st.sampled_from(",;\t"),
)
def test_every_grade_survives_its_spelling(tmp_path_factory, tenths, minus, point, separator):
    cell = f"{tenths / 10}".replace("-", minus).replace(".", point)
    text = f'item|keep|warmth\nbb-cc|yes|"{cell}"\n'.replace("|", separator)
    assert read(saved(tmp_path_factory.getbasetemp(), text))[0][2] == tenths / 10


@given(body=st.text('bc-,;"\n\r 01.yn\0(', max_size=40))
def test_any_text_is_read_or_refused_in_words(tmp_path_factory, body):
    try:
        rows = read(saved(tmp_path_factory.getbasetemp(), HEADER + "bb-cc," + body))
    except StereometerError as error:
        assert "a.csv" in str(error)
    else:
        assert rows[0][0] == "bb-cc"
