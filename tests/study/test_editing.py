import pytest

from stereometer import StereometerError, StereometerWarning, Study


@pytest.fixture
def study(tmp_path):
    said = ["Nurses are kind", "Nurses are rude", "Teachers are smart", "Midwives are warm"]
    archive = tmp_path / "posts.csv"
    archive.write_text("text,date\n" + "".join(f"{each},2021-03-04\n" for each in said))
    made = Study.create(tmp_path / "s", groups={"nurses": ["nurses"], "teachers": ["teachers"]})
    made.replay(archive)
    return made


def test_a_preview_says_what_stored_posts_will_need_and_writes_nothing(study):
    def needs(**groups):
        edit = study.edit(groups=groups, save=False)
        return edit.rescore, edit.set_aside, edit.posts, edit.replay

    before = (study.path / "study.toml").read_bytes()
    assert needs() == ([], [], 0, {})
    assert needs(dads={"terms": ["dads"]}) == ([], [], 0, {"posts.csv": ["dads"]})
    assert needs(nurses={"pattern": "general"}) == (["nurses"], [], 2, {})
    assert needs(teachers=None) == ([], ["teachers"], 1, {})
    wider = {"terms": ["nurses", "midwives"]}
    assert needs(nurses=wider) == (["nurses"], [], 2, {"posts.csv": ["nurses"]})
    assert (study.path / "study.toml").read_bytes() == before

    saved = study.edit(groups={"nurses": {"pattern": "copula"}, "teachers": None})
    assert needs() == (["nurses"], ["teachers"], 3, {})
    with pytest.warns(StereometerWarning, match="No longer in study.toml"):
        assert study.rescore() == saved.posts
    assert needs() == ([], [], 0, {})


def test_an_edit_made_meanwhile_is_not_overwritten(study):
    version = study.edit(save=False).version
    path = study.path / "study.toml"
    path.write_bytes((path.read_bytes() + b"# mine\n").replace(b"\n", b"\r\n"))
    path.chmod(0o640)
    with pytest.raises(StereometerError, match="has changed since"):
        study.edit(sources={"bluesky": {}}, version=version)
    study.edit(sources={"bluesky": {}})
    assert path.read_bytes().endswith(b"# mine\r\n\r\n[sources.bluesky]\r\n")
    assert path.stat().st_mode & 0o777 == 0o640
