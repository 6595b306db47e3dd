import shutil
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from stereometer.jobs.publish.exports import table
from stereometer.jobs.publish.reports import report
from tests.reports.talk import Said, study_of, trend_of, week_of
from tests.studies import NOW

UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"
# The boxes of the texts in whichever form of the map is showing.
MAP_TEXTS = """[...document.querySelectorAll('.overview svg text')]
    .map(text => [text.textContent, text.getBoundingClientRect().toJSON()])
    .filter(([, box]) => box.width > 0)"""
HOSTILE = [
    "</title></svg></script><img src=x onerror=alert(1)>",
    "=1+1 \"'><script>alert(2)</script> {{ 7*7 }} $\\frac{$ \x01 \u202e 看護師",
]


def save(page, figure, kind):
    with page.expect_download() as download:
        figure.get_by_text(kind, exact=True).click()
    assert download.value.suggested_filename.endswith(f".{kind.lower()}")
    return download.value.path()


def fits(page):
    page.evaluate(UNFOLD)
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("name", ["2024-W07", "index"])
def test_a_page_stands_alone_and_fits_a_phone(visit, reported, name):
    page = visit(reported.reports / f"{name}.html", width=360)
    assert fits(page)
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)")
    assert len(ids) == len(set(ids))
    for link in page.evaluate("[...document.links].map(each => each.getAttribute('href'))"):
        name, _, anchor = link.partition("#")
        if not link.startswith("data:"):
            target = (reported.reports / name).read_text("utf-8") if name else page.content()
            assert not anchor or f'id="{anchor}"' in target
    labels = page.locator("figure > svg").evaluate_all("all => all.map(svg => svg.ariaLabel)")
    assert len(labels) >= 4
    assert all(len(label) > 40 for label in labels)


def test_the_table_of_groups_needs_no_scrolling_on_a_phone(visit, last_week):
    frame = visit(last_week, width=320).locator(".scroll").first
    assert frame.evaluate("frame => frame.scrollWidth <= frame.clientWidth")


def test_a_phones_map_has_a_scale_when_every_group_is_near_zero(visit, tmp_path):
    said = [Said("a", 0, f"a{n}", "kind", 0.05, 0.05, "a") for n in range(50)]
    page = visit(report(study_of(tmp_path, said, a=["a"]), now=NOW)[0], width=360)
    assert [text for text, _ in page.evaluate(MAP_TEXTS)].count("+0.2") == 2


def test_the_dates_of_a_short_trend_stand_under_their_points(visit, tmp_path):
    folder = study_of(tmp_path, week_of("a", 0, 12) + week_of("a", 1, 12), a=["a"])
    trend = visit(report(folder, now=NOW)[0]).locator("figure[data-name$='trend-a']")
    band = trend.locator("path[opacity='0.16']").first.bounding_box()
    dates = [trend.get_by_text(day, exact=True).bounding_box() for day in ("1 Jan", "8 Jan")]
    middles = [box["x"] + box["width"] / 2 for box in dates]
    assert middles == pytest.approx([band["x"], band["x"] + band["width"]], abs=2)


def test_a_figure_is_saved_as_svg_and_its_data_as_csv(visit, folder, last_week):
    page = visit(last_week)
    figure = page.locator(".overview figure")
    svg = ElementTree.parse(save(page, figure, "SVG")).getroot()
    texts = {each.text for each in svg.iter("{http://www.w3.org/2000/svg}text")}
    assert {"Nurses", "Teachers", "Warm, competent"} <= texts
    assert "Farmers" not in texts

    saved = pd.read_csv(save(page, figure, "CSV"), index_col="name")
    estimates = table(folder, "estimates", now=NOW).query("term == '' and axis == 'warmth'")
    nurses = estimates[estimates["group"] == "nurses"].set_index("period")
    baseline = table(folder, "alerts", now=NOW).query("axis == 'warmth'")["before"].item()
    shown = saved.loc["Nurses", ["warmth", "warmth_low", "warmth_high", "warmth_before"]]
    expected = [*nurses.loc["2024-W07", ["mean", "low", "high"]], baseline]
    assert list(shown) == pytest.approx(expected)
    teachers = estimates.query("group == 'teachers' and period == '2024-W06'")["mean"].item()
    assert saved.loc["Teachers", "warmth_before"] == pytest.approx(teachers)
    assert page.locator("figure").count() == page.locator("figure a[download]").count()


def test_a_saved_figure_says_what_it_shows(visit, last_week, tmp_path):
    page = visit(last_week)
    for name, said in {
        "map": ["How each group was described, 12–18 February 2024", "A shift, from the"],
        "trend-nurses": ["Nurses", "1 January – 18 February 2024", "warmth", "gap", "95%"],
        "themes-nurses": ["Nurses: themes", "12–18 February 2024", "cruel"],
    }.items():
        figure = page.locator(f"figure[data-name$='archive-{name}']")
        assert not figure.get_by_text("Source: archive").is_visible()
        saved = visit(Path(shutil.copy(save(page, figure, "SVG"), tmp_path / f"{name}.svg")))
        whole = saved.locator("svg").bounding_box()
        for text in [*said, "Source: archive"]:
            box = saved.locator("text", has_text=text).first.bounding_box()
            assert 0 < box["x"] < box["x"] + box["width"] < whole["width"], text
            assert 0 < box["y"] < box["y"] + box["height"] < whole["height"], text
        assert saved.locator("text", has_text="generated").count() == 0


def test_a_chart_can_be_followed_by_mouse_or_keyboard_under_a_strict_policy(visit, tmp_path):
    chart = trend_of("2024-W01", 3)
    policy = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'">"""
    path = tmp_path / "linked.html"
    path.write_text(policy + str(chart.linked_svg(lambda row: f"#{row['period']}")), "utf-8")
    page = visit(path)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**#2024-W02")
    page.get_by_role("link", name="In 2024-W03: warmth +0.25, competence").click()
    page.wait_for_url("**#2024-W03")


def test_a_link_or_printing_unfolds_a_section(visit, last_week):
    page = visit(last_week)
    teachers = page.get_by_text("Voices in each quadrant").nth(1)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert teachers.is_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert not teachers.is_visible()
    page.get_by_role("link", name="Teachers", exact=True).first.click()
    teachers.wait_for()
    page.locator("summary", has_text="Teachers").click()
    assert not teachers.is_visible()
    page.get_by_role("link", name="Teachers", exact=True).first.click()
    teachers.wait_for()
    assert not teachers.inner_text().startswith("Teachers")
    page.emulate_media(media="print")
    assert teachers.inner_text().startswith("Teachers: ")


def test_a_group_on_the_index_leads_to_its_section(visit, reported, last_week):
    page = visit(reported.reports / "index.html", leads_to=[last_week])
    assert "counted statements. stereometer report --all" in page.inner_text("main")
    assert "not linked. Where weeks are thin" in page.inner_text("main")
    page.get_by_role("link", name="Teachers", exact=True).first.click()
    page.get_by_text("Voices in each quadrant").nth(1).wait_for()
    assert "2024-W07.html#" in page.url


def test_the_themes_are_saved_with_their_words_and_shares(visit, folder, last_week):
    page = visit(last_week)
    saved = pd.read_csv(save(page, page.locator("figure[data-name$='themes-nurses']"), "CSV"))
    stored = table(folder, "clusters", now=NOW)
    stored = stored.query("period == '2024-W07' and group == 'nurses' and term == ''")
    themes = saved.query("row == 'theme'")
    assert list(themes["words"]) == list(stored["words"])
    assert list(themes["share"]) == pytest.approx(list(stored["share"]))
    assert saved.query("row == 'dot'")["voices"].sum() == 81
    assert saved["about"][0] == "Nurses: themes · 12–18 February 2024 · Source: archive"


def test_hostile_text_stays_text(visit, tmp_path):
    groups = {name: [f"<b onclick=alert({n})>", f"term{n}"] for n, name in enumerate(HOSTILE)}
    fields = {"ending": f" {' '.join(HOSTILE)}", "source": "<i>source</i>"}
    said = [
        each
        for name, terms in groups.items()
        for week in range(2)
        for each in week_of(name, week, 70, terms=terms, source=fields["source"])
    ]
    said += [Said(HOSTILE[0], 1, "a", "x", 0, 0, "term0", stance="reported", **fields)]
    folder = study_of(tmp_path, said, **groups)
    paths = report(folder, private=True, now=NOW)
    paths += report(folder, compare=HOSTILE, private=True, now=NOW)[:1]
    for path in paths:
        assert path.is_relative_to(folder.reports)
        page = visit(path, width=360)
        assert page.locator("main img, main script, [onclick], [onerror]").count() == 0
        assert fits(page)
        assert HOSTILE[0] in page.inner_text("main")
        assert "<I>SOURCE</I>" in page.inner_text(".kicker")
    page = visit(paths[0])
    assert page.locator("blockquote", has_text="{{ 7*7 }}").count() == 1
    figure = page.locator(".overview figure")
    assert "'=1+1" in save(page, figure, "CSV").read_text("utf-8")
    tags = {each.tag.split("}")[1] for each in ElementTree.parse(save(page, figure, "SVG")).iter()}
    assert tags <= {"svg", "g", "circle", "path", "rect", "text"}


def test_the_labels_of_forty_crowded_groups_do_not_collide(visit, tmp_path):
    places = np.random.default_rng(0).normal(0.1, 0.15, (40, 2)).tolist()
    names = [f"group_{'w' * (number % 9)}_{number}" for number in range(40)]
    said = [
        Said(name, 0, f"a{n}", "kind", warmth + n / 100, competence, name)
        for name, (warmth, competence) in zip(names, places, strict=True)
        for n in range(10)
    ]
    folder = study_of(tmp_path, said, **{name: [name] for name in names})
    path = report(folder, now=NOW)[0]
    for width in (1200, 360):
        page = visit(path, width)
        texts = page.evaluate(MAP_TEXTS)
        assert sum(text.startswith("Group") for text, _ in texts) == 40
        for (one, a), (other, b) in combinations(texts, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) <= 0.5, (one, other)
        assert fits(page)
