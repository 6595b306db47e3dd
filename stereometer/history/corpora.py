"""A study's corpora: the stored results of each series of embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from stereometer.config.groups import baselines
from stereometer.errors import StereometerError, UsageError
from stereometer.history.analysing import Progress, analyse_series, silent
from stereometer.history.analysis.published import compare
from stereometer.history.records import CHOICE, TOP, Embedding, Tables, WordLists
from stereometer.jobs.folder import StudyFolder
from stereometer.storage import history


@dataclass(frozen=True)
class StoredCorpus:
    name: str
    # How many were looked for.
    traits: int
    # A row a period: its `traits` and `words` with vectors, its `tokens`, and if it is `small`.
    periods: pd.DataFrame
    # The periods in which each group has too few labels, for the groups that have any such.
    withheld: dict[str, list[str]]
    # The labels that have a vector in no period, of the groups that are not always withheld.
    unknown: list[str]
    # The periods with too few traits for a top ten.
    sparse: list[str]
    replaced: bool


def store_corpus(
    folder: StudyFolder,
    series: Sequence[Embedding],
    lists: WordLists,
    *,
    name: str,
    source: str | None = None,
    progress: Progress = silent,
) -> StoredCorpus:
    """Replace any corpus of that name, once the whole series has been read."""
    tables = analyse_series(series, lists, folder.config, progress=progress)
    if not tables["profiles"]["labels"].any():
        raise StereometerError(
            f"No history label of any group has a vector in {name}, so nothing was stored. Check "
            "`history_labels` in study.toml. In training, a word needs five uses in a period, by "
            "several authors or texts: try a longer --period."
        )
    tables["corpora"]["source"] = source
    with folder.store.write() as db:
        replaced = history.replace(db, name, tables)
    thin = tables["profiles"].query("not covered").groupby("group", sort=False)["period"]
    withheld = {str(group): periods.tolist() for group, periods in thin}
    unknown = {
        label
        for group, labels in tables["unknown"][["group", "labels"]].to_numpy()
        for label in labels
        if len(withheld.get(group, [])) < len(series)
    }
    periods = tables["periods"]
    sparse = periods["period"][periods["traits"] < CHOICE * TOP].tolist()
    return StoredCorpus(
        name, len(lists.traits), periods, withheld, sorted(unknown), sparse, replaced
    )


def read_corpus(folder: StudyFolder, name: str) -> Tables:
    with folder.store.read() as db:
        _require(name, history.corpora(db))
        return history.read(db, name)


def remove_corpus(folder: StudyFolder, *, name: str) -> None:
    with folder.store.write() as db:
        _require(name, history.corpora(db))
        history.replace(db, name, {})


def compare_with_published(folder: StudyFolder, *, name: str) -> pd.DataFrame:
    """Each figure of the paper's Tables 1 to 4, beside the corpus's."""
    figures = compare(read_corpus(folder, name), baselines(folder.config.groups))
    if figures.empty:
        raise StereometerError(
            f"No group of {name} is one of the paper's, with the paper's comparison group. Set "
            "`history_baseline` and `versus` in study.toml, and import it again."
        )
    return figures


def _require(name: str, names: Sequence[str]) -> None:
    if name not in names:
        fix = (
            f"It has: {', '.join(names)}." if names else "Add one with: stereometer history import"
        )
        raise UsageError(f"The study has no corpus {name!r}. {fix}")
