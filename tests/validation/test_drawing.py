from collections import Counter
from itertools import pairwise

import openpyxl
import pytest
from scipy import stats

from stereometer.errors import StereometerError, UsageError
from stereometer.records import Score
from stereometer.storage import validations
from stereometer.validation.samples import draw_sample
from tests.studies import ingest, new_folder, post

KIND = Score((0.5, 0.1), "trait")


def numbers(rows):
    return [int(row["sentence"].split()[-1]) for row in rows]


def test_half_is_kept_and_groups_and_reasons_are_in_proportion(folder, tmp_path, read_rows):
    draw_sample(folder, tmp_path / "s.csv", size=200)
    drawn = numbers(read_rows(tmp_path / "s.csv"))
    assert len(set(drawn)) == 200
    kinds = Counter("kept" if n < 200 else "reported" if n < 400 else "other" for n in drawn)
    assert kinds == {"kept": 100, "reported": 20, "other": 80}
    assert sum(n % 4 == 0 for n in drawn) == 50


@pytest.mark.parametrize(("size", "kept", "total"), [(7, 4, 7), (700, 200, 700), (5000, 200, 1200)])
def test_one_stratum_makes_up_for_the_other(folder, tmp_path, read_rows, size, kept, total):
    assert draw_sample(folder, tmp_path / "s.csv", size=size).sentences == total
    assert sum(n < 200 for n in numbers(read_rows(tmp_path / "s.csv"))) == kept


def test_the_sheet_gives_no_decision_away(folder, tmp_path, read_rows):
    draw_sample(folder, tmp_path / "s.csv", size=400)
    rows = read_rows(tmp_path / "s.csv")
    filled = {name for row in rows for name, cell in row.items() if cell}
    assert filled == {"item", "term", "pattern", "sentence", "context"}
    for order in (rows, sorted(rows, key=lambda row: row["item"])):
        kept = [n < 200 for n in numbers(order)]
        assert abs(stats.spearmanr(kept, range(400)).statistic) < 0.15
        assert 160 < sum(a != b for a, b in pairwise(kept)) < 240


def test_the_seed_alone_decides_the_sheet(folder, make_study, sentences, tmp_path):
    backwards = make_study(sentences[::-1], "backwards")
    sheets = []
    for number, (study, seed) in enumerate([(folder, 0), (folder, 0), (backwards, 0), (folder, 1)]):
        draw_sample(study, tmp_path / f"{number}.csv", size=40, seed=seed)
        sheets.append((tmp_path / f"{number}.csv").read_bytes())
    assert sheets[0] == sheets[1] == sheets[2] != sheets[3]
    with folder.store.read() as db:
        assert len(validations.items(db)) == 80


def test_a_sentence_posted_many_times_is_one_row(make_study, tmp_path):
    rows = [("pilots", "Pilots are kind", "asserted", KIND)] * 50
    rows.append(("chefs", "Some chefs are kind", "asserted", None))
    assert draw_sample(make_study(enumerate(rows)), tmp_path / "s.csv").sentences == 2


def test_a_quarter_never_became_candidates_and_none_can_be_told(mixed, tmp_path, read_rows):
    draw_sample(mixed, tmp_path / "s.csv", size=400)
    rows = read_rows(tmp_path / "s.csv")
    drawn = numbers(rows)
    kinds = Counter("kept" if n < 200 else "dropped" if n < 1200 else "never" for n in drawn)
    assert kinds == {"kept": 200, "dropped": 100, "never": 100}
    assert len({tuple(map(bool, row.values())) for row in rows}) == 1
    assert abs(stats.spearmanr([n >= 1200 for n in drawn], range(400)).statistic) < 0.15


def test_their_number_is_estimated_from_some_of_the_posts(mixed, tmp_path, monkeypatch):
    monkeypatch.setattr("stereometer.validation.samples._POSTS_SEARCHED", 500)
    draw_sample(mixed, tmp_path / "s.csv")
    with mixed.store.read() as db:
        [population] = set(validations.items(db).query("not candidate")["population"])
    assert population == pytest.approx(800, rel=0.15)


@pytest.mark.parametrize("pattern", ["adjective", "general"])
def test_each_mention_in_real_posts_is_one_row(tmp_path, read_rows, pattern):
    folder = new_folder(tmp_path / "study", pattern=pattern)
    said = ["Nurses are kind.", "I wrote a book for nurses.", "This is a gift to teachers."]
    ingest(folder, [post(1, " ".join(said)), post(2, "See https://example.org/nurses now")])
    sheet, guide = draw_sample(folder, tmp_path / "s.csv").files
    assert sorted(row["sentence"] for row in read_rows(sheet)) == sorted(said)
    assert f"{pattern}: " in guide.read_text(encoding="utf-8")


def test_a_sample_can_be_of_one_group(folder, tmp_path, read_rows):
    draw_sample(folder, tmp_path / "s.csv", size=30, groups=["chefs"])
    assert {row["term"] for row in read_rows(tmp_path / "s.csv")} == {"chefs"}


def test_the_stances_that_a_study_counts_are_the_ones_to_keep(make_study, sentences, tmp_path):
    folder = make_study(sentences, stances="asserted, reported")
    guide = draw_sample(folder, tmp_path / "s.csv", size=10).files[1].read_text(encoding="utf-8")
    assert "Yes, if it is quoted" in guide
    assert "No, if it is denied" in guide
    with folder.store.read() as db:
        assert set(validations.items(db).query("kept")["population"]) == {400}


def test_a_stored_sample_holds_no_text_or_post_id(folder, tmp_path):
    draw_sample(folder, tmp_path / "s.csv", size=30)
    with folder.store.read() as db:
        stored = validations.items(db)
    assert list(stored) == [
        "sample",
        "kept",
        "population",
        "warmth",
        "competence",
        "aspect",
        "candidate",
    ]


def test_the_workbook_has_instructions_and_drop_downs(folder, tmp_path):
    draw_sample(folder, tmp_path / "s.xlsx", size=10)
    book = openpyxl.load_workbook(tmp_path / "s.xlsx")
    assert book.sheetnames == ["Instructions", "Coding"]
    lists = {
        str(each.sqref): each.formula1 for each in book["Coding"].data_validations.dataValidation
    }
    assert lists["F2:F11"] == '"yes,no"'
    assert book["Coding"]["F1"].value == "keep"
    assert book["Coding"]["E2"].value == f"Before. ¶ {book['Coding']['D2'].value} ¶ After."


def test_no_cell_runs_as_a_formula(make_study, tmp_path, read_rows):
    texts = ["=1+1 pilots are\x07 odd", "@user pilots are odd", "\r-2 pilots are odd", "#N/A"]
    folder = make_study(enumerate(("pilots", text, "asserted", KIND) for text in texts))
    draw_sample(folder, tmp_path / "s.xlsx")
    draw_sample(folder, tmp_path / "s.csv")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "s.xlsx")["Coding"] for cell in row]
    assert {cell.data_type for cell in cells if cell.value} == {"s"}
    assert "=1+1 pilots are  odd" in [cell.value for cell in cells]
    assert {row["sentence"][0] for row in read_rows(tmp_path / "s.csv")} == {"'", "#"}


def test_a_coders_work_is_never_overwritten(folder, tmp_path):
    (tmp_path / "s.csv").write_text("answers")
    with pytest.raises(StereometerError, match="may hold answers"):
        draw_sample(folder, tmp_path / "s.csv")
    assert (tmp_path / "s.csv").read_text() == "answers"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("s.pdf", {}, "End it in .xlsx or .csv"),
        ("s.csv", {"size": 0}, "--size 0"),
        ("s.csv", {"seed": -1}, "--seed -1"),
        ("s.csv", {"groups": ["cooks"]}, "It has: pilots, chefs"),
    ],
)
def test_wrong_options_are_named(make_study, tmp_path, name, options, message):
    with pytest.raises(UsageError, match=message):
        draw_sample(make_study([]), tmp_path / name, **options)


def test_an_empty_study_says_how_to_add_posts(make_study, tmp_path):
    with pytest.raises(StereometerError, match="stereometer replay"):
        draw_sample(make_study([]), tmp_path / "s.csv")
