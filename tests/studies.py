"""Invented posts, and short ways to get them into a study."""

import os
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.pipeline import instruments
from stereometer.pipeline.measuring import measurer
from stereometer.records import Post
from stereometer.storage import posts

MONDAY = datetime(2024, 1, 1, 12, tzinfo=UTC)
NOW = datetime(2025, 1, 1, tzinfo=UTC)


def post(id, text="Nurses are kind", *, days=0, source="archive", **fields):
    return Post(source, str(id), MONDAY + timedelta(days=days), text, **fields)


def new_folder(path, *, pattern="adjective", **groups):
    groups = groups or {"nurses": ["nurses"], "teachers": ["teachers"]}
    config = new_config(period="week", pattern=pattern, groups=groups, sources=[])
    return StudyFolder.create(path, config)


def ingest(folder, items):
    """Through the real pipeline and into the study."""
    batch = measurer(adopt(folder).recipe).measure(items)
    with folder.store.write() as db:
        return posts.add(db, batch)


def edit_settings(folder, old, new):
    path = folder.path / "study.toml"
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return StudyFolder.open(folder.path)


def dump(folder, *tables):
    with folder.store.read() as db:
        return [db.execute(f"FROM {t} ORDER BY ALL").fetchall() for t in tables]


@contextmanager
def earlier_release():
    """Posts are stored as if by other rules and another shipped scorer."""
    with (
        patch.object(instruments, "RULES_VERSION", 0),
        patch.object(instruments, "scorer_identity", return_value="builtin 0123456789ab"),
    ):
        yield


def without_privilege():
    """Root writes to a read-only file, unless it gives that power up."""
    if os.geteuid():
        return []
    if not shutil.which("setpriv"):
        pytest.skip("needs setpriv, when run as root")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
