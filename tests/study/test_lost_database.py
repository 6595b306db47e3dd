"""A study that has had a database never gets a new one by itself, and keeps its reports."""

import shutil

import duckdb
import pytest

from stereometer import StereometerError, Study
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.periods import write_due_reports
from tests.reports.talk import study_of, week_of
from tests.studies import NOW, new_folder

LOST = r"study\.duckdb is missing or empty.*restore a backup.*start afresh"


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    folder = study_of(tmp_path_factory.mktemp("reported"), week_of("a", 0, 1), a=["a"])
    write_due_reports(folder, now=NOW)
    return folder


@pytest.fixture
def folder(reported, tmp_path):
    return StudyFolder.open(shutil.copytree(reported.path, tmp_path / "study"))


def contents(path):
    return {each: each.read_bytes() for each in path.rglob("*") if each.is_file()}


def lose(database, how):
    database.unlink()
    if how == "truncated":
        database.touch()
    elif how == "made by another program":
        duckdb.connect(database).close()
    elif how == "a new study's":
        shutil.copy(new_folder(database.parents[1] / "other").store.path, database)
    elif how == "on a disk that is gone":
        database.symlink_to(database.parents[1] / "disk" / "study.duckdb")


@pytest.mark.parametrize(
    "how",
    ["deleted", "truncated", "made by another program", "a new study's", "on a disk that is gone"],
)
def test_it_is_refused_when_opened_and_under_a_running_monitor(folder, how):
    lose(folder.store.path, how)
    before = contents(folder.path.parent)
    with pytest.raises(StereometerError, match=LOST):
        Study(folder.path)
    with pytest.raises(StereometerError, match=LOST):
        write_due_reports(folder, now=NOW)
    if how != "a new study's":
        with pytest.raises(StereometerError, match=LOST), folder.store.write():
            pass
    assert contents(folder.path.parent) == before


def test_the_monitor_fails_and_works_again_once_the_file_is_back(cli, folder, tmp_path):
    away = folder.store.path.rename(tmp_path / "away")
    assert "restore a backup" in cli("run", "--once", "--study", folder.path, code=1).stderr
    assert (folder.reports / "2024-W01.html").exists()
    away.rename(folder.store.path)
    assert Study(folder.path).status()["posts"] == 3


@pytest.mark.parametrize("gone", [["reports"], ["pseudonym.key", "study.lock"]])
def test_either_the_key_or_the_reports_show_that_there_was_one(folder, gone):
    for name in ["study.duckdb", *gone]:
        (folder.path / name).rename(folder.path.parent / name)
    with pytest.raises(StereometerError, match=LOST):
        Study(folder.path)
    (folder.path / "study.toml").unlink()
    with pytest.raises(StereometerError, match="left of another study"):
        Study.create(folder.path)


@pytest.mark.parametrize("names", [["study.toml"], ["study.toml", "pseudonym.key"]])
def test_copied_settings_start_a_new_study(reported, tmp_path, names):
    for name in names:
        shutil.copy(reported.path / name, tmp_path)
    assert Study(tmp_path).status()["posts"] == 0
