"""Train the reader on the labels, and the screen on what the reader makes of more mentions."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from stereometer.pipeline.reader import outputs
from stereometer.pipeline.reader.windows import NEAR_BEFORE, Window, Windows
from stereometer.records import ASPECTS, STANCES
from stereometer.training import fitting
from stereometer.training.fitting import DEVICE, Plan, Progress
from stereometer.training.mentions import Excerpt
from stereometer.training.networks import Network, Shape, tokenizer

READER = Plan(Shape(layers=12), epochs=2, batch_size=32, learning_rate=1.5e-4)
SCREEN = Plan(
    Shape(layers=2, width=96, units=256, span=12), epochs=5, batch_size=256, learning_rate=2e-3
)
# How many mentions without a label the reader reads for the screen.
UNLABELLED = 20_000
# The edges of the bands of warmth, and the share of the weight in each that asserted claims get.
_BANDS, _ASSERTED = (-0.55, -0.25, 0.25), 0.68
_GRADE_WEIGHT = 4
_READING_BATCH, _READING_PART = 32, 2_000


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


def windows_of(cases: Sequence[Excerpt]) -> list[Window]:
    windows = Windows(tokenizer())
    return [windows.wide(case.text, case.term, case.setting) for case in cases]


def lessons_of(cases: Sequence[Excerpt], windows: Sequence[Window]) -> Lessons:
    tokens = fitting.padded([window.tokens for window in windows])
    targets = np.zeros((len(cases), outputs.WIDTH), np.float32)
    edges = np.zeros((*tokens.shape, 2), np.float32)
    for row, (case, window) in enumerate(zip(cases, windows, strict=True)):
        if (label := case.label) is None:
            continue
        targets[row, outputs.KINDS.index((label.scope, label.claim))] = 1
        if label.stance:
            targets[row, outputs.STANCE][STANCES.index(label.stance)] = 1
        if label.score:
            targets[row, outputs.ASPECT][ASPECTS.index(label.score.aspect)] = 1
            targets[row, outputs.GRADES] = label.score.place
        for side, place in enumerate(_edges(window, *label.clause) if label.clause else ()):
            edges[row, place, side] = 1
    _balance_stances(targets)
    terms = torch.tensor([window.term for window in windows])
    return Lessons(tokens, terms, torch.from_numpy(targets), torch.from_numpy(edges))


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


def for_screen(cases: Sequence[Excerpt], of_the_last: torch.Tensor) -> Lessons:
    """The screen sees only the nearest words, and says nothing of the clause or its grades.

    The last cases have no labels, and take these targets.
    """
    windows = windows_of(cases)
    targets = lessons_of(cases, windows).targets
    targets[len(cases) - len(of_the_last) :] = of_the_last
    targets[:, outputs.ASPECT] = 0
    tokens = torch.tensor([window.near() for window in windows])
    terms = torch.full([len(cases)], NEAR_BEFORE)
    return Lessons(tokens, terms, targets, torch.zeros(*tokens.shape, 2))


def train(lessons: Lessons, plan: Plan, *, checkpoint: Path, progress: Progress) -> Network:
    network, shuffler = fitting.start(plan, outputs.WIDTH), random.Random(plan.seed)
    lengths = lessons.lengths()
    batches = [
        batch
        for _ in range(plan.epochs)
        for batch in fitting.batches_of(range(len(lengths)), lengths, plan.batch_size, shuffler)
    ]

    def loss(places: list[int]) -> torch.Tensor:
        batch = lessons.rows(places)
        at_term, edges = _run(network, batch)
        targets, wanted = batch.targets.to(DEVICE), batch.edges[:, : edges.shape[1]].to(DEVICE)
        total = sum(
            functional.cross_entropy(at_term[:, part], targets[:, part])
            for part in (outputs.KIND, outputs.STANCE, outputs.ASPECT)
        )
        misses = functional.smooth_l1_loss(
            at_term[:, outputs.GRADES], targets[:, outputs.GRADES], beta=0.3, reduction="none"
        )
        is_graded = targets[:, outputs.ASPECT].sum(dim=1, keepdim=True)
        total += (
            functional.cross_entropy(edges, wanted) + _GRADE_WEIGHT * (misses * is_graded).mean()
        )
        return torch.as_tensor(total)

    fitting.fit(network, loss, batches, plan, checkpoint=checkpoint, progress=progress)
    return network


def taught(reader: Network, lessons: Lessons, *, folder: Path, progress: Progress) -> Lessons:
    """The lessons with the reader's view of each, which is saved in parts."""
    order = torch.tensor(lessons.lengths()).argsort(stable=True)
    targets = lessons.targets.clone()
    for number, places in enumerate(torch.split(order, _READING_PART)):
        if not (path := folder / f"taught-{number}.pt").exists():
            fitting.save(predict(reader, lessons.rows(places)), path)
        targets[places] = torch.load(path)
        progress(number * _READING_PART + len(places), len(order))
    return lessons._replace(targets=targets)


@torch.no_grad()
def predict(network: Network, lessons: Lessons) -> torch.Tensor:
    """Targets for the kind and the stance. A stance counts as far as a clause is likely."""
    targets = torch.zeros_like(lessons.targets)
    for places in torch.split(torch.arange(len(targets)), _READING_BATCH):
        with fitting.short_floats():
            at_term = _run(network, lessons.rows(places))[0].cpu()
        for part in (outputs.KIND, outputs.STANCE):
            targets[places, part] = at_term[:, part].softmax(dim=1)
    said = [place for place, (_, claim) in enumerate(outputs.KINDS) if claim in outputs.SAID]
    targets[:, outputs.STANCE] *= targets[:, said].sum(dim=1, keepdim=True)
    return targets


def _run(network: Network, batch: Lessons) -> tuple[torch.Tensor, torch.Tensor]:
    """The outputs at each term, and the edges' logits at each token."""
    # The screen's rows may start with padding, which it reads as it does any token.
    is_whole = network.encoder.embeddings.word_embeddings.weight.requires_grad
    tokens = batch.tokens if is_whole else batch.tokens[:, : max(batch.lengths())]
    tokens = tokens.to(DEVICE)
    mask = (tokens != 0) | is_whole
    by_token = network(tokens, mask)
    at_term = by_token[torch.arange(len(tokens), device=DEVICE), batch.terms.to(DEVICE)]
    return at_term, by_token[..., outputs.EDGES].masked_fill(~mask[..., None], -1e4)
