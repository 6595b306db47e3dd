"""The training loop. It saves as it goes, and carries on from what it saved."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import get_linear_schedule_with_warmup

from stereometer.training.networks import Network, Shape

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_SAVE_SECONDS = 300

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Plan:
    shape: Shape
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int = 0


def start(plan: Plan, outputs: int) -> Network:
    torch.manual_seed(plan.seed)
    return Network(plan.shape, outputs).to(DEVICE)


def fit(
    network: Network,
    loss: Callable[[list[int]], torch.Tensor],
    batches: Sequence[list[int]],
    plan: Plan,
    *,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Train in place. A run that was stopped ends with the same weights as one that was not."""
    parameters = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(parameters, lr=plan.learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
        optimiser, len(batches) // 20, len(batches)
    )
    parts = {"network": network, "optimiser": optimiser, "schedule": schedule}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=DEVICE).items():
            parts[name].load_state_dict(state)
    network.train()
    saved_at = time.monotonic()
    for step in range(schedule.last_epoch, len(batches)):
        with short_floats():
            error = loss(batches[step])
        torch.autograd.backward(error)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step + 1 == len(batches) or time.monotonic() - saved_at >= _SAVE_SECONDS:
            save({name: part.state_dict() for name, part in parts.items()}, checkpoint)
            saved_at = time.monotonic()
        progress(step + 1, len(batches))
    network.eval()


def save(state: Any, path: Path) -> None:
    """Whole or not at all."""
    unfinished = path.with_suffix(".part")
    torch.save(state, unfinished)
    unfinished.replace(path)


def short_floats() -> torch.autocast:
    """Where a processor only emulates 16-bit floats, they are slower than 32."""
    is_quicker = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE, torch.bfloat16, enabled=is_quicker)


def batches_of(
    places: Sequence[int], lengths: Sequence[int], size: int, shuffler: random.Random
) -> Iterator[list[int]]:
    """Texts of like length go together, since padding costs as much as words."""
    ordered = sorted(shuffler.sample(places, len(places)), key=lengths.__getitem__)
    starts = range(0, len(ordered), size)
    for first in shuffler.sample(starts, len(starts)):
        yield ordered[first : first + size]


def padded(rows: Sequence[Sequence[int]]) -> torch.Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[0] * (longest - len(row))] for row in rows])
