"""The page of the paper's tables and figures."""

from pathlib import Path

from stereometer.history.analysis.published import published
from stereometer.history.corpora import read_corpus
from stereometer.history.pages.page import render_history
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.outputs import destination
from stereometer.reports.ownership import HISTORY_NAME, INDEX_NAME, is_ours
from stereometer.reports.page import write_page
from stereometer.storage import history


def write_history_page(
    folder: StudyFolder, *, name: str | None = None, output: str | Path | None = None
) -> Path:
    """For one corpus or for all, followed by the published tables."""
    usual = folder.reports / HISTORY_NAME
    path = destination(folder, None if output is None else Path(output), usual=usual)
    with folder.store.read() as db:
        names = history.corpora(db) if name is None else [name]
    corpora = {each: read_corpus(folder, each) for each in names}
    has_index = is_ours(path.parent / INDEX_NAME)
    write_page(path, render_history(corpora, published(), has_index=has_index))
    return path
