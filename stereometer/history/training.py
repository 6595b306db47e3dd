"""Train embeddings for each period of an archive, or of the study's own posts."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from stereometer.collector.archives.archive import read_posts
from stereometer.collector.archives.options import ReadOptions
from stereometer.errors import StereometerError, UsageError
from stereometer.history.analysis import ppmi
from stereometer.history.analysis.series import labelled_groups
from stereometer.history.analysis.texts import DatedTexts, Texts, TrainingPeriod
from stereometer.history.corpora import StoredCorpus, corpus_name, store_corpus
from stereometer.history.records import Embedding, Vectors
from stereometer.history.word_lists import word_lists
from stereometer.jobs.folder import StudyFolder
from stereometer.periods import PeriodKind, needs_time
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.records import Post
from stereometer.records.archives import Tally
from stereometer.storage import history

MAX_PERIODS = 250
_KINDS: tuple[TrainingPeriod, ...] = ("decade", *(k for k in get_args(PeriodKind) if k != "none"))


def train_embeddings(
    folder: StudyFolder,
    paths: Sequence[Path] = (),
    *,
    name: str | None = None,
    period: str | None = None,
    source: str | None = None,
    seed: int = 0,
    mapping: Mapping[str, str] | None = None,
    date_order: str | None = None,
    traits: Path | None = None,
    norms: Path | None = None,
    progress: OnProgress = unwatched,
) -> StoredCorpus:
    """With no paths, on the study's posts from one `source`.

    Only listed traits, rated words and labels get vectors, so no name in a text can be stored.
    """
    if folder.config.is_timeless and not paths:
        raise needs_time("Training on the study's own posts")
    kind = _kind(period)
    lists = word_lists(folder, traits=traits, norms=norms)
    labels = {label for each in labelled_groups(folder.config).values() for label in each}
    tally = Tally()
    if paths:
        if source is not None:
            raise UsageError(
                "--source picks among the study's own posts. Give it or files, not both."
            )
        name = corpus_name(name, paths)
        options = ReadOptions.checked(mapping=mapping, date_order=date_order)
        posts = read_posts(paths, replace(options, historical=True), tally=tally)
    else:
        source, posts = _own_posts(folder, source)
        name = corpus_name(f"posts-{source}" if name is None else name, [])
    dated = DatedTexts(_counting(posts, progress), phrases=[each for each in labels if "_" in each])
    sources, periods = dated.sources, dated.by_period(kind)
    del dated
    if not periods:
        cause = "".join(f" ({problem})" for problem in tally.problems[:1])
        raise StereometerError(f"There is no dated text to train on{cause}. Check the input.")
    if len(periods) > MAX_PERIODS:
        raise UsageError(
            f"The texts fall in {len(periods):,} periods, and a corpus has at most {MAX_PERIODS}. "
            "Choose a longer --period."
        )

    def read(texts: Texts, wanted: Collection[str], _frequent: int) -> Vectors:
        min_voices = folder.config.analysis.min_word_voices
        return ppmi.train(texts, wanted, min_voices=min_voices, seed=seed)

    series = [Embedding(id, partial(read, texts), texts.size) for id, texts in periods.items()]
    stored = store_corpus(folder, series, lists, name=name, source=source, progress=progress)
    return replace(stored, sources=sources, tally=tally)


def _kind(period: str | None) -> TrainingPeriod | None:
    for kind in (None, *_KINDS):
        if kind == (period and period.strip().lower()):
            return kind
    raise UsageError(f"--period {period}: choose from {', '.join(_KINDS)}.")


def _own_posts(folder: StudyFolder, source: str | None) -> tuple[str, Iterator[Post]]:
    with folder.store.read() as db:
        stored = history.post_periods(db)
    sources = sorted({source for source, _ in stored})
    if not sources:
        raise StereometerError(
            "The study has no posts. Replay some, or name an archive to train on."
        )
    if source not in sources and (source is not None or len(sources) > 1):
        raise UsageError(f"Choose one of the study's sources with --source: {', '.join(sources)}.")
    chosen = source or sources[0]

    def posts() -> Iterator[Post]:
        for period in (period for source, period in stored if source == chosen):
            with folder.store.read() as db:
                rows = history.post_texts(db, source=chosen, period=period)
            yield from (Post(chosen, *row) for row in rows)

    return chosen, posts()


def _counting(posts: Iterable[Post], progress: OnProgress) -> Iterator[Post]:
    for done, post in enumerate(posts):
        if done % 1000 == 0:
            progress(Progress("Reading", done, posts=done))
        yield post
