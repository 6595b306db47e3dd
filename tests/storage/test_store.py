import shutil
import subprocess
import sys

import duckdb
import pytest

from stereometer import Study
from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.storage import meta, migrations, store
from tests.studies import dump, edit_settings, ingest, new_folder, post

WRITER = """
import pathlib, sys
from stereometer.storage import meta, store
study = store.Store(pathlib.Path(sys.argv[1]))
for n in range(1, 21):
    with study.write() as db:
        meta.put(db, "a", str(n))
        meta.put(db, "b", str(n))
"""

INTERRUPTED = """
import signal
from stereometer.cli import main
from stereometer.storage import counts

def slow(db):
    db.execute("CREATE TEMP TABLE a AS FROM range(15000)")
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    db.execute("SELECT sum(hash(a.range * b.range)) FROM a, a b").fetchall()

counts.by_source = slow
main()
"""


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path / "it's a study")


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    """The migration script of a pretended next release."""
    schema = shutil.copytree(migrations.SCHEMA, tmp_path / "schema")
    script = schema / str(migrations.latest_version() + 1) / "change.sql"
    script.parent.mkdir()
    return lambda sql: (script.write_text(sql), monkeypatch.setattr(migrations, "SCHEMA", schema))


def test_a_migration_keeps_the_data_and_an_older_release_then_refuses(
    folder, next_format, monkeypatch
):
    ingest(folder, [post(1)])
    next_format("ALTER TABLE posts ADD COLUMN extra INTEGER DEFAULT 7")
    (rows,) = dump(StudyFolder.open(folder.path), "posts")
    assert [(row[1], row[-1]) for row in rows] == [("1", 7)]
    monkeypatch.undo()
    with pytest.raises(StereometerError, match=r"newer release.*Upgrade"):
        StudyFolder.open(folder.path)


def test_a_failed_migration_changes_nothing(folder, next_format, monkeypatch):
    next_format("DROP TABLE tombstones; SELECT no_such_column")
    with pytest.raises(duckdb.Error):
        StudyFolder.open(folder.path)
    monkeypatch.undo()
    assert dump(StudyFolder.open(folder.path), "tombstones") == [[]]


def test_a_reader_sees_whole_transactions_while_another_process_writes(folder):
    seen = []
    with subprocess.Popen([sys.executable, "-c", WRITER, folder.store.path]) as writer:
        while not seen or seen[-1] != ("20", "20"):
            assert not writer.poll()
            with folder.store.read() as db:
                seen.append((meta.get(db, "a"), meta.get(db, "b")))
    assert all(a == b for a, b in seen)


def test_a_file_held_by_another_program_is_named(folder, monkeypatch):
    monkeypatch.setattr(store, "_OUTSIDER_WAIT_SECONDS", 0)
    with (
        duckdb.connect(folder.store.path),
        pytest.raises(StereometerError, match="Another program"),
    ):
        StudyFolder.open(folder.path)


def test_a_damaged_file_is_an_error_and_is_left_alone(folder):
    folder.store.path.write_bytes(b"not a database" * 1000)
    with pytest.raises(StereometerError, match=r"study\.duckdb"):
        StudyFolder.open(folder.path)
    assert folder.store.path.read_bytes() == b"not a database" * 1000


def test_a_lost_key_stops_new_posts(folder):
    (folder.path / "pseudonym.key").unlink()
    with pytest.raises(StereometerError, match="Restore it"):
        adopt(StudyFolder.open(folder.path))


def test_the_period_can_change_only_while_the_study_is_empty(folder):
    adopt(folder)
    folder = edit_settings(folder, 'period = "week"', 'period = "month"')
    ingest(folder, [post(1)])
    assert dump(folder, "revisions") == [[("archive", "2024-01", "nurses", 1)]]
    with pytest.raises(StereometerError, match="holds data by month"):
        edit_settings(folder, 'period = "month"', 'period = "day"')


def test_a_damaged_block_is_named_as_such(folder):
    ingest(folder, [post(1, "Nurses are xylophonic")])
    damaged = folder.store.path.read_bytes().replace(b"xylophonic", b"xylophonix")
    folder.store.path.write_bytes(damaged)
    with pytest.raises(StereometerError, match=r"is damaged.*restore a backup"):
        Study(folder.path).table("statements")
    assert folder.store.path.read_bytes() == damaged


def test_the_words_of_windows_for_a_file_in_use_are_known(folder, monkeypatch):
    def connect(*_, **__):
        raise duckdb.IOException("IO Error: Cannot open file\nFile is already open in duckdb.exe")

    monkeypatch.setattr(store, "_OUTSIDER_WAIT_SECONDS", 0)
    monkeypatch.setattr(duckdb, "connect", connect)
    with pytest.raises(StereometerError, match="Another program"):
        StudyFolder.open(folder.path)


def test_ctrl_c_during_a_query_is_an_interruption(folder):
    command = [sys.executable, "-c", INTERRUPTED, "status", "--study", folder.path]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert done.returncode == 130
    assert done.stderr.strip().startswith("Interrupted.")
