import csv
import io

from stereometer.history.analysis.changes import corpus_past
from stereometer.history.corpora import compare_with_published, read_corpus
from stereometer.history.pages.page import write_history_page
from tests.history.series import DECADES, members, new_study, planted, save, save_lists
from tests.history.test_training import archive


def test_import_export_compare_report_and_remove(cli, tmp_path):
    folder, lists = new_study(tmp_path / "study"), save_lists(tmp_path)
    study = ("--study", folder.path)
    path = save(tmp_path / "books_sgns.zip", members(planted()))
    options = ("--traits", lists["traits"], "--norms", lists["norms"], "--name", "<b>ooks")
    said = cli("history", "import", path, *options, *study).stderr
    assert "Stored <b>ooks: 6 periods (1800 to 1850)" in said
    assert "Withheld in some periods, for too few labels: men (1 of 6)" in said

    whole = path.read_bytes()
    path.write_bytes(whole[:5000] + b"damage" + whole[5006:])
    assert "1800-" in cli("history", "import", path, *options, *study, code=1).stderr
    path.unlink()

    rows = list(csv.DictReader(io.StringIO(cli("export", "mac", *study).stdout)))
    assert list(rows[0])[:5] == ["corpus", "period", "group", "word", "mac"]
    assert sorted({row["period"] for row in rows}) == DECADES
    compared = cli("history", "compare", "<b>ooks", *study)
    assert "3,women,Women,Men,r_1810,0.93,0." in compared.stdout

    cli("history", "report", *study)
    page = (folder.reports / "history.html").read_text(encoding="utf-8")
    assert "<b>ooks" not in page
    for heading in ("Table 1", "Table 2", "Table 3", "Table 4", "Figure 1", "Figure 2", "Figure 3"):
        assert f"<h3>{heading}. " in page.partition('id="published"')[0]
    assert "2*" in page

    cli("history", "remove", "<b>ooks", *study)
    assert "has no corpus" in cli("history", "report", "<b>ooks", *study, code=2).stderr


def test_a_small_vocabulary_lists_its_top_half_and_says_what_is_missing(cli, tmp_path):
    groups = {"women": {"history_labels": ["woman", "wmoen"]}, "men": {"history_labels": ["man"]}}
    folder = new_study(tmp_path / "study", groups=groups)
    traits = ["gentle", "modest", "charming", "tender", "rude", "brave", "honest", "able"]
    vectors = {"woman": (2.0, 0), "man": (0, 3.0)} | {
        w: (9 - at, at) for at, w in enumerate(traits)
    }
    path = save(tmp_path / "books", members({"1800": vectors}))
    said = cli("history", "import", path, "--study", folder.path).stderr
    assert "with vectors for 8 of" in said
    assert "no vector in any period: wmoen." in said
    assert "withheld for 1800." in said

    page = write_history_page(folder).read_text(encoding="utf-8")
    assert "<td>gentle, modest, charming, tender</td>" in page
    tables = read_corpus(folder, "books")
    assert tables["valence"].empty
    assert corpus_past(tables, "women") is None
    assert compare_with_published(folder, name="books").figures["found"].isna().all()


def test_train_warns_of_a_small_corpus_and_of_bad_lines(cli, tmp_path):
    folder, path = new_study(tmp_path / "study"), archive(tmp_path / "novels.jsonl")
    path.write_text(path.read_text() + "\n{broken\n")
    said = cli("history", "train", path, "--study", folder.path, code=3).stderr
    assert "too small to support findings" in said
    assert "line 601" in said
