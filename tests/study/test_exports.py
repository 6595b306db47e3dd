import csv
import io
import json
from datetime import UTC, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.errors import UsageError
from stereometer.reports.exports import write_csv, write_table

FRAME = pd.DataFrame(
    {
        "text": ["=1+1", None],
        "mean": [-0.1234567890123456, None],
        "counted": [True, False],
        "at": [datetime(2024, 1, 1, tzinfo=UTC), None],
    }
)


def as_csv(frame):
    stream = io.StringIO()
    write_csv(frame, stream)
    return list(csv.reader(io.StringIO(stream.getvalue(), newline="")))


def test_only_text_is_guarded_and_numbers_are_unrounded():
    assert as_csv(FRAME)[1:] == [
        ["'=1+1", "-0.1234567890123456", "true", "2024-01-01T00:00:00Z"],
        ["", "", "false", ""],
    ]


@given(st.text(st.sampled_from([*'=+-@ \t\r\n",a1'])))
def test_no_cell_can_run_and_no_row_splits(text):
    _, row = as_csv(pd.DataFrame({"text": [text], "n": [1]}))
    assert not row[0].lstrip().startswith(("=", "+", "-", "@"))
    assert row[1] == "1"


def test_jsonl_and_parquet_keep_text_as_it_is(tmp_path):
    write_table(FRAME, tmp_path / "a.JSONL")
    rows = [json.loads(line) for line in (tmp_path / "a.JSONL").read_text().splitlines()]
    assert rows[0]["text"] == "=1+1"
    assert rows[0]["mean"] == -0.1234567890123456
    assert rows[1] == {"text": None, "mean": None, "counted": False, "at": None}
    write_table(FRAME, tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "a.parquet"), FRAME)


def test_an_unknown_suffix_names_the_choices(tmp_path):
    with pytest.raises(UsageError, match=r"\.parquet"):
        write_table(FRAME, tmp_path / "a.xls")
