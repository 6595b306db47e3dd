import hashlib
import io
import json
import re
import tomllib
import zipfile
from datetime import UTC, datetime, timedelta
from itertools import product
from xml.etree import ElementTree

import pandas as pd
import pytest

from stereometer.config.reading import check_config
from stereometer.config.writing import new_config
from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.replaying import replay
from stereometer.jobs.layout import KEY_NAME
from stereometer.jobs.publish import exports
from stereometer.validation import citing
from stereometer.validation.codebook import CODEBOOK, ROWS
from stereometer.validation.samples import draw_sample, read_coding
from stereometer.validation.supplement import write_supplement

NOW = datetime(2025, 1, 1, tzinfo=UTC)
TRAITS = ["kind", "warm", "clever", "rude", "lazy", "honest", "cruel"]
PASTED = "Pilots are dreadful frauds and everyone at the zeppelin harbour has known it for years."


def new_study(path):
    groups = {"pilots": ["pilots"], "../chefs": ["chefs"]}
    return StudyFolder.create(
        path, new_config(period="week", pattern="copula", groups=groups, sources=())
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory, read_rows, write_rows):
    """Invented posts through the real pipeline: two weeks, a campaign, and a validation."""
    place = tmp_path_factory.mktemp("private-place")
    subjects = ["Some pilots", "Chefs", "Pilots", "Pilots", "Pilots"]
    texts = [
        f"{subjects[n % 5]} are {TRAITS[n % 7]}. Hello quokka{first}{second}."
        for n, (first, second) in enumerate(product("abcdefghij", repeat=2))
    ]
    start = datetime(2024, 1, 1, tzinfo=UTC)
    posts = [
        {
            "id": f"postid{n}",
            "created_at": (start + timedelta(hours=2 * n)).isoformat(),
            "text": text,
            "author": f"wombat{n}",
        }
        for n, text in enumerate(texts + [PASTED] * 20)
    ]
    (place / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    folder = new_study(place / "study")
    replay(folder, [place / "posts.jsonl"], workers=1)
    draw_sample(folder, place / "sheet.csv", size=30)
    rows = read_rows(place / "sheet.csv")
    answers = [row | {"keep": "no" if "Some" in row["sentence"] else "yes"} for row in rows]
    read_coding(folder, [write_rows(place / "zoltan.csv", answers)])
    return folder


@pytest.fixture(scope="module")
def bundle(study):
    return unpacked(citing.cite(study, now=NOW))


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def frame(text):
    return pd.read_csv(io.StringIO(text))


def test_the_codebook_describes_every_column_of_every_table(study):
    assert set(CODEBOOK) == set(ROWS) == {*exports.TABLES, "adjusted"}
    for name in exports.TABLES:
        assert list(exports.table(study, name, now=NOW)) == list(CODEBOOK[name]), name
    assert set(exports.TABLES) - set(citing.TABLES) == {"statements", "phrases", "corrections"}


def test_the_bundle_holds_the_studys_own_results(study, bundle):
    estimates = exports.table(study, "estimates", now=NOW)
    assert frame(bundle["tables/estimates.csv"])["mean"].tolist() == pytest.approx(
        list(estimates["mean"]), rel=1e-12
    )
    checksum = hashlib.sha256((study.path.parent / "posts.jsonl").read_bytes()).hexdigest()
    assert frame(bundle["tables/inputs.csv"])["sha256"].tolist() == [checksum]
    assert all(id in bundle["tables/instruments.csv"] for id in estimates["instrument"])
    assert frame(bundle["tables/validation.csv"]).loc[0, "value"] == 1
    assert "filter precision" in bundle["methods.txt"].lower()
    assert {"reader", "names"} <= set(frame(bundle["tables/instruments.csv"])["part"])
    assert "(reader: builtin " in bundle["methods.txt"]
    assert "spacy,3." in bundle["versions.csv"]
    assert check_config(tomllib.loads(bundle["study.toml"]), place="bundle") == study.config


def test_figures_are_svg_with_their_data(bundle):
    files = frame(bundle["figures/captions.csv"])["file"]
    assert len(files) >= 2
    for file in files:
        assert re.fullmatch(r"[a-z0-9-]+\.svg", file)
        assert ElementTree.fromstring(bundle[f"figures/{file}"]).tag.endswith("svg")
        assert len(frame(bundle[f"figures/{file.removesuffix('.svg')}.csv"]))


def test_the_checksums_cover_every_other_file(bundle):
    listed = dict(line.split("  ")[::-1] for line in bundle["SHA256SUMS"].splitlines())
    others = {name: text for name, text in bundle.items() if name != "SHA256SUMS"}
    assert listed == {name: hashlib.sha256(t.encode()).hexdigest() for name, t in others.items()}


def test_no_post_author_key_or_path_is_in_it(study, bundle):
    assert "campaign" in frame(bundle["tables/alerts.csv"])["kind"].tolist()
    with study.store.read() as db:
        hashes = [author for (author,) in db.execute("SELECT author FROM posts").fetchall()]
    key = (study.path / KEY_NAME).read_text().strip()
    private = ["quokka", "wombat", "postid", "zoltan", "private-place", "dreadful frauds"]
    everything = "\n".join([*bundle, *bundle.values()])
    private += ["zeppelin harbour", key, *hashes]
    assert [each for each in private if each in everything] == []


def test_the_command_writes_the_same_bytes_on_another_day(cli, study, bundle, tmp_path):
    cli("cite", "--study", study.path, "-o", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == (study.reports / "supplement.zip").read_bytes()


def test_citing_tells_its_steps_and_can_be_cancelled(study, tmp_path):
    def cancel(now):
        if now.step == "Drawing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        citing.cite(study, tmp_path / "s.zip", now=NOW, progress=cancel)
    assert not list(tmp_path.iterdir())


def test_settings_lose_their_credentials_and_folders(tmp_path):
    settings = {
        "filter": {"parser": "C:\\Users\\secret\\parser"},
        "scorer": {"method": "polar", "model": "intfloat/e5-small-v2", "lexicon": "~/secret/s.csv"},
        "history": {"traits": "secret/t.txt", "url": "https://secret:secret/1@example.org/"},
        "sources": {"mastodon": {"url": "https://example.org/secret"}, "bluesky": {}},
        "groups": {"pilots": {"terms": ["pilots"]}},
    }
    config, path = check_config(settings, place="test"), tmp_path / "s.zip"
    hub_model = "intfloat/e5-small-v2"
    write_supplement(path, tables={}, charts=[], methods="", config=config, hub_model=hub_model)
    written = tomllib.loads(unpacked(path)["study.toml"])
    assert "secret" not in json.dumps(written)
    public = check_config(written, place="bundle")
    assert (public.scorer.model, public.scorer.lexicon) == (hub_model, "s.csv")
    assert public.sources["mastodon"].url == "https://example.org"
    assert public.sources["bluesky"] == config.sources["bluesky"]


def test_settings_that_no_longer_describe_the_scores_are_not_cited(study, tmp_path):
    groups = study.config.groups
    changed = groups | {"pilots": groups["pilots"].model_copy(update={"pattern": "subject"})}
    edited = StudyFolder(
        study.path, study.config.model_copy(update={"groups": changed}), study.store
    )
    with pytest.raises(StereometerError, match="stereometer rescore"):
        citing.cite(edited, tmp_path / "s.zip", now=NOW)


def test_an_empty_study_or_another_suffix_is_refused(tmp_path):
    folder = new_study(tmp_path)
    with pytest.raises(StereometerError, match="no results to cite"):
        citing.cite(folder, now=NOW)
    with pytest.raises(UsageError, match=r"in \.zip"):
        citing.cite(folder, folder.path / "study.toml", now=NOW)
