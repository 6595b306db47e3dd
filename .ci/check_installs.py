"""Install as a stranger would, from a wheel and from git, and run the demo without PyTorch."""

import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command: str | Path, code: int = 0, **options) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if result.returncode != code:
        sys.exit(f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout + result.stderr


def check(home: Path, *, from_wheel: bool) -> str:
    started = time.monotonic()
    venv.create(home / "env", with_pip=True)
    scripts = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    # An empty cache, so that the parser has to arrive by itself.
    place = {"cwd": home, "env": os.environ | {"XDG_CACHE_HOME": str(home / "cache")}}
    pip = (scripts / "python", "-m", "pip")
    if from_wheel:
        run(*pip, "wheel", "--no-deps", "--wheel-dir", home, ROOT)
    requirement = next(home.glob("*.whl")) if from_wheel else f"git+{ROOT.as_uri()}"
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", requirement)
    run(scripts / "python", "-c", "import torch", code=1, **place)
    run(scripts / "stereometer", "demo", "demo", **place)
    seconds = time.monotonic() - started
    if "teachers" not in (home / "demo/reports/index.html").read_text(encoding="utf-8").lower():
        sys.exit(f"{requirement}: the demo's report has no results")
    refusal = run(scripts / "stereometer", "model", "train", "model", code=1, **place)
    if 'pip install ".[encoders]"' not in refusal:
        sys.exit(f"{requirement}: a missing extra did not name its install command:\n{refusal}")
    return f"{home.name}: from a new environment to the demo's report in {seconds:.0f} s"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print(check(Path(scratch, "wheel"), from_wheel=True))
        print(check(Path(scratch, "git"), from_wheel=False))


if __name__ == "__main__":
    main()
