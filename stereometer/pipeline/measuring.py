"""The work on one batch of posts: a pure function, for a stream, a pool or a cluster alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from stereometer.config.schema import Config
from stereometer.pipeline.filter.extractor import Extractor
from stereometer.pipeline.fingerprints import fingerprint
from stereometer.pipeline.pseudonyms import pseudonymise_deletion, pseudonymise_post
from stereometer.pipeline.scoring.scorer import Scorer, load_scorer
from stereometer.records import Batch, Candidate, Deletion, Finding, MeasuredPost, Post, Score


@dataclass(frozen=True)
class Recipe:
    """All that another process needs in order to measure posts as this study does."""

    config: Config = field(compare=False, repr=False)
    folder: Path
    key: bytes = field(repr=False)
    # Each group and the id of its instrument, which stands for the config in comparisons.
    instruments: tuple[tuple[str, str], ...]


class Measurer:
    def __init__(self, recipe: Recipe, threads: int | None) -> None:
        config = recipe.config
        self._extractor = Extractor(
            config.groups, config.filter, folder=recipe.folder, threads=threads
        )
        self.matcher = self._extractor.matcher
        self._recipe = recipe
        self._threads = threads

    def measure(self, items: Iterable[Post | Deletion]) -> Batch:
        """Pseudonymise, filter and score. Reposts and posts that name no group are left out."""
        key = self._recipe.key
        posts, deletions = [], []
        for item in items:
            if isinstance(item, Deletion):
                deletions.append(pseudonymise_deletion(item, key))
            elif not item.repost:
                posts.append(pseudonymise_post(item, key))
        # An edit that names no group still replaces the version that did.
        relevant = [each for each in self._measure(posts) if each.groups or each.post.edited_at]
        return Batch(relevant, deletions, dict(self._recipe.instruments))

    def remeasure(self, stored: Sequence[Post]) -> Batch:
        """Measure posts that are already pseudonymised."""
        return Batch(self._measure(stored), [], dict(self._recipe.instruments))

    def _measure(self, posts: Sequence[Post]) -> list[MeasuredPost]:
        mentions = [self.matcher.mentions(post.text) for post in posts]
        candidates = self._extractor.extract(posts, mentions)
        texts = list({c.masked: None for found in candidates for c in found if c.is_statement})
        scores = dict(zip(texts, self._scorer.score(texts), strict=True)) if texts else {}
        return [
            MeasuredPost(
                post,
                tuple(sorted({mention.group for mention in named})),
                tuple(self._finding(candidate, scores) for candidate in found),
                fingerprint(post.text) if any(c.is_statement for c in found) else None,
            )
            for post, named, found in zip(posts, mentions, candidates, strict=True)
        ]

    def _finding(self, candidate: Candidate, scores: dict[str, Score]) -> Finding:
        if not candidate.is_statement:
            return Finding(candidate, None, counted=False)
        score, counts = scores[candidate.masked], self._recipe.config.filter
        counted = candidate.stance in counts.stances and score.aspect in counts.aspects
        return Finding(candidate, score, counted)

    @cached_property
    def _scorer(self) -> Scorer:
        recipe = self._recipe
        return load_scorer(recipe.config.scorer, folder=recipe.folder, threads=self._threads)


@lru_cache(maxsize=2)
def measurer(recipe: Recipe, threads: int | None = 1) -> Measurer:
    """Models are loaded once in each process."""
    return Measurer(recipe, threads)
