"""Training a judge."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from judge_models.networks.architectures import FILE_ARCHITECTURES
from judge_models.networks.torch_networks import channels_last, untrained_network
from judge_models.training.checkpoints import load_checkpoint, save_checkpoint
from judge_models.training.lessons import Lesson
from judge_models.training.recipes import Recipe
from judge_models.training.smoothing import final_weights, smooth

CHECKPOINT_STEPS = 250


def generator_for(seed: int, step: int) -> torch.Generator:
    """Each step seeds its own randomness, so a resumed run is the same as an uninterrupted one."""
    return torch.manual_seed(int(np.random.default_rng([seed, step]).integers(2**63)))


def train_network(
    lesson: Lesson,
    *,
    architecture: str,
    classes: int,
    recipe: Recipe,
    seed: int,
    checkpoint: Path,
    device: str = "cpu",
    on_step: Callable[[int, float], None] = lambda steps_done, loss: None,
) -> dict[str, NDArray[np.float16]]:
    """Train a network and return its weights, resuming from `checkpoint` if it exists."""
    settings = {"architecture": architecture, "classes": classes, "seed": seed}
    run = json.dumps(settings | lesson.settings | asdict(recipe))
    torch.manual_seed(seed)
    network = untrained_network(FILE_ARCHITECTURES[architecture], classes)
    smoothed = FILE_ARCHITECTURES[architecture].smoothed_layers
    smooth(map(network.get_submodule, smoothed))
    network = channels_last(network.to(device))
    optimizer = torch.optim.Adam(network.parameters(), fused=bool(smoothed))
    progress = load_checkpoint(checkpoint, run, network, optimizer) if checkpoint.exists() else {}

    for step in range(int(progress.get("steps_done", 0)), recipe.steps):
        generator = generator_for(seed, step)
        optimizer.zero_grad()
        loss = lesson.loss(
            lambda planes: network(planes.to(device)).cpu(), recipe.batch_size, generator
        )
        optimizer.param_groups[0]["lr"] = recipe.learning_rate(step)
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        if (step + 1) % CHECKPOINT_STEPS == 0:
            save_checkpoint(checkpoint, run, network, optimizer, steps_done=str(step + 1))
        on_step(step + 1, loss.item())
    return final_weights(network)
