"""However a study came to its settings, archives, corrections and erasures, it ends the same."""

import json
import shutil
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import tomlkit
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from stereometer import Study
from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.erasure import expire
from stereometer.jobs.ingest.forgetting import forget
from stereometer.jobs.ingest.replaying import replay
from stereometer.jobs.ingest.rescoring import rescore
from stereometer.jobs.publish.exports import table
from stereometer.pipeline import instruments
from stereometer.progress import unwatched
from stereometer.records import AXES
from stereometer.storage.instruments import are_mixed
from tests.studies import MONDAY, NOW, dump

TEXTS = [
    "Nurses are kind",
    "Midwives are calm",
    "Teachers are wiser than nurses",
    "Nurses are legends. Teachers are strict. Midwives are gentle.",
    "School nurses are patient",
    "Teachers are underpaid, and farmers are tough",
]
# Each archive has every text in two weeks, and shares some posts with the other.
ARCHIVES = {
    name: [
        {
            "id": f"p{number}",
            "created_at": (MONDAY + timedelta(weeks=number // 6 % 2)).isoformat(),
            "author": f"a{number % 5}",
            "text": f"{TEXTS[number % 6]}. See mark{number}z.",
        }
        for number in numbers
    ]
    for name, numbers in {"one": range(14), "two": range(10, 24)}.items()
}
# A group's terms, or None to take it out.
TERMS = {
    "nurses": [["nurses"], ["nursse"], ["nurses", "midwives"], ["midwives"], None],
    "teachers": [["teachers"], ["teachres"]],
    "others": [None, ["farmers"], ["school nurses"]],
}
FIRST_WEEK = "2024-W01"
FIRST_ON_NURSES = {"group": "nurses", "position": 0}
CORRECTIONS = {
    "out": {"keep": False},
    "in": {"keep": True, "aspect": "trait", "grades": dict.fromkeys(AXES, -7)},
}


def interrupt(progress):
    raise KeyboardInterrupt


class AnyHistory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.terms = {name: choices[0] for name, choices in TERMS.items()}
        self.settings = {"pattern": "adjective", "retention_days": 1}
        self.replayed, self.forgotten, self.frozen = set(), [], None
        self.corrected = []
        self.release = patch.object(instruments, "RULES_VERSION", 0)
        self.release.start()
        for name, posts in ARCHIVES.items():
            (self.root / name).write_text("\n".join(map(json.dumps, posts)), encoding="utf-8")

    def open(self, name="study"):
        groups = {group: {"terms": terms} for group, terms in self.terms.items() if terms}
        (self.root / name).mkdir(exist_ok=True)
        text = tomlkit.dumps(self.settings | {"groups": groups})
        (self.root / name / "study.toml").write_text(text, encoding="utf-8")
        return StudyFolder.open(self.root / name)

    @initialize()
    def start(self):
        self.replay("one", stopped=False)
        self.correct(0, "out")
        self.correct(9, "in")
        assert len(self.corrected) == 2

    @rule(number=st.integers(0, 23), kind=st.sampled_from(list(CORRECTIONS)))
    def correct(self, number, kind):
        # There may be no such candidate, or nothing to change.
        with suppress(StereometerError):
            study, said = Study(self.open().path), f"{kind} mark{number}z"
            study.correct(f"p{number}", **FIRST_ON_NURSES, reason=said, **CORRECTIONS[kind])
            self.corrected.append(f"p{number}")

    @rule(name=st.sampled_from(list(ARCHIVES)), stopped=st.booleans())
    def replay(self, name, stopped):
        self.replayed.add(name)
        try:
            progress = interrupt if stopped else unwatched
            replay(self.open(), [self.root / name], workers=1, progress=progress)
        except StereometerError as error:
            assert "stereometer rescore" in str(error)
        except KeyboardInterrupt:
            pass

    @rule(
        edit=st.sampled_from([(name, each) for name in TERMS for each in TERMS[name]]),
        rescored=st.sampled_from([True, True, False]),
    )
    def edit_terms(self, edit, rescored):
        self.terms.update([edit])
        if rescored:
            rescore(self.open())

    @rule(
        pattern=st.sampled_from(["adjective", "copula"]),
        aspects=st.sampled_from([["trait"], ["trait", "circumstance"]]),
    )
    def edit_other_settings(self, pattern, aspects):
        self.settings |= {"pattern": pattern, "filter": {"aspects": aspects}}

    @rule(stopped=st.booleans())
    def rescore(self, stopped):
        with suppress(KeyboardInterrupt):
            rescore(self.open(), progress=interrupt if stopped else unwatched, batch_posts=7)

    @rule()
    def upgrade(self):
        instruments.RULES_VERSION += 1

    @rule(number=st.integers(0, 23), by_author=st.booleans())
    def forget(self, number, by_author):
        named = {"post_ids": [], "authors": []}
        named |= {"authors": [f"a{number % 5}"]} if by_author else {"post_ids": [f"p{number}"]}
        self.forgotten.append(named)
        forget(folder := self.open(), **named, now=NOW)
        assert f"mark{number}z" not in repr(
            dump(folder, "posts", "candidates", "corrected", "corrections")
        )

    @rule()
    def expire(self):
        folder = self.open()
        with folder.store.read() as db:
            is_part_way = are_mixed(db)
        before = None if is_part_way else table(folder, "estimates", now=NOW)
        if expire(folder, now=MONDAY + timedelta(days=9)):
            self.frozen = before[before["period"] == FIRST_WEEK]

    def teardown(self):
        try:
            self.check()
        finally:
            self.release.stop()
            shutil.rmtree(self.root)

    def check(self):
        study, archives = self.open(), [self.root / name for name in sorted(self.replayed)]
        rescore(study)
        replay(study, archives, workers=1)

        (self.root / "direct").mkdir()
        shutil.copy(study.path / "pseudonym.key", self.root / "direct")
        direct = self.open("direct")
        replay(direct, archives, workers=1)
        for named in self.forgotten:
            forget(direct, **named, now=NOW)
        log, held = table(study, "corrections", now=NOW), repr(dump(study, "posts"))
        assert list(log["post_id"]) == [id for id in self.corrected if repr(id) in held]
        for each in log.query("status == 'in_force'").itertuples():
            place = {"group": each.group, "position": each.position}
            given = CORRECTIONS[each.reason.split()[0]]
            Study(direct.path).correct(each.post_id, **place, reason="The same", **given)

        for name in ("statements", "estimates", "facets", "funnel"):
            ours, theirs = (table(each, name, now=NOW) for each in (study, direct))
            if self.frozen is not None:
                if name == "estimates":
                    assert_same(ours[ours["period"] == FIRST_WEEK], self.frozen)
                ours, theirs = (each[each["period"] != FIRST_WEEK] for each in (ours, theirs))
            assert_same(ours, theirs)


def assert_same(*frames):
    """Corrections have other numbers in another study, and may be in its frozen week alone."""
    shared = frames[0].columns.intersection(frames[1].columns).drop("correction", errors="ignore")
    pd.testing.assert_frame_equal(*(frame[shared].reset_index(drop=True) for frame in frames))


TestAnyHistory = AnyHistory.TestCase
TestAnyHistory.settings = settings(
    max_examples=4,
    stateful_step_count=10,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
