import numpy as np
import pandas as pd
import pytest

from stereometer import Study
from stereometer.history.analysis import changes, today
from stereometer.history.importing import import_embeddings
from stereometer.history.records import Difference, Rank, Survivor
from stereometer.history.then_and_now import Books
from stereometer.history.training import train_embeddings
from stereometer.storage import history
from tests.history.series import LABELS, members, new_study, save
from tests.studies import ingest, post

WEEK = {"source": "archive", "period": "2024-W01"}
ADJECTIVES = [
    "charming",
    "gentle",
    "modest",
    "tender",
    "helpless",
    "timid",
    "fickle",
    "vain",
    "meek",
    "loyal",
    "honest",
    "brave",
    "clever",
    "rude",
    "lazy",
    "stupid",
    "cruel",
    "selfish",
    "greedy",
    "arrogant",
    "ambitious",
    "confident",
    "smart",
    "wise",
    "generous",
    "friendly",
    "polite",
    "patient",
    "careful",
    "creative",
]


def estimates(**means):
    rows = [
        (group, axis, mean, mean - 0.03, mean + 0.04, 40)
        for group, pair in means.items()
        for axis, mean in zip(("warmth", "competence"), pair, strict=True)
    ]
    return pd.DataFrame(rows, columns=["group", "axis", "mean", "low", "high", "voices"])


BOTH = estimates(women=(0.5, 0.1), men=(0.1, 0.1))


def history_stamp(folder):
    with folder.store.read() as db:
        return history.stamp(db)


def say(folder, **said):
    """Each sentence from its own author."""
    lines = [f"{group} are {word}." for group, words in said.items() for word in words]
    ingest(folder, [post(at, text, author=f"a{at}") for at, text in enumerate(lines)])


def books(path, *, leanings):
    """In each decade, how far each adjective leans to women (+) or to men (-)."""
    series = {
        decade: dict.fromkeys(LABELS["women"], (1, 0, 0))
        | dict.fromkeys(LABELS["men"], (0, 1, 0))
        | {word: (lean, -lean, 9.0) for word, lean in zip(ADJECTIVES, leans, strict=True)}
        for decade, leans in leanings.items()
    }
    return save(path, members(series))


def test_a_group_is_placed_relative_to_its_comparison_group():
    versus = {"a": "b", "b": "a", "c": "b", "d": "absent"}
    now = today.differences(estimates(a=(0.5, 0), b=(0.1, 0), c=(0.45, 0), d=(0, 0)), versus)
    assert now["a"]["warmth"] == pytest.approx(Difference(0.4, 0.35, 0.45))
    assert now["d"] == {}
    then = {
        group: pd.DataFrame({"decade": ["1800"], "warmth": warmth, "competence": 0})
        for warmth, group in enumerate(versus)
    }
    ranks = today.rank_groups(then, now)
    assert ranks["a"]["warmth"] == Rank(3, {"1800": 3}, now=1, best=1, worst=2)
    assert ranks["b"]["warmth"] == Rank(3, {"1800": 2}, now=3, best=3, worst=3)
    assert ranks["d"]["warmth"] == Rank(4, {"1800": 1})


def test_with_no_embeddings_a_report_has_five_points_and_the_traits_that_still_occur(tmp_path):
    folder = new_study(tmp_path, groups={"nurses": {}})
    women = ["charming and not helpless"] * 4 + ["rude"] * 4 + ["gentle"] * 2
    say(folder, women=women, men=["charming", "rude"])
    found = {each.group: each for each in Books(folder).beside(estimates=BOTH, **WEEK)}
    assert list(found) == ["women", "men"]
    points = found["women"].points.set_index("decade")
    assert points.index.tolist() == ["1800", "1850", "1900", "1950", "1990"]
    assert points["competence"]["1800"] < found["men"].points["competence"].iloc[0]
    assert found["women"].survivors == [Survivor("charming", ("1800", "1850", "1900"), 4, 0.4, 0.5)]

    html = Books(folder).section(estimates=BOTH, **WEEK)
    for words in ("Illustrative", "10.1073/pnas.2121798119", "the group as warmer than men."):
        assert words in html
    assert "Faded" not in html
    assert "Not like with like" not in html


def test_a_range_has_the_section_too(tmp_path):
    folder = new_study(tmp_path)
    say(folder, women=["charming"] * 6 + ["rude"] * 6, men=["rude"] * 12)
    page = Study(folder.path).report(start="2024-01", end="2024-03")[0].read_text("utf-8")
    assert "Then and now</h2>" in page
    assert "charming <small>(50% against 0%)" in page


def test_what_cannot_be_compared_is_said(tmp_path):
    groups = {"women": {"versus": "nurses"}, "nurses": {}, "rich": {}}
    folder = new_study(tmp_path, groups=groups, history={"corpus": "<gone>"})
    heard = estimates(women=(0, 0), nurses=(0, 0), rich=(0, 0))
    html = Books(folder).section(estimates=heard, **WEEK)
    assert "the paper compares it with “Men”, and this study with nurses" in html
    assert "the paper compares it with “Poor”, and this study has no such group" in html
    assert "names the corpus “&lt;gone&gt;”" in html


def test_a_study_with_none_of_the_papers_groups_has_no_section(tmp_path):
    none = {"history_baseline": "none"}
    folder = new_study(tmp_path, groups={"women": none, "men": none})
    assert Books(folder).section(estimates=BOTH, **WEEK) is None


def test_embeddings_add_the_faded_and_new_traits_and_the_closest_decade(tmp_path):
    folder, usual = new_study(tmp_path / "study"), np.linspace(3, -3, 30)
    # Today's talk turns the usual order round, but for the first trait, as only 1850 did.
    turned = np.array([3, *-usual[1:]])
    leanings = {str(year): usual for year in range(1800, 1850, 10)} | {"1850": turned}
    before = history_stamp(folder)
    import_embeddings(folder, [books(tmp_path / "books", leanings=leanings)])
    assert history_stamp(folder) != before

    say(folder, women=["charming"] * 3, men=["rude"] * 3)
    assert "Too few voices to say" in Books(folder).section(estimates=BOTH, **WEEK)

    def uses(leans):
        return [w for w, lean in zip(ADJECTIVES, leans, strict=True) for _ in range(round(lean))]

    folder = new_study(tmp_path / "talkative")
    import_embeddings(folder, [tmp_path / "books"])
    say(folder, women=uses(turned * 2), men=uses(-turned * 2))
    (change,) = Books(folder).beside(estimates=BOTH, **WEEK)[0].changes
    assert (change.corpus, change.versus) == ("books", "men")
    assert change.faded == ADJECTIVES[1:10]
    # They were at the top in 1850, so they are not new.
    assert change.new == []
    assert change.resembles.period == "1850"
    assert "Most resembles <strong>1850" in Books(folder).section(estimates=BOTH, **WEEK)


def test_embeddings_of_the_studys_posts_stand_beside_the_published_lists(tmp_path):
    folder, rng = new_study(tmp_path), np.random.default_rng(0)
    pools = {"women": ADJECTIVES[15:], "men": ADJECTIVES[:15]}
    lines = [
        " ".join([group, *rng.choice(LABELS[group] + pool, 7)])
        for group, pool in pools.items()
        for _ in range(150)
    ]
    ingest(folder, [post(at, text) for at, text in enumerate(lines)])
    train_embeddings(folder)
    (change,) = Books(folder).beside(estimates=BOTH[:0], **WEEK)[0].changes
    assert (change.corpus, change.trained, change.small) == (None, "2024", True)
    assert change.faded == ["charming", "modest", "gentle", "tender", "helpless"]
    assert len(change.new) == 10
    assert set(change.new) <= set(pools["women"])
    assert "Too little text for findings" in Books(folder).section(estimates=BOTH[:0], **WEEK)


def test_a_trait_is_new_only_if_it_clearly_sets_the_group_apart_and_did_not_before():
    def talk(**uses):
        return today.Talk(pd.Series(uses), 100)

    scores = pd.DataFrame({"meek": [3], "bold": [-1], "kind": [1], "loud": [-1]})
    past = changes.Past(["meek"], {"meek"}, "men", scores)
    present = changes.present_in_talk(
        talk(bold=20, kind=20, loud=11), talk(loud=10), scores.columns, min_voices=3
    )
    assert changes.faded_and_new(past, present) == (["meek"], ["bold"])


def test_unrelated_talk_and_identical_decades_resemble_nothing():
    rng = np.random.default_rng(0)

    def closest(then, now):
        past = changes.Past([], set(), None, pd.DataFrame(then))
        return changes.resemblance(past, changes.present_in_macs(pd.Series(now)), min_words=20)

    claims = [closest(rng.normal(size=(20, 60)), rng.normal(size=60)) for _ in range(100)]
    assert sum(claim is not None for claim in claims) <= 5
    now = rng.normal(size=60)
    assert closest(np.tile(now, (20, 1)), now) is None
