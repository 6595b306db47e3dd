"""Time a whole rescore of a study, against one with a tenth of the posts.

The posts are short and generated, so that the database's share of the time is at its largest.

    python benchmarks/growth_rescore.py
"""

import argparse
import tempfile
import time
from pathlib import Path

from growth_commit import LiveStudy

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.rescoring import rescore


def timed_rescore(path: Path, size: int) -> tuple[float, float]:
    """Seconds of wall and of CPU time."""
    LiveStudy(path, size)
    settings = path / "study.toml"
    settings.write_text(settings.read_text("utf-8").replace('"adjective"', '"copula"'), "utf-8")
    wall, cpu = time.perf_counter(), time.process_time()
    assert rescore(StudyFolder.open(path)).posts == size
    return time.perf_counter() - wall, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    size = parser.parse_args().posts
    with tempfile.TemporaryDirectory() as scratch:
        timed_rescore(Path(scratch, "loading"), 100)
        small, large = (timed_rescore(Path(scratch, str(n)), n) for n in (size // 10, size))
    for clock, label in enumerate(("wall", "CPU")):
        ratio = large[clock] / small[clock]
        print(f"{label}: {small[clock]:.1f} s and {large[clock]:.1f} s, ratio {ratio:.1f}")


if __name__ == "__main__":
    main()
