"""Try the pattern `general` on a sample of each thin group, so that no reading needs a model."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from stereometer.analysis.prospects import thin_groups
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.filter.extractor import Extractor
from stereometer.pipeline.filter.words import Mention
from stereometer.pipeline.scoring.scorer import Scorer, load_scorer
from stereometer.storage import instruments, trials
from stereometer.storage.trials import Sampled

# Mentions to read in one go, at up to 4 ms each, and the fewest that make a trial worth having.
_MENTIONS, _FEWEST_MENTIONS = 200, 50
# For each group, when a user has asked for long work.
_MENTIONS_OF_EVERY_GROUP = 400
_POSTS_A_SPEAKER = 10
# A trial stands until its group's speakers have grown, or shrunk, by this factor.
_GROWTH = 2


def try_general(folder: StudyFolder, *, every_group: bool = False) -> None:
    """Make the trials that are due. Unless `every_group`, smaller groups may wait their turn."""
    with folder.store.read() as db:
        if instruments.are_mixed(db):
            return
        thin = thin_groups(trials.survey(db), folder.config)
    growth = thin["named"] / thin["population"]
    due = thin[~growth.between(1 / _GROWTH, _GROWTH, inclusive="neither")].to_dict("records")
    if not due:
        return
    if not every_group:
        due = due[: _MENTIONS // _FEWEST_MENTIONS]
    size = _MENTIONS_OF_EVERY_GROUP if every_group else _MENTIONS // len(due)
    trial, outcomes = _Trial(folder), []
    for row in due:
        with folder.store.read() as db:
            speakers = trials.sample(
                db, row["source"], row["instrument"], size=size, each=_POSTS_A_SPEAKER
            )
        if voices := trial.voices(row["group"], speakers, mentions=size):
            outcomes.append((row, voices))
    with folder.store.write() as db:
        for row, voices in outcomes:
            key = row["source"], row["instrument"]
            trials.put(db, *key, population=row["named"], sampled=len(voices), voices=sum(voices))


class _Trial:
    """It has models of its own, on one thread, so that a live source never waits for them."""

    def __init__(self, folder: StudyFolder) -> None:
        self._folder, config = folder, folder.config
        groups = {
            name: group.model_copy(update={"pattern": "general"})
            for name, group in config.groups.items()
        }
        self._extractor = Extractor(groups, config.filter, folder=folder.path, threads=1)

    def voices(
        self, group: str, speakers: Iterable[Sequence[Sampled]], *, mentions: int
    ) -> list[float]:
        """How much of a voice each speaker would be, until so many mentions have been read."""
        voices: list[float] = []
        posts: list[tuple[int, Sampled]] = []
        named: list[list[Mention]] = []
        for speaker in speakers:
            if mentions <= 0:
                break
            for each in speaker:
                found = self._extractor.matcher.mentions(each.post.text)
                named.append([mention for mention in found if mention.group == group])
                posts.append((len(voices), each))
                mentions -= len(named[-1])
            voices.append(0.0)
        counts = self._folder.config.filter
        candidates = self._extractor.extract([each.post for _, each in posts], named)
        said = [
            (place, each.copies, candidate.masked)
            for (place, each), its in zip(posts, candidates, strict=True)
            for candidate in its
            if candidate.is_statement and candidate.stance in counts.stances
        ]
        scores = self._scorer.score([masked for _, _, masked in said]) if said else []
        for (place, copies, _), score in zip(said, scores, strict=True):
            if score.aspect in counts.aspects:
                voices[place] = max(voices[place], 1 / copies)
        return voices

    @cached_property
    def _scorer(self) -> Scorer:
        return load_scorer(self._folder.config.scorer, folder=self._folder.path, threads=1)
