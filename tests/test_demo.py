"""The whole job, as `make demo` does it."""

import io

import pandas as pd
import pytest

from stereometer import Study

LAST_WEEK = "2025-W27"


@pytest.fixture(scope="module")
def demo(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "demo"
    assert cli("demo", folder).stdout.strip() == str(folder / "reports" / "index.html")
    return folder


def test_the_planted_shift_and_campaign_are_found_and_nothing_else(demo):
    alerts = Study(demo).table("alerts")
    assert set(zip(alerts["period"], alerts["group"], alerts["kind"], strict=True)) == {
        (LAST_WEEK, "teachers", "shift"),
        (LAST_WEEK, "older_adults", "campaign"),
    }
    assert alerts.loc[alerts["axis"] == "warmth", "change"].item() < -0.3


def test_the_pages_say_that_the_posts_are_generated(demo):
    pages = list((demo / "reports").glob("*.html"))
    assert {"index.html", f"{LAST_WEEK}.html"} <= {page.name for page in pages}
    banner = '<p class="banner"><strong>Demo.</strong> The posts behind this page are generated.'
    assert [page.name for page in pages if banner not in page.read_text("utf-8")] == []


def test_exports_have_the_promised_columns(cli, demo):
    promised = {
        "statements": "post_id created_at source instrument group term masked stance aspect "
        "counted warmth competence",
        "estimates": "period source instrument group term axis mean low high voices statements",
        "clusters": "period source instrument group term cluster size warmth competence words",
        "alerts": "period source instrument group kind axis change",
        "mac": "corpus period group word mac",
    }
    for name, columns in promised.items():
        table = pd.read_csv(io.StringIO(cli("export", name, "--study", demo).stdout))
        assert set(columns.split()) <= set(table.columns)
        assert len(table) or name == "mac"


def test_no_account_is_named_in_the_study(demo):
    assert b"generated-account" in (demo / "generated-posts.jsonl").read_bytes()
    for path in [demo / "study.duckdb", *(demo / "reports").glob("*.html")]:
        assert b"generated-account" not in path.read_bytes()
