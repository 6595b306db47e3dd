"""Undoing a change of settings restores everything, with no archive to go back to."""

from datetime import timedelta

import pytest

from stereometer.errors import StereometerError
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.jobs.ingest.rescoring import rescore
from stereometer.jobs.publish.exports import table
from tests.studies import MONDAY, NOW, dump, edit_settings, ingest, new_folder, post

POSTS = [
    post(1, "Nurses are kind"),
    post(2, "Midwives are calm"),
    post(3, "Teachers are wiser than nurses"),
    post(4, "Nurses are brave. Teachers are strict.", days=7),
]
TYPO = ('"nurses",', '"nursse",')
NO_GROUP = ('[groups.teachers]\nterms = ["teachers"]\npattern = "adjective"', "# gone")


@pytest.fixture
def folder(tmp_path):
    folder = new_folder(tmp_path / "s", nurses=["nurses", "midwives"], teachers=["teachers"])
    ingest(folder, POSTS)
    return folder


@pytest.mark.parametrize(
    "edit",
    [TYPO, ('"nurses", "midwives"]', '"nurses" ]'), NO_GROUP, ("s.nurses]", "s.nursing]")],
    ids=["typo", "term", "group", "name"],
)
def test_a_change_that_is_rescored_and_undone_leaves_no_trace(folder, edit):
    before = dump(folder, "posts", "candidates", "mentions")
    estimates = table(folder, "estimates", now=NOW)
    rescore(folder := edit_settings(folder, *edit))
    assert len(table(folder, "statements", now=NOW)) < 5
    rescore(folder := edit_settings(folder, *reversed(edit)))
    assert dump(folder, "posts", "candidates", "mentions") == before
    assert table(folder, "estimates", now=NOW).equals(estimates)


def test_a_group_that_is_put_back_needs_no_rescore_before_a_replay(folder, tmp_path, cli):
    assert rescore(edit_settings(folder, *NO_GROUP)).set_aside == ("teachers",)
    folder = edit_settings(folder, *reversed(NO_GROUP))
    (tmp_path / "more.csv").write_text("id,date,text\n9,2024-01-02,Teachers are fair\n")
    cli("replay", tmp_path / "more.csv", "--workers", 1, "--study", folder.path)
    statements = table(folder, "statements", now=NOW)
    assert sorted(statements.loc[statements["group"] == "teachers", "post_id"]) == ["3", "4", "9"]


def test_posts_that_a_typo_hid_are_not_forgotten_by_the_checks(tmp_path):
    folder = new_folder(tmp_path / "s", nurses=["nurses", "midwives"])
    ingest(folder, POSTS[:1])
    rescore(folder := edit_settings(folder, *TYPO))
    ingest(folder, [post(1, "Nurses are rude", edited_at=MONDAY + timedelta(minutes=1))])
    folder = edit_settings(folder, *reversed(TYPO))
    with pytest.raises(StereometerError, match="stereometer rescore"):
        adopt(folder)
    with pytest.raises(StereometerError, match="holds data by week"):
        edit_settings(folder, 'period = "week"', 'period = "month"')
    rescore(folder)
    assert list(table(folder, "statements", now=NOW)["masked"]) == ["these people are rude"]
