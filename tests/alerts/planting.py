"""Invented statements with chosen scores, as frames or in a real study."""

from datetime import timedelta

import numpy as np
import pandas as pd

from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.fingerprints import fingerprint
from stereometer.records import Batch, Candidate, Finding, Instrument, MeasuredPost, Post, Score
from stereometer.storage import instruments, meta, posts
from tests.studies import MONDAY

PASTED = (
    "Nurses are lazy and selfish, and everybody in this town has known it since the spring strike"
)
WORDS = {"cruel": -0.7, "rude": -0.4, "quiet": 0.0, "polite": 0.3, "kind": 0.6}
USUAL = [0.02, 0.08, 0.3, 0.35, 0.25]
HOSTILE = [0.45, 0.3, 0.15, 0.05, 0.05]


def frame(**columns):
    """Statements; a `text` column becomes their posts' fingerprints."""
    rows = pd.DataFrame(columns)
    defaults = {
        "period": "2024-W01",
        "source": "s",
        "instrument": "i",
        "group": "nurses",
        "term": "nurses",
        "post_id": [f"{number:06}" for number in range(len(rows))],
        "created_at": MONDAY,
        "author": None,
        "stance": "asserted",
        "warmth": 0.0,
        "competence": 0.0,
        "fingerprint": [fingerprint(text) for text in rows.get("text", [""] * len(rows))],
    }
    return rows.assign(**{name: value for name, value in defaults.items() if name not in columns})


def new_study(path, group="nurses"):
    groups = {group: ["nurses", "midwives"]}
    config = new_config(period="week", pattern="adjective", groups=groups, sources=["bluesky"])
    folder = StudyFolder.create(path, config)
    parts = {"terms": "nurses, midwives", "pattern": "adjective", "stances": "asserted"}
    with folder.store.write() as db:
        meta.put(db, "period", "week")
        instruments.register(db, [Instrument("first", group, parts)])
    return folder


def said(week, author, word, *, text=None, source="bluesky", term="nurses", noise=0.0):
    """A post of that week, counted from 0, with the statement and score that it holds."""
    text = text or f"{term} are {word}"
    post = Post(source, f"{week}-{author}-{word}", MONDAY + timedelta(weeks=week), text, author)
    return post, term, word, WORDS[word] + noise


def weeks(numbers, shares=USUAL, *, voices=60, authors="regular", **fields):
    found = []
    for week in numbers:
        random = np.random.default_rng(week)
        for number, word in enumerate(random.choice(list(WORDS), voices, p=shares).tolist()):
            author = f"{authors}{number}"
            found.append(said(week, author, word, noise=random.normal(0, 0.03), **fields))
    return found


def plant(folder, items, instrument="first"):
    [group] = folder.config.groups
    measured = []
    for post, term, word, warmth in items:
        candidate = Candidate(
            group, term, post.text, f"These people are {word}", "asserted", True, "", confidence=0.9
        )
        finding = Finding(candidate, Score((warmth, 0.2), "trait"), counted=True)
        measured.append(MeasuredPost(post, (group,), (finding,), fingerprint(post.text)))
    with folder.store.write() as db:
        posts.add(db, Batch(measured, [], {group: instrument}))


def after_week(week, **later):
    """A moment when that week has just closed."""
    return MONDAY + timedelta(weeks=week + 1, **later)
