"""Measure what live sources send. All their threads share one copy of the models."""

import logging
import time
import traceback
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Lock

from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.jobs.ingest.rescoring import move_posts
from stereometer.pipeline.measuring import measurer
from stereometer.pipeline.pseudonyms import post_pseudonym
from stereometer.records import Batch, Deletion, Post
from stereometer.records.live import SourceUpdate
from stereometer.storage.lookups import Index

log = logging.getLogger(__name__)


class SharedMeasurer:
    def __init__(self, folder: StudyFolder) -> None:
        self.adoption = adopt(folder)
        self.index = Index()
        self._folder = folder
        self._recipe = self.adoption.recipe
        self._measurer = measurer(self._recipe)
        self._turn = Lock()

    def move_forward(self, stop: Event) -> None:
        """Bring the stored posts to this release's instrument. New ones can arrive meanwhile."""

        def measure(posts: Sequence[Post]) -> Batch:
            with self._turn:
                batch = self._measurer.remeasure(posts)
            time.sleep(0.01)  # or this thread would take the lock again before a source woke
            return batch

        if not self.adoption.notice:
            return
        log.warning("%s", self.adoption.notice)
        for done, total in move_posts(self._folder, self.adoption, measure=measure):
            log.info("Measured %s of %s stored posts again.", f"{done:,}", f"{total:,}")
            if stop.is_set():
                return
        self.adoption = replace(self.adoption, moves=[])

    def load_models(self) -> None:
        """They would otherwise load with the first statement, and hold up its cursor."""
        term = next(iter(self._recipe.config.groups.values())).terms[0]
        self._measurer.measure([Post("", "", datetime.now(UTC), f"{term} are kind.")])

    def measure(self, items: list[Post | Deletion]) -> tuple[Batch, int]:
        """The batch, and how many posts were left out because they break the pipeline.

        One such post would otherwise block its source's cursor for ever.
        """
        with self._turn:
            try:
                return self._measurer.measure(items), 0
            except StereometerError:
                raise
            except Exception as error:
                # If this fails too, the fault is not in a post and nothing may be left out.
                self.load_models()
                log.warning("A post could not be measured. %s", describe(error))
            sound = [item for item in items if self._can_measure(item)]
            return self._measurer.measure(sound), len(items) - len(sound)

    def watched(self, update: SourceUpdate, batch: Batch) -> dict[str, str]:
        """The stored id for each local id of a post that names a group."""
        wanted = {each.post.id for each in batch.posts if each.groups}
        stored = {
            local: post_pseudonym(post_id, self._recipe.key)
            for local, post_id in update.local_ids.items()
        }
        return {local: post_id for local, post_id in stored.items() if post_id in wanted}

    def _can_measure(self, item: Post | Deletion) -> bool:
        try:
            self._measurer.measure([item])
        except Exception:
            return False
        return True


def describe(error: Exception) -> str:
    """For a log. An unforeseen error is named by type and place: its words may quote a post."""
    if isinstance(error, StereometerError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}. Check the disk."
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = ", ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"Unexpected {type(error).__name__} ({places})."
