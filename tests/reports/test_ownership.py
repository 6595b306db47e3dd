"""A study's files and a person's never take each other's place."""

import os
import shutil
from pathlib import Path

import pytest

from stereometer.errors import StereometerError, UsageError
from stereometer.history.pages.page import write_history_page
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.forgetting import forget
from stereometer.jobs.publish.outputs import check_output
from stereometer.jobs.publish.periods import write_due_reports
from stereometer.jobs.publish.reports import report
from stereometer.reports import ownership
from stereometer.validation import citing
from stereometer.validation.samples import draw_sample
from tests.reports.talk import study_of, week_of
from tests.studies import NOW, new_folder


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    said = week_of("a", 0, 1) + week_of("a", 1, 1)
    folder = study_of(tmp_path_factory.mktemp("small"), said, a=["a"], b=["b"])
    write_due_reports(folder, now=NOW)
    return folder


@pytest.fixture
def folder(small, tmp_path):
    return StudyFolder.open(shutil.copytree(small.path, tmp_path / "study"))


def test_a_persons_files_stop_nothing_and_outlive_every_post(folder):
    reports = folder.reports
    report(folder, output=reports / "2024-summary.html", now=NOW)
    report(folder, private=True, now=NOW)
    for name in ("2024.html", "2024-W01 copy.html", "2024-w1.html", "2024-W99.html"):
        shutil.copy(reports / "2024-W01.html", reports / name)
    shutil.copy(reports / "2024-summary.html", reports / "2023-W50.html")
    (reports / "private" / "notes.html").write_text("mine")
    (reports / "2023-W01.html").mkdir()
    (reports / "2023-W02.html").symlink_to("2024-W01.html")
    (reports / "broken.html").symlink_to("nowhere")
    ours = {"2024-W01.html", "2024-W02.html", "index.html"}
    mine = {p: p.lstat().st_mtime_ns for p in reports.rglob("*.html") if p.name not in ours}

    assert write_due_reports(folder, now=NOW) == []
    assert 'href="2024-summary.html"' in (reports / "index.html").read_text("utf-8")
    forget(folder, post_ids=[f"p{n}" for n in range(6)], authors=[], now=NOW)
    assert write_due_reports(folder, now=NOW) == [reports / "index.html"]
    left = {p: p.lstat().st_mtime_ns for p in reports.rglob("*.html") if p.name != "index.html"}
    assert left == mine


def test_a_persons_file_with_one_of_our_names_is_left_and_named(folder, caplog):
    names = ["index.html", "2024-W02.html", "history.html", "supplement.zip"]
    names += ["range-2024-01-01_2024-01-14.html"]
    for name in names:
        (folder.reports / name).write_text("mine")
    (folder.reports / "2024-W01.html").unlink()
    assert write_due_reports(folder, now=NOW) == [folder.reports / "2024-W01.html"]
    assert report(folder, all=True, now=NOW) == [folder.reports / "2024-W01.html"]
    assert [Path(each.args[0]).name for each in caplog.records] == ["2024-W02.html", "index.html"]
    for write in (
        lambda: report(folder, now=NOW),
        lambda: report(folder, start="2024-W01", now=NOW),
        lambda: write_history_page(folder),
        lambda: citing.cite(folder, now=NOW),
    ):
        with pytest.raises(StereometerError, match="left alone"):
            write()
    assert {(folder.reports / name).read_text() for name in names} == {"mine"}


def test_every_page_that_we_write_is_known_again(folder):
    paths = [
        *report(folder, start="2024-W01", now=NOW),
        *report(folder, compare=("a@2024-W01", "b"), now=NOW),
        *report(folder, private=True, now=NOW),
        write_history_page(folder),
    ]
    assert all(ownership.is_reserved(p.name, "week") and ownership.is_ours(p) for p in paths)


@pytest.mark.parametrize(
    "name",
    [
        *("study.toml", "study.duckdb", "study.duckdb.wal", "study.lock", "pseudonym.key"),
        *("superseded/old/estimates.csv", "reports/index.html", "reports/INDEX.html"),
        *("reports/history.html", "reports/supplement.zip", "reports/../reports/2024-W01.html"),
        *("reports/2030-W01.html", "reports/private/2024-W01.html"),
        "reports/range-2024-01-01_2024-01-14.html",
    ],
)
def test_no_output_leads_to_a_file_of_this_study_or_another(folder, tmp_path, name):
    target, link, hard = folder.path / name, tmp_path / "link.csv", tmp_path / "hard.csv"
    link.symlink_to(target)
    other = new_folder(tmp_path / "other")
    cases = [(folder, target), (folder, link), (other, target), (other, link)]
    if target.exists():
        os.link(target, hard)
        cases.append((folder, hard))
    for study, output in cases:
        with pytest.raises(UsageError, match="keeps a file of its own"):
            check_output(study, output)


def test_every_command_checks_its_output(cli, folder, tmp_path):
    key = folder.path / "pseudonym.key"
    before = key.read_bytes()
    for name in ("a.html", "a.zip", "a.csv", "b-instructions.txt"):
        (tmp_path / name).symlink_to(key)
    for write in (
        lambda: report(folder, output=tmp_path / "a.html", now=NOW),
        lambda: report(folder, output=folder.reports / "index.html", now=NOW),
        lambda: report(folder, output=folder.reports / "2024-W01.html", now=NOW),
        lambda: write_history_page(folder, output=folder.store.path),
        lambda: citing.cite(folder, tmp_path / "a.zip", now=NOW),
        lambda: draw_sample(folder, tmp_path / "b.csv"),
    ):
        with pytest.raises(UsageError, match="keeps a file of its own"):
            write()
    cli("export", "gaps", "-o", tmp_path / "a.csv", "--study", folder.path, code=2)
    assert key.read_bytes() == before


def test_output_may_name_the_pages_own_place(folder):
    page = folder.reports / "2024-W02.html"
    before = page.read_bytes()
    page.write_text("mine")
    assert report(folder, output=page, now=NOW)[0] == page
    assert page.read_bytes() == before


def test_a_private_page_never_replaces_a_public_one(folder, tmp_path):
    public = shutil.copy(folder.reports / "2024-W02.html", tmp_path / "public.html")
    for output in (public, folder.reports / "2024-W02.html", folder.reports / "2024-W03.html"):
        with pytest.raises(UsageError, match="Choose another name"):
            report(folder, private=True, output=output, now=NOW)
    for _ in range(2):
        report(folder, private=True, output=tmp_path / "private.html", now=NOW)
    assert not ownership.read_head(public).private
