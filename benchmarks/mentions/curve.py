"""The learning curve: the reader, trained on more and more of the labels.

python benchmarks/mentions/curve.py ../shared/data WORK [--plot docs/learning.png]

Each size is measured on the development mentions, by the average precision with which it ranks
asserted generalisations. The last point is the shipped reader, which had every label. WORK keeps
what is done, so a stopped run carries on.
"""

import argparse
import random
import shutil
from pathlib import Path

from corpora import EVALUATION, LABELS, texts
from matplotlib.figure import Figure
from sklearn.metrics import average_precision_score

from stereometer.pipeline import models
from stereometer.pipeline.reader.outputs import KINDS
from stereometer.pipeline.reader.reading import Reader
from stereometer.training import mentions, reader
from stereometer.training.export import export

SIZES = (1_000, 3_000, 10_000)


def trained(cases, work):
    """The folder of a reader that has had only these cases."""
    folder = work / str(len(cases))
    if not (folder / models.TOKENIZER_FILE).exists():
        folder.mkdir(parents=True, exist_ok=True)
        lessons = reader.lessons_of(cases)
        network = reader.train(lessons, reader.READER, checkpoint=folder / "saved.pt", progress=max)
        export(network, folder / models.READER_FILE, folder / models.DEEPER_FILE)
        shutil.copy(models.SHIPPED / models.TOKENIZER_FILE, folder)
    return folder


def average_precision(folder, dev):
    """With no screen, and no stop after the first layers."""
    using, general = Reader(folder, threads=None), KINDS.index(("whole", "general"))
    windows = [using.windows.wide(case.text, case.term, case.setting) for case in dev]
    read = using.read(windows, lambda *_: True)
    return average_precision_score(
        [case.label[:3] == ("whole", "general", "asserted") for case in dev],
        [odds.kinds[general] * odds.stances[0] for odds, _ in read],
    )


def plot(points, path):
    figure = Figure(figsize=(6, 3.2), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.semilogx(list(points), list(points.values()), marker="o")
    axes.set_xticks(list(points), [f"{size:,}" for size in points])
    axes.minorticks_off()
    axes.margins(0.08, 0.15)
    for point in points.items():
        axes.annotate(f"{point[1]:.2f}", point, (0, 7), textcoords="offset points", ha="center")
    axes.set(xlabel="model-labelled training cases", ylabel="average precision")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    posts = {(name, id): text for name in EVALUATION for id, text in texts(args.data, name).items()}
    dev = list(mentions.labelled(posts, LABELS / "dev.csv"))
    cases = mentions.all_labelled(mentions.trainable_posts(args.data))
    random.Random(0).shuffle(cases)
    folders = {size: trained(cases[:size], args.work) for size in SIZES}
    points = {}
    for size, folder in (folders | {len(cases): models.SHIPPED}).items():
        points[size] = average_precision(folder, dev)
        print(f"{size:,} cases: {points[size]:.3f}", flush=True)
    if args.plot:
        plot(points, args.plot)


if __name__ == "__main__":
    main()
