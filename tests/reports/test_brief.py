import re
from dataclasses import replace
from datetime import timedelta

import pytest

from stereometer import Study, UsageError
from stereometer.jobs.publish.reports import report
from stereometer.records.live import Gap
from stereometer.reports import ownership, plainly
from stereometer.reports.results import GroupResult, ThemeSearch
from stereometer.storage import gaps
from tests.reports.talk import WORDS, study_of, text_of, week_of
from tests.studies import MONDAY, NOW

HEADINGS = ("How sure we are", "What the numbers are not")
# How far the page's text reaches past the top of its footer, and the height of its figure.
OVERFLOW = """() => [
    document.querySelector('main > :last-child').getBoundingClientRect().bottom
        - document.querySelector('footer').getBoundingClientRect().top,
    document.querySelector('figure svg').getBoundingClientRect().height]"""


def assert_one_page(visit, path):
    page = visit(path, width=688)
    # The widest font that a reader is likely to be left with.
    page.evaluate("document.body.style.cssText = '--sans: DejaVu Sans; --serif: DejaVu Sans'")
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1
    assert re.search(rb"/MediaBox\s*\[0 0 59[45][.\d]* 84[12]", pdf)
    page.emulate_media(media="print")
    past_footer, figure = page.evaluate(OVERFLOW)
    assert past_footer <= 0.5
    assert figure > 100
    assert page.locator("figure").count() == 1
    page = visit(path, width=320)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_periods_brief_says_what_changed_how_sure_and_why(folder, visit):
    path, index = Study(folder.path).report(brief=True)
    text = text_of(path)
    assert path.name == "brief-2024-W07.html"
    assert ownership.is_reserved(path.name, "week") and ownership.is_ours(path)
    assert f'href="{path.name}"' in index.read_text("utf-8")
    assert "are they friendly and honest?" in text
    assert re.search(
        r"in the week of 12 February 2024: warmth fell from \+0\.4\d to −0\.\d\d", text
    )
    assert "How sure we are The shift for Nurses rests on 81 voices" in text
    assert "Why Of Nurses, a larger share of voices said “cruel”" in text
    assert re.search(r"The fall in warmth is very likely between 0\.\d\d and 0\.\d\d", text)
    assert "15 accounts pasted the same text about Teachers" in text
    assert "not an opinion poll" in text
    assert_one_page(visit, path)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"period": "2024-W06"}, "No group that could be tested moved"),
        ({"period": "2024-W01"}, "No group could be tested for a change this week"),
        ({"start": "2024-W02"}, "Nurses were described as colder"),
        ({"end": "2024-W06"}, "No shift was found in the 2 weeks that could be tested"),
        ({"where": [("source", "archive")]}, "They are not tested for shifts"),
        ({"compare": ("nurses@2024-W07", "nurses@2024-W01")}, "That is a large difference"),
        ({"compare": ("nurses@2024-W07", "teachers")}, "them as cold, with words like “cruel”"),
        ({"compare": ("nurses", "farmers")}, "Farmers had 3. Each side needs 10"),
        ({"by": "source"}, "Farmers: too few voices to compare"),
        ({"private": True}, "Do not publish it"),
    ],
)
def test_any_page_has_a_brief_which_quotes_nothing(folder, options, expected):
    text = text_of(report(folder, brief=True, now=NOW, **options)[0])
    assert all(each in text for each in (expected, *HEADINGS))
    assert not re.search("nurses are (kind|cruel|clever)|zanzibar", text, re.IGNORECASE)


def test_a_calm_brief_gives_the_words_of_its_headlines_groups(tmp_path):
    talk = {"nurses": (30, "kind"), "lawyers": (30, "cruel")}
    talk |= {"pilots": (90, "clever"), "clowns": (90, "clever")}
    said = [
        replace(each, word=word, warmth=(each.warmth / 10 + WORDS[word][0]), competence=skill)
        for (name, (voices, word)), skill in zip(talk.items(), (0, 0, 0.8, -0.8), strict=True)
        for each in week_of(name, 0, voices)
    ]
    folder = study_of(tmp_path, said, **{name: [name] for name in talk})
    text = text_of(report(folder, brief=True, now=NOW)[0])
    assert "Nurses were described most warmly, and Lawyers least" in text
    assert re.search("behind the scores (Nurses|Lawyers): .* (Nurses|Lawyers): ", text)


@pytest.mark.parametrize(("share", "is_told"), [(0.04, False), (0.3, True)])
def test_a_small_theme_does_not_speak_for_a_group(share, is_told):
    place = {"voices": 100, "warmth": -0.2, "competence": -0.1}
    theme = {"share": share, "words": "peace", "warmth": -0.8, "competence": 0.0}
    searches = [ThemeSearch("", "2024-W01", 100, 1 - share, [theme], None, [])]
    said = plainly._strongest_theme(GroupResult("nurses", place, theme_searches=searches))
    assert ("described them as cold" in said) == is_told


def test_a_brief_is_not_written_for_every_period(reported):
    with pytest.raises(UsageError, match="one page"):
        report(reported, brief=True, all=True, now=NOW)


def test_a_crowded_brief_is_still_one_page(tmp_path, visit):
    names = [f"women who work from home {'and more ' * (n % 4) * 9}{n}" for n in range(20)]
    said = [
        each
        for source, heard in {"bluesky": names, "mastodon": names[:2], "x": names[3:4]}.items()
        for name in heard
        for week in range(5)
        for each in week_of(name, week, 20, (week == 4, 0, week < 4), terms=["they"], source=source)
    ]
    folder = study_of(tmp_path, said, **{name: [f"t{n}"] for n, name in enumerate(names)})
    start = MONDAY + timedelta(weeks=4)
    with folder.store.write() as db:
        for source in ("bluesky", "mastodon", "x"):
            gaps.add(db, source, Gap("outage", start, start + timedelta(hours=2), "down"))
    pages = [
        report(folder, brief=True, now=NOW, **options)[0]
        for options in ({}, {"period": "2024-W04"})
    ]
    assert "had no room for" in text_of(pages[0])
    assert "was not read for 2 hours" in text_of(pages[0])
    for path in pages:
        assert_one_page(visit, path)
