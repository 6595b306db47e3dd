"""Invented statements with chosen scores, put straight into a study."""

import html
import re
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import pandas as pd

from stereometer.periods import Period
from stereometer.pipeline.fingerprints import fingerprint
from stereometer.records import Batch, Candidate, Finding, Instrument, MeasuredPost, Post, Score
from stereometer.reports.charts import Caption
from stereometer.reports.charts.trends import Timeline, trend
from stereometer.storage import instruments, meta, posts
from tests.studies import MONDAY, new_folder

WORDS = {"cruel": (-0.7, -0.1), "clever": (0.0, 0.7), "kind": (0.7, 0.1)}
USUAL, HOSTILE = (0.0, 0.4, 0.6), (0.6, 0.2, 0.2)
PARTS = {"parser": "p", "rules": "1", "scorer": "planted", "stances": "asserted"}


@dataclass(frozen=True)
class Said:
    group: str
    week: int
    author: str | None
    word: str
    warmth: float
    competence: float
    term: str
    day: int = 0
    ending: str = ""
    stance: str = "asserted"
    aspect: str = "trait"
    source: str = "archive"

    @property
    def counted(self):
        return self.stance == "asserted" and self.aspect != "circumstance"


def week_of(group, week, voices, shares=USUAL, *, terms=None, seed=0, **fields):
    """The same authors post every week, the first of them three times."""
    random = np.random.default_rng([seed, week, voices])
    said = []
    for author in [0, 0, *range(voices)]:
        word = str(random.choice(list(WORDS), p=shares))
        warmth, competence = random.normal(WORDS[word], 0.06).clip(-1, 1).tolist()
        term = (terms or [group])[author % len(terms or [group])]
        values = {"author": f"author{author}", "word": word, "day": author % 7} | fields
        said.append(Said(group, week, warmth=warmth, competence=competence, term=term, **values))
    return said


def study_of(path, said, **groups):
    folder = new_folder(path, **groups)
    shared = PARTS | {"aspects": "appearance, trait", "pattern": "adjective"}
    with folder.store.write() as db:
        meta.put(db, "period", "week")
        instruments.register(
            db, [Instrument(f"i-{g}", g, shared | {"terms": ", ".join(groups[g])}) for g in groups]
        )
    plant(folder, said)
    return folder


def plant(folder, said, prefix="p"):
    measured = []
    for number, each in enumerate(said):
        text, masked = (f"{s} are {each.word}{each.ending}" for s in (each.term, "these people"))
        moment = MONDAY + timedelta(weeks=each.week, days=each.day)
        post = Post(each.source, f"{prefix}{number}", moment, text, each.author)
        reason = each.stance.removeprefix("asserted")
        candidate = Candidate(each.group, each.term, text, masked, each.stance, True, reason, 0.9)
        finding = Finding(
            candidate, Score((each.warmth, each.competence), each.aspect), each.counted
        )
        measured.append(MeasuredPost(post, (each.group,), (finding,), fingerprint(text)))
    with folder.store.write() as db:
        posts.add(db, Batch(measured, [], {group: f"i-{group}" for group in folder.config.groups}))


def trend_of(first, length, title="Nurses"):
    """The chart of a steady group, over so many periods from the `first`."""
    periods = [Period.parse(first).shifted(step) for step in range(length)]
    series = pd.DataFrame({"period": [each.id for each in periods], "instrument": "i", "voices": 9})
    for axis, mean in {"warmth": 0.25, "competence": -0.15}.items():
        series[[axis, f"{axis}_low", f"{axis}_high"]] = mean, mean - 0.1, mean + 0.1
    timeline = Timeline(periods, frozenset(), [], (-0.5, 0.5))
    return trend(series, [], timeline, Caption("trend", title, first, "Source: archive"))


def text_of(path):
    """A page's words, without its markup."""
    page = re.sub(r"<(style|script)>.*?</\1>", "", path.read_text("utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
