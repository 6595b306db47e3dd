"""Rebuild the built-in models into a folder. Run again, it carries on where it stopped."""

import json
import shutil
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from stereometer.errors import StereometerError
from stereometer.pipeline import models
from stereometer.pipeline.reader.reading import Reader
from stereometer.training import mentions, reader, scorer
from stereometer.training.composition import Composer
from stereometer.training.examples import avoiding, load_corpus
from stereometer.training.export import export
from stereometer.training.mentions import Excerpt
from stereometer.training.networks import tokenizer

_NOTICE = "NOTICE.txt"

# Gets the name of a step, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def build(
    folder: Path,
    data: Path | None,
    *,
    with_reader: bool,
    withhold: Collection[str],
    progress: Progress,
) -> None:
    texts = mentions.trainable_posts(data) if data else {}
    work = _work_folder(folder, {"posts": len(texts), "withhold": sorted(withhold)})
    shutil.copyfile(models.SHIPPED / _NOTICE, folder / _NOTICE)
    tokenizer().save(str(folder / models.TOKENIZER_FILE), pretty=False)
    cases = mentions.all_labelled(texts)
    if with_reader:
        _build_reader(folder, work, cases, texts, progress)
    allowed = avoiding(withhold)
    network = scorer.train(
        Composer(load_corpus(), allowed=allowed, seed=scorer.SCORER.seed),
        list(dict.fromkeys(scorer.real_clauses(cases, allowed))),
        scorer.SCORER,
        checkpoint=work / "scorer.pt",
        progress=partial(progress, "Training the scorer"),
    )
    export(network, work / models.SCORER_FILE)
    # Last, since a folder with a scorer is taken to be finished.
    (work / models.SCORER_FILE).replace(folder / models.SCORER_FILE)
    shutil.rmtree(work)


def _build_reader(
    folder: Path, work: Path, cases: list[Excerpt], texts: mentions.Texts, progress: Progress
) -> None:
    network = reader.train(
        reader.lessons_of(cases),
        reader.READER,
        checkpoint=work / "reader.pt",
        progress=partial(progress, "Training the reader"),
    )
    export(network, folder / models.READER_FILE, folder / models.DEEPER_FILE)
    more = list(mentions.unlabelled(texts))
    taught = reader.taught(
        Reader(folder, threads=None),
        more,
        folder=work,
        progress=partial(progress, "Reading more mentions"),
    )
    screen = reader.train(
        reader.for_screen(reader.lessons_of([*cases, *more]), taught),
        reader.SCREEN,
        checkpoint=work / "screen.pt",
        progress=partial(progress, "Training the screen"),
    )
    export(screen, folder / models.SCREEN_FILE)


def _work_folder(folder: Path, options: dict[str, object]) -> Path:
    work = folder / "unfinished"
    work.mkdir(parents=True, exist_ok=True)
    note = work / "options.json"
    if note.exists() and json.loads(note.read_bytes()) != options:
        raise StereometerError(
            f"{folder} holds training that was begun with another --data or --withhold. Give the "
            f"same options to carry on, or delete {work} to start again."
        )
    note.write_text(json.dumps(options), encoding="utf-8")
    return work
