import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from stereometer import StereometerError, StereometerWarning, Study, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.workspace import Workspace
from tests.live.studies import wait_for
from tests.studies import dump

GROUPS = {"nurses": ["nurses"]}


def posts(*traits):
    rows = (f"{each},2021-03-04,by_{each},Nurses are {each}\n" for each in traits)
    return ("id,date,author,text\n" + "".join(rows)).encode()


def upload(workspace, name, content):
    return workspace.upload(name, io.BytesIO(content), len(content))


def ended(workspace, id):
    return wait_for(lambda: None if (job := workspace.job(id)).active else job)


@settings(max_examples=25)
@given(st.text(max_size=300) | st.text("./\\: aC\0", max_size=12))
@example("../../../study.toml")
@example("C:\\Users\\me\\NUL.csv")
@example(".partial")
@example("é" * 400 + "\ud800.csv")
def test_an_upload_of_any_name_is_one_new_file_that_can_be_found_again(name):
    with tempfile.TemporaryDirectory() as above:
        (folder := Path(above, "s")).mkdir()
        (folder / "study.toml").write_bytes(b"mine")
        workspace = Workspace(folder)
        file = upload(workspace, name, b"theirs")
        found = {path: path.read_bytes() for path in Path(above).rglob("*") if path.is_file()}
        assert found == {folder / "study.toml": b"mine", folder / file.path: b"theirs"}
        assert (folder / file.path).parent.parent == folder / ".stereometer/uploads"
        assert workspace.files() == [file] == [workspace.file(file.path)]
        workspace.discard(file.path)
        assert workspace.files() == []


def test_an_upload_past_the_limit_is_refused_unread_and_a_broken_one_is_not_kept(tmp_path):
    workspace, stream = Workspace(tmp_path), io.BytesIO(b"abc")
    with pytest.raises(UsageError, match="limit of 1 GB"):
        workspace.upload("big.csv", stream, workspace.upload_limit + 1)
    assert stream.tell() == 0
    with pytest.raises(StereometerError, match="broke off"):
        workspace.upload("cut.csv", stream, 4)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_only_the_users_own_files_can_be_chosen_and_only_uploads_deleted(tmp_path):
    workspace = Workspace(Study.create(tmp_path / "s").path)
    (tmp_path / "outside.csv").write_text("text")
    (workspace.path / "raw").mkdir()
    (workspace.path / "raw/a.csv").write_text("text")
    (workspace.path / "key.csv").symlink_to("pseudonym.key")
    assert [each.path for each in workspace.files() + workspace.files("raw")] == [
        "raw",
        "raw/a.csv",
    ]
    outside = ["../outside.csv", "raw/../../outside.csv", str(tmp_path / "outside.csv")]
    for file in [*outside, "pseudonym.key", "key.csv", "study.duckdb", "raw", "", "a\0"]:
        with pytest.raises(StereometerError):
            workspace.file(file)
    with pytest.raises(UsageError, match="not an upload"):
        workspace.discard("raw/a.csv")


def test_forgetting_deletes_the_uploads_that_are_waiting(tmp_path):
    study, workspace = Study.create(tmp_path), Workspace(tmp_path)
    upload(workspace, "posts.csv", posts("kind"))
    with pytest.warns(StereometerWarning):
        study.forget(authors="by_kind")
    assert workspace.files() == []


def test_a_job_that_is_cancelled_then_killed_ends_in_the_study_of_one_left_alone(tmp_path):
    study, workspace = Study.create(tmp_path / "s", groups=GROUPS), Workspace(tmp_path / "s")
    first = upload(workspace, "first.csv", posts("kind", "rude"))
    (second := study.path / "second.csv").write_bytes(posts("smart"))
    job = workspace.start_measuring({first.path: None, second.name: None})
    # The job will stand at this pipe for as long as the test needs.
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "pipe").replace(second)
    wait_for(lambda: "second" in (workspace.job(job.id).progress or {}).get("step", ""))
    with pytest.raises(StereometerError, match="Another job"):
        workspace.start_measuring(rescore=True)
    workspace.cancel(job.id)
    assert (ended(workspace, job.id).state, study.status()["posts"]) == ("cancelled", 2)

    resume = f"from stereometer import workspace as w; w.Workspace(w.Path()).resume('{job.id}')"
    subprocess.run([sys.executable, "-c", resume], cwd=study.path, check=True)
    assert ended(workspace, job.id).state == "interrupted"

    second.unlink()
    second.write_bytes(posts("smart"))
    (original := tmp_path / "first.csv").write_bytes((study.path / first.path).read_bytes())
    done = ended(workspace, workspace.resume(job.id).id)
    assert done.result == {"read": 3, "posts": 3, "statements": 3, "deleted": 1}
    assert [each.name for each in workspace.files()] == ["second.csv"]
    assert not [p for p in study.path.glob(".*/**/*") if p.is_file() and b"by_" in p.read_bytes()]

    (tmp_path / "alone").mkdir()
    for name in ("study.toml", "pseudonym.key"):
        (tmp_path / "alone" / name).write_bytes((study.path / name).read_bytes())
    Study(tmp_path / "alone").replay(original, second)
    alone, resumed = (StudyFolder.open(tmp_path / name) for name in ("alone", "s"))
    assert dump(resumed, "posts", "candidates") == dump(alone, "posts", "candidates")
