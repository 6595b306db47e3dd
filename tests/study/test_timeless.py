import re
import zipfile

import pandas as pd
import pytest

from stereometer import StereometerError, Study
from tests.reports.talk import text_of

TRAITS = {"Nurses": ["kind", "caring", "smart"], "Lawyers": ["rude", "greedy", "cruel"]}
GROUPS = {"nurses": ["nurses"], "lawyers": ["lawyers"], "chefs": ["chefs"]}
TIME = re.compile(
    r"\b(1000|1700|900[01]|January|December|nones|dated|Trends|still open|--from|by none)\b"
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    texts = [f"{who} are {trait}" for who, traits in TRAITS.items() for trait in traits] * 22
    # How long each answer took, which is no date.
    answers = pd.DataFrame({"text": texts, "respondent": range(len(texts)), "time": "12 s"})
    study = Study.create(tmp_path_factory.mktemp("timeless"), period="none", groups=GROUPS)
    for stored in (len(texts), 0):
        result = study.replay(answers, workers=1)
        assert (result.attrs["stored"], result.attrs["clean"]) == (stored, True)
    return study


def test_there_is_one_period_and_no_date(study, cli):
    estimates = study.table("estimates")
    assert set(zip(estimates["period"], estimates["voices"], strict=True)) == {("all", 66)}
    assert study.table("statements")["created_at"].isna().all()
    assert study.table("inputs")[["first", "last"]].isna().all(axis=None)
    assert study.table("shift_tests").empty
    assert "has no alerts" in study.alerts().summary()
    assert "archive: 132 posts\n" in cli("status", "--study", study.path).stdout


def test_it_can_be_split_and_narrowed(study):
    assert study.table("statements", private=True)["created_at"].isna().all()
    for options in ({"by": "source"}, {"where": "source=archive"}):
        html = study.report(**options)[0].read_text("utf-8")
        text = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", html)
        assert "66" in text
        assert not TIME.findall(text)


def test_no_page_speaks_of_time(study):
    pages = [*study.report(), *study.report(compare=["nurses", "lawyers"])]
    assert [page.name for page in pages[:2]] == ["all.html", "index.html"]
    for page in pages:
        html = page.read_text("utf-8")
        text = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", html)
        assert "Nurses were described" in text
        assert not TIME.findall(text), page.name


def test_nor_does_a_brief(study):
    for options in ({}, {"compare": ["nurses", "lawyers"]}):
        text = text_of(study.report(brief=True, **options)[0])
        assert "Nurses were described" in text
        assert not TIME.findall(text) and not re.findall("shift|chang", text)


def test_the_supplement_has_no_date(study):
    with zipfile.ZipFile(study.cite()) as supplement:
        names = [name for name in supplement.namelist() if not name.endswith(".png")]
        text = " ".join([*names, *(supplement.read(name).decode() for name in names)])
    assert "without regard to time" in text
    assert not re.findall(r"(?:1000|1700|900[01])-\d\d-|January 1000", text)


@pytest.mark.parametrize(
    "call",
    [
        lambda s: s.report(start=2020),
        lambda s: s.report(period="2020-01"),
        lambda s: s.report(compare=["nurses@2020", "nurses@2021"]),
        lambda s: s.run(once=True),
        lambda s: s.backfill("2020-01-01", "2020-01-02"),
        lambda s: s.replay("a.csv", date="2020-01-01"),
        lambda s: s.train_history(),
        lambda s: Study.create(s.path / "live", period="none", sources=["bluesky"]),
    ],
)
def test_what_needs_time_is_refused(study, call):
    with pytest.raises(StereometerError, match="needs dates"):
        call(study)


def test_retention_is_refused(tmp_path):
    settings = 'period = "none"\nretention_days = 9\n[groups.nurses]\nterms = ["nurses"]'
    (tmp_path / "study.toml").write_text(settings)
    with pytest.raises(StereometerError, match="retention_days: This needs dates"):
        Study(tmp_path)
