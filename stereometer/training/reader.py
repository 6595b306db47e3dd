"""Train the reader on the labels, and the screen on what the reader makes of more mentions."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from stereometer.pipeline.reader import outputs
from stereometer.pipeline.reader.reading import Odds, Reader
from stereometer.pipeline.reader.windows import NEAR_BEFORE, Window, Windows
from stereometer.records import ASPECTS, STANCES
from stereometer.training import fitting
from stereometer.training.fitting import DEVICE, Plan, Progress
from stereometer.training.mentions import Excerpt
from stereometer.training.networks import Network, Shape, tokenizer

READER = Plan(Shape(layers=12, early=4), epochs=2, batch_size=32, learning_rate=1.5e-4)
SCREEN = Plan(
    Shape(layers=2, width=96, units=256, span=12), epochs=4, batch_size=512, learning_rate=2e-3
)
# The edges of the bands of warmth, and the share of the weight in each that asserted claims get.
_BANDS, _ASSERTED = (-0.55, -0.25, 0.25), 0.68
_GRADE_WEIGHT, _EARLY_WEIGHT = 4, 0.3
_SAID = [place for place, (_, claim) in enumerate(outputs.KINDS) if claim in outputs.SAID]
_NOTHING = [place for place, (_, claim) in enumerate(outputs.KINDS) if claim == "nothing"]
_WHOLE = [place for place in _SAID if outputs.KINDS[place][0] == "whole"]
# The screen is taught by the reader's first layers alone, where they give a statement less chance.
_PLAIN = 0.15
# Mentions read between two savings.
_READING_PART = 4_000


class Lessons(NamedTuple):
    """A row for each case. What is not known of a case is all zeros, and teaches nothing."""

    tokens: torch.Tensor
    terms: torch.Tensor
    # Laid out as the outputs are: probabilities in place of logits, and grades.
    targets: torch.Tensor
    # For each token, the probabilities that the clause starts and that it ends there.
    edges: torch.Tensor

    def rows(self, places: list[int] | torch.Tensor) -> "Lessons":
        return Lessons(*(part[places] for part in self))

    def lengths(self) -> list[int]:
        return (self.tokens != 0).sum(dim=1).tolist()


def lessons_of(cases: Sequence[Excerpt]) -> Lessons:
    windows, rows, terms, edges = Windows(tokenizer()), [], [], []
    targets = np.zeros((len(cases), outputs.WIDTH), np.float32)
    for row, (text, term, setting, label) in enumerate(cases):
        window = windows.wide(text, term, setting)
        rows.append(window.tokens)
        terms.append(window.term)
        if label is None:
            continue
        targets[row, outputs.KINDS.index((label.scope, label.claim))] = 1
        if label.stance:
            targets[row, outputs.STANCE][STANCES.index(label.stance)] = 1
        if label.score:
            targets[row, outputs.ASPECT][ASPECTS.index(label.score.aspect)] = 1
            targets[row, outputs.GRADES] = label.score.place
        if label.clause:
            start, end = _edges(window, *label.clause)
            edges += [(row, start, 0), (row, end, 1)]
    _balance_stances(targets)
    tokens = fitting.padded(rows)
    wanted = torch.zeros(*tokens.shape, 2)
    wanted[torch.tensor(edges, dtype=torch.long).view(-1, 3).unbind(dim=1)] = 1
    return Lessons(tokens, torch.tensor(terms), torch.from_numpy(targets), wanted)


def _balance_stances(targets: np.ndarray) -> None:
    """Weigh the cases so that a cold claim is asserted as often as a warm one.

    In the training corpora most cold claims are quoted. A reader that learned this would drop
    cold statements when in doubt, and every mean would come out too warm.
    """
    stances, is_graded = targets[:, outputs.STANCE], targets[:, outputs.ASPECT].any(axis=1)
    bands = np.digitize(targets[:, outputs.GRADES.start], _BANDS)
    for band in np.unique(bands[is_graded]):
        inside = is_graded & (bands == band)
        for rows, wanted in ((stances[:, 0] > 0, _ASSERTED), (stances[:, 0] == 0, 1 - _ASSERTED)):
            stances[inside & rows] *= wanted * inside.sum() / max(1, (inside & rows).sum())


def _edges(window: Window, start: int, end: int) -> tuple[int, int]:
    """A clause that runs on beyond the window ends at the window's closing token."""
    inside = [place for place, span in enumerate(window.spans) if span[1] > start and span[0] < end]
    inside = inside or [window.term]
    runs_on = end > max(span[1] for span in window.spans)
    return inside[0], len(window.tokens) - 1 if runs_on else inside[-1]


def for_screen(lessons: Lessons, of_the_last: torch.Tensor) -> Lessons:
    """The screen sees only the nearest words, and says nothing of the clause or its grades.

    The last cases have no labels, and take these targets.
    """
    rows = zip(lessons.tokens.tolist(), lessons.terms.tolist(), strict=True)
    tokens = torch.tensor([Window(tuple(row), term, ()).near() for row, term in rows])
    targets = lessons.targets.clone()
    targets[len(targets) - len(of_the_last) :] = of_the_last
    targets[:, outputs.ASPECT] = 0
    terms = torch.full([len(tokens)], NEAR_BEFORE)
    return Lessons(tokens, terms, targets, torch.zeros(*tokens.shape, 2))


def train(lessons: Lessons, plan: Plan, *, checkpoint: Path, progress: Progress) -> Network:
    network, shuffler = fitting.start(plan, outputs.WIDTH), random.Random(plan.seed)
    lengths = lessons.lengths()
    batches = [
        batch
        for epoch in range(plan.epochs)
        for batch in fitting.batches_of(_due(lessons, epoch), lengths, plan.batch_size, shuffler)
    ]

    def loss(places: list[int]) -> torch.Tensor:
        batch = lessons.rows(places)
        wanted = batch.targets.to(DEVICE), batch.edges.to(DEVICE)
        *early, last = (_loss(*answer, *wanted) for answer in _run(network, batch))
        return last + _EARLY_WEIGHT * sum(early)

    fitting.fit(network, loss, batches, plan, checkpoint=checkpoint, progress=progress)
    return network


def _due(lessons: Lessons, epoch: int) -> list[int]:
    """A mention of which nothing is said is soon learned, so it comes only every other epoch."""
    is_empty = (lessons.targets[:, _NOTHING].sum(dim=1) > 0.99).tolist()
    return [place for place, empty in enumerate(is_empty) if not empty or (place + epoch) % 2]


def _loss(
    at_term: torch.Tensor, edges: torch.Tensor, targets: torch.Tensor, wanted_edges: torch.Tensor
) -> torch.Tensor:
    total = functional.cross_entropy(edges, wanted_edges[:, : edges.shape[1]])
    for part in (outputs.KIND, outputs.STANCE, outputs.ASPECT):
        total = total + functional.cross_entropy(at_term[:, part], targets[:, part])
    misses = functional.smooth_l1_loss(
        at_term[:, outputs.GRADES], targets[:, outputs.GRADES], beta=0.3, reduction="none"
    )
    is_graded = targets[:, outputs.ASPECT].sum(dim=1, keepdim=True)
    return total + _GRADE_WEIGHT * (misses * is_graded).mean()


def taught(
    reader: Reader, cases: Sequence[Excerpt], *, folder: Path, progress: Progress
) -> torch.Tensor:
    """The reader's view of each case, as targets. They are saved in parts."""
    parts = []
    for first in range(0, len(cases), _READING_PART):
        part = cases[first : first + _READING_PART]
        if not (path := folder / f"taught-{first}.pt").exists():
            windows = [reader.windows.wide(case.text, case.term, case.setting) for case in part]
            read = reader.read(windows, lambda _, odds: np.take(odds.kinds, _WHOLE).sum() > _PLAIN)
            fitting.save(_targets([odds for odds, _ in read]), path)
        parts.append(torch.load(path))
        progress(first + len(part), len(cases))
    return torch.cat(parts)


def _targets(views: Sequence[Odds]) -> torch.Tensor:
    """A stance counts as far as a clause is likely."""
    targets = torch.zeros(len(views), outputs.WIDTH)
    targets[:, outputs.KIND] = torch.tensor([odds.kinds for odds in views])
    said = targets[:, _SAID].sum(dim=1, keepdim=True)
    targets[:, outputs.STANCE] = said * torch.tensor([odds.stances for odds in views])
    return targets


def _run(network: Network, batch: Lessons) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """From each depth, the outputs at each term and the edges' logits at each token."""
    # The screen's rows may start with padding, which it reads as it does any token.
    is_whole = network.encoder.embeddings.word_embeddings.weight.requires_grad
    tokens = batch.tokens if is_whole else batch.tokens[:, : max(batch.lengths())]
    tokens = tokens.to(DEVICE)
    mask = (tokens != 0) | is_whole
    terms = torch.arange(len(tokens), device=DEVICE), batch.terms.to(DEVICE)
    return [
        (by_token[terms], by_token[..., outputs.EDGES].masked_fill(~mask[..., None], -1e4))
        for by_token in network(tokens, mask)
    ]
