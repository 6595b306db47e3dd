"""Means adjusted by the coded sample: what they aim at, and what must not enter them."""

import io
import runpy
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stereometer import StereometerWarning, Study
from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder
from stereometer.records import Batch, Candidate, Finding, Instrument, MeasuredPost, Post, Score
from stereometer.storage import instruments, meta, posts

MONDAY = datetime(2024, 1, 1, tzinfo=UTC)
PARTS = {"stances": "asserted", "aspects": "trait", "pattern": "adjective", "terms": "pilots"}
SCORES = np.random.default_rng(0).uniform(-0.4, 0.4, 400).round(2)


def said(n, *, author=None, number=None, week=None):
    """Sentences below 100 are kept, those below 200 dropped, and the rest never candidates."""
    text = f"Pilots are number {n}" if n < 200 else f"I met pilots at gate {n}"
    moment = MONDAY + timedelta(weeks=n % 2 if week is None else week, minutes=n)
    post = Post("archive", f"p{number or n}", moment, text, author or f"a{n}")
    found = Candidate("pilots", "pilots", text, "m", "asserted", n < 100, "x" * (n >= 100), 0.9)
    score = Score((SCORES[n], 0.0), "trait") if n < 100 else None
    return MeasuredPost(post, ("pilots",), (Finding(found, score, n < 100),) * (n < 200), None)


def add(study, measured):
    with StudyFolder.open(study.path).store.write() as db:
        posts.add(db, Batch(measured, [], {"pilots": "first"}))


@pytest.fixture
def study(tmp_path):
    config = new_config(
        period="week", pattern="adjective", groups={"pilots": ["pilots"]}, sources=()
    )
    folder = StudyFolder.create(tmp_path / "study", config)
    with folder.store.write() as db:
        meta.put(db, "period", "week")
        instruments.register(db, [Instrument("first", "pilots", PARTS)])
    return Study(folder.path)


def truth(n):
    """A tenth of the kept are no statements, and a tenth are circumstances. Some were missed."""
    if n < 80:
        return SCORES[n] + 0.3, "trait"
    if n < 90:
        return 0.0, "circumstance"
    return (-0.8, "trait") if 100 <= n < 120 or 200 <= n < 210 else None


def code(study, judge=truth, **options):
    sheet = study.path.with_name(f"sheet{len(study.samples())}.csv")
    study.draw_sample(sheet, **options)
    rows = pd.read_csv(sheet)
    verdicts = [judge(int(sentence.split()[-1])) for sentence in rows["sentence"]]
    answers = [
        ("yes", round(10 * each[0], 1), 0, each[1]) if each else ("no", "", "", "")
        for each in verdicts
    ]
    rows[["keep", "warmth", "competence", "aspect"]] = pd.DataFrame(answers)
    rows.to_csv(sheet, index=False)
    with pytest.warns(StereometerWarning):
        study.read_coding(sheet)


def warmth(study, **options):
    return study.adjusted_means(**options).query("axis == 'warmth'").set_index("among")


def test_coding_everything_gives_the_coders_own_mean(study, cli):
    add(study, [said(n) for n in range(300)])
    assert study.adjusted_means().empty
    code(study, size=400)
    found, kept = warmth(study), SCORES[:80] + 0.3
    assert found.loc["kept", "mean"] == pytest.approx(kept.mean())
    assert found.loc["mentions", "mean"] == pytest.approx((kept.sum() - 0.8 * 30) / 110)
    assert list(found["instrument_mean"]) == pytest.approx([SCORES[:100].mean()] * 2)
    assert found[["voices", "coded", "confirmed"]].to_numpy().tolist() == [
        [100, 100, 80],
        [100, 300, 110],
    ]
    weekly = warmth(study, by="period").loc["kept"]
    assert list(weekly["mean"]) == pytest.approx([kept[::2].mean(), kept[1::2].mean()])
    assert warmth(study, start="2024-W02").loc["kept", "mean"] == pytest.approx(kept[1::2].mean())
    printed = pd.read_csv(io.StringIO(cli("validate", "adjust", "--study", study.path).stdout))
    pd.testing.assert_frame_equal(printed, study.adjusted_means())


def test_each_stratum_weighs_as_its_size_does(study):
    add(study, [said(n) for n in range(400)])
    code(study, lambda n: (0.5 if n < 100 else -0.5 * (n < 200), "trait"), size=80)
    found = warmth(study)
    assert list(found["mean"]) == pytest.approx([0.5, (50 - 50 + 0) / 400], abs=0.01)
    assert (found["low"] < found["mean"]).all()
    assert (found["mean"] < found["high"]).all()


def test_a_prolific_author_is_one_voice_and_corrections_play_no_part(study):
    add(study, [said(n, author="loud" if n < 40 else None) for n in range(80)])
    code(study, lambda n: (-1 if n < 40 else 0.5, "trait"), size=80)
    before = study.adjusted_means()
    assert before.loc[0, "mean"] == pytest.approx((-1 + 40 * 0.5) / 41)
    study.correct("p50", keep=False, reason="It surprised me")
    study.correct("p51", grades={"warmth": 10}, reason="So did this")
    pd.testing.assert_frame_equal(study.adjusted_means(), before)


def test_copies_of_a_missed_sentence_are_one_voice(study):
    copies = [said(100, author=f"c{n}", number=1000 + n) for n in range(50)]
    add(study, [*map(said, range(20)), *copies])
    code(study, lambda n: (0.5 if n < 100 else -1, "trait"), size=40)
    assert warmth(study).loc["mentions", "mean"] == pytest.approx((20 * 0.5 - 1) / 21)


def test_too_little_coding_gives_no_mean_and_later_posts_are_left_out(study):
    add(study, [said(n) for n in range(60)])
    code(study, size=14)
    before = study.adjusted_means()
    assert before["mean"].notna().all()
    assert study.adjusted_means(by="period")["mean"].isna().all()
    add(study, [said(n, week=5) for n in range(60, 80)])
    with pytest.warns(StereometerWarning, match=r"leave out posts in 1 period \(2024-W06\)"):
        pd.testing.assert_frame_equal(study.adjusted_means(), before)
    assert len(study.adjusted_means(end="2024-W02")) == len(before)


def test_a_yes_with_no_grades_is_not_taken_for_a_no(study, tmp_path):
    add(study, [said(n) for n in range(200)])
    study.draw_sample(sheet := tmp_path / "s.csv", size=200)
    rows = pd.read_csv(sheet)
    kept = rows["sentence"].str.split().str[-1].astype(int) < 100
    rows.assign(keep="yes", warmth=np.where(kept, "5", "")).to_csv(sheet, index=False)
    with pytest.warns(StereometerWarning):
        study.read_coding(sheet)
    assert list(study.adjusted_means()["mean"].notna()) == [True, False, False, False]


def test_the_supplement_has_them(tmp_path):
    study = Study.create(tmp_path / "study", groups={"pilots": ["pilots"]})
    texts = [f"Pilots are {'kind' if n % 2 else 'rude'}, reason number {n}" for n in range(24)]
    study.replay(pd.DataFrame({"text": texts}), date="2024-01-01", workers=1)
    code(study, lambda n: (0.5, "trait"))
    with zipfile.ZipFile(study.cite()) as bundle:
        assert pd.read_csv(bundle.open("tables/adjusted.csv")).loc[0, "mean"] == pytest.approx(0.5)
        assert "adjusted,among," in bundle.read("codebook.csv").decode()


def test_intervals_hold_the_truth_where_the_instruments_own_do_not():
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/adjusted_coverage.py"))
    found = script["measure"](script["World"](authors=2000, blind_spot=3, prolific=0.2), runs=60)
    assert (found["covered"] >= 0.9).all()
    assert (found["bias"].abs() < 0.03).all()
    assert (found["instrument_covered"] == 0).all()
