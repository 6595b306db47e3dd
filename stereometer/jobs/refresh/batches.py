"""Compute on more statements than fit in memory at once."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.processes import in_processes
from stereometer.storage import instruments, statements
from stereometer.storage.statements import Criteria
from stereometer.storage.store import Db

Result = TypeVar("Result")

_BATCH_STATEMENTS = 200_000


def map_statements(
    compute: Callable[[pd.DataFrame], Result],
    folder: StudyFolder,
    criteria: Criteria,
    *,
    read: Callable[[Db, Criteria], pd.DataFrame] = statements.read,
) -> list[Result]:
    """Compute on as many whole groups at a time as make a batch.

    There is always one batch, though it may be empty. Several are shared among processes.
    """
    with folder.store.read() as db:
        sizes = statements.count_by_group(db, criteria)
    batches: list[list[str]] = [[]]
    for group in sorted(sizes, key=lambda group: (-sizes[group], group)):
        if batches[-1] and sum(sizes[each] for each in [*batches[-1], group]) > _BATCH_STATEMENTS:
            batches.append([])
        batches[-1].append(group)

    def work(batch: list[str]) -> Result:
        with folder.store.read() as db:
            instruments.refuse_if_mixed(db)
            rows = read(db, replace(criteria, groups=batch))
        return compute(rows)

    return list(in_processes(work, batches, workers=len(batches)))
