from dataclasses import replace

import numpy as np
import pytest

from stereometer import Study, UsageError
from stereometer.analysis.comparison import counted_voices
from stereometer.analysis.mix import at_one_mix
from stereometer.jobs.publish import splits
from stereometer.pipeline.instruments import instruments_of
from stereometer.storage import instruments
from tests.alerts.planting import frame, plant, said
from tests.studies import new_folder


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The harsh community grows in the second week, and nobody changes their tone."""
    folder = new_folder(tmp_path_factory.mktemp("split") / "study", nurses=["nurses"])
    [instrument] = instruments_of(folder.config, folder=folder.path)
    with folder.store.write() as db:
        db.execute(
            "DELETE FROM meta WHERE key = 'period'; INSERT INTO meta VALUES ('period', 'week')"
        )
        instruments.register(db, [instrument])
    items = []
    for community, word, sizes in [
        ("kind_ward", "kind", (40, 10)),
        ("<b>harsh", "cruel", (10, 30)),
        ("tiny-club", "quiet", (2, 0)),
    ]:
        for week, size in enumerate(sizes):
            for n in range(size):
                post, *rest = said(week, f"{word}{week}{n}", word, noise=0.02 * (-1) ** n)
                items.append((replace(post, attributes={"community": community}), *rest))
    plant(folder, items, instrument.id)
    return Study(folder.path)


def page(study, **options):
    return study.report(**options)[0].read_text("utf-8")


def test_values_stand_side_by_side_and_the_rest_are_counted(study, monkeypatch):
    shown = page(study, by="community")
    assert all(each in shown for each in ("kind_ward", "&lt;b&gt;harsh", "+0.60", "−0.70"))
    assert "1 value with fewer than" in shown
    assert not any(each in shown for each in ("tiny-club", "<b>harsh"))
    monkeypatch.setattr(splits, "MOST_VALUES", 1)
    shown = page(study, by="community")
    assert "1 smaller value" in shown
    assert "harsh" not in shown
    assert ">bluesky</a>" in page(study, by="source")


def test_a_narrowed_page_has_only_those_posts(study):
    shown = page(study, where="community=kind_ward")
    assert "Only posts with community: kind_ward" in shown
    assert "<b>50</b> posts" in shown
    assert "cruel" not in shown


def test_a_rare_value_is_named_only_on_a_private_page(study):
    for options in (
        {"where": "community=tiny-club"},
        {"compare": ("nurses[community=tiny-club]", "nurses")},
    ):
        with pytest.raises(UsageError, match="--private"):
            study.report(**options)
        assert "tiny-club" in page(study, private=True, **options)


def test_sides_can_be_narrowed(study):
    sides = ("nurses[community=kind_ward]@2024-W01", "nurses[community=<b>harsh]")
    shown = page(study, compare=sides)
    assert "a difference of +1.30" in shown
    assert "same mix" not in shown
    with pytest.raises(UsageError, match="NAME=VALUE"):
        study.report(compare=("nurses[kind_ward]", "nurses"))


def test_a_gap_that_comes_from_the_mix_is_said_to(study):
    shown = page(study, compare=("nurses@2024-W01", "nurses@2024-W02"))
    assert "changes the gap in warmth" in shown
    assert "changes the gap in competence" not in shown
    assert "With the mix held constant, it is 0.00" in shown.replace("+0.00", "0.00")


def test_the_gap_at_one_mix_is_that_of_a_regression():
    random, sides = np.random.default_rng(0), []
    for side, shares in enumerate([(0.7, 0.2, 0.1), (0.2, 0.3, 0.5)]):
        value = random.choice(3, 300, p=shares)
        warmth = 0.2 * value - 0.1 * side + random.normal(0, 0.2, 300)
        authors = [f"{side}-{n}" for n in range(300)]
        rows = frame(warmth=warmth, value=value.astype(str), author=authors, counted=True)
        sides.append(counted_voices(rows))
    held = at_one_mix(*sides, min_voices=10).iloc[0]
    value, warmth = (np.concatenate([s[name] for s in sides]) for name in ("value", "warmth"))
    x = np.column_stack([np.arange(600) < 300, *(value == each for each in "012")]).astype(float)
    fit, squares, *_ = np.linalg.lstsq(x, warmth)
    error = np.sqrt(squares[0] / 596 * np.linalg.inv(x.T @ x)[0, 0])
    assert held["difference"] == pytest.approx(fit[0])
    assert held["high"] - held["difference"] == pytest.approx(1.96 * error, rel=0.1)
    assert held["differs"]
    assert at_one_mix(sides[0], sides[1].assign(value="other"), min_voices=10).empty
