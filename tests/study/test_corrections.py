"""A person's corrections: what they change, what they survive, and what results say of them."""

import shutil
import zipfile
from datetime import timedelta

import pandas as pd
import pytest

from stereometer import StereometerWarning, Study, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.erasure import erase_leftovers, expire
from stereometer.records import AXES, Deletion
from stereometer.wording import signed
from tests.studies import MONDAY, NOW, dump, edit_settings, ingest, new_folder, post

TRAITS = ["kind", "rude", "smart", "lazy"]
POSTS = [
    *(
        post(
            f"{group}{n}",
            f"{group} are {TRAITS[n % 4]}",
            author=f"a{n}",
            days=7 * (n // 12),
            attributes={"community": "ab"[n % 2]},
        )
        for group in ("nurses", "teachers")
        for n in range(24)
    ),
    post("some", "Some nurses are gentle", author="b"),
    post("two", "Nurses are legends. Nurses are calm. Nurses are calm.", author="c"),
]
COLD = dict.fromkeys(AXES, -10)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = new_folder(tmp_path_factory.mktemp("corrections") / "study")
    ingest(folder, POSTS)
    return folder.path, Study(folder.path).table("estimates")


@pytest.fixture
def plain(original):
    return original[1]


@pytest.fixture
def study(original, tmp_path):
    return Study(shutil.copytree(original[0], tmp_path / "study"))


@pytest.fixture
def folder(study):
    return StudyFolder.open(study.path)


def statuses(study):
    return list(study.table("corrections")["status"])


def test_each_kind_moves_the_mean_and_undoing_moves_it_back(study, folder, plain):
    measured, before = dump(folder, "candidates"), study.table("statements").set_index("post_id")
    made = [
        study.correct("nurses0", keep=False, reason="Sarcasm"),
        study.correct("nurses1", stance="reported", reason="A quotation"),
        study.correct("nurses2", grades={"warmth": -5}, reason="An insult"),
        study.correct("some", keep=True, grades=COLD, reason="All are meant"),
    ]
    untouched = before.loc[[f"nurses{n}" for n in range(3, 12)], "warmth"]
    voices = [*untouched, before.loc["two", "warmth"].mean(), -0.5, -1]
    found = study.table("estimates")
    row = found.query("group == 'nurses' and term == '' and axis == 'warmth'").iloc[0]
    assert (row["mean"], row["voices"]) == (pytest.approx(sum(voices) / 12), 12)
    touched = (found["group"] == "nurses") & (found["period"] == "2024-W01")
    assert list(found["corrections"]) == list(4 * touched)
    assert list(found["uncorrected_mean"]) == pytest.approx(list(plain["mean"]))
    assert list(found["uncorrected_voices"]) == list(plain["voices"])
    assert study.table("statements")["correction"].count() == 3
    assert study.table("funnel").query("reason == 'left_out_by_hand'")["candidates"].sum() == 1
    assert dump(folder, "candidates") == measured

    for number in made:
        study.undo_correction(number)
    pd.testing.assert_frame_equal(study.table("estimates"), plain)
    assert statuses(study) == ["undone"] * 4


def test_a_later_correction_builds_on_an_earlier_one(study):
    first = study.correct("some", keep=True, grades=COLD, reason="All are meant")
    second = study.correct("some", grades={"warmth": 2}, reason="Not so cold")
    assert statuses(study) == ["replaced", "in_force"]
    assert list(study.table("corrections").iloc[1][list(AXES)]) == [0.2, -1]
    with pytest.raises(UsageError, match="Undo that first"):
        study.undo_correction(first)
    study.undo_correction(second)
    assert statuses(study) == ["in_force", "undone"]
    with pytest.warns(StereometerWarning, match="does not count"):
        study.correct("some", keep=True, aspect="circumstance", reason="Their lot")


def test_a_mistaken_request_says_its_fix_and_changes_nothing(study):
    for id, given, said in [
        ("nurses0", {"keep": False, "reason": " "}, "Give a reason"),
        ("nurses0", {"keep": False, "reason": "x" * 1001}, "Cut it to 1,000"),
        ("nurses0", {}, "would change nothing"),
        ("nurses0", {"stance": "asserted"}, "would change nothing"),
        ("nurses0", {"stance": "ironic"}, "Choose from: asserted"),
        ("nurses0", {"grades": {"warmth": float("nan")}}, "from -10 to 10"),
        ("nurses0", {"grades": {"height": 1}}, "no axis 'height'"),
        ("nurses0", {"keep": "no"}, "True or False"),
        ("nurses0", {"keep": False, "grades": COLD}, "Give only a reason"),
        ("nurses0", {"keep": False, "sentence": "are cruel"}, "no such candidate"),
        ("some", {"keep": True, "grades": {"warmth": 1}}, "Grade its competence"),
        ("some", {"keep": False}, "already drops"),
        ("some", {"grades": COLD}, "Let it in"),
        ("two", {"keep": False, "sentence": "calm"}, "position 1; .* position 2"),
        ("none", {"keep": False}, "no candidate in a post 'none'"),
    ]:
        with pytest.raises(UsageError, match=said):
            study.correct(id, **{"reason": "Because"} | given)
    with pytest.raises(UsageError, match="no correction 7"):
        study.undo_correction(7)
    assert statuses(study) == []


@pytest.mark.filterwarnings("ignore:New terms")
def test_they_survive_replay_and_rescore_and_lapse_while_the_mention_is_not_found(study, folder):
    study.correct("two", position=2, grades=COLD, reason="The second is ironic")
    study.correct(
        "two", sentence="legends", keep=True, grades={**COLD, "warmth": 9}, reason="Praise"
    )
    study.correct("teachers0", keep=False, reason="Sarcasm")

    def seen():
        rows = study.table("statements").query("post_id in ('two', 'teachers0')")
        return list(rows["warmth"].where(rows["correction"].notna(), 0))

    ingest(folder, POSTS)
    # The same words with an earlier date take the stored post's place.
    ingest(folder, [post("two", POSTS[-1].text, author="c", days=-1)])
    assert seen() == [0.9, 0, -1]
    for old, new, expected in [
        ('pattern = "adjective"', 'pattern = "copula"', "in_force"),
        ('["teachers"]', '["tutors"]', "lapsed"),
        ('["tutors"]', '["teachers"]', "in_force"),
    ]:
        settings = study.path / "study.toml"
        settings.write_text(settings.read_text("utf-8").replace(old, new), "utf-8")
        assert study.rescore()
        assert statuses(study) == ["in_force", "in_force", expected]
        assert seen() == [0.9, 0, -1]


@pytest.mark.parametrize("how", ["forgotten", "deleted", "edited", "expired"])
def test_they_go_with_the_post_bytes_and_all(study, folder, how):
    study.undo_correction(study.correct("some", keep=True, grades=COLD, reason="zqxundone"))
    study.correct("some", keep=True, grades=COLD, reason="zqxreason")
    study.correct("nurses12", keep=False, reason="Of the next week")
    before = study.table("estimates")
    assert b"zqxreason" in (study.path / "study.duckdb").read_bytes()
    if how == "forgotten":
        study.forget(posts="some")
    elif how == "expired":
        folder = edit_settings(folder, 'period = "week"', 'period = "week"\nretention_days = 1')
        assert expire(folder, now=MONDAY + timedelta(days=9))
    else:
        edit = post("some", "Some nurses are gentle. Or not.", author="b", edited_at=NOW)
        ingest(folder, [edit if how == "edited" else Deletion("archive", "post", "some")])
        erase_leftovers(folder, now=NOW)
    assert list(study.table("corrections")["correction"]) == [3]
    assert "some" not in set(study.table("statements")["post_id"])
    assert not any(b"zqx" in file.read_bytes() for file in study.path.iterdir() if file.is_file())
    after = study.table("estimates")
    if how == "expired":
        pd.testing.assert_frame_equal(after, before)
    else:
        assert after.query("period == '2024-W01'")["corrections"].sum() == 0


def test_every_result_gives_the_count_and_the_mean_without(study, plain):
    narrowings = [{"by": "community"}, {"where": "community=a"}]
    tables = [study.table("estimates", **each) for each in narrowings]
    both = {"start": "2024-W01", "end": "2024-W02"}
    assert "correction" not in study.report(period="2024-W01")[0].read_text("utf-8")
    study.correct("teachers0", grades=COLD, reason="zqxreason")

    for each, before in zip(narrowings, tables, strict=True):
        after = study.table("estimates", **each)
        assert list(after["uncorrected_mean"]) == pytest.approx(list(before["mean"]))
        assert list(after["corrections"] == 1) == list(after["mean"] != before["mean"])

    def said(name, table):
        # Both weeks have the same texts, so a range has the mean of either.
        mean = table.query("group == 'teachers' and axis == 'warmth'")["mean"].iloc[0]
        return f"Without 1 correction, {name} would have warmth {signed(mean)}, competence"

    for options, expected in [
        ({"period": "2024-W01"}, said("Teachers", plain)),
        ({"period": "2024-W02"}, "earlier weeks that have 1 correction"),
        ({"compare": ("nurses", "teachers")}, said("Teachers", plain)),
        ({"where": "community=a", **both}, said("Teachers", tables[1])),
        ({"by": "community"}, said("Teachers (a)", tables[1])),
    ]:
        page = study.report(**options)[0].read_text("utf-8")
        # At the top, and in the methods.
        assert page.count(expected) == 2, options
        assert "zqx" not in page
    with zipfile.ZipFile(study.cite()) as bundle:
        assert said("Teachers", plain) in bundle.read("methods.txt").decode()
        assert b"estimates,uncorrected_mean" in bundle.read("codebook.csv")
        assert not any(b"zqx" in bundle.read(name) for name in bundle.namelist())


def test_a_view_gives_the_exports_means_without_corrections(study):
    week = study.select(start="2024-W01", end="2024-W01")
    week.view("attributes")
    study.correct("teachers0", grades=COLD, reason="Irony")
    study.correct("teachers1", stance="denied", reason="Irony")
    study.correct("nurses2", keep=False, reason="Irony")
    study.correct("some", keep=True, grades=COLD, reason="All of them")
    narrowed = study.select(where="community=a", start="2024-W01", end="2024-W01")
    for view, options, rows in [
        (week.view("terms"), {}, ""),
        (week.view("attributes"), {"by": "community"}, " and term == ''"),
        (narrowed.view("trends"), {"where": "community=a"}, " and term == ''"),
    ]:
        exported = study.table("estimates", **options).query(f"period == '2024-W01'{rows}")
        columns = ["mean", "voices", "corrections", "uncorrected_mean", "uncorrected_voices"]
        ours, theirs = (
            t.sort_values("axis", kind="stable")[columns] for t in (view.table, exported)
        )
        assert ours.to_numpy() == pytest.approx(theirs.to_numpy())


def test_a_mean_whose_only_statement_was_left_out_still_has_its_note(study, folder):
    only = post("only", "nurses are rude", author="z", days=14, attributes={"community": "c"})
    ingest(folder, [only])
    study.correct("only", keep=False, reason="Irony")
    late, narrowed = study.select(start="2024-W03"), study.select(where="community=c")
    for selection, view, name in [
        *((late, view, "Nurses") for view in ("map", "terms", "themes", "history")),
        *((late, view, "Nurses in 2024-W03") for view in ("trends", "alerts")),
        (narrowed, "trends", "Nurses in 2024-W03"),
        (late, "attributes", "Nurses (c)"),
        (study.select(), "attributes", "Nurses (c)"),
    ]:
        assert f"Without 1 correction, {name} would" in " ".join(selection.view(view).notes), view


def test_validation_judges_the_instrument(study, tmp_path):
    study.draw_sample(tmp_path / "before.csv")
    study.correct("some", keep=True, grades=COLD, reason="All are meant")
    study.correct("two", position=1, grades=COLD, reason="Ironic")
    study.draw_sample(tmp_path / "after.csv")
    # An item's id is a digest of the whole sample, with its verdicts and scores.
    assert (tmp_path / "before.csv").read_bytes() == (tmp_path / "after.csv").read_bytes()


def test_the_command_makes_each_kind_and_undoes_it(study, cli):
    def correct(*words, **options):
        return cli("correct", *words, "--study", study.path, **options)

    why = ("--reason", "Irony")
    correct("leave-out", "two", "--position", "2", *why)
    correct("let-in", "some", "--grade", "warmth=4", "--grade", "competence=-2.5", *why)
    assert "correction 3" in correct("change", "nurses1", "--stance", "reported", *why).stderr
    correct("undo", "1")
    log = study.table("corrections")
    assert list(log["status"]) == ["undone", "in_force", "in_force"]
    assert (log.loc[0, "position"], log.loc[0, "keep"]) == (2, False)
    assert list(log.loc[1, list(AXES)]) == [0.4, -0.25]
    assert log.loc[2, "stance"] == "reported"
    assert "by hand in this study: 2." in cli("export", "facets", "--study", study.path).stderr
    assert "Write an axis" in correct("change", "some", "--grade", "4", *why, code=2).stderr
