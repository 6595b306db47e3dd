"""A small study whose sources are local servers."""

import time
from datetime import UTC, datetime, timedelta
from functools import cached_property
from threading import Event

import tomlkit

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.live.collecting import Collection
from stereometer.jobs.ingest.live.deletions import DeletionCheck
from stereometer.jobs.ingest.live.measuring import SharedMeasurer
from stereometer.jobs.ingest.source_status import source_status
from stereometer.storage import cursors, gaps


def ago(**length):
    return datetime.now(UTC) - timedelta(**length)


def numbered(count, start=0):
    """Posts that name a group but need no parser."""
    return [f"Post {number} is for nurses" for number in range(start, start + count)]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)
    return found


class LiveStudy:
    def __init__(self, path):
        self.path = path
        self.settings = {"sources": {}, "groups": {"nurses": {"terms": ["nurses"]}}}

    def source(self, name, url, **settings):
        assert "//127.0.0.1:" in url
        caps = {"daily_cap": 5000, "monthly_cap": 50_000} if name == "x" else {}
        self.settings["sources"][name] = {"url": url} | caps | settings
        return self.save()

    def save(self):
        self.path.mkdir(exist_ok=True)
        (self.path / "study.toml").write_text(tomlkit.dumps(self.settings), encoding="utf-8")
        for name in ("folder", "measurer"):
            vars(self).pop(name, None)
        return self

    @cached_property
    def folder(self):
        return StudyFolder.open(self.path)

    @cached_property
    def measurer(self):
        return SharedMeasurer(self.folder)

    @property
    def name(self):
        return next(iter(self.settings["sources"]))

    def collect(self):
        """What `run --once` does for the first source, without the upkeep."""
        collection = Collection(self.folder, self.name, self.measurer, stop=Event(), once=True)
        collection.collect()
        return collection

    def check_deletions(self):
        settings = self.folder.config.sources[self.name]
        DeletionCheck(self.folder, self.name, settings, self.measurer, stop=Event()).run()

    def rows(self, query):
        with self.folder.store.read() as db:
            return db.execute(query).fetchall()

    def texts(self):
        return sorted(text for (text,) in self.rows("SELECT text FROM posts"))

    def gaps(self):
        with self.folder.store.read() as db:
            return list(gaps.read(db).itertuples())

    def open_gap(self):
        with self.folder.store.read() as db:
            return gaps.still_open(db).get(self.name)

    def status(self):
        return source_status(self.folder, now=datetime.now(UTC))[0]

    def change_cursor(self, task=cursors.COLLECTION, **changes):
        """Stands in for the passing of time."""
        with self.folder.store.write() as db:
            cursors.put(db, self.name, task, cursors.get(db, self.name, task) | changes)
