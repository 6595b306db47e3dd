"""What holds for every chart, whichever page it is on."""

import io
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from stereometer.jobs.publish.reports import report
from stereometer.reports import figures
from stereometer.reports.charts import Caption
from stereometer.reports.charts.maps import theme_map
from tests.reports.talk import study_of, text_of, trend_of, week_of
from tests.studies import NOW


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_reports_drawn_at_once_are_the_same_as_one_drawn_alone(folder, tmp_path, monkeypatch):
    def write(name):
        return report(folder, output=tmp_path / f"{name}.html", now=NOW)[0].read_bytes()

    def draw_together(*plans, **options):
        # Taking turns at the database would otherwise keep the threads apart.
        start.wait(timeout=120)
        return draw(*plans, **options)

    alone, usual = write("alone"), sys.getswitchinterval()
    start, draw = Barrier(3, action=monkeypatch.undo), figures.draw
    monkeypatch.setattr(figures, "draw", draw_together)
    # So that the threads take turns within each chart.
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(3) as pool:
            together = list(pool.map(write, "abc"))
    finally:
        sys.setswitchinterval(usual)
    assert [page == alone for page in together] == [True] * 3


def test_a_notebooks_matplotlib_settings_change_nothing(folder, tmp_path):
    plain = report(folder, output=tmp_path / "plain.html", now=NOW)[0].read_bytes()
    picture = trend_of("2024-W01", 9).png()
    odd = {"lines.marker": "x", "markers.fillstyle": "left", "text.usetex": True, "font.size": 30}
    odd |= {"path.sketch": (1, 100, 2), "figure.autolayout": True, "lines.scale_dashes": False}
    with matplotlib.style.context(["dark_background", "ggplot", odd]):
        assert report(folder, output=tmp_path / "odd.html", now=NOW)[0].read_bytes() == plain
        assert trend_of("2024-W01", 9).png() == picture


@pytest.mark.parametrize(
    ("first", "length", "labels"),
    [
        ("2024-12-30", 4, "30 Dec, 2024, 31 Dec, 1 Jan, 2025, 2 Jan"),
        ("2024-W01", 9, "1 Jan, 2024, 15 Jan, 29 Jan, 12 Feb, 26 Feb"),
        ("2025-W02", 26, "Feb, 2025, Mar, Apr, May, Jun, Jul"),
        ("2024-02", 18, "Apr, 2024, Jul, Oct, Jan, 2025, Apr, Jul"),
        ("2024-Q3", 3, "Jul, 2024, Oct, Jan, 2025"),
        ("2003", 20, "2005, 2010, 2015, 2020"),
    ],
)
def test_a_trend_is_marked_with_dates_and_its_latest_values(first, length, labels):
    shown = texts(trend_of(first, length).linked_svg(str))
    assert f"competence, {labels}, −0.4," in ", ".join(shown)
    assert shown[-2:] == ["+0.25", "−0.15"]


@pytest.mark.parametrize(("source", "marks"), [("generated", 3), ("archive", 0)])
def test_every_figure_of_generated_posts_is_marked(tmp_path, source, marks):
    said = week_of("a", 0, 12, source=source) + week_of("a", 1, 12, source=source)
    page = report(study_of(tmp_path, said, a=["a"]), now=NOW)[0]
    assert page.read_text("utf-8").count("<figure") == 3
    assert text_of(page).count("Demo: generated posts") == marks


def test_a_figure_gives_the_dates_of_its_own_data(folder):
    page = report(folder, compare=("nurses@2024-W01", "nurses@2024-W07"), now=NOW)[0]
    assert "Nurses (2024-W01): themes 1–7 January 2024 · Source: archive" in text_of(page)


def test_a_long_title_is_wrapped_and_cut():
    lines = [text for text in texts(trend_of("2024", 2, "Wide " * 500).saved_svg) if "Wide" in text]
    assert len(lines) == 4
    assert lines[-1].endswith("…")


def test_a_png_has_every_dot_and_the_size_of_the_saved_svg():
    cells = pd.DataFrame({"warmth": np.linspace(0.2, 0.9, 8), "competence": 0.5, "voices": 1})
    theme = {"cluster": 1, "theme": 1, "status": "new", "size": 8, "share": 1, "words": "kind"}
    theme |= {"warmth": -0.5, "competence": -0.5}
    chart = theme_map([theme], cells.assign(cluster=1), Caption("a", "Themes", "2024", "Source: a"))
    picture, svg = imread(io.BytesIO(chart.png(2))), ElementTree.fromstring(chart.saved_svg)
    assert picture.shape[:2] == (2 * int(svg.get("height")), 2 * int(svg.get("width")))
    top_right = picture[: len(picture) // 2, picture.shape[1] // 2 :]
    is_blue = (top_right[..., 2] - top_right[..., 0] > 0.3).any(axis=0)
    assert np.count_nonzero(np.diff(is_blue)) == 2 * 8
