"""Train the scorer, on generated sentences and on real clauses."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from torch.nn import functional

from stereometer.pipeline.filter.masking import mask_words
from stereometer.pipeline.filter.words import Mention, split_words
from stereometer.pipeline.names import hide
from stereometer.pipeline.reader.windows import Span
from stereometer.pipeline.scoring.builtin import Encoder
from stereometer.pipeline.scoring.scorer import readable
from stereometer.records import ASPECTS, AXES, MASK
from stereometer.training import fitting
from stereometer.training.composition import Composer
from stereometer.training.examples import Example
from stereometer.training.fitting import DEVICE, Plan, Progress
from stereometer.training.mentions import Excerpt
from stereometer.training.networks import Network, Shape, tokenizer

SCORER = Plan(Shape(layers=12), epochs=3, batch_size=64, learning_rate=2e-4)
_ASPECT_WEIGHT = 0.1
_PRONOUN = re.compile(r"they\b", re.IGNORECASE)


def train(
    composer: Composer,
    real: Sequence[Example],
    plan: Plan,
    *,
    checkpoint: Path,
    progress: Progress,
) -> Network:
    network, shuffler = fitting.start(plan, len(AXES) + len(ASPECTS)), random.Random(plan.seed)
    examples, epochs = list(real), []
    for _ in range(plan.epochs):
        composed = composer.epoch()
        epochs.append([*range(len(real)), *range(len(examples), len(examples) + len(composed))])
        examples += composed
    encode = Encoder(tokenizer())
    rows = [encode(hide(readable(example.text))) for example in examples]
    lengths, size = list(map(len, rows)), plan.batch_size
    batches = [
        batch
        for places in epochs
        for batch in fitting.batches_of([p for p in places if rows[p]], lengths, size, shuffler)
    ]

    def loss(places: list[int]) -> torch.Tensor:
        found = predict(network, [rows[place] for place in places])
        scores = [examples[place].score for place in places]
        grades = found.new_tensor([score.place for score in scores])
        aspects = found.new_tensor([ASPECTS.index(score.aspect) for score in scores]).long()
        error = functional.smooth_l1_loss(found[:, : len(AXES)], grades, beta=0.3)
        return error + _ASPECT_WEIGHT * functional.cross_entropy(found[:, len(AXES) :], aspects)

    fitting.fit(network, loss, batches, plan, checkpoint=checkpoint, progress=progress)
    return network


def predict(network: Network, rows: Sequence[Sequence[int]]) -> torch.Tensor:
    tokens = fitting.padded(rows).to(DEVICE)
    mask = tokens != 0
    total: torch.Tensor = (network(tokens, mask)[-1] * mask[..., None]).sum(dim=1)
    return total / mask.sum(dim=1, keepdim=True)


def real_clauses(cases: Sequence[Excerpt], allowed: Callable[[Example], bool]) -> Iterator[Example]:
    """The graded clauses that start at their term or at a "they", masked."""
    for text, term, _, label in cases:
        if not (label and label.score and label.clause):
            continue
        start, end = label.clause
        subject = pronoun.span() if (pronoun := _PRONOUN.match(text, start)) else term
        if subject[0] == start:
            example = Example(_masked(text, subject, end), label.score)
            if example.text.count(" ") > MASK.count(" ") and allowed(example):
                yield example


def _masked(text: str, term: Span, end: int) -> str:
    subject = Mention(*term, group="subject", term="")
    return mask_words(split_words(text, term[0], end, [subject]), subject.group)
