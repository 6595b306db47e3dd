"""Time `history import` on a generated archive of HistWords' size, against only reading it.

    python benchmarks/history_import.py [--decades 20] [--words 100000] [--folder] [--norms FILE]

At full size it writes 4.8 GB (as a folder) or about 3 GB (zipped) to the temporary folder, and
deletes it after. Needs the `test` extra.
"""

import argparse
import io
import pickle
import subprocess
import sys
import tempfile
import time
import zipfile
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import psutil

from stereometer.history.analysis.series import labelled_groups
from stereometer.history.word_lists import word_lists
from stereometer.jobs.folder import StudyFolder
from stereometer.study import Study

DIMENSIONS = 300
# The share of rows that are not all zeros: as in the real 1800 at first, and all of them at last.
USABLE = (0.13, 1.0)

READ_ONLY = """
import pickle, sys, zipfile, numpy
from pathlib import Path
path = Path(sys.argv[1])
for file in (path if path.is_dir() else zipfile.Path(path)).joinpath("sgns").iterdir():
    with file.open("rb") as stream:
        (pickle.load if file.name.endswith(".pkl") else numpy.load)(stream)
"""


def generate(path: Path, listed: list[str], *, decades: int, words: int) -> None:
    """Every listed word has a vector in every decade, which is the most work for the analyses."""
    rng = np.random.default_rng(0)
    fillers = ("zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=4))
    vocabulary = np.array([*listed, *islice(fillers, max(0, words - len(listed)))], dtype=object)
    for number, share in enumerate(np.linspace(*USABLE, decades)):
        usable = max(len(listed), round(share * len(vocabulary)))
        vocabulary[:usable] = rng.permutation(vocabulary[:usable])
        matrix = np.zeros((len(vocabulary), DIMENSIONS))
        matrix[:usable] = rng.standard_normal((usable, DIMENSIONS), dtype=np.float32)
        saved = io.BytesIO()
        np.save(saved, matrix)
        stem = f"sgns/{1800 + 10 * number}"
        write(path, f"{stem}-vocab.pkl", pickle.dumps(vocabulary.tolist(), protocol=0))
        write(path, f"{stem}-w.npy", saved.getvalue())


def write(path: Path, name: str, data: bytes) -> None:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(name, data)
    else:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)


def measure(*arguments: object) -> tuple[float, float, float]:
    """Seconds of wall and CPU time, and peak megabytes, of a Python process."""
    before, start, peak = psutil.Process().cpu_times(), time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        sys.exit(f"Failed: {arguments}")
    wall, after = time.perf_counter() - start, psutil.Process().cpu_times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return wall, cpu, peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--decades", type=int, default=20)
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--folder", action="store_true", help="unzipped")
    parser.add_argument("--norms", type=Path, help="the Warriner norms, in place of the lexicon")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = StudyFolder.open(Study.create(Path(scratch, "study")).path)
        listed = set(word_lists(folder, norms=options.norms).words)
        listed = listed.union(*labelled_groups(folder.config).values())
        archive = Path(scratch, "generated" if options.folder else "generated.zip")
        generate(archive, sorted(listed), decades=options.decades, words=options.words)
        reading = measure("-c", READ_ONLY, archive)
        norms = ["--norms", options.norms] if options.norms else []
        importing = measure(
            "-m", "stereometer", "history", "import", archive, "--study", folder.path, *norms
        )
        stored = folder.store.path.stat().st_size / 2**20
    for name, (wall, cpu, peak) in {"Reading alone": reading, "history import": importing}.items():
        print(f"{name:15} {wall:6.1f} s wall {cpu:6.1f} s CPU {peak:6.0f} MB at most")
    wall, cpu = (importing[at] / reading[at] for at in (0, 1))
    print(f"Import over reading: {wall:.2f} wall, {cpu:.2f} CPU (the aim is at most 2)")
    print(f"The database holds {stored:.0f} MB")


if __name__ == "__main__":
    main()
