"""The docs' examples run, and what the docs say of commands, settings and the API is so."""

import gzip
import inspect
import itertools
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import orjson
import pandas as pd
import pytest
import typer

import stereometer
from stereometer import results
from stereometer.cli.app import app
from stereometer.config.reading import check_config

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def command_lines(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for line in re.findall(r"(?:^ *|\| )stereometer ([a-z].*)", text, re.MULTILINE):
        words = shlex.split(line, comments=True)
        yield list(itertools.takewhile(lambda word: word not in ("|", ">", "<", "&&"), words))


def write_archive(path):
    said = itertools.product(
        ["women", "moms", "feminists", "black women", "white women", "dads", "nurses"],
        ["kind", "rude", "very smart", "lazy", "strong", "so caring"],
        [2021, 2022],
        range(2),
    )
    posts = [
        {
            "id": str(number),
            "created_at": f"{year}-03-0{day + 1}T12:00:00Z",
            "author": f"generated-{number}",
            "text": f"{term} are {trait}",
        }
        for number, (term, trait, year, day) in enumerate(said)
    ]
    # What privacy.md forgets.
    posts[0]["id"], posts[1]["author"] = "t1_1a2b3c", "some_name"
    path.write_bytes(gzip.compress(b"\n".join(map(orjson.dumps, posts))))


def follow(folder, *pages):
    """Do what the pages say, in order. A TOML block is added to the study."""
    write_archive(folder / "posts.jsonl.gz")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, code in (block for page in pages for block in blocks(ROOT / "docs" / page)):
        if language == "toml":
            (settings,) = folder.glob("*/study.toml")
            settings.write_text(settings.read_text("utf-8") + "\n" + code, "utf-8")
            continue
        command = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}[language]
        done = subprocess.run(
            [*command, code], cwd=folder, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, (code, done.stderr.decode())


def test_the_first_study_can_be_followed(tmp_path):
    follow(tmp_path, "first-study.md", "privacy.md")
    estimates = pd.read_csv(tmp_path / "estimates.csv")
    assert {"black_women", "dads"} < set(estimates["group"])
    assert set(estimates["period"]) == {2021, 2022}
    assert (tmp_path / "women/reports/index.html").exists()


def test_the_python_example_runs(tmp_path):
    follow(tmp_path, "python.md")
    assert "nurses" in (tmp_path / "jobs/reports/2022-03.html").read_text("utf-8")


def test_the_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs/reference.py"))
    assert reference["PAGE"].read_text("utf-8") == reference["render"](), "run: make docs"


def test_the_api_page_lists_every_public_call_with_its_arguments():
    public = {name: getattr(stereometer, name) for name in stereometer.__all__}
    calls = {name: each for name, each in public.items() if name.islower() or name == "Study"}
    for name, method in inspect.getmembers(stereometer.Study, callable):
        if not name.startswith("_"):
            calls[f"Study.{name}"] = method
    real = {
        f"{name}({', '.join(p for p in inspect.signature(call).parameters if p != 'self')})"
        for name, call in calls.items()
    }
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(.*?)`", page, re.MULTILINE)) == {*real, *results.__all__}
    assert all(f"`{name}`" in page for name in public.keys() - calls.keys())


@every_page
def test_every_command_shown_parses(page):
    for words in command_lines(page):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert not command.make_context(command.name, words).args


@every_page
def test_every_setting_shown_is_valid(page):
    for language, code in blocks(page):
        if language == "toml":
            tables = tomllib.loads(code)
            groups = tables.setdefault("groups", {"nurses": {"terms": ["nurses"]}})
            for other in [group["versus"] for group in groups.values() if "versus" in group]:
                groups.setdefault(other, {"terms": [f"other {other}"]})
            assert check_config(tables, place=page.name).groups


@every_page
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    for target, anchor in links:
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
