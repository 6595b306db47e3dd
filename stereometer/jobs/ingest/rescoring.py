"""Measure stored posts again. Each batch is committed, so a rerun resumes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from stereometer.config.groups import Group
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.instrumenting import Adoption, adopt
from stereometer.jobs.ingest.trying import try_general
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.measuring import measurer
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.records import Batch, Post
from stereometer.storage import instruments, rescores

# Each commit scans the study, so a large study takes larger batches, as far as memory allows.
_FEWEST_POSTS, _MOST_POSTS, _COMMITS = 4_000, 50_000, 20
# Between two of these, a live source can have the models.
_POSTS_AT_ONCE = 1_000

Measure = Callable[[Sequence[Post]], Batch]


@dataclass(frozen=True)
class RescoreResult:
    posts: int
    # Groups with new terms. A post that names only a new term was never stored.
    replay_needed: tuple[str, ...]
    # Groups that are no longer in study.toml.
    set_aside: tuple[str, ...]
    # That a release had changed the instrument, and where the earlier figures are.
    notice: str | None

    def warnings(self) -> list[str]:
        lines = []
        if self.replay_needed:
            lines.append(
                f"New terms in {', '.join(self.replay_needed)}: posts that name only those, and "
                "came while they were not in study.toml, were never stored. Replay your archives "
                "again to add them."
            )
        if self.set_aside:
            lines.append(
                f"No longer in study.toml, so left out of the results: {', '.join(self.set_aside)}"
                ". The posts are kept. To have a group's results again, put it back and rescore."
            )
        return [*lines, self.notice] if self.notice else lines


def rescore(
    folder: StudyFolder,
    *,
    progress: OnProgress = unwatched,
    batch_posts: int | None = None,
) -> RescoreResult:
    """Give every stored post the results that study.toml would give it now."""
    adoption = adopt(folder, rescoring=True)
    with folder.store.write() as db:
        # One group's terms bear on another's statements: they are masked there, or overlap it.
        if changed := instruments.take_changed_terms(db):
            matcher = TermMatcher({"changed": Group.model_construct(terms=tuple(changed))})
            rescores.mark_stale(db, lambda text: bool(matcher.mentions(text)))
    done = 0
    for done, total in move_posts(folder, adoption, stale=True, batch_posts=batch_posts):
        progress(Progress("Rescoring", done, total))
    try_general(folder, every_group=True)
    widened = {new.group for old, new in adoption.moves if set(new.terms) - set(old.terms)}
    dropped = {new.group for _, new in adoption.moves if not new.terms}
    notice = adoption.notice if adoption.saved else None
    return RescoreResult(done, tuple(sorted(widened)), tuple(sorted(dropped)), notice)


def move_posts(
    folder: StudyFolder,
    adoption: Adoption,
    *,
    stale: bool = False,
    measure: Measure | None = None,
    batch_posts: int | None = None,
) -> Iterator[tuple[int, int]]:
    """Bring posts to the adopted instruments, yielding the posts done and due at each commit.

    With `stale`, the posts so marked are measured too, and each post for all its groups.
    """
    successors = {old.id: new.id for old, new in adoption.moves}
    outdated = list(successors)
    with folder.store.read() as db:
        total = rescores.count_due(db, outdated, stale=stale)
        if stale:
            successors = {each.id: each.id for each in instruments.read(db)} | successors
    limit = batch_posts or min(max(total // _COMMITS, _FEWEST_POSTS), _MOST_POSTS)
    measure = measure or (lambda posts: measurer(adoption.recipe, None).remeasure(posts))
    done = 0
    while True:
        with folder.store.read() as db:
            stored = rescores.due(db, outdated, stale=stale, limit=limit)
        if not stored:
            break
        batch = Batch(instruments=dict(adoption.recipe.instruments))
        for first in range(0, len(stored), _POSTS_AT_ONCE):
            batch.posts.extend(measure(stored[first : first + _POSTS_AT_ONCE]).posts)
        with folder.store.write() as db:
            instruments.require(db, batch.instruments)
            rescores.replace_scores(db, batch, successors)
        done += len(stored)
        yield done, total
    with folder.store.write() as db:
        instruments.retire_unused(db, outdated)
