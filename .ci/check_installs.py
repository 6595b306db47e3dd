"""Install as a stranger would, with no constraints, and run a study without PyTorch.

pip takes the newest versions allowed, from git. uv takes the lowest, with a wheel, into an
environment that has no pip. Both must give every statement the same score.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = Path("env", "Scripts" if os.name == "nt" else "bin")
COMPARED = ("masked", "confidence", "warmth", "competence")


def run(*command: str | Path, code: int = 0, **options) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if result.returncode != code:
        sys.exit(f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout + result.stderr


def install_newest(home: Path) -> None:
    venv.create(home / "env", with_pip=True)
    run(home / SCRIPTS / "python", "-m", "pip", "install", "--no-compile", f"git+{ROOT.as_uri()}")


def install_lowest(home: Path) -> None:
    tools = home / "tools"
    venv.create(tools / "env", with_pip=True)
    pip = (tools / SCRIPTS / "python", "-m", "pip")
    run(*pip, "install", "--constraint", ROOT / "constraints.txt", "uv")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", home, ROOT)
    venv.create(home / "env")
    run(
        *(tools / SCRIPTS / "uv", "pip", "install", "--python", home / "env", "--no-build"),
        # Only what is named here is direct, so the wheel alone would get the newest versions.
        *("--resolution", "lowest-direct", "--requirements", ROOT / "pyproject.toml"),
        next(home.glob("*.whl")),
    )


def write_posts(path: Path) -> None:
    """Generated posts over ten weeks, from some of the scorer's sentences."""
    with (ROOT / "stereometer/training/sentences.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"].replace("these people", "teachers") for row in csv.DictReader(file)]
    posts = (
        {
            "id": n,
            "created_at": 1_735_000_000 + n * 10_000,
            "author": f"generated-{n}",
            "text": text,
        }
        for n, text in enumerate(texts[:600])
    )
    path.write_text("\n".join(map(json.dumps, posts)), encoding="utf-8")


def study_scores(home: Path) -> list[str]:
    program = home / SCRIPTS / "stereometer"
    # An empty cache, so that the parser has to arrive by itself.
    place = {"cwd": home, "env": os.environ | {"XDG_CACHE_HOME": str(home / "cache")}}
    place["env"].pop("PYTHONPATH", None)
    run(home / SCRIPTS / "python", "-c", "import torch", code=1, **place)
    write_posts(home / "posts.jsonl")
    run(program, "init", "s", "--period", "month", "--pattern", "general", **place)
    run(program, "replay", "posts.jsonl", "--study", "s", **place)
    run(program, "report", "--all", "--study", "s", **place)
    if "teachers" not in (home / "s/reports/index.html").read_text(encoding="utf-8").lower():
        sys.exit(f"{home.name}: the report has no results")
    refusal = run(program, "model", "train", "model", code=1, **place)
    if 'pip install ".[encoders]"' not in refusal:
        sys.exit(f"{home.name}: a missing extra did not name its install command:\n{refusal}")
    run(program, "export", "statements", "--study", "s", "-o", "out.csv", **place)
    with (home / "out.csv").open(encoding="utf-8", newline="") as file:
        return sorted(" ".join(map(row.get, COMPARED)) for row in csv.DictReader(file))


def main() -> None:
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, install in {"newest": install_newest, "lowest": install_lowest}.items():
            started = time.monotonic()
            install(Path(scratch, name))
            scores.append(study_scores(Path(scratch, name)))
            seconds = time.monotonic() - started
            print(f"{name}: from a new environment to {len(scores[-1])} scores in {seconds:.0f} s")
    if not scores[0] or scores[0] != scores[1]:
        sys.exit("The newest and the lowest versions do not give the same scores.")


if __name__ == "__main__":
    main()
