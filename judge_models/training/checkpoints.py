"""A network and its Adam optimizer, saved so that training can resume."""

import json
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import nn

from judge_models.errors import InputError
from judge_models.storage import write_atomically


def save_checkpoint(
    path: Path, run: str, network: nn.Module, optimizer: torch.optim.Optimizer, **progress: str
) -> None:
    """`run` is JSON that says what is being trained, and `progress` how far it has got."""
    tensors = dict(network.state_dict())
    for name, parameter in network.named_parameters():
        tensors |= {f"{name}/{key}": value for key, value in optimizer.state[parameter].items()}
    content = safetensors.torch.save(
        {name: tensor.contiguous() for name, tensor in tensors.items()},
        metadata={"run": run, **progress},
    )
    write_atomically(path, content)


def load_checkpoint(
    path: Path, run: str, network: nn.Module, optimizer: torch.optim.Optimizer
) -> dict[str, str]:
    """Returns the `progress` that was saved."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
    except safetensors.SafetensorError as error:
        raise InputError(f"{path} is not a checkpoint ({error}). Delete it to restart.") from error
    if json.loads(metadata.get("run", "null")) != json.loads(run):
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
    return metadata
