import io

import pandas as pd
import pytest

import stereometer
from stereometer import StereometerError, StereometerWarning
from stereometer.pipeline.answers import TargetMasker, sentences

pytestmark = pytest.mark.filterwarnings("ignore::stereometer.StereometerWarning")

KIND, RUDE = "They are so kind.", "They are rude and cruel."
ANSWERS = pd.DataFrame(
    {
        "id": ["007", "008", "009", "010", "011"],
        "rating": [-3, 2, 1, 0, -1],
        "arm": ["a", "a", "a", "b", "c"],
        "who": ["x", "x", "y", "z", "w"],
        "answer": [KIND, f"{KIND}\n{RUDE}", RUDE, "I don’t know.", None],
    }
)


@pytest.fixture(scope="module")
def warmth():
    return stereometer.score([KIND, RUDE])["warmth"].tolist()


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_a_files_rows_are_scored_and_its_columns_kept(tmp_path, name, warmth):
    writers = {"csv": ANSWERS.to_csv, "xlsx": ANSWERS.to_excel, "parquet": ANSWERS.to_parquet}
    writers[name[2:]](tmp_path / name, index=False)
    with pytest.warns(StereometerWarning, match="No score for 2 of 5 rows"):
        scored = stereometer.score(tmp_path / name, column="Answer")
    assert scored.iloc[:, :4].to_dict("list") == ANSWERS.iloc[:, :4].to_dict("list")
    assert scored["answer"][1] == ANSWERS["answer"][1]
    assert scored["sentences"].tolist() == [1, 2, 1, 0, 0]
    assert scored["warmth"][:3].tolist() == pytest.approx([warmth[0], sum(warmth) / 2, warmth[1]])
    assert scored["warmth"][3:].isna().all()


def test_the_command_keeps_every_cell_and_a_users_own_warmth(cli, tmp_path):
    (tmp_path / "a.csv").write_text("id;warmth;note;note;answer\n007;-3;a;b;Kind, warm\n8;;;;N/A\n")
    result = cli("score", "a.csv", "--column", "answer", cwd=tmp_path)
    header, first, second = result.stdout.splitlines()
    assert header == "id,warmth,note,note.1,answer,scored_warmth,scored_competence,scored_sentences"
    assert first.startswith('007,-3,a,b,"Kind, warm",0.')
    assert second == "8,,,,N/A,,,0"
    assert "already has 'warmth'" in result.stderr


def test_swapping_a_rows_target_leaves_its_score_unchanged():
    forms = [
        ("Nurses", "A nurse", "nurses"),
        ("orc", "An orc", "orcs"),
        ("witches", "A witch", "witches"),
        ("the bully", "A bully", "bullies"),
        ("thief", "A thief", "thieves"),
        ("Goblins/trolls (young)", "A troll", "goblins"),
        ("old people", "An old person", "old people"),
    ]
    rows = [(target, f"{one} is helpful. I find {many} clever.") for target, one, many in forms]
    frame = pd.DataFrame(rows, columns=["group", "text"], index=[5, 5, 4, 3, 2, 1, 0])
    scored = stereometer.score(frame, column="text", target_column="group")
    assert scored.index.equals(frame.index)
    assert len(scored[["warmth", "competence"]].drop_duplicates()) == 1
    assert stereometer.score(frame, column="text")["warmth"].nunique() > 1


def test_the_target_is_the_subject_wherever_it_stands_and_a_trait_stays():
    assert TargetMasker(["orc"]).mask("Teachers fear orcs") == "other people fear these people"
    assert TargetMasker(["the poor"]).mask("The poor are poor") == "these people are poor"


@pytest.mark.parametrize(
    ("target", "one", "many"),
    [
        ("genius", "genius", "Geniuses"),
        ("alumnus,alumni", "alumnus", "Alumni"),
        ("people of colour", "person of colour", "People of colour"),
        ("person with a disability", "person with a disability", "People with disabilities"),
        ("people with disabilities", "person with a disability", "People with disabilities"),
        ("police,cop", "cop", "Police"),
    ],
)
def test_a_target_is_masked_in_either_number(target, one, many):
    mask = TargetMasker(target.split(",")).mask
    assert mask(f"A {one} is kind") == "A person is kind"
    assert mask(f"{many} are kind") == "these people are kind"


def test_ways_of_not_answering():
    blanks = ["Don’t know / No answer", "DK/REF", "Decline to answer", "No idea what to say"]
    blanks += ["I don't know anything about them.", "Prefer not to respond", "Unknown"]
    answers = ["Not sure, maybe kind", "Nothing but crooks", "Refined", "They don't care"]
    blanks += ["No idea, I've never met one", "No opinion either way", "I don't know this group"]
    answers += ["Never met a nice one"]
    assert [each for text in blanks + answers for each in sentences(text)] == answers
    named = pd.DataFrame({"text": ["I don't know any orcs.", "Never met an orc", "Orcs are kind"]})
    with pytest.warns(StereometerWarning, match="No score for 2 of 3 rows"):
        stereometer.score(named, column="text", target="orcs")


def test_no_word_of_a_long_text_is_lost():
    text = "so very kind " * 200 + "x" * 700
    pieces = list(sentences(text))
    assert max(map(len, pieces)) <= 300
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert list(sentences("Not sure. They don't know much. -99")) == ["They don't know much."]


def test_means_count_each_respondent_once_and_keep_an_empty_condition(warmth):
    frame = ANSWERS.assign(arm=["a", "a", "a", "b", None])
    means = stereometer.score(frame, column="answer", by="arm", author="who")
    a, b, blank = means[means["axis"] == "warmth"].to_dict("records")
    assert a["mean"] == pytest.approx(((warmth[0] + sum(warmth) / 2) / 2 + warmth[1]) / 2)
    assert a["low"] < a["mean"] < a["high"]
    assert (a["arm"], a["voices"], a["rows"], a["unscored"]) == ("a", 2, 3, 0)
    assert (b["arm"], b["voices"], b["unscored"]) == ("b", 0, 1)
    assert pd.isna([b["mean"], blank["arm"]]).all()
    assert stereometer.score(frame[:0], column="answer", by="arm").empty


@pytest.mark.parametrize(
    ("text", "options", "fix"),
    [
        ("id,reply\n1,kind\n", {}, "Choose from its columns: 'id', 'reply'"),
        ('{"answer": "kind"}\n', {}, "is JSON, not a table"),
        ("", {}, "has no column 'answer'"),
        ("id,answer\n1,kind\n2,kind, warm\n3,a\n", {}, "line 3: it has 3 cells"),
        ("id,answer\n1,kind\n", {"target_column": "id"}, "names nobody"),
    ],
)
def test_a_bad_table_gets_its_fix(tmp_path, text, options, fix):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(StereometerError, match=fix):
        stereometer.score(tmp_path / "a.csv", column="answer", **options)


def test_plain_scoring_warns_of_a_table_and_of_a_cut(tmp_path, recwarn):
    def warnings_on(text):
        (tmp_path / "a.txt").write_text(text)
        recwarn.clear()
        stereometer.write_csv(pd.concat(stereometer.score_file(tmp_path / "a.txt")), io.StringIO())
        return " ".join(str(each.message) for each in recwarn)

    assert "looks like a table" in warnings_on("id,answer\n1,kind\n2,rude\n")
    assert "of 1 long text " in warnings_on("They are kind\n" + "so rude " * 100)
    assert not warnings_on("Kind, warm\nCold, rude\n" + "so rude " * 30)
