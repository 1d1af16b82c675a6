"""Training a judge on random pixels, never against debaters."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import safetensors
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from judge_models.data.datasets import SIDE, Split
from judge_models.errors import InputError
from judge_models.networks.architectures import FILE_ARCHITECTURES
from judge_models.networks.torch_networks import (
    channels_last,
    judge_planes,
    reveal_at_random,
    untrained_network,
)
from judge_models.storage import write_atomically
from judge_models.training.recipes import Recipe

CHECKPOINT_STEPS = 250


class _Smoothed(nn.Module):
    """Blurs embeddings over neighbouring positions, so that each learns from its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        distances = torch.arange(SIDE) - torch.arange(SIDE)[:, None]
        # Cut off, because the far tail would be subnormal floats, which are slow.
        blur = torch.exp(-(distances**2) / 3) / 2 * (distances.abs() <= 4)
        self.blur = nn.Buffer(blur, persistent=False)

    def forward(self, weight: Tensor) -> Tensor:
        return (self.blur @ weight.view(-1, SIDE, SIDE) @ self.blur).view_as(weight)


def train_network(
    split: Split,
    *,
    architecture: str,
    classes: int,
    pixel_budgets: tuple[int, ...],
    black_pixels: bool = False,
    recipe: Recipe,
    seed: int,
    checkpoint: Path,
    device: str = "cpu",
    on_step: Callable[[int, float], None] = lambda steps_done, loss: None,
) -> dict[str, NDArray[np.float16]]:
    """Train a network and return its weights, resuming from `checkpoint` if it exists.

    A resumed run gives the weights of an uninterrupted one: each step seeds its own randomness.
    """
    data = hashlib.sha256(split.images.tobytes() + split.labels.tobytes()).hexdigest()
    game = {"pixel_budgets": pixel_budgets, "black_pixels": black_pixels, "classes": classes}
    run = json.dumps(
        {"architecture": architecture, **game, "seed": seed, "data": data, **asdict(recipe)}
    )
    torch.manual_seed(seed)
    network = untrained_network(FILE_ARCHITECTURES[architecture], classes)
    smoothed = list(map(network.get_submodule, FILE_ARCHITECTURES[architecture].smoothed_layers))
    for layer in smoothed:
        parametrize.register_parametrization(layer, "weight", _Smoothed())
    network = channels_last(network.to(device))
    optimizer = torch.optim.Adam(network.parameters(), fused=bool(smoothed))
    first_step = _resume(checkpoint, run, network, optimizer) if checkpoint.exists() else 0

    images, labels = torch.tensor(split.images), torch.tensor(split.labels).long()
    budgets = torch.tensor(pixel_budgets).repeat(recipe.batch_size)[: recipe.batch_size, None]
    for step in range(first_step, recipe.steps):
        generator = torch.manual_seed(int(np.random.default_rng([seed, step]).integers(2**63)))
        batch = torch.randint(len(images), [recipe.batch_size], generator=generator)
        revealed = reveal_at_random(images[batch], budgets, generator, black_pixels=black_pixels)
        logits = network(judge_planes(images[batch], revealed).to(device))
        loss = functional.cross_entropy(logits, labels[batch].to(device))
        optimizer.param_groups[0]["lr"] = recipe.learning_rate(step)
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        if (step + 1) % CHECKPOINT_STEPS == 0:
            _save(checkpoint, run, step + 1, network, optimizer)
        on_step(step + 1, loss.item())
    for layer in smoothed:
        parametrize.remove_parametrizations(layer, "weight")
    return {
        name: tensor.half().contiguous().cpu().numpy()
        for name, tensor in network.state_dict().items()
    }


def _save(
    path: Path, run: str, steps_done: int, network: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = dict(network.state_dict())
    for name, parameter in network.named_parameters():
        tensors |= {f"{name}/{key}": value for key, value in optimizer.state[parameter].items()}
    content = safetensors.torch.save(
        {name: tensor.contiguous() for name, tensor in tensors.items()},
        metadata={"run": run, "steps_done": str(steps_done)},
    )
    write_atomically(path, content)


def _resume(path: Path, run: str, network: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
    except safetensors.SafetensorError as error:
        raise InputError(f"{path} is not a checkpoint ({error}). Delete it to restart.") from error
    if metadata.get("run") != run:
        raise InputError(
            f"{path} is the checkpoint of a run with other data or settings: "
            f"{metadata.get('run')}. Repeat those to resume, or delete it to restart."
        )
    tensors = safetensors.torch.load_file(path)
    network.load_state_dict({name: tensors[name] for name in network.state_dict()})
    moments = {
        number: {
            "step": tensors[f"{name}/step"],
            "exp_avg": torch.empty_like(parameter).copy_(tensors[f"{name}/exp_avg"]),
            "exp_avg_sq": torch.empty_like(parameter).copy_(tensors[f"{name}/exp_avg_sq"]),
        }
        for number, (name, parameter) in enumerate(network.named_parameters())
    }
    # The optimizer knows where `step` belongs: on the CPU or, if it is fused, on the device.
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return int(metadata["steps_done"])
