import csv
import io

from tests.studies import new_folder

HEADER = "line,group,term,sentence,masked,stance,kept,reason,confidence"


def rows(result, *columns):
    return [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(result.stdout))]


def test_a_row_for_each_candidate_with_the_default_groups(cli, tmp_path):
    posts = "Men are loud and women are kind\n\nHe says nurses are rude\n=Teens are legends\n"
    result = cli("extract", stdin=posts + "\n" * 2_000 + "Some moms are late", cwd=tmp_path)
    assert result.stdout.splitlines()[0] == HEADER
    assert rows(result, "line", "group", "masked", "stance", "kept", "reason") == [
        ["1", "men", "these people are loud", "asserted", "true", ""],
        ["1", "women", "these people are kind", "asserted", "true", ""],
        ["3", "nurses", "these people are rude", "reported", "false", "reported"],
        ["4", "young_people", "these people are legends", "asserted", "false", "pattern"],
        ["2005", "moms", "Some of these people are late", "asserted", "false", "some_members"],
    ]
    assert rows(result, "sentence")[3] == ["'=Teens are legends"]


def test_a_study_gives_the_groups_and_a_flag_the_pattern(cli, tmp_path):
    new_folder(tmp_path / "study", cooks=["cooks"])
    posts = tmp_path / "posts.txt"
    posts.write_bytes("\ufeffCooks are légends\r\nMen are loud\r\n".encode())
    result = cli("extract", posts, "--study", tmp_path / "study", "--pattern", "copula")
    assert rows(result, "term", "sentence", "kept") == [["cooks", "Cooks are légends", "true"]]


def test_no_posts_give_only_the_header(cli, tmp_path):
    assert cli("extract", cwd=tmp_path).stdout.splitlines() == [HEADER]


def test_a_missing_file_is_named(cli, tmp_path):
    result = cli("extract", "absent.txt", cwd=tmp_path, code=1)
    assert "absent.txt" in result.stderr
    assert result.stdout == ""


def test_a_windows_code_page_is_an_error_and_not_an_empty_result(cli, tmp_path):
    (tmp_path / "posts.txt").write_bytes("Hello\nNurses aren’t lazy\n".encode("cp1252"))
    result = cli("extract", "posts.txt", cwd=tmp_path, code=1)
    assert "posts.txt, line 2: it is not UTF-8" in result.stderr
