"""Fine-tuning."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.nn import functional
from transformers import get_linear_schedule_with_warmup

from stereometer.pipeline.training.base_model import Student
from stereometer.pipeline.training.composition import Composer
from stereometer.pipeline.training.examples import Example
from stereometer.records import ASPECTS


@dataclass(frozen=True)
class Recipe:
    """The defaults were chosen with benchmarks/scorer_recipes.py."""

    layers: int = 9
    # Left as pretrained, from the bottom up, like the words' vectors.
    frozen_layers: int = 0
    dropout: float = 0.0
    epochs: int = 3
    batch_size: int = 64
    learning_rate: float = 2e-4
    aspect_weight: float = 0.1
    seed: int = 0


def fit(
    student: Student, composer: Composer, recipe: Recipe, progress: Callable[[int, int], None]
) -> None:
    """Train in place. `progress` gets the steps done and their total."""
    torch.manual_seed(recipe.seed)
    shuffler = random.Random(recipe.seed)
    batches = [
        batch
        for _ in range(recipe.epochs)
        for batch in _batches(student, composer.epoch(), recipe.batch_size, shuffler)
    ]
    model = student.model
    model.requires_grad_(False)
    trained = [*student.encoder.encoder.layer[recipe.frozen_layers :], student.head]
    parameters = [weight for part in trained for weight in part.requires_grad_(True).parameters()]
    optimiser = torch.optim.AdamW(parameters, lr=recipe.learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
        optimiser, len(batches) // 20, len(batches)
    )
    model.train()
    for step, batch in enumerate(batches, start=1):
        # Where a processor only emulates 16-bit floats, they are slower than 32.
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            outputs = predict(student, [example.text for example in batch]).float()
        places = outputs.new_tensor([example.score.place for example in batch])
        aspects = outputs.new_tensor([ASPECTS.index(example.score.aspect) for example in batch])
        loss = functional.smooth_l1_loss(outputs[:, :2], places, beta=0.3)
        loss += recipe.aspect_weight * functional.cross_entropy(outputs[:, 2:], aspects.long())
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        progress(step, len(batches))
    model.eval()


def predict(student: Student, texts: Sequence[str]) -> torch.Tensor:
    rows = [torch.tensor(student.tokenizer.encode(text).ids) for text in texts]
    features = {
        name: torch.nn.utils.rnn.pad_sequence(values, batch_first=True).to(student.model.device)
        for name, values in {
            "input_ids": rows,
            "attention_mask": [torch.ones_like(row) for row in rows],
        }.items()
    }
    outputs: torch.Tensor = student.model(features)["sentence_embedding"]
    return outputs


def _batches(
    student: Student, examples: list[Example], size: int, shuffler: random.Random
) -> Iterator[list[Example]]:
    """Texts of like length go together, since padding costs as much as words."""
    shuffler.shuffle(examples)
    examples.sort(key=lambda example: len(student.tokenizer.encode(example.text)))
    starts = range(0, len(examples), size)
    for start in shuffler.sample(starts, len(starts)):
        yield examples[start : start + size]
