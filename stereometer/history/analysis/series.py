"""Take a series of embeddings through the four analyses, a period at a time."""

import tempfile
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import compress, islice
from pathlib import Path

import numpy as np
import pandas as pd

from stereometer.config.schema import Config
from stereometer.errors import StereometerError
from stereometer.history.analysis.associates import Ranking, Row
from stereometer.history.analysis.correlations import similarity, stability
from stereometer.history.analysis.mac import Flags, Floats, Profile, Space, is_covered, relative
from stereometer.history.analysis.published import comparison_group
from stereometer.history.records import MIN_TOKENS, SCOPES, Embedding, Tables, WordLists, is_plain
from stereometer.progress import OnProgress, Progress

_COLUMNS = {
    "associates": ["scope", "period", "rank", "word", "difference", "low", "high"],
    "overlap": ["scope", "top", "period", "overlap"],
    "valence": ["scope", "top", "period", "valence", "low", "high"],
    "slopes": ["scope", "top", "periods", "slope", "low", "high", "p"],
    "stability": ["scope", "since", "period", "words", "r", "low", "high"],
    "similarity": ["scope", "period", "r", "low", "high"],
}


def labelled_groups(config: Config) -> dict[str, list[str]]:
    labels = {
        name: sorted(g.history_labels) for name, g in config.groups.items() if g.history_labels
    }
    if not labels:
        raise StereometerError(
            "No group in study.toml has history labels. Add some under a group, like: "
            'history_labels = ["nurse", "nurses", "midwife"]'
        )
    return labels


def analyse_series(
    series: Sequence[Embedding], lists: WordLists, config: Config, *, progress: OnProgress
) -> Tables:
    """The tables of a corpus, and its `unknown` labels. `series` is in time order."""
    labels = labelled_groups(config)
    method, step = ("imported", "Reading") if series[0].tokens is None else ("trained", "Training")
    with tempfile.TemporaryDirectory(prefix="stereometer-") as scratch:
        measures = _Measures(Path(scratch), labels, lists)
        # The latest period comes first, since it says which words are the most frequent.
        for done, embedding in enumerate(reversed(series)):
            progress(Progress(step, done, len(series)))
            measures.add(embedding)
        pieces = defaultdict(list)
        for done, group in enumerate(labels):
            progress(Progress("Analysing", done, len(labels)))
            for table, frame in _analyse_group(group, measures, config).items():
                pieces[table].append(frame.assign(group=group))
    about = {
        "method": method,
        "traits_from": lists.traits_from,
        "valence_from": lists.valence_from,
        "traits": len(lists.traits),
        "words": measures.words,
    }
    tables = {table: pd.concat(frames, ignore_index=True) for table, frames in pieces.items()}
    return tables | {"corpora": pd.DataFrame([about]), "periods": pd.DataFrame(measures.coverage)}


class _Measures:
    """Each group's MACs and cosines. They wait on disk, so that many periods fit in memory."""

    def __init__(self, scratch: Path, labels: Mapping[str, list[str]], lists: WordLists) -> None:
        self.labels = labels
        self.lists = lists
        self.words = lists.words
        self.periods: list[str] = []
        self.coverage: list[dict[str, object]] = []
        self._paths = {group: scratch / str(number) for number, group in enumerate(labels)}
        self._frequent: set[str] = set()

    def add(self, embedding: Embedding) -> None:
        """Each period comes before those already added."""
        # There is room left only if the later periods had no more words to give.
        room = self.lists.frequent - len(self._frequent)
        wanted = set(self.words).union(*self.labels.values())
        vectors = embedding.read(wanted, self.lists.frequent if room else 0)
        fresh = (word for word in vectors.words if is_plain(word) and word not in self._frequent)
        self._frequent |= set(islice(fresh, room))
        self.words += sorted(self._frequent.difference(self.words))
        space = Space(vectors, self.words)
        measured = space.measure(list(self.labels.values()))
        for path, arrays in zip(self._paths.values(), measured, strict=True):
            with path.open("ab") as file:
                for array in arrays:
                    np.save(file, array)
        coverage = {
            "period": embedding.period,
            "traits": space.present[: len(self.lists.traits)].sum(),
            "words": space.present.sum(),
            "tokens": embedding.tokens,
            "small": embedding.tokens is not None and embedding.tokens < MIN_TOKENS,
        }
        self.periods.insert(0, embedding.period)
        self.coverage.insert(0, coverage)

    def of(self, group: str) -> tuple[Flags, Floats, Floats]:
        """What `Space.measure` gave, with the periods in time order."""
        periods, labels, words = len(self.periods), len(self.labels[group]), len(self.words)
        found = np.empty((periods, labels), dtype=np.bool_)
        mac = np.full((periods, words), np.nan)
        cosines = np.zeros((periods, labels, words), dtype=np.float32)
        with self._paths[group].open("rb") as file:
            for row in reversed(range(periods)):
                found[row], macs = np.load(file), np.load(file)
                # Words that an earlier period added are missing from this one.
                mac[row, : len(macs)], cosines[row, :, : len(macs)] = macs, np.load(file)
        return found, mac, cosines


def _analyse_group(group: str, measures: _Measures, config: Config) -> Tables:
    labels, min_labels = measures.labels, config.history.min_labels
    found, mac, cosines = measures.of(group)
    profile = Profile.of(labels[group], found, mac, cosines, min_labels=min_labels)
    versus, other = comparison_group(config, group), None
    if versus and versus in labels:
        other = Profile.of(labels[versus], *measures.of(versus), min_labels=min_labels)
    profiles = {
        "period": measures.periods,
        "labels": found.sum(axis=1),
        "covered": is_covered(found, min_labels),
        "macs": list(mac),
    }
    # Each of the two groups' labels would be its own top associate.
    left_out = {*labels[group], *labels.get(versus or "", [])}
    return {
        "groups": pd.DataFrame({"versus": [versus if other else ""], "labels": [labels[group]]}),
        "profiles": pd.DataFrame(profiles),
        "unknown": pd.DataFrame({"label": list(compress(labels[group], found.sum(axis=0) == 0))}),
        **_four_analyses(profile, other, measures, left_out, min_words=config.history.min_words),
    }


def _four_analyses(
    profile: Profile,
    versus: Profile | None,
    measures: _Measures,
    left_out: Collection[str],
    *,
    min_words: int,
) -> Tables:
    """For the traits, which come first among the words, and then for all words."""
    periods, words, lists = measures.periods, measures.words, measures.lists
    ratings = np.array([lists.valence.get(word, np.nan) for word in words])
    profile = profile.only(np.array([word not in left_out for word in words]))
    tables: dict[str, list[Row]] = defaultdict(list)
    for scope, size in zip(SCOPES, (len(lists.traits), len(words)), strict=True):
        own, other = profile.first(size), versus and versus.first(size)
        difference = relative(own, other)
        ranking = rated = Ranking(difference, periods)
        if not (known := np.isfinite(ratings[:size])).all():
            rated = Ranking(difference.only(known), periods)
        valence, slopes = rated.valence(ratings)
        found = {
            "associates": ranking.associates(np.array(words, dtype=object)),
            "overlap": ranking.overlap(),
            "valence": valence,
            "slopes": slopes,
            "stability": stability(own, periods, min_words=min_words),
            "similarity": similarity(own, other, periods, min_words=min_words) if other else [],
        }
        for name, rows in found.items():
            tables[name] += [(scope, *row) for row in rows]
    return {
        name: pd.DataFrame(rows, columns=_COLUMNS[name]) for name, rows in tables.items() if rows
    }
