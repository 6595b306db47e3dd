"""Only what is stale is computed and written, once, whoever asks."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pandas as pd
import pytest

from stereometer import Study
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.exports import TABLES
from stereometer.jobs.publish.periods import write_due_reports
from stereometer.jobs.publish.reports import report
from stereometer.jobs.refresh.stamps import remembered
from stereometer.records.live import Gap
from stereometer.storage import gaps, summaries
from tests.reports.talk import plant, study_of, text_of, week_of
from tests.studies import MONDAY, NOW, without_privilege

READER = """
import sys
from stereometer import Study
from stereometer.jobs.publish.exports import TABLES
from stereometer.storage.files import DatabaseFiles

DatabaseFiles.copy_to = lambda *_: sys.exit("The database was copied, to be written to.")
study = Study(sys.argv[1])
for name in TABLES:
    study.table(name)
study.report(output=sys.argv[2])
"""


@pytest.fixture(scope="module")
def stale(tmp_path_factory):
    """Two weeks, of which nothing has been computed."""
    said = week_of("a", 0, 12) + week_of("a", 1, 12) + week_of("b", 1, 12, seed=1)
    folder = study_of(tmp_path_factory.mktemp("stale"), said, a=["a"], b=["b"])
    with folder.store.write() as db:
        gaps.add(db, "archive", Gap("outage", MONDAY, MONDAY + timedelta(hours=1), "down"))
    return folder.path


@pytest.fixture(scope="module")
def fresh(stale, tmp_path_factory):
    """The same, after everything has been asked for."""
    path = shutil.copytree(stale, tmp_path_factory.mktemp("fresh") / "study")
    for read in readings(Study(path)):
        read()
    return path


def readings(study):
    return [
        partial(study.report, all=True),
        partial(study.report, start="2024-W01"),
        partial(study.report, compare=("a", "b")),
        *(partial(study.table, name) for name in TABLES),
        study.status,
    ]


def files(path):
    """Some releases of filelock empty the lock's file whenever they take it."""
    return {
        each.relative_to(path): (each.stat().st_mtime_ns, each.is_file() and each.read_bytes())
        for each in [path, *path.rglob("*")]
        if each.name != "study.lock"
    }


def pages(path):
    return {each.name: each.read_bytes() for each in (path / "reports").iterdir()}


@pytest.fixture
def stored_parts(monkeypatch):
    """Each part that is stored, with its periods and groups."""
    stored, replace = [], summaries.replace

    def note(db, part, stamps, tables):
        stored.append((part, sorted(f"{key.period} {key.group}".strip() for key in stamps)))
        replace(db, part, stamps, tables)

    monkeypatch.setattr(summaries, "replace", note)
    return stored


def test_reading_what_is_up_to_date_writes_nothing_even_in_a_copy(fresh, tmp_path):
    path = shutil.copytree(fresh, tmp_path / "study", copy_function=shutil.copy)
    before, study = files(path), Study(path)
    for read in [*readings(study), study.report, study.alerts]:
        read()
    assert write_due_reports(StudyFolder.open(path), now=NOW) == []
    assert files(path) == before


def test_a_read_only_study_that_is_up_to_date_is_not_copied(fresh, tmp_path):
    path = shutil.copytree(fresh, tmp_path / "study")
    for each in [*path.rglob("*"), path]:
        each.chmod(0o500)
    page = tmp_path / "page.html"
    subprocess.run([*without_privilege(), sys.executable, "-c", READER, path, page], check=True)
    assert "2024-W02" in text_of(page)


def test_threads_get_what_one_would_and_compute_it_once(stale, fresh, tmp_path, stored_parts):
    study = Study(shutil.copytree(stale, tmp_path / "study"))
    reads = readings(study)
    with ThreadPoolExecutor(len(reads)) as threads:
        results = list(threads.map(lambda read: read(), reads))
    assert pages(study.path) == pages(fresh)
    for name, table in zip(TABLES, results[3:-1], strict=True):
        pd.testing.assert_frame_equal(table, Study(fresh).table(name), obj=name)
    assert sorted(part for part, _ in stored_parts) == sorted(summaries.PARTS)


def test_a_late_post_recomputes_only_what_rests_on_it(fresh, tmp_path, stored_parts):
    folder = StudyFolder.open(shutil.copytree(fresh, tmp_path / "study"))
    plant(folder, week_of("a", 0, 1, author="late"), prefix="late")
    write_due_reports(folder, now=NOW)
    first, both = ["2024-W01 a"], ["2024-W01 a", "2024-W02 a"]
    assert dict(stored_parts) == {
        **{"estimates": first, "campaigns": first, "themes": both, "details": both, "shifts": both},
        "pages": ["2024-W01", "2024-W02"],
    }


def test_a_page_put_back_from_a_backup_is_written_again(fresh, tmp_path):
    folder = StudyFolder.open(shutil.copytree(fresh, tmp_path / "study"))
    plant(folder, week_of("a", 1, 1, author="late"), prefix="late")
    page = write_due_reports(folder, now=NOW)[0]
    current = page.read_bytes()
    shutil.copy(fresh / "reports" / page.name, page)
    assert page.read_bytes() != current
    assert write_due_reports(folder, now=NOW)[0] == page
    assert page.read_bytes() == current


def test_the_page_of_an_open_period_is_written_again_when_it_closes(fresh, tmp_path):
    folder = StudyFolder.open(shutil.copytree(fresh, tmp_path / "study"))
    assert "still open" in text_of(report(folder, now=MONDAY + timedelta(weeks=1, days=6))[0])
    assert "still open" not in text_of(report(folder, now=NOW)[0])


def test_a_remembered_value_is_made_again_only_when_its_source_changes(stale, tmp_path):
    folder = StudyFolder.open(shutil.copytree(stale, tmp_path / "study"))
    make = iter([1, 2]).__next__
    assert [remembered(folder, "n", made_from=each, make=make) for each in "aab"] == [1, 1, 2]
