"""The model's arrival, from stand-ins for micromamba and spaCy's downloader."""

import sys

import pytest

from stereometer.errors import StereometerError
from stereometer.pipeline.filter import parser
from stereometer.pipeline.filter.parser import (
    DEFAULT_PARSER,
    ensure_parser,
    load_parser,
    parser_identity,
)

INSTALLS = """
while [ "$1" != --prefix ] && [ "$1" != --target ]; do shift; done
folder="$2/lib/en_core_web_sm/en_core_web_sm-3.8.0"
/bin/mkdir -p "$folder" && : > "$folder/config.cfg"
echo '{"lang": "en", "name": "core_web_sm", "version": "3.8.0"}' > "$folder/meta.json"
"""
FAILS = "echo 'no route to host' >&2; exit 1"


@pytest.fixture
def program(tmp_path, monkeypatch):
    """A machine with no model, whose only programs are those that a test writes."""
    monkeypatch.setattr(parser, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(parser.importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(name, script):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{tmp_path}/calls"\n{script}')
        (tmp_path / name).chmod(0o755)

    return write


def calls(tmp_path):
    return (tmp_path / "calls").read_text().splitlines()


def test_the_model_comes_once_from_conda_forge(program, tmp_path, caplog):
    program("micromamba", INSTALLS)
    assert ensure_parser(DEFAULT_PARSER) == tmp_path / "cache" / "en_core_web_sm-3.8.0"
    assert parser_identity(DEFAULT_PARSER) == "en_core_web_sm 3.8.0"
    [call] = calls(tmp_path)
    assert call.endswith("--channel conda-forge --no-deps spacy-model-en_core_web_sm=3.8.0")
    assert caplog.text.count("Fetching spaCy's English model") == 1


@pytest.mark.parametrize("has_mamba", [False, True])
def test_spacy_downloads_it_where_mamba_cannot(program, tmp_path, has_mamba):
    if has_mamba:
        program("mamba", FAILS)
    program("python", INSTALLS)
    assert (ensure_parser(DEFAULT_PARSER) / "config.cfg").is_file()
    assert calls(tmp_path)[-1].startswith("python -m spacy download en_core_web_sm-3.8.0")


def test_a_failed_fetch_says_why_and_can_be_tried_again(program):
    program("python", FAILS)
    with pytest.raises(StereometerError, match=r"no route to host.*filter\.parser"):
        ensure_parser(DEFAULT_PARSER)
    program("python", INSTALLS)
    assert (ensure_parser(DEFAULT_PARSER) / "config.cfg").is_file()


def test_a_folder_can_be_named():
    assert parser_identity(str(ensure_parser(DEFAULT_PARSER))) == "en_core_web_sm 3.8.0"


def test_an_unknown_pipeline_is_not_fetched():
    with pytest.raises(StereometerError, match="python -m spacy download en_core_web_huge"):
        ensure_parser("en_core_web_huge")


def test_a_folder_that_is_no_pipeline_or_a_damaged_one(tmp_path):
    with pytest.raises(StereometerError, match=r"no config\.cfg"):
        ensure_parser(str(tmp_path))
    (tmp_path / "config.cfg").write_text("")
    for read in (parser_identity, load_parser):
        with pytest.raises(StereometerError, match="cannot be read"):
            read(str(tmp_path))


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    load_parser(DEFAULT_PARSER)
    import spacy

    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(StereometerError, match="a tagger and a parser"):
        load_parser(str(tmp_path))
