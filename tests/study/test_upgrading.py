"""A release that changes the instrument stops no study."""

import json
import shutil
from pathlib import Path
from unittest.mock import patch

import duckdb
import pandas as pd
import pytest

from stereometer import StereometerError, Study
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.jobs.ingest.rescoring import move_posts
from stereometer.jobs.publish.exports import table
from stereometer.pipeline import instruments
from stereometer.pipeline.models import SHIPPED
from stereometer.validation.citing import cite
from tests.studies import NOW, dump, earlier_release, edit_settings, ingest, new_folder, post

POSTS = [post(1), post(2, "Nurses are brave"), post(3, "Teachers are wise")]


@pytest.fixture
def folder(tmp_path):
    folder = new_folder(tmp_path / "s")
    with earlier_release():
        ingest(folder, POSTS)
    return folder


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "new.jsonl"
    path.write_text(json.dumps({"id": 4, "created_at": "2024-01-02", "text": "Nurses are calm"}))
    return path


def current(folder):
    return {each.id for each in instruments.instruments_of(folder.config, folder=folder.path)}


def test_replay_saves_the_figures_and_moves_the_study_forward(folder, archive, cli):
    before = table(folder, "estimates", now=NOW)
    said = cli("replay", archive, "--workers", 1, "--study", folder.path).stderr
    (saved,) = (folder.path / "superseded").iterdir()
    assert "measured again" in said
    assert saved.name in said
    kept = pd.read_csv(saved / "estimates.csv", dtype={"instrument": str})
    assert kept["mean"].tolist() == pytest.approx(before["mean"].tolist())
    assert set(kept["instrument"]) == set(before["instrument"]) != current(folder)
    assert not any("brave" in path.read_text("utf-8") for path in saved.iterdir())
    statements = table(folder, "statements", now=NOW)
    assert (len(statements), set(statements["instrument"])) == (4, current(folder))


def test_an_interrupted_move_resumes_and_takes_posts_meanwhile(folder, archive):
    next(move_posts(folder, adopt(folder), batch_posts=1))
    ingest(folder, [*POSTS, post(5, "Teachers are fair")])
    with pytest.warns(UserWarning, match="stored posts"):
        Study(folder.path).replay(archive, workers=1)
    statements = table(folder, "statements", now=NOW)
    assert sorted(statements["post_id"]) == list("12345")
    assert set(statements["instrument"]) == current(folder)
    assert len(list((folder.path / "superseded").iterdir())) == 1


def test_reading_moves_nothing(folder):
    with earlier_release():
        before = table(folder, "estimates", now=NOW), dump(folder, "instruments", "candidates")
    study = Study(folder.path)
    study.status()
    cite(folder, now=NOW)
    assert study.table("estimates").equals(before[0])
    assert dump(folder, "instruments", "candidates") == before[1]
    assert not (folder.path / "superseded").exists()


def test_a_users_change_beside_it_still_needs_a_rescore(folder, archive):
    edit_settings(folder, '["nurses"]', '["nurses", "midwives"]')
    study = Study(folder.path)
    with pytest.raises(StereometerError, match=r"nurses: terms was 'nurses' and is now '[^;]*\."):
        study.replay(archive)
    with pytest.warns(UserWarning) as said:
        assert study.rescore() == 3
    assert "superseded" in str(said[-1].message)


def test_leaving_ones_own_scorer_is_no_upgrade(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "s/mine")
    folder = new_folder(tmp_path / "s")
    edit = '# model = "intfloat/e5-small-v2"', 'model = "mine"'
    with patch.object(instruments, "scorer_identity", return_value="builtin 0123"):
        ingest(folder := edit_settings(folder, *edit), POSTS)
    with pytest.raises(StereometerError, match="scorer was"):
        adopt(edit_settings(folder, *reversed(edit)))


def test_a_study_that_lost_posts_in_format_1_reads_its_archives_again(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats/1.zip", tmp_path)
    with duckdb.connect(tmp_path / "study/study.duckdb") as db:
        (whole,) = db.execute("SELECT count(*) FROM posts").fetchone()
        # What a rescore with a typo, and another without, left behind.
        db.execute(
            """
            UPDATE posts SET text = '', instruments = [] WHERE period = '2025-W27';
            DELETE FROM candidates WHERE period = '2025-W27';
            INSERT INTO instruments VALUES ('typo', 'teachers', '{}', true);
            """
        )
    study = Study(tmp_path / "study")
    assert study.status()["posts"] < whole
    with pytest.warns(UserWarning):
        study.replay(tmp_path / "posts.jsonl", source="generated", workers=1)
    assert study.status()["posts"] == whole
