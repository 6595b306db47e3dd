import numpy as np
import pandas as pd
import pytest

import stereometer
from stereometer import StereometerWarning, Study
from stereometer.analysis.yields import expected_voices
from stereometer.jobs import yields

GROUPS = {"nurses": ["nurses"], "pilots": ["pilots"]}
SAID = ["Nurses are kind", "Nurses are legends", "Nurses work hard", "A film about nurses", "Hello"]


@pytest.fixture
def archive(tmp_path):
    posts = [
        {
            "id": n,
            "created_at": f"2021-0{n % 2 + 1}-09",
            "author": f"a{n % 14}",
            "text": SAID[n % 5],
        }
        for n in range(30)
    ]
    pd.DataFrame(posts + posts[:5]).to_csv(tmp_path / "posts.csv", index=False)
    return tmp_path / "posts.csv"


def test_when_every_post_is_read_the_yield_is_the_studys_own(archive, tmp_path):
    found = stereometer.likely_yield(archive, groups=GROUPS).set_index(
        ["group", "period", "pattern"]
    )
    assert (found["low"] == found["high"]).all()
    assert not found.loc["pilots", ["posts", "voices"]].any(axis=None)
    monthly = found.loc["nurses"].loc["month"]
    assert monthly["voices"]["adjective"] < monthly["voices"]["copula"]
    for pattern in ("adjective", "general"):
        study = Study.create(tmp_path / pattern, period="month", pattern=pattern, groups=GROUPS)
        study.replay(archive, workers=1)
        voices = study.table("estimates").query("term == ''").groupby("period")["voices"].first()
        assert monthly["voices"][pattern] == voices.sum() / 2 > 0


def test_it_says_when_it_read_only_the_start(archive, monkeypatch):
    monkeypatch.setattr(yields, "MOST_POSTS", 10)
    monkeypatch.setattr(yields, "_READ_AT_ONCE", 5)
    with pytest.warns(StereometerWarning, match="Only the first 10 posts"):
        assert not stereometer.likely_yield(archive, groups={"pilots": ["pilots"]}).attrs["whole"]


def test_the_interval_covers_the_true_voices():
    random, covered = np.random.default_rng(0), 0
    for _ in range(60):
        posts = pd.DataFrame(
            {"speaker": random.zipf(1.2, 3000), "period": random.integers(5, size=3000)}
        )
        truth = random.random(3000) < 0.1
        voices = len(posts[truth].drop_duplicates()) / 5
        sample = np.where(np.arange(3000) < 200, truth, np.nan)
        found = expected_voices(posts.assign(counted=sample), periods=5, enough=20)
        covered += found["low"] <= voices <= found["high"]
    assert covered >= 54
