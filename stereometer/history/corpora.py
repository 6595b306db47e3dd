"""A study's corpora: the stored results of each series of embeddings."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from stereometer.config.groups import baselines
from stereometer.errors import StereometerError, UsageError
from stereometer.history.analysis.published import compare
from stereometer.history.analysis.series import analyse_series
from stereometer.history.records import CHOICE, MIN_TOKENS, TOP, Embedding, Tables, WordLists
from stereometer.jobs.folder import StudyFolder
from stereometer.progress import OnProgress
from stereometer.records.archives import Tally
from stereometer.storage import history
from stereometer.wording import counted, listed

_ENDINGS = re.compile(r"(?:_sgns)?(?:\.[a-z][a-z0-9]*)*$", re.IGNORECASE)


@dataclass(frozen=True)
class StoredCorpus:
    """What an import or a training stored."""

    name: str
    replaced: bool
    # How many were looked for.
    traits: int
    # A row a period: its `traits` and `words` with vectors, its `tokens`, and if it is `small`.
    periods: pd.DataFrame
    # The periods in which each group has too few labels, for the groups that have any such.
    withheld: dict[str, list[str]]
    # The labels that have a vector in no period, of the groups that are not always withheld.
    unknown: list[str]
    # The folder that an import downloaded to, if it did.
    downloads: Path | None = None
    # Of a training: the sources whose texts it pools, and what its archives held.
    sources: Sequence[str] = ()
    tally: Tally = field(default_factory=Tally)

    def summary(self) -> str:
        ids, traits = self.periods["period"].tolist(), self.periods["traits"]
        return (
            f"{'Replaced' if self.replaced else 'Stored'} {self.name}: "
            f"{counted(len(ids), 'period')} ({_from_to(ids[0], ids[-1])}), with vectors for "
            f"{_from_to(f'{traits.min():,}', f'{traits.max():,}')} of "
            f"{counted(self.traits, 'trait')}."
        )

    def warnings(self) -> list[str]:
        periods, lines = self.periods, self.tally.warnings(self.name)
        total = len(periods)
        thin = {group: len(ids) for group, ids in self.withheld.items()}
        always = [group for group, count in thin.items() if count == total]
        some = [f"{group} ({count} of {total})" for group, count in thin.items() if count < total]
        for when, groups in (("every period", always), ("some periods", some)):
            if groups:
                lines.append(f"Withheld in {when}, for too few labels: {', '.join(groups)}.")
        if self.unknown:
            lines.append(f"Labels with no vector in any period: {listed(self.unknown, 20)}.")
        if sparse := periods["period"][periods["traits"] < CHOICE * TOP].tolist():
            lines.append(
                f"A top ten and its valence need {CHOICE * TOP} traits with vectors, so they are "
                f"withheld for {listed(sparse, 5)}."
            )
        if small := periods["small"].sum():
            lines.append(
                f"This corpus is too small to support findings. {small} of "
                f"{counted(total, 'period')} had under {MIN_TOKENS:,} words; the largest had "
                f"{periods['tokens'].max():,}."
            )
        if len(self.sources) > 1:
            lines.append(f"This corpus pools texts from {', '.join(self.sources)}.")
        return lines


@dataclass(frozen=True)
class Replication:
    """A corpus beside the paper's Tables 1 to 4."""

    # A row a published figure: table, group, baseline, versus, figure, published and found.
    figures: pd.DataFrame

    def summary(self) -> str:
        """A line for each table and kind of figure."""
        caveat = "The paper used other labels, so even its own archive will not match exactly."
        return "\n".join([*_agreement(self.figures), caveat])


def corpus_name(given: str | None, paths: Sequence[Path]) -> str:
    """By default, that of the path or of the folder that holds them all, without its endings."""
    if given is not None:
        if not (given.strip() and given.isprintable()):
            raise UsageError(f"--name {given!r}: give a name, such as --name books.")
        return given.strip()
    path = paths[0].resolve().parent if len(paths) > 1 else paths[0].resolve()
    # Every HistWords archive unpacks to a folder of this name.
    path = path.parent if path.name == "sgns" else path
    return _ENDINGS.sub("", os.fsencode(path.name).decode(errors="replace")) or "corpus"


def store_corpus(
    folder: StudyFolder,
    series: Sequence[Embedding],
    lists: WordLists,
    *,
    name: str,
    source: str | None = None,
    progress: OnProgress,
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
        for group, label in tables["unknown"][["group", "label"]].to_numpy()
        if len(withheld.get(group, [])) < len(series)
    }
    periods = tables["periods"]
    return StoredCorpus(name, replaced, len(lists.traits), periods, withheld, sorted(unknown))


def read_corpus(folder: StudyFolder, name: str) -> Tables:
    with folder.store.read() as db:
        _require(name, history.corpora(db))
        return history.read(db, name)


def remove_corpus(folder: StudyFolder, *, name: str) -> None:
    with folder.store.write() as db:
        _require(name, history.corpora(db))
        history.replace(db, name, {})


def compare_with_published(folder: StudyFolder, *, name: str) -> Replication:
    figures = compare(read_corpus(folder, name), baselines(folder.config.groups))
    if figures.empty:
        raise StereometerError(
            f"No group of {name} is one of the paper's, with the paper's comparison group. Set "
            "`history_baseline` and `versus` in study.toml, and import it again."
        )
    return Replication(figures)


def _require(name: str, names: Sequence[str]) -> None:
    if name not in names:
        fix = (
            f"It has: {', '.join(names)}." if names else "Add one with: stereometer history import"
        )
        raise UsageError(f"The study has no corpus {name!r}. {fix}")


def _from_to(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def _agreement(figures: pd.DataFrame) -> Iterator[str]:
    kinds = figures["figure"].str.extract("^(traits|valence)", expand=False).fillna("correlations")
    for (number, kind), rows in figures.groupby(["table", kinds]):
        gaps = (rows["found"] - rows["published"]).abs().dropna()
        if gaps.empty:
            said = "nothing to compare"
        elif kind == "traits":
            said = f"on average {rows['found'].mean():.1f} of the ten are shared"
        else:
            said = f"the mean gap is {gaps.mean():.2f} and the widest {gaps.max():.2f}"
        yield f"Table {number}, {kind}: {said} ({len(gaps)} of {len(rows)} figures)."
