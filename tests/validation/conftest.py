import csv
import random
from datetime import UTC, datetime, timedelta

import pytest

from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder
from stereometer.records import (
    Batch,
    Candidate,
    Finding,
    Instrument,
    MeasuredPost,
    Post,
    Score,
)
from stereometer.storage import instruments, meta, posts

GROUPS = {"pilots": ["pilots"], "chefs": ["chefs"]}


@pytest.fixture
def make_study(tmp_path):
    """A study that holds these (group, sentence, stance, score) rows, each in its own post.

    A row with no score is not a statement, and one with no stance is not even a candidate.
    """

    def make(rows, name="study", stances="asserted"):
        config = new_config(period="week", pattern="adjective", groups=GROUPS, sources=())
        folder = StudyFolder.create(tmp_path / name, config)
        ids = {group: f"first-{group}" for group in GROUPS}
        parts = {"stances": stances, "aspects": "trait, appearance", "pattern": "adjective"}
        measured = []
        for number, (group, sentence, stance, score) in rows:
            moment = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
            post = Post("archive", f"p{number}", moment, f"Before.\n{sentence}\nAfter.", None)
            reason = "some_members" if score is None else stance.removeprefix("asserted")
            found = Candidate(group, group, sentence, "masked", stance, bool(score), reason, 0.9)
            finding = Finding(found, score, counted=not reason)
            measured.append(MeasuredPost(post, (group,), (finding,) if stance else (), None))
        with folder.store.write() as db:
            meta.put(db, "period", "week")
            made = [Instrument(id, group, parts | {"terms": group}) for group, id in ids.items()]
            instruments.register(db, made)
            posts.add(db, Batch(measured, [], ids))
        return folder

    return make


@pytest.fixture(scope="session")
def sentences():
    """200 kept and 1,000 dropped, a quarter of each on chefs. Sentence N ends in its number."""
    rng = random.Random(1)
    rows = []
    for number in range(1200):
        group = "chefs" if number % 4 == 0 else "pilots"
        score = Score((rng.uniform(-1, 1), rng.uniform(-1, 1)), "trait") if number < 400 else None
        stance = "reported" if 200 <= number < 400 else "asserted"
        rows.append((number, (group, f"{group} are number {number}", stance, score)))
    return rows


@pytest.fixture
def folder(make_study, sentences):
    return make_study(sentences)


@pytest.fixture
def mixed(make_study, sentences):
    """The same, and 800 mentions that never became candidates."""
    others = [(n, ("pilots", f"I met pilots at gate {n}", "", None)) for n in range(1200, 2000)]
    return make_study([*sentences, *others], "mixed")


@pytest.fixture(scope="session")
def read_rows():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    return read


@pytest.fixture(scope="session")
def write_rows():
    def write(path, rows):
        with path.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return path

    return write
