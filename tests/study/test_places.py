"""A study works wherever it lies: under any name, behind a link, or where it cannot be written."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

from stereometer import StereometerError, Study
from stereometer.jobs.folder import StudyFolder
from stereometer.storage import meta, store
from stereometer.storage.files import DatabaseFiles
from tests.reports.talk import study_of, week_of
from tests.studies import ingest, new_folder, post, without_privilege

SECRET = {"word": "xylophonic"}

READER = """
import json, shutil, sys
from pathlib import Path
from stereometer import StereometerError, Study
from stereometer.cli.app import app
from stereometer.storage import migrations

path, out = map(Path, sys.argv[1:])
study = Study(path)
seen = {"posts": study.status()["posts"], "voices": int(study.table("estimates")["voices"].max())}
for command in (["export", "estimates", "-o", out / "a.csv"], ["cite", "-o", out / "a.zip"]):
    app([*map(str, command), "--study", str(path)], standalone_mode=False)
seen["pages"] = [page.name for page in study.report(output=out / "a.html")]
seen["refused"] = []
for write in (study.rescore, study.report, lambda: study.forget(posts="1")):
    try:
        write()
    except StereometerError as error:
        seen["refused"].append("is read-only" in str(error))

script = out / "schema" / str(migrations.latest_version() + 1) / "change.sql"
migrations.SCHEMA = shutil.copytree(migrations.SCHEMA, out / "schema")
script.parent.mkdir()
script.write_text("DELETE FROM posts WHERE id = '1'")
seen["upgraded"] = study.status()["posts"]
print(json.dumps(seen))
"""


def holds(root, word=b"xylophonic"):
    return any(word in path.read_bytes() for path in root.rglob("*") if path.is_file())


def planted(path):
    return study_of(path, week_of("a", 0, 1, **SECRET)[:1] + week_of("a", 0, 1), a=["a"])


@pytest.mark.parametrize("name", ["why? #1", "100% [a] {b} *'c' \"d\" %3F", "a\\b"])
def test_any_name_will_do(tmp_path, name):
    study = Study(planted(tmp_path / name).path)
    assert holds(tmp_path)
    assert study.forget(posts="p0") == 1
    assert not holds(tmp_path)
    assert len(study.table("statements")) == 3
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_log_of_commits_is_not_lost_under_a_name_that_duckdb_misreads(tmp_path):
    folder = new_folder(tmp_path / "plain")
    script = (
        "import duckdb, os, sys; db = duckdb.connect(sys.argv[1]);"
        "db.execute(\"INSERT INTO meta VALUES ('a', 'b')\"); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, folder.store.path], check=True)
    moved = StudyFolder.open(folder.path.rename(tmp_path / "why?"))
    assert moved.store.files.wal.exists()
    with moved.store.write() as db:
        meta.put(db, "c", "d")
    assert not moved.store.files.wal.exists()
    with moved.store.read() as db:
        assert (meta.get(db, "a"), meta.get(db, "c")) == ("b", "d")


def test_replaying_its_own_folder_skips_only_its_own_files(tmp_path):
    study = Study.create(tmp_path, groups={"nurses": ["nurses"]})
    archives = ["study.2023.jsonl", "study.duckdb.jsonl", "old/study.toml"]
    own = ["superseded/1/estimates.csv", "reports/a.html", "monitor.lock", "monitor.owner"]
    for name in archives + own:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps({"id": name, "date": "2024-01-01", "text": "Hi"}))
    read = study.replay(tmp_path, workers=1)["name"]
    assert {Path(name).relative_to(tmp_path).as_posix() for name in read} == set(archives)


@pytest.fixture(params=[Path.symlink_to, Path.hardlink_to])
def linked(request, tmp_path):
    """Two studies with one database, which lies elsewhere."""
    real = planted(tmp_path / "a").store.path.rename(tmp_path / "spare.db")
    real.chmod(0o600)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    for name in "ab":
        request.param(tmp_path / name / "study.duckdb", real)
    return real, StudyFolder.open(tmp_path / "a"), StudyFolder.open(tmp_path / "b")


def test_a_linked_database_is_erased_where_it_lies(linked, tmp_path):
    real, first, second = linked
    was_symlink = first.store.path.is_symlink()
    spilled = Path(f"{first.store.files.database}.tmp")
    spilled.mkdir()
    (spilled / "left by a kill").write_text("xylophonic")
    assert Study(first.path).forget(posts="p0") == 1
    assert not holds(tmp_path)
    assert first.store.path.is_symlink() == was_symlink
    assert first.store.path.samefile(real)
    assert real.stat().st_mode & 0o777 == 0o600
    assert Study(second.path).status()["posts"] == 3


def test_studies_that_link_one_database_take_turns(linked, monkeypatch):
    _, first, second = linked
    monkeypatch.setattr(store, "_TURN_WAIT_SECONDS", 0)
    errors = []

    def read():
        with pytest.raises(StereometerError) as caught, second.store.read():
            pass
        errors.append(str(caught.value))

    with first.store.read():
        thread = threading.Thread(target=read)
        thread.start()
        thread.join()
    assert "Another command has held" in errors[0]


def test_hard_links_are_rejoined_after_a_kill_while_compacting(tmp_path, monkeypatch):
    folder = planted(tmp_path / "a")
    (tmp_path / "twin").hardlink_to(folder.store.path)
    with monkeypatch.context() as patch:
        patch.setattr(DatabaseFiles, "finish_replacement", lambda _: None)
        Study(folder.path).forget(posts="p0")
    assert holds(tmp_path)
    assert Study(folder.path).status()["posts"] == 3
    assert not holds(tmp_path)
    assert folder.store.path.samefile(tmp_path / "twin")


def test_a_read_only_study_can_be_read_though_stale_or_in_an_older_format(tmp_path):
    folder, out = new_folder(tmp_path / "study"), tmp_path / "out"
    ingest(folder, [post(n, author=f"a{n}") for n in range(3)])
    scratch = out / "scratch"
    scratch.mkdir(parents=True)
    before = {path: path.read_bytes() for path in folder.path.iterdir()}
    for path in [*before, folder.path]:
        path.chmod(0o500)
    done = subprocess.run(
        [*without_privilege(), sys.executable, "-c", READER, folder.path, out],
        env=os.environ | {"TMPDIR": str(scratch)},
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr.decode()
    expected = {"posts": 3, "voices": 3, "pages": ["a.html"], "refused": [True] * 3, "upgraded": 2}
    assert json.loads(done.stdout) == expected
    assert {path.name for path in out.glob("a.*")} == {"a.csv", "a.zip", "a.html"}
    assert {path: path.read_bytes() for path in folder.path.iterdir()} == before
    assert not list(scratch.glob("stereometer-*"))


def test_a_read_only_study_in_format_1_exports_what_it_did(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats" / "1.zip", tmp_path)
    study, output = tmp_path / "study", tmp_path / "estimates.parquet"
    before = {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}
    for path in [*study.rglob("*"), study]:
        path.chmod(0o500)
    command = [sys.executable, "-c", "from stereometer.cli import main; main()"]
    command += ["export", "estimates", "-o", output, "--study", study]
    subprocess.run([*without_privilege(), *command], check=True)
    then = pd.read_parquet(tmp_path / "exported" / output.name)
    pd.testing.assert_frame_equal(pd.read_parquet(output)[then.columns], then, check_dtype=False)
    assert {path: path.read_bytes() for path in study.rglob("*") if path.is_file()} == before
