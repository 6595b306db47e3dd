"""Bring stored aggregates up to date. Only what changed is computed, when first needed."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import TypeVar

import pandas as pd

from stereometer.analysis import summary
from stereometer.config.schema import AnalysisSettings
from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.processes import in_processes
from stereometer.storage import instruments, summaries
from stereometer.storage.store import Db

# The periods to compute, each with those whose statements it draws on.
Windows = dict[str, list[str]]
# The periods that each part is wanted for. None means all.
Parts = dict[str, Sequence[str] | None]
Result = TypeVar("Result")

# Whether each part has only the rows of single terms, only those of whole groups, or both.
_TERMS = {"details": True, "themes": False, "estimates": None}
_BATCH_STATEMENTS = 200_000


def refresh_estimates(folder: StudyFolder) -> None:
    """Means, quadrant shares and facets, for every period."""
    _refresh(folder, {"estimates": None})


def refresh_summaries(folder: StudyFolder, *, details: Sequence[str] | None) -> None:
    """The estimates and more, from one reading of the statements.

    Whole groups are clustered in every period, since a theme is followed from its start. Single
    terms are clustered, and shared phrases found, in the periods of `details`; None means all.
    """
    _refresh(folder, {"estimates": None, "themes": None, "details": details})


def refuse_if_rescoring(db: Db) -> None:
    if instruments.are_mixed(db):
        raise StereometerError(
            "This study is part-way to a new instrument, and its figures would mix two. Finish "
            "with: stereometer rescore"
        )


def map_statements(
    compute: Callable[[pd.DataFrame], Result],
    folder: StudyFolder,
    *,
    source: str,
    groups: Sequence[str],
    periods: Sequence[str],
    read: Callable[..., pd.DataFrame] = summaries.statements_of,
) -> list[Result]:
    """Compute on these groups' statements, as many whole groups at a time as make a batch.

    There is always one batch. Several are shared among processes.
    """
    with folder.store.read() as db:
        sizes = summaries.statement_counts(db, source=source, periods=periods)
    batches: list[list[str]] = [[]]
    for group in sorted(groups, key=lambda group: (-sizes[group], group)):
        if batches[-1] and sum(sizes[each] for each in [*batches[-1], group]) > _BATCH_STATEMENTS:
            batches.append([])
        batches[-1].append(group)

    def work(batch: list[str]) -> Result:
        with folder.store.read() as db:
            refuse_if_rescoring(db)
            rows = read(db, source=source, groups=batch, periods=periods)
        return compute(rows)

    return list(in_processes(work, batches, workers=len(batches)))


def _refresh(folder: StudyFolder, parts: Parts) -> None:
    # Stamps are read before the statements, so a post that arrives between them is not missed.
    stamps, windows = _out_of_date(folder, parts)
    if stamps.empty:
        return
    pieces: dict[str, dict[str, list[pd.DataFrame]]] = {part: defaultdict(list) for part in parts}
    for source, stale in stamps.groupby("source"):
        due = {
            str(part): {id: windows[str(part)][id] for id in ids}
            for part, ids in stale.groupby("part")["period"]
        }
        needed = {id for each in due.values() for window in each.values() for id in window}
        for computed in map_statements(
            partial(_compute, due, folder.config.analysis),
            folder,
            source=str(source),
            groups=sorted(set(stale["group"])),
            periods=sorted(needed),
        ):
            for part, table, frame in computed:
                pieces[part][table].append(frame)
    with folder.store.write() as db:
        for part, tables in pieces.items():
            if tables:
                summaries.replace(db, stamps[stamps["part"] == part], tables, terms=_TERMS[part])


def _compute(
    due: dict[str, Windows], settings: AnalysisSettings, rows: pd.DataFrame
) -> list[tuple[str, str, pd.DataFrame]]:
    """Each part's tables, by name."""
    voiced, computed = (
        summary.StatementsWithVoices(rows, {id for each in due.values() for id in each}),
        [],
    )
    for part, windows in due.items():
        if part == "estimates":
            tables = summary.estimate_tables(voiced, windows)
        else:
            tables = summary.cluster_tables(voiced, windows, settings, terms=part == "details")
        if part == "details":
            tables |= summary.phrase_tables(voiced, windows, settings)
        computed += [(part, name, table) for name, table in tables.items()]
    return computed


def _out_of_date(folder: StudyFolder, parts: Parts) -> tuple[pd.DataFrame, dict[str, Windows]]:
    """New rows for `summarised`, wherever the statements or the settings have changed."""
    with folder.store.read() as db:
        refuse_if_rescoring(db)
        revisions = summaries.read(db, "revisions")
        done = set(summaries.read(db, "summarised").itertuples(index=False, name=None))
        frozen = set(summaries.read(db, "frozen").itertuples(index=False, name=None))
    settings = folder.config.analysis
    ids = set(revisions["period"])
    wide, own = summary.cluster_windows(ids, settings), {id: [id] for id in ids}
    windows = {
        part: {
            id: (own if part == "estimates" else wide)[id]
            for id in (ids if periods is None else ids.intersection(periods))
        }
        for part, periods in parts.items()
    }
    digest = hashlib.sha256(settings.model_dump_json().encode()).hexdigest()[:8]
    revision = {row[:3]: row[3] for row in revisions.itertuples(index=False, name=None)}
    stale = []
    for part, (source, period, group) in product(parts, revision):
        if period in windows[part] and (source, period) not in frozen:
            # Revisions only rise, so their sum changes whenever one does.
            total = sum(revision.get((source, each, group), 0) for each in windows[part][period])
            row = (source, period, group, part, f"{digest}:{total}")
            if row not in done:
                stale.append(row)
    return pd.DataFrame(stale, columns=["source", "period", "group", "part", "stamp"]), windows
