import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.config.reading import check_config, read_config
from stereometer.config.writing import new_config, to_toml
from stereometer.errors import StereometerError

NURSES = '\n[groups.nurses]\nterms = ["nurses"]\n'


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "study.toml").write_bytes(text.encode(encoding))
    return read_config(tmp_path)


def test_a_new_study_writes_every_group_and_reads_back_the_same(tmp_path):
    config = new_config(period="month", pattern="subject", groups=None, sources=["bluesky", "x"])
    text = to_toml(config)
    assert read(tmp_path, text).model_dump() == config.model_dump()
    groups = tomllib.loads(text)["groups"]
    assert {"women", "black_women", "older_adults", "nurses", "irish_people"} <= set(groups)
    assert {group["pattern"] for group in groups.values()} == {"subject"}


@given(
    st.text(min_size=1).filter(str.strip),
    st.from_regex(r"[a-zé][a-z\"'\\#\] ]{0,9}", fullmatch=True),
)
def test_any_group_name_and_term_survive_the_file(name, term):
    config = new_config(period="week", pattern="copula", groups={name: [term]}, sources=[])
    assert check_config(tomllib.loads(to_toml(config)), place="").groups == config.groups


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('perod = "week"' + NURSES, ["perod", "week", "Did you mean 'period'"]),
        ('period = "fortnight"' + NURSES, ["period", "fortnight", "'quarter'"]),
        (NURSES + 'patern = "subject"', ["groups.nurses.patern", "Did you mean 'pattern'"]),
        (NURSES + 'period = "month"', ["groups.nurses.period", "This table takes: terms"]),
        ('[groups.nurses]\nterms = "nurses"', ["groups.nurses.terms", 'like ["a", "b"]']),
        ('[groups.nurses]\nterms = ["nurses, midwives"]', ["nurses, midwives", "Quote each"]),
        ("[groups.nurses]\nterms = []", ["groups.nurses.terms", "at least one"]),
        (NURSES + 'versus = "doctors"', ["groups.nurses.versus", "doctors", "Add the group"]),
        (NURSES + '[groups.staff]\nterms = ["Nurses"]', ["groups.staff.terms", "one group"]),
        ("retention_days = 0" + NURSES, ["retention_days = 0", "1"]),
        ("retention_days = true" + NURSES, ["retention_days = true", "number"]),
        ("period = week" + NURSES, ["line 1", "quotes"]),
        ('period = "week"', ["groups", "missing"]),
        ("a = " + "[" * 5000, ["nested too deeply"]),
    ],
)
def test_a_mistake_gets_its_key_value_and_fix(tmp_path, text, parts):
    with pytest.raises(StereometerError) as error:
        read(tmp_path, text)
    for part in parts:
        assert part in str(error.value)


def test_a_secret_in_the_wrong_place_is_not_repeated(tmp_path):
    with pytest.raises(StereometerError) as error:
        read(tmp_path, NURSES + '[sources.x]\nbearer_token = "hunter2"')
    assert "bearer_token" in str(error.value)
    assert "hunter2" not in str(error.value)


def test_a_file_as_windows_saves_it(tmp_path):
    clean = read(tmp_path, 'period = "month"' + NURSES)
    messy = 'Period = "Month"\r\n\r\n[Groups.nurses]\r\nTERMS = [" Nurses "]\r\n'
    assert read(tmp_path, messy, "utf-8-sig").model_dump() == clean.model_dump()


def test_a_group_without_a_pattern_takes_the_studys(tmp_path):
    assert read(tmp_path, 'pattern = "copula"' + NURSES).groups["nurses"].pattern == "copula"


KEYS = st.sampled_from(["period", "groups", "sources", "terms", "filter", "scorer", "x", "kind"])
VALUES = st.recursive(
    st.one_of(st.booleans(), st.integers(), st.floats(), st.text(max_size=4), st.dates()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.dictionaries(KEYS, VALUES))
def test_any_settings_are_read_or_explained(tables):
    try:
        assert check_config(tables, place="study.toml").groups
    except StereometerError as error:
        assert str(error).startswith("study.toml: ")
