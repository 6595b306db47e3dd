"""Read the instrument's own statements again, wherever people have corrected some."""

from dataclasses import replace

import pandas as pd

from stereometer.analysis import summary
from stereometer.analysis.uncorrected import COLUMNS, with_counts
from stereometer.jobs.folder import StudyFolder
from stereometer.storage import corrections, statements
from stereometer.storage.statements import Criteria


def uncorrected(
    folder: StudyFolder, criteria: Criteria, *, label: str | None = None, by: str | None = None
) -> pd.DataFrame:
    """Rows like those of the table `uncorrected`. There are none if nothing was corrected.

    With `label`, all the time selected is one period. With `by`, each row is for one `value`.
    """
    with folder.store.read() as db:
        made = corrections.in_force(db, criteria, by=by)
    tables = []
    for (source, group), own in made.groupby(["source", "group"]):
        periods = criteria.periods if label else set(own["period"])
        part = replace(criteria, source=str(source), groups=[str(group)], periods=periods)
        with folder.store.read() as db:
            rows = statements.read(
                db, part, attributes={"value": by} if by else {}, corrected=False
            )
        if label:
            rows, own = rows.assign(period=label), own.assign(period=label)
        if by:
            means = summary.split_estimates(rows[rows["counted"]])
        else:
            ids = set(own["period"])
            means = summary.estimate_tables(summary.StatementsWithVoices(rows, ids), ids)[
                "estimates"
            ]
        tables.append(with_counts(means, own))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)
