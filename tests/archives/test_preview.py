import gzip
import json
from datetime import UTC, datetime

import pandas as pd
import pytest

from stereometer.workspace import Workspace

ROWS = [
    {"wann": "03/04/2021 09:30", "wer": "ann", "inhalt": "Nurses are so kind to us", "ort": "Ulm"},
    {"wann": "05/04/2021 18:00", "wer": "bob", "inhalt": "Our train was late again", "ort": "Hof"},
]
MAPPING = {"text": "inhalt", "created_at": "wann", "author": "wer"}


def preview(path, **reading):
    return Workspace(path.parent).preview(path.name, reading)


@pytest.fixture(params=["csv", "xlsx", "parquet", "jsonl.gz"])
def strange(request, tmp_path):
    path, frame = tmp_path / f"posts.{request.param}", pd.DataFrame(ROWS)
    {
        "csv": lambda: frame.to_csv(path, sep=";", index=False),
        "xlsx": lambda: frame.to_excel(path, index=False),
        "parquet": lambda: frame.to_parquet(path),
        "jsonl.gz": lambda: frame.to_json(path, orient="records", lines=True),
    }[request.param]()
    return path


def test_a_file_that_cannot_be_read_still_shows_its_records_and_can_be_mended(strange):
    first = preview(strange)
    assert (first.records, first.posts) == (ROWS, [])
    assert "its shape is not known" in first.problem
    assert first.suggested.items() >= {("text", "inhalt"), ("created_at", "wann")}
    assert "the day or the month first" in preview(strange, mapping=MAPPING).problem

    options = {"date_order": "dmy", "zone": "Europe/Berlin", "keep": "ort"}
    mended = preview(strange, mapping=MAPPING, **options)
    assert (mended.problem, mended.read, mended.keepable) == (None, 2, ["wann", "ort"])
    assert mended.posts[0]["created_at"] == datetime(2021, 4, 3, 7, 30, tzinfo=UTC)
    assert mended.posts[0]["attributes"] == {"ort": "Ulm"}


def test_dates_may_be_missing_or_ignored(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,date\nNurses are kind,Tuesday-ish\n")
    assert "can't be read" in preview(path).problem
    assert preview(path, dated=False).posts[0]["created_at"] is None
    path.write_text("text\nNurses are kind\n")
    assert (preview(path).problem, preview(path).dated) == (None, False)
    assert preview(path, date="2020-02-02").dated


def test_a_table_with_no_header_has_numbered_columns(tmp_path):
    (path := tmp_path / "a.csv").write_text("2021-01-01,Nurses are so kind to us\n" * 3)
    first = preview(path)
    assert list(first.records[0]) == ["1", "2"]
    assert preview(path, mapping=first.suggested).read == 3


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0\0", b"\x1f\x8b\x08", b"text\n"])
def test_a_file_with_no_posts_has_a_problem(tmp_path, content):
    (path := tmp_path / "a").write_bytes(content)
    assert preview(path).problem


def test_only_the_start_is_read(tmp_path):
    line = json.dumps({"id": "1", "body": "Hello " * 50, "created_utc": 1.6e9, "score": 3}) + "\n"
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(line.encode() * 50_000, 1))
    found = preview(path)
    assert (found.format, found.columns, "score" in found.keepable) == ("reddit", {}, True)
    assert 0 < found.read < 5_000
