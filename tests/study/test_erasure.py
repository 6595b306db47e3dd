from datetime import timedelta

import pytest

from stereometer.analysis import summary
from stereometer.jobs.ingest import erasure
from stereometer.jobs.ingest.erasure import expire
from stereometer.jobs.ingest.forgetting import forget
from stereometer.jobs.ingest.rescoring import rescore
from stereometer.jobs.publish.exports import table
from stereometer.records import Deletion
from stereometer.reports.page import render
from tests.studies import MONDAY, NOW, dump, edit_settings, ingest, new_folder, post

SECRET = "Nurses are xylophonic"


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path / "it's a study")


def in_files(folder, word):
    return any(word in path.read_bytes() for path in folder.path.rglob("*") if path.is_file())


def voices(folder):
    estimates = table(folder, "estimates", now=NOW).query("term == '' and axis == 'warmth'")
    return dict(zip(estimates["period"], estimates["voices"], strict=True))


@pytest.mark.parametrize(
    "who", [{"post_ids": ["at://ann/1"], "authors": []}, {"post_ids": [], "authors": ["@ANN"]}]
)
def test_forgetting_clears_the_bytes_and_a_replay_does_not_undo_it(folder, who):
    items = [post("at://ann/1", SECRET, author="ann"), post(2, author="bob")]
    ingest(folder, items)
    folder.private_reports.mkdir(parents=True)
    page = render("published.html", generated=False, private=True, links=[])
    (folder.private_reports / "page.html").write_text(page + SECRET, "utf-8")
    assert voices(folder) == {"2024-W01": 2}
    assert b"xylophonic" in folder.store.path.read_bytes()
    assert forget(folder, now=NOW, **who) == 1
    assert not in_files(folder, b"xylophonic")
    assert ingest(folder, items).posts == 0
    assert voices(folder) == {"2024-W01": 1}


def test_the_id_in_an_export_can_be_forgotten(folder):
    ingest(folder, [post("at://ann/1")])
    (id,) = table(folder, "statements", now=NOW)["post_id"]
    assert forget(folder, now=NOW, post_ids=[id], authors=[]) == 1
    assert voices(folder) == {}


def test_a_reader_that_races_forget_stores_no_erased_word(folder, cli, monkeypatch):
    ingest(folder, [post(n, SECRET, author=f"a{n}") for n in range(3)])
    ingest(folder, [post(n, author=f"a{n}") for n in range(3, 6)])
    compute, forgotten = summary.phrase_tables, []

    def slowly(*arguments):
        if not forgotten:
            forgotten.append(cli("forget", *(f"--post={n}" for n in range(3)), cwd=folder.path))
        return compute(*arguments)

    monkeypatch.setattr(summary, "phrase_tables", slowly)
    assert set(table(folder, "phrases", now=NOW)["phrase"]) == {"kind"}
    assert forgotten
    assert not in_files(folder, b"xylophonic")


def test_words_that_forgotten_posts_shared_leave_the_aggregates_too(folder):
    ingest(folder, [post(n, SECRET, author=f"a{n}") for n in range(3)])
    assert "xylophonic" in set(table(folder, "phrases", now=NOW)["phrase"])
    forget(folder, now=NOW, post_ids=["0", "1", "2"], authors=[])
    assert not in_files(folder, b"xylophonic")


@pytest.mark.parametrize("then", ["finished", "undone"])
def test_forgetting_during_an_interrupted_rescore_clears_the_bytes(folder, then):
    def interrupt(progress):
        raise KeyboardInterrupt

    ingest(folder, [post(n, SECRET if n < 3 else "Nurses are kind") for n in range(6)])
    assert "xylophonic" in set(table(folder, "phrases", now=NOW)["phrase"])
    change = ('stances = ["asserted"]', 'stances = ["asserted", "denied"]')
    folder = edit_settings(folder, *change)
    with pytest.raises(KeyboardInterrupt):
        rescore(folder, progress=interrupt, batch_posts=1)
    assert forget(folder, now=NOW, post_ids=["0", "1", "2"], authors=[]) == 3
    assert not in_files(folder, b"xylophonic")
    if then == "undone":
        folder = edit_settings(folder, *reversed(change))
    rescore(folder)
    assert voices(folder) == {"2024-W01": 3}
    assert set(table(folder, "phrases", now=NOW)["phrase"]) == {"kind"}


@pytest.mark.parametrize("how", ["forget", "deletion", "retention"])
def test_a_post_whose_term_was_taken_out_keeps_its_text_until_it_is_erased(folder, how):
    ingest(folder, [post(1, SECRET, author="ann")])
    folder = edit_settings(folder, '["nurses"]', '["midwives"]')
    rescore(folder)
    assert dump(folder, "(SELECT text FROM posts)") == [[(SECRET,)]]
    if how == "forget":
        assert forget(folder, now=NOW, post_ids=[], authors=["ann"]) == 1
    else:
        if how == "deletion":
            ingest(folder, [Deletion("archive", "post", "1")])
        else:
            folder = edit_settings(folder, "# retention_days = 90", "retention_days = 7")
        expire(folder, now=NOW)
    assert not in_files(folder, b"xylophonic")


def test_a_platforms_deletion_leaves_the_bytes_at_the_next_round(folder):
    ingest(folder, [post(1, SECRET)])
    ingest(folder, [Deletion("archive", "post", "1")])
    assert expire(folder, now=NOW) == 0
    assert not in_files(folder, b"xylophonic")


def test_a_deletion_during_a_round_is_left_for_the_next(folder, monkeypatch):
    ingest(folder, [post(n, SECRET, author=f"a{n}") for n in range(3)] + [post(9)])
    assert "xylophonic" in set(table(folder, "phrases", now=NOW)["phrase"])
    ingest(folder, [Deletion("archive", "post", "9")])
    meanwhile = [Deletion("archive", "post", id) for id in "012"]
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "remove_private_pages", lambda _: ingest(folder, meanwhile))
        expire(folder, now=NOW)
    expire(folder, now=NOW)
    assert not in_files(folder, b"xylophonic")


def test_an_expired_period_keeps_its_aggregates_frozen(folder):
    ingest(folder, [post(1, SECRET), post(2), post(3, days=21)])
    before = table(folder, "estimates", now=NOW), dump(folder, "funnel", "mentions")
    folder = edit_settings(folder, "# retention_days = 90", "retention_days = 7")
    assert expire(folder, now=MONDAY + timedelta(days=13)) == 0
    assert expire(folder, now=MONDAY + timedelta(days=22)) == 2
    assert not in_files(folder, b"xylophonic")
    assert ingest(folder, [post(1, SECRET), post(4)]).expired == 2
    assert table(folder, "estimates", now=NOW).equals(before[0])
    assert dump(folder, "funnel", "mentions") == before[1]

    folder = edit_settings(folder, 'stances = ["asserted"]', 'stances = ["asserted", "denied"]')
    rescore(folder)
    estimates = table(folder, "estimates", now=NOW)
    assert voices(folder) == {"2024-W01": 2, "2024-W04": 1}
    assert estimates["instrument"].nunique() == 2
    assert set(estimates["instrument"]) <= set(table(folder, "instruments", now=NOW)["instrument"])
