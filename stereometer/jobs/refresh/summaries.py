"""Compute estimates, themes and phrases, all from one reading of the statements."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import pandas as pd

from stereometer.analysis import summary
from stereometer.config.schema import AnalysisSettings
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh.batches import map_statements
from stereometer.jobs.refresh.stamps import Stale, windows
from stereometer.jobs.refresh.uncorrected import uncorrected
from stereometer.storage import clearings, summaries
from stereometer.storage.statements import Criteria


def summarise(folder: StudyFolder, stale: Stale, *, clearing: str | None) -> None:
    stale = {part: stale[part] for part in ("estimates", "themes", "details") if part in stale}
    if not stale:
        return
    pieces: dict[str, dict[str, list[pd.DataFrame]]] = {part: defaultdict(list) for part in stale}
    slices = {key for keys in stale.values() for key in keys}
    for source in sorted({key.source for key in slices}):
        due = {
            part: windows(part, periods, folder.config)
            for part, keys in stale.items()
            if (periods := sorted({key.period for key in keys if key.source == source}))
        }
        criteria = Criteria(
            source=source,
            groups={key.group for key in slices if key.source == source},
            periods={id for each in due.values() for window in each.values() for id in window},
        )
        compute = partial(_compute, due, folder.config.analysis)
        for batch in map_statements(compute, folder, criteria):
            for part, table, frame in batch:
                pieces[part][table].append(frame)
        if "estimates" in due:
            criteria = replace(criteria, periods=due["estimates"])
            pieces["estimates"]["uncorrected"].append(uncorrected(folder, criteria))
    with clearings.write_after(folder.store, clearing) as db:
        for part, stamps in stale.items():
            summaries.replace(db, part, stamps, pieces[part])


def _compute(
    due: dict[str, dict[str, list[str]]], settings: AnalysisSettings, rows: pd.DataFrame
) -> list[tuple[str, str, pd.DataFrame]]:
    """Each part's tables, by name. `due` has each part's periods, with their windows."""
    voiced = summary.StatementsWithVoices(rows, {id for each in due.values() for id in each})
    computed = []
    for part, periods in due.items():
        if part == "estimates":
            tables = summary.estimate_tables(voiced, periods, for_alerts=True)
        else:
            tables = summary.cluster_tables(voiced, periods, settings, terms=part == "details")
        if part == "details":
            tables |= summary.phrase_tables(voiced, periods, settings)
        computed += [(part, name, table) for name, table in tables.items()]
    return computed
