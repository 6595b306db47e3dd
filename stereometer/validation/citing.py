"""Gather what a paper's supplement needs, and nothing that a post or an author could be read in."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.instrumenting import require_same_settings
from stereometer.jobs.publish import exports
from stereometer.jobs.publish.outputs import destination
from stereometer.jobs.publish.reports import supplement
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.reports.ownership import SUPPLEMENT_NAME
from stereometer.validation.adjusted import adjusted_means
from stereometer.validation.supplement import write_supplement

# Named one by one, so that a new table is not published until someone has thought about it.
# `statements`, `phrases` and `corrections` stay out, since they hold runs of posts' words.
TABLES = (
    *("estimates", "quadrants", "facets", "clusters", "alerts", "shift_tests", "funnel", "gaps"),
    *("mac", "validation", "instruments", "inputs"),
)


def cite(
    folder: StudyFolder,
    path: Path | None = None,
    *,
    now: datetime,
    progress: OnProgress = unwatched,
    warn: Callable[[str], object] = lambda _: None,
) -> Path:
    """Write the bundle, by default to `reports/supplement.zip`."""
    if path is not None and path.suffix.lower() != ".zip":
        raise UsageError(f"The bundle is a zip file, so end {path} in .zip.")
    path = destination(folder, path, usual=folder.reports / SUPPLEMENT_NAME)
    progress(Progress("Computing tables", 0))
    # Stops if the settings, which go in the bundle, no longer describe the stored scores.
    require_same_settings(folder)
    tables = exports.tables(folder, TABLES, now=now)
    if tables["funnel"].empty and tables["mac"].empty:
        raise StereometerError(
            "This study has no results to cite yet. Add posts with `stereometer replay` or "
            "`stereometer run`."
        )
    # All words would be millions of rows. `export mac` has them.
    tables["mac"] = tables["mac"][tables["mac"]["trait"]]
    if len(adjusted := adjusted_means(folder, warn=warn)):
        tables["adjusted"] = adjusted
    progress(Progress("Drawing", 0))
    methods, charts = supplement(folder, now=now)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_supplement(
        path,
        tables=tables,
        charts=charts,
        methods=methods,
        config=folder.config,
        hub_model=_hub_model(folder),
    )
    return path


def _hub_model(folder: StudyFolder) -> str | None:
    scorer = folder.config.scorer
    named = scorer.method == "polar" and re.fullmatch(r"\w[\w.-]*/[\w.-]+", scorer.encoder)
    return scorer.model if named and scorer.encoder_folder(folder.path) is None else None
