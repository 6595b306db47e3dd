"""Rank the kinds of people that archives generalise about, with no list of groups.

Each step is dearer than the last, and takes a sample of what that one left. Whole speakers are
drawn, with known chances, so that the counts can be scaled back up (Horvitz and Thompson 1952).
"""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from stereometer.analysis.ranking import chances, rank_terms
from stereometer.collector.archives.archive import Archive, read_posts
from stereometer.collector.archives.options import ReadOptions
from stereometer.config.groups import Group
from stereometer.config.schema import Config
from stereometer.pipeline.discovery.kinds import Usage
from stereometer.pipeline.discovery.kinship import kindred_groups
from stereometer.pipeline.filter import judging
from stereometer.pipeline.filter.extractor import Extractor
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.filter.words import Mention
from stereometer.pipeline.fingerprints import MIN_WORDS, fingerprint
from stereometer.pipeline.models import READER_FILES, model_folder
from stereometer.pipeline.pseudonyms import pseudonymise_post
from stereometer.pipeline.reader.reading import Reader
from stereometer.pipeline.scoring.scorer import load_scorer
from stereometer.progress import OnProgress, Progress
from stereometer.records import AXES, Post
from stereometer.records.archives import MAX_PROBLEMS, Tally
from stereometer.wording import count, counted

# For each mention that the reader may read: the text to hold, and the mentions to screen.
_CHARACTERS, _SCREENED = 15_000, 9
# What a post costs to hold beside its text, in characters.
_OVERHEAD = 100
# A large archive has too many terms to give each a useful part of the sample.
_MOST_SCREENED_TERMS, _MOST_TERMS = 400, 100
# One account must not use up the sample.
_MENTIONS_A_SPEAKER = 20
# The screen can be wrong, so nothing that it passes has a far smaller chance than the rest.
_LEAST_PROMISE = 0.05
_BATCH = 250
_STATEMENT = ["term", "speaker", "weight", "stands_for", "post_id", "author", "fingerprint"]


@dataclass
class _Speaker:
    """One author's uses of one term. A post with no author stands for one."""

    term: str
    name: str
    mentions: list[tuple[Post, Mention]]
    # How many speakers it stands for, and how many of its own mentions each of these does.
    weight: float
    spread: float = 1.0
    # The screen's guess at the chance that it makes a statement.
    promise: float = 1.0


def discover(
    paths: Sequence[Path],
    options: ReadOptions,
    *,
    config: Config,
    folder: Path,
    suggest: bool,
    sample: int,
    seed: int,
    progress: OnProgress,
) -> tuple[pd.DataFrame, list[str]]:
    """The ranking, and warnings of all that it leaves out."""
    tally, opened = Tally(), list[Archive]()
    read = read_posts(paths, options, tally=tally, allow_undated=True, opened=opened)
    posts, share = _hold(read, sample * _CHARACTERS, seed, progress)
    progress(Progress("Finding terms", 0))
    uses = Usage({post.text for post in posts}).kinds()
    study = config.groups if suggest else {}
    groups = {term: Group(terms=(term,), pattern="general") for term in uses}
    found = _speakers(posts, groups, 1 / share) if groups else []

    terms = {speaker.term for speaker in found}
    wanted = {term for term in terms if kindred_groups(term, study)}
    speakers, is_cut = found, False
    if _cost(speakers) > sample * _SCREENED:
        speakers = _of_largest_terms(speakers, _MOST_SCREENED_TERMS, wanted)
        is_cut = len(speakers) < len(found)
    speakers = _draw(speakers, sample * _SCREENED, (seed, "screen"))
    speakers = passed = list(_screened(speakers, config, folder, progress))
    if _cost(speakers) > sample:
        speakers = _of_largest_terms(speakers, _MOST_TERMS, wanted)
        is_cut |= len(speakers) < len(passed)
    speakers = _draw(speakers, sample, (seed, "reader"))
    statements = _statements(speakers, groups, config, folder, progress)

    table = rank_terms(statements)
    if suggest:
        table["group"] = table["term"].map(lambda term: "; ".join(kindred_groups(term, study)))
        table["listed"] = table["term"].isin({t for group in study.values() for t in group.terms})
    sampled = share < 1 or any(each.weight * each.spread > 1 for each in [*passed, *speakers])
    clean = not (tally.bad_lines or tally.partial)
    table.attrs = {"sampled": sampled, "posts": tally.posts, "clean": clean}

    warnings = tally.warnings(opened[0].name if len(opened) == 1 else "The input")
    cautions = [f"{each.name}: {caution}." for each in opened for caution in each.cautions]
    warnings += cautions[:MAX_PROBLEMS]
    if table.empty:
        warnings.append(
            f"No generalisation about people was found in {counted(tally.posts, 'post')}."
        )
    if sampled:
        warnings.append(_sample_warning(statements, _cost(speakers)))
    if is_cut:
        warnings.append("Rarer terms were left out. To reach them, give it a part of the archive.")
    return table, warnings


def _sample_warning(statements: pd.DataFrame, mentions: int) -> str:
    typical = statements["term"].value_counts().median() if len(statements) else 0
    return (
        f"These figures are estimates from a sample of {count(mentions)} mentions. A typical row "
        f"rests on {counted(round(typical), 'statement')}, so take its rank and its means as "
        "rough. For closer figures, raise --sample, or replay the terms in a study."
    )


def _lot(*key: object) -> float:
    """From 0 to 1, and the same in any order of reading."""
    return int.from_bytes(hashlib.blake2b(ascii(key).encode(), digest_size=6).digest()) / 2**48


def _hold(
    posts: Iterable[Post], room: int, seed: int, progress: OnProgress
) -> tuple[list[Post], float]:
    """The posts of as large a share of the speakers as fits, each once, and that share."""
    held: dict[tuple[str, str], tuple[float, Post]] = {}
    share, size = 1.0, 0
    for number, found in enumerate(posts):
        if number % 10_000 == 0:
            progress(Progress("Reading", number, posts=number))
        if found.repost or (lot := _lot(seed, found.author or found.text)) >= share:
            continue
        post = pseudonymise_post(replace(found, attributes={}), b"")
        if earlier := held.get((post.source, post.id)):
            post = max(post, earlier[1], key=lambda p: (p.edited_at or p.created_at, p.text))
            size -= len(earlier[1].text) + _OVERHEAD
        held[post.source, post.id] = lot, post
        size += len(post.text) + _OVERHEAD
        while size > room:
            share *= 0.8
            held = {key: each for key, each in held.items() if each[0] < share}
            size = sum(len(each.text) + _OVERHEAD for _, each in held.values())
    return [held[key][1] for key in sorted(held)], share


def _speakers(posts: list[Post], groups: Mapping[str, Group], weight: float) -> list[_Speaker]:
    matcher = TermMatcher(groups)
    found: dict[tuple[str, str], list[tuple[Post, Mention]]] = defaultdict(list)
    first: dict[str, str] = {}
    for post in posts:
        name = post.author or f"{post.source} {post.id}"
        # Exact copies are drawn together. Near ones are joined later, if the sample has them.
        if len(set(post.text.split(maxsplit=100))) >= MIN_WORDS:
            name = first.setdefault(post.text, name)
        for mention in matcher.mentions(post.text):
            found[mention.term, name].append((post, mention))
    return [_Speaker(term, name, mentions, weight) for (term, name), mentions in found.items()]


def _cost(speakers: Iterable[_Speaker]) -> int:
    return sum(len(speaker.mentions) for speaker in speakers)


def _sizes(speakers: Iterable[_Speaker]) -> dict[str, float]:
    sizes: dict[str, float] = defaultdict(float)
    for speaker in speakers:
        sizes[speaker.term] += speaker.weight * speaker.promise
    return sizes


def _of_largest_terms(speakers: list[_Speaker], most: int, wanted: set[str]) -> list[_Speaker]:
    kept = wanted | {term for term, _ in Counter(_sizes(speakers)).most_common(most)}
    return [speaker for speaker in speakers if speaker.term in kept]


def _draw(speakers: list[_Speaker], budget: int, seed: object) -> list[_Speaker]:
    """A term's part of the budget grows with the square root of its size, to spare small ones."""
    if _cost(speakers) <= budget:
        return speakers
    speakers = [_thinned(speaker, seed) for speaker in speakers]
    totals = _sizes(speakers)
    sizes = np.array([s.weight * s.promise / math.sqrt(totals[s.term]) for s in speakers])
    costs = np.array([float(len(speaker.mentions)) for speaker in speakers])
    return [
        replace(speaker, weight=speaker.weight / chance)
        for speaker, chance in zip(speakers, chances(sizes, costs, budget).tolist(), strict=True)
        if chance == 1 or _lot(seed, speaker.term, speaker.name) < chance
    ]


def _thinned(speaker: _Speaker, seed: object) -> _Speaker:
    if len(speaker.mentions) <= _MENTIONS_A_SPEAKER:
        return speaker
    mixed = sorted(speaker.mentions, key=lambda each: _lot(seed, each[0].id, each[1].start))
    spread = speaker.spread * len(mixed) / _MENTIONS_A_SPEAKER
    return replace(speaker, mentions=mixed[:_MENTIONS_A_SPEAKER], spread=spread)


def _batches(speakers: list[_Speaker], step: str, progress: OnProgress) -> Iterator[list[_Speaker]]:
    for start in range(0, len(speakers), _BATCH):
        progress(Progress(step, start, len(speakers)))
        yield speakers[start : start + _BATCH]


def _screened(
    speakers: list[_Speaker], config: Config, folder: Path, progress: OnProgress
) -> Iterator[_Speaker]:
    """With only the mentions that the filter's screen would pass."""
    reader = Reader(model_folder(config.filter.reader, READER_FILES, folder=folder), threads=None)
    for batch in _batches(speakers, "Screening", progress):
        places = [(post.text, (m.start, m.end)) for each in batch for post, m in each.mentions]
        glances = iter(reader.glance(places))
        for speaker in batch:
            pairs = zip(speaker.mentions, glances, strict=False)
            left = [pair for pair in pairs if judging.is_worth_reading(pair[1], "general")]
            if left:
                best = max(judging.judge(odds, "general").confidence for _, odds in left)
                mentions = [mention for mention, _ in left]
                yield replace(speaker, mentions=mentions, promise=max(best, _LEAST_PROMISE))


def _statements(
    speakers: list[_Speaker],
    groups: Mapping[str, Group],
    config: Config,
    folder: Path,
    progress: OnProgress,
) -> pd.DataFrame:
    """Those that a study would count, as `rank_terms` takes them."""
    rows = []
    if speakers:
        extractor = Extractor(groups, config.filter, folder=folder)
        scorer = load_scorer(config.scorer, folder=folder)
    for batch in _batches(speakers, "Measuring", progress):
        cases = [(speaker, *each) for speaker in batch for each in speaker.mentions]
        found = extractor.extract([post for _, post, _ in cases], [[m] for _, _, m in cases])
        kept = [
            (speaker, post, candidate)
            for (speaker, post, _), candidates in zip(cases, found, strict=True)
            for candidate in candidates
            if candidate.is_statement and candidate.stance in config.filter.stances
        ]
        scores = scorer.score([candidate.masked for _, _, candidate in kept]) if kept else []
        rows += [
            (
                *(who.term, who.name, who.weight, who.weight * who.spread),
                *(f"{post.source} {post.id}", post.author, fingerprint(post.text)),
                *(post.created_at, candidate.stance, "all", *score.place),
            )
            for (who, post, candidate), score in zip(kept, scores, strict=True)
            if score.aspect in config.filter.aspects
        ]
    return pd.DataFrame(rows, columns=[*_STATEMENT, "created_at", "stance", "period", *AXES])
