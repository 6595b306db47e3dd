"""A study stored by any release opens, whole, in this one. `store_study.py` made the files."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from stereometer import Study
from stereometer.storage.migrations import latest_version
from tests.formats.store_study import FORGOTTEN


@pytest.fixture(params=range(1, latest_version() + 1))
def stored(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"{request.param}.zip"), tmp_path)
    return tmp_path


def test_it_exports_all_that_it_did(stored):
    study = Study(stored / "study")
    exported = {path.stem: pd.read_parquet(path) for path in (stored / "exported").iterdir()}
    assert all(len(table) for table in exported.values())
    for name, then in exported.items():
        now = study.table(name)[then.columns]
        pd.testing.assert_frame_equal(now, then, check_dtype=False, obj=name)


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
