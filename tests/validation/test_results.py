import io

import openpyxl
import pandas as pd
import pytest

from stereometer.errors import StereometerError, UsageError
from stereometer.records import Instrument
from stereometer.storage import instruments, validations
from stereometer.validation.samples import draw_sample, read_coding


@pytest.fixture
def code(folder, sentences, tmp_path, read_rows, write_rows):
    """A coder who finds 160 of the 200 kept sentences right, and 200 dropped ones missed."""

    def fill(name, *, rows=None, **options):
        sheet = tmp_path / f"blank-{name}"
        draw_sample(folder, sheet, **({"size": 60} | options))
        answers = read_rows(sheet)[:rows]
        for row in answers:
            number = int(row["sentence"].split()[-1])
            row["keep"] = "yes" if 40 <= number < 400 else "no"
            if score := sentences[number][1][3]:
                warmth, competence = score.place
                row |= {"warmth": 10 * warmth, "competence": -10 * competence}
        return write_rows(tmp_path / name, answers)

    return fill


def latest(folder):
    with folder.store.read() as db:
        return validations.latest(db)


def test_coding_every_sentence_gives_the_true_figures(folder, code):
    results = read_coding(folder, [code("a.csv", size=1200)]).results.set_index("measure")["value"]
    assert results["Filter precision"] == pytest.approx(160 / 200)
    assert results["Filter recall, among candidates"] == pytest.approx(160 / 360)
    assert results["Scores against coders on warmth (Spearman's rho)"] == pytest.approx(1)
    assert results["Scores against coders on competence (Spearman's rho)"] == pytest.approx(-1)


def test_recall_counts_what_never_became_a_candidate(mixed, tmp_path, read_rows, write_rows):
    draw_sample(mixed, tmp_path / "s.csv", size=2000)
    rows = read_rows(tmp_path / "s.csv")
    for row in rows:
        row["keep"] = "no" if 300 <= int(row["sentence"].split()[-1]) < 1800 else "yes"
    results = read_coding(mixed, [write_rows(tmp_path / "a.csv", rows)]).results
    recall = results.set_index("measure")["value"]
    assert recall["Filter recall, among candidates"] == pytest.approx(200 / 300)
    assert recall["Filter recall, among all mentions"] == pytest.approx(200 / 500)


def test_a_sample_recovers_recall_though_it_is_half_kept(folder, code):
    recall = read_coding(folder, [code("a.csv", size=300)]).results.iloc[1]
    assert recall["low"] < 160 / 360 < recall["high"] < 0.6


def test_the_latest_reading_is_stored_without_coders_names(folder, code):
    assert latest(folder).empty
    first, second = code("zoltan.csv"), code("b.csv", rows=40)
    read_coding(folder, [first])
    read_coding(folder, [code("other.csv", seed=1)])
    both = read_coding(folder, [first, second])
    stored = latest(folder)
    pd.testing.assert_frame_equal(stored[list(both.results)], both.results)
    assert stored.loc[0, ["coders", "groups", "seed"]].tolist() == [2, "chefs, pilots", 0]
    assert read_coding(folder, [second, first]).results.equals(both.results)
    assert b"zoltan" not in folder.store.path.read_bytes()


def test_results_last_as_long_as_the_instrument_they_tested(folder, code):
    sheet = code("a.csv")
    read_coding(folder, [sheet])
    with folder.store.write() as db:
        instruments.register(db, [Instrument("added", "nurses", {})])
    assert set(latest(folder)["groups"]) == {"chefs, pilots"}
    with folder.store.write() as db:
        db.execute("UPDATE instruments SET retired = true WHERE id = 'first-chefs'")
    assert not read_coding(folder, [sheet]).current
    assert latest(folder).empty


def test_notes_tell_of_skipped_rows_and_copied_files(folder, code):
    paths = [code("a.csv"), code("b.csv"), code("c.csv", rows=20)]
    notes = "\n".join(read_coding(folder, paths).notes)
    assert "b.csv has the very same answers as" in notes
    assert "c.csv answers `keep` in 20 of 60 rows" in notes
    assert "Too few answers, or all alike, for: Agreement between coders on aspect" in notes


def test_files_that_cannot_be_combined_are_refused(folder, code, make_study):
    sheet = code("a.csv")
    with pytest.raises(UsageError, match="named twice"):
        read_coding(folder, [sheet, sheet])
    with pytest.raises(StereometerError, match="2 different samples"):
        read_coding(folder, [sheet, code("b.csv", seed=1)])
    with pytest.raises(StereometerError, match="No sample was drawn"):
        read_coding(make_study([], "empty"), [sheet])
    assert latest(folder).empty


def test_from_the_command_line_with_a_workbook(cli, folder, tmp_path):
    cli("validate", "draw", "--size", 40, "--study", folder.path, cwd=tmp_path)
    book = openpyxl.load_workbook(tmp_path / "coding-sheet.xlsx")
    for row in book["Coding"].iter_rows(min_row=2):
        row[5].value = "yes" if int(row[3].value.split()[-1]) < 200 else "no"
    book.save(tmp_path / "done.xlsx")
    result = cli("validate", "read", tmp_path / "done.xlsx", "--study", folder.path)
    table = pd.read_csv(io.StringIO(result.stdout))
    assert table[["value", "n"]].to_numpy().tolist() == [[1, 20], [1, 40], [1, 40]]
    assert "needs a second coder" in result.stderr
