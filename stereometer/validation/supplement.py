"""A paper's supplement, as a zip whose bytes depend on its contents alone."""

import hashlib
import io
import platform
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path, PureWindowsPath
from typing import TypeVar
from urllib.parse import urlsplit

import pandas as pd

from stereometer.config.schema import Config
from stereometer.config.section import Section
from stereometer.config.writing import to_toml
from stereometer.reports.charts import Chart
from stereometer.reports.exports import write_csv
from stereometer.validation.codebook import CODEBOOK, IF_CORRECTED, ROWS
from stereometer.wording import count

_SectionT = TypeVar("_SectionT", bound=Section)

_README = """\
# Supplement

Written by Stereometer {version}. It holds aggregates only: no post, post id, author or key.
The figures describe posts on a platform, not the groups and not public opinion.

| file | holds |
|---|---|
| methods.txt | the methods, as text for a paper |
| codebook.csv | the meaning of every column of every table |
| figures/ | each figure as SVG with its data as CSV, and captions.csv |
| study.toml | the settings; a path is cut to its file's name, and an address to its server |
| versions.csv | the software that wrote this supplement |
| SHA256SUMS | the checksum of every other file |

| table | rows | a row is |
|---|---|---|
{tables}

Tables are UTF-8. Numbers are unrounded. Text that a spreadsheet would run as a formula has a
leading apostrophe. Rows with few voices are included, though the figures leave out means of
fewer than {min_voices}.

To repeat the study, put study.toml in an empty folder, check the archives against
tables/inputs.csv, and run `stereometer replay` on them there. The ids in tables/instruments.csv
match only if all their parts do: the parser, rules, reader, names, terms, pattern and scorer. Posts
from live sources, and posts erased on request, cannot be recovered from this supplement.

## Methods to cite

Fraser, Kiritchenko and Nejadgholi (2022). Computational modeling of stereotype content in text.
Frontiers in Artificial Intelligence 5. doi:10.3389/frai.2022.826207

Charlesworth, Caliskan and Banaji (2022). Historical representations of social groups across 200
years of word embeddings from Google Books. PNAS 119. doi:10.1073/pnas.2121798119
"""


def write_supplement(
    path: Path,
    *,
    tables: Mapping[str, pd.DataFrame],
    charts: Sequence[Chart],
    methods: str,
    config: Config,
    hub_model: str | None,
) -> None:
    """`hub_model` is the scorer's model, if its name is public and not a folder's."""
    meanings = {name: CODEBOOK[name] | IF_CORRECTED.get(name, {}) for name in tables}
    codebook = [
        (name, column, meanings[name][column]) for name in tables for column in tables[name].columns
    ]
    files = {
        "README.md": _readme(tables, config),
        "methods.txt": methods + "\n",
        "codebook.csv": _csv(pd.DataFrame(codebook, columns=["table", "column", "meaning"])),
        "study.toml": to_toml(_public(config, hub_model)),
        "versions.csv": _csv(pd.DataFrame(_versions(), columns=["software", "version"])),
        **{f"tables/{name}.csv": _csv(frame) for name, frame in tables.items()},
        **dict(_figures(charts)),
    }
    files["SHA256SUMS"] = "".join(
        f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in files.items()
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            # Dated 1980 and marked as from Unix, on every day and machine.
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    path.write_bytes(packed.getvalue())


def _readme(tables: Mapping[str, pd.DataFrame], config: Config) -> str:
    rows = (f"| tables/{name}.csv | {count(len(tables[name]))} | {ROWS[name]} |" for name in tables)
    return _README.format(
        version=version("stereometer"),
        tables="\n".join(rows),
        min_voices=config.analysis.min_voices,
    )


def _figures(charts: Sequence[Chart]) -> Iterator[tuple[str, str]]:
    captions = []
    for number, chart in enumerate(charts, 1):
        # A name may come from a group's or a source's, which can hold anything.
        stem = f"{number:02}-{re.sub('[^a-z0-9]+', '-', chart.name.lower())[:80]}"
        captions.append((f"{stem}.svg", chart.title, chart.alt))
        yield f"figures/{stem}.svg", chart.saved_svg
        yield f"figures/{stem}.csv", _csv(chart.data)
    yield "figures/captions.csv", _csv(pd.DataFrame(captions, columns=["file", "title", "caption"]))


def _public(section: _SectionT, hub_model: str | None) -> _SectionT:
    """The settings, with nothing that names a folder or could be a credential."""
    fields = type(section).model_fields
    cut: dict[str, object] = {}
    for name, value in section:
        if isinstance(value, Section):
            cut[name] = _public(value, hub_model)
        elif name == "sources":
            cut[name] = {key: _public(source, hub_model) for key, source in value.items()}
        elif isinstance(value, str) and value not in (fields[name].default, hub_model):
            cut[name] = _server(value) if "://" in value else PureWindowsPath(value).name or "."
    return section.model_copy(update=cut)


def _server(url: str) -> str:
    parts = urlsplit(url)
    # After an @, no parser can be sure where a password ends and the server begins.
    return f"{parts.scheme}://{'withheld.invalid' if '@' in url else parts.netloc}"


def _versions() -> Iterator[tuple[str, str]]:
    yield "stereometer", version("stereometer")
    yield "python", platform.python_version()
    needs = (n for n in requires("stereometer") or [] if not re.search("extra == .(test|lint)", n))
    for name in sorted({re.split(r"[^\w.-]", need)[0].lower() for need in needs}):
        try:
            yield name, version(name)
        except PackageNotFoundError:
            continue  # an extra that is not installed


def _csv(frame: pd.DataFrame) -> str:
    stream = io.StringIO()
    write_csv(frame, stream)
    return stream.getvalue()
