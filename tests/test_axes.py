"""A new axis would touch its definition, the models and the schema, and nothing else."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import stereometer
from stereometer.records import AXES

SOURCE = Path(stereometer.__file__).parent
MAY_NAME_AN_AXIS = [
    "records/axes.py",
    # The models: how each is fitted, and the rules by which its sentences are graded.
    "training/",
    "pipeline/scoring/seeds.py",
    "validation/coding_sheet.py",
]
AN_AXIS = re.compile("|".join(AXES), re.IGNORECASE)

WITH_A_THIRD_AXIS = """
from dataclasses import replace
from stereometer.records import AXES
AXES["morality"] = replace(AXES["warmth"], comparatives=("worse", "better"))

import numpy as np, pandas as pd
from stereometer.analysis import causes, comparison, estimates, shifts, summary, themes, voices
from stereometer.config.schema import AlertSettings, AnalysisSettings
from stereometer.reports import alerts, results
from tests.alerts.planting import PASTED, frame

week, random = np.arange(900) // 100, np.random.default_rng(0)
rows = frame(
    period=[f"2024-W0{each + 1}" for each in week], text=[PASTED] * 2 + [""] * 898,
    masked=np.where(week < 8, "honest", "corrupt"), aspect="trait", counted=True,
    **{axis: random.normal(0, 0.1, 900) for axis in AXES},
)
rows.loc[week == 8, "morality"] -= 0.6
rows.loc[:1, list(AXES)] = 0
rows["voice"] = voices.voices(rows)
assert rows["voice"].nunique() == 899

tables = summary.summarise_range(rows, AnalysisSettings(), "all")
tables["clusters"] = themes.follow_themes(tables["clusters"], tables["cells"])
[group] = results.by_group(tables, [], min_voices=10)
assert group.place["morality_high"] < 0 and len(group.quadrants) == 4
assert tables["clusters"]["morality"].min() < -0.5
assert list(comparison.compare(rows[week == 8], rows[week < 8])["axis"]) == list(AXES)

means = estimates.estimate(rows).query("term == ''")
_, [shift] = shifts.find_shifts(means, AlertSettings(), alpha=1e-4)
found = causes.find_causes(shift, rows, AnalysisSettings())
print(alerts.shift_alert(shift, found, group="nurses")["summary"])
"""


def code_of(path):
    """A file's text, less Python's comments and docstrings."""
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        return text
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def test_only_the_definition_and_the_models_name_an_axis():
    naming = [
        path.relative_to(SOURCE).as_posix()
        for path in sorted(SOURCE.rglob("*"))
        if path.suffix in (".py", ".html", ".css", ".js") and AN_AXIS.search(code_of(path))
    ]
    assert [name for name in naming if not any(each in name for each in MAY_NAME_AN_AXIS)] == []
    assert all(any(each in name for name in naming) for each in MAY_NAME_AN_AXIS)


def test_analysis_takes_a_third_axis_as_it_is():
    """In a process of its own, since modules read the axes when they are imported."""
    command = [sys.executable, "-c", WITH_A_THIRD_AXIS]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert "describe nurses as worse in 2024-W09: morality changed" in done.stdout, done.stderr
