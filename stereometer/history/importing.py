"""Bring in embeddings that were trained elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stereometer.errors import StereometerError
from stereometer.history.analysis.series import labelled_groups
from stereometer.history.corpora import StoredCorpus, corpus_name, store_corpus
from stereometer.history.readers.download import CORPORA, download
from stereometer.history.readers.series import open_series
from stereometer.history.word_lists import word_lists
from stereometer.jobs.folder import StudyFolder
from stereometer.progress import OnProgress, unwatched

DOWNLOADS = "downloads"


def import_embeddings(
    folder: StudyFolder,
    paths: Sequence[Path],
    *,
    name: str | None = None,
    year: int | None = None,
    traits: Path | None = None,
    norms: Path | None = None,
    progress: OnProgress = unwatched,
) -> StoredCorpus:
    """Each path is a zip, a folder, a word2vec file, or the name of a corpus to download."""
    # Mistakes in the settings are found before a long download, not after it.
    labelled_groups(folder.config)
    lists = word_lists(folder, traits=traits, norms=norms)
    local = [_fetched(folder, path, progress) for path in paths]
    with open_series(local, year=year) as series:
        name = corpus_name(name, local)
        stored = store_corpus(folder, series, lists, name=name, progress=progress)
    downloaded = local != list(paths)
    return replace(stored, downloads=folder.path / DOWNLOADS if downloaded else None)


def _fetched(folder: StudyFolder, path: Path, progress: OnProgress) -> Path:
    if path.exists():
        return path
    if str(path).lower() not in CORPORA:
        raise StereometerError(
            f"There is no file or folder {path}. Check the path, or name a corpus to download: "
            f"{', '.join(CORPORA)}."
        )
    return download(
        str(path).lower(),
        base_url=folder.config.history.url,
        folder=folder.path / DOWNLOADS,
        progress=progress,
    )
