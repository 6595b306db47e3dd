"""Move a study to the instrument that its settings now describe."""

from collections.abc import Callable
from dataclasses import dataclass

from stereometer.jobs.folder import StudyFolder, outdated_instruments
from stereometer.pipeline.measuring import measurer
from stereometer.storage import instruments, posts

_BATCH_POSTS = 4_000


@dataclass(frozen=True)
class RescoreResult:
    posts: int
    # Groups with new terms. A post that names only a new term was never stored.
    replay_needed: tuple[str, ...]

    @property
    def warning(self) -> str | None:
        if not self.replay_needed:
            return None
        return (
            f"New terms in {', '.join(self.replay_needed)}: posts that name only those were "
            "never stored. Replay your archives again to add them."
        )


def rescore(
    folder: StudyFolder,
    *,
    progress: Callable[[int, int], None] | None = None,
    batch_posts: int = _BATCH_POSTS,
) -> RescoreResult:
    """Filter and score the stored posts again. Each batch is committed, so a rerun resumes."""
    recipe = folder.recipe(rescoring=True)
    ids = dict(recipe.instruments)
    with folder.store.read() as db:
        outdated = outdated_instruments(db, ids)
        successors = {old.id: ids[old.group] for old in outdated}
        total = posts.count_measured_with(db, list(successors))
    done = 0
    while True:
        with folder.store.read() as db:
            stored = posts.measured_with(db, list(successors), limit=batch_posts)
        if not stored:
            break
        batch = measurer(recipe, None).remeasure(stored)
        with folder.store.write() as db:
            posts.replace_scores(db, batch, successors)
        done += len(stored)
        if progress:
            progress(done, total)
    with folder.store.write() as db:
        instruments.retire_unused(db, list(successors))
    widened = {
        old.group
        for old in outdated
        if set(folder.config.groups[old.group].terms) - set(old.parts["terms"].split(", "))
    }
    return RescoreResult(done, tuple(sorted(widened)))
