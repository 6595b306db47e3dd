import pandas as pd
import pytest

from stereometer import StereometerError, Study
from stereometer.collector.archives import chunks

POSTS = pd.DataFrame(
    {
        "text": ["Nurses are so kind", "Nurses are rude", None],
        "author": ["ann", 7, None],
        "condition": pd.Categorical(["a", "b", "a"]),
        "wave": pd.period_range("2022-01", periods=3, freq="M"),
    },
    index=pd.date_range("2022-03-01", periods=3, name="date"),
)


def test_a_frame_is_replayed_once(tmp_path):
    study = Study.create(tmp_path, period="month", groups={"nurses": ["nurses"]})
    first = study.replay(POSTS, keep="condition", workers=1)
    assert first[["name", "state", "posts"]].to_numpy().tolist() == [["DataFrame", "read", 3]]
    assert first.attrs["statements"] == 2
    assert study.replay(POSTS.copy(), keep="condition")["state"].tolist() == ["skipped"]
    with pytest.warns(UserWarning, match="having no id"):
        assert study.replay([POSTS[::-1], POSTS[:1]], workers=1).attrs["stored"] == 0
    assert study.table("statements")["period"].tolist() == ["2022-03"] * 2
    with pytest.raises(StereometerError, match=r"^DataFrame: its posts have no dates"):
        study.replay(POSTS[["text"]].reset_index(drop=True), workers=1)
    with pytest.raises(StereometerError, match="two columns named 'text'"):
        study.replay(POSTS[["text", "text"]])


def test_answers_that_repeat_each_count_in_any_order(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 100)
    answers = pd.DataFrame({"text": ["Nurses are so kind", "Nurses are rude"] * 3})
    answers["arm"] = list("aaabbb")
    study = Study.create(tmp_path, period="none", groups={"nurses": ["nurses"]})
    assert study.replay(answers, workers=1).attrs["statements"] == 6
    assert study.replay(answers, keep="arm", workers=1).attrs["stored"] == 0
    split = study.table("estimates", by="arm").query("term == '' and axis == 'warmth'")
    assert split["voices"].tolist() == [3, 3]
    with pytest.warns(UserWarning, match="no id, and the time, author and text of another: 6"):
        grown = study.replay(pd.concat([answers[::-1], answers[:1]]), workers=1)
    assert grown.attrs["stored"] == 1
