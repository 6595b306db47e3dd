"""A study stored by any release opens, whole, in this one. `store_study.py` made the files."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from stereometer import Study
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline import instruments
from stereometer.storage.migrations import latest_version
from tests.formats.store_study import FORGOTTEN
from tests.studies import edit_settings

# These are worked out on reading. A release may put an alert into other words, and the first one
# let a theme's number pass to another theme.
NOT_STORED = {"alerts": ["summary", "explanation"], "clusters": ["theme", "status"]}


@pytest.fixture(params=range(1, latest_version() + 1))
def stored(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"{request.param}.zip"), tmp_path)
    return tmp_path


def test_it_exports_all_that_it_did(stored):
    study = Study(stored / "study")
    exported = {path.stem: pd.read_parquet(path) for path in (stored / "exported").iterdir()}
    assert all(len(table) for table in exported.values())
    for name, then in exported.items():
        kept = then.columns.drop(NOT_STORED.get(name, []))
        pd.testing.assert_frame_equal(
            study.table(name)[kept], then[kept], check_dtype=False, obj=name
        )


def test_only_the_first_format_lacks_the_readers_confidence(stored):
    confidence = Study(stored / "study").table("statements")["confidence"]
    if "confidence" in pd.read_parquet(stored / "exported" / "statements.parquet"):
        assert confidence.between(0, 1).all()
    else:
        assert confidence.isna().all()


def test_it_reports_on_frozen_and_recent_periods(stored):
    study = Study(stored / "study")
    (frozen,) = study.status()["frozen"]
    for period in (frozen, "2025-W27"):
        assert "Teachers" in study.report(period=period)[0].read_text("utf-8")


def test_it_takes_more_posts_and_remembers_those_it_has_seen_or_forgotten(stored):
    study = Study(stored / "study")
    study.rescore()
    before = study.status()["posts"]
    with (stored / "posts.jsonl").open("a", encoding="utf-8") as archive:
        archive.write('\n{"id": "new", "created_at": "2025-07-08", "text": "Teachers are kind"}')
    with pytest.warns(UserWarning, match="frozen|expired"):
        study.replay(stored / "posts.jsonl", source="generated", workers=1)
    assert study.status()["posts"] == before + 1
    ids = set(study.table("statements")["post_id"])
    assert "new" in ids
    assert FORGOTTEN not in ids


@pytest.mark.parametrize("stored", [1], indirect=True)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_archive_that_it_had_read_is_read_once_more_for_its_attributes(stored):
    study, archive = Study(stored / "study"), stored / "posts.jsonl"
    before = study.status()["posts"]
    states = [study.replay(archive, source="generated", workers=1)["state"][0] for _ in range(2)]
    assert states == ["read", "skipped"]
    study.replay(archive, source="generated", keep="written=created_at", workers=1)
    posts = pd.DataFrame(map(json.loads, archive.read_bytes().splitlines())).set_index("id")
    posts["community"] = [f"ward {n % 3}" for n in range(len(posts))]
    posts.reset_index().to_json(archive, orient="records", lines=True)
    study.replay(archive, source="generated", workers=1)
    assert study.status()["posts"] == before
    rows = study.table("statements", private=True)
    theirs = posts.loc[rows["post_id"], ["created_at", "community"]]
    assert len(rows)
    assert rows[["written", "community"]].to_numpy().tolist() == theirs.to_numpy().tolist()


@pytest.mark.parametrize("stored", [1], indirect=True)
@pytest.mark.parametrize("command", ["replay", "run"])
def test_it_moves_to_a_new_instrument_by_itself(stored, command, monkeypatch):
    monkeypatch.setattr(instruments, "RULES_VERSION", "next")
    study = Study(stored / "study")
    # Or the monitor would go on to freeze every period.
    edit_settings(StudyFolder.open(study.path), "retention_days = 40", "")
    if command == "run":
        assert not study.run(once=True).failed_jobs
    else:
        with pytest.warns(UserWarning) as said:
            study.replay(stored / "posts.jsonl", source="generated", workers=1)
        assert "superseded" in str(said[0].message)

    (saved,) = (study.path / "superseded").iterdir()
    then, now = pd.read_parquet(stored / "exported/estimates.parquet"), study.table("estimates")
    assert pd.read_csv(saved / "estimates.csv")["mean"].tolist() == pytest.approx(
        then["mean"].tolist()
    )
    (frozen,) = study.status()["frozen"]
    assert set(now["period"]) == set(then["period"])
    assert set(now[now["instrument"].isin(then["instrument"])]["period"]) == {frozen}
    before = pd.read_parquet(stored / "exported/statements.parquet")
    with StudyFolder.open(study.path).store.read() as db:
        held = db.execute("SELECT id FROM posts WHERE text <> ''").df()["id"]
    assert set(before["post_id"]) <= set(held)
