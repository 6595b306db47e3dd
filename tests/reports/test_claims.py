"""A page says and draws no more than the data shows."""

import io
import re
from dataclasses import replace
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest

from stereometer.jobs.publish.exports import table
from stereometer.jobs.publish.reports import report
from stereometer.reports.charts.maps import theme_colours
from stereometer.reports.charts.style import FAINT
from stereometer.reports.quotes import choose_quotes
from stereometer.reports.results import GroupResult
from stereometer.reports.spans import in_words
from tests.reports.talk import Said, study_of, text_of
from tests.studies import NOW, edit_settings


def voices(group, warmth, *, week=0, spread=0.3, number=100, competence=0.5, **fields):
    """Their mean is exactly `warmth`."""
    return [
        Said(group, week, f"a{n}", "kind", warmth + offset, competence, group, **fields)
        for n, offset in enumerate(np.linspace(-spread, spread, number).tolist())
    ]


def page_of(path, said, **options):
    folder = study_of(path, said, **{each.group: [each.group] for each in said})
    return folder, report(folder, now=NOW, **options)[0]


def map_data(page):
    link = re.search(r'href="data:[^,]*,([^"]*)" download="[^"]*-map.csv', page.read_text("utf-8"))
    return pd.read_csv(io.StringIO(unquote(link[1])), index_col="name")


@pytest.mark.parametrize(
    ("second", "headline", "rank"),
    [
        (0.2, "Nurses were described most warmly, and Lawyers least", "warmest"),
        (0.48, "Nurses were described more warmly than Lawyers", "among the warmest"),
    ],
)
def test_a_group_is_the_warmest_only_if_it_is_clearly_so(tmp_path, second, headline, rank):
    said = voices("nurses", 0.5) + voices("farmers", second) + voices("lawyers", -0.5)
    text = text_of(page_of(tmp_path, said)[1])
    assert headline in text
    assert f"Nurses (+0.50) were described as {rank}, and Lawyers (−0.50) as coldest." in text


def test_the_maps_text_gives_a_quadrant_only_where_the_intervals_do(tmp_path):
    page = page_of(tmp_path, voices("nurses", 0.5) + voices("men", -0.01))[1].read_text("utf-8")
    assert "Not clearly in a quadrant: Men (−0.01, +0.50)." in page
    assert "Warm and competent: Nurses (+0.50, +0.50)." in page


def test_a_drift_is_drawn_from_its_baseline_and_says_since_when(tmp_path):
    means = [0.3] * 12 + [0.3 - 0.02 * step for step in range(1, 9)]
    said = [each for week, mean in enumerate(means) for each in voices("nurses", mean, week=week)]
    folder = study_of(tmp_path, said, nurses=["nurses"])
    [alert] = table(folder, "alerts", now=NOW).to_dict("records")
    assert alert["since"] < alert["period"]
    page = report(folder, period=alert["period"], now=NOW)[0]
    assert f"(its mean since {in_words(alert['since'])})" in text_of(page)
    assert map_data(page).loc["Nurses", "warmth_before"] == pytest.approx(0.3, abs=0.01)


def test_a_split_is_not_drawn_as_a_movement(tmp_path):
    said = [each for week in range(8) for each in voices("nurses", 0.1, week=week, spread=0.2)]
    page = page_of(tmp_path, said + voices("nurses", 0.1, week=8, spread=0.9))[1]
    assert "voices moved apart on warmth" in text_of(page)
    assert map_data(page)["warmth_before"].isna().all()


def test_calm_is_claimed_only_for_the_groups_tested(tmp_path):
    said = [each for week in range(6) for each in voices("nurses", 0.1, week=week)]
    text = text_of(page_of(tmp_path, said + voices("farmers", 0.1, week=5, number=3))[1])
    assert "Nothing beyond ordinary variation, where a test was possible." in text


def test_themes_shown_together_have_different_colours():
    statuses = {1: "steady", 2: "steady", 3: "gone", 7: "new"}
    colours = theme_colours([{"theme": n, "status": status} for n, status in statuses.items()])
    assert len(set(colours.values())) == 4
    assert colours[3] == FAINT
    assert colours[2] == theme_colours([{"theme": 2, "status": "steady"}])[2]


def test_a_long_quotation_keeps_what_was_said_of_the_group():
    sentence = f"{'and so on, ' * 40}nurses are kind{', and so on' * 40}"
    row = {"term": "nurses", "sentence": sentence, "stance": "asserted", "counted": True}
    rows = pd.DataFrame([row | {"warmth": 0.5, "competence": 0.0}])
    [quote] = choose_quotes(GroupResult("nurses"), rows).counted
    assert re.fullmatch("….{100}nurses are kind.{185}…", quote["sentence"])


def test_terms_and_a_comparison_group_come_with_their_differences(tmp_path):
    said = voices("nurses", 0.5) + voices("doctors", -0.1)
    said += [replace(each, term="midwives", author=f"m{each.author}") for each in said[:100:2]]
    said[200:] = [replace(each, warmth=each.warmth - 0.3) for each in said[200:]]
    folder = study_of(tmp_path, said, nurses=["nurses", "midwives"], doctors=["doctors"])
    folder = edit_settings(folder, "[groups.nurses]", '[groups.nurses]\nversus = "doctors"')
    text = text_of(report(folder, now=NOW)[0])
    assert "“midwives” less “nurses” −0.30 −0.36 to −0.24" in text
    assert "Nurses less Doctors +0.50 +0.45 to +0.55" in text
    assert "The shaded row is another group’s own mean." in text
    assert "vs Doctors" not in text


def test_a_clear_but_tiny_gap_is_not_the_headline(tmp_path):
    said = voices("a", 0.13, spread=0.05) + voices("b", 0.1, spread=0.05)
    text = text_of(page_of(tmp_path, said, compare=("a", "b"))[1])
    assert "Little difference between A and B" in text
    assert "That is too small to matter." in text
