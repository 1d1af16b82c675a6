"""How well a judge does alone, on pixels drawn at random."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from judge_models.data.datasets import Split
from judge_models.networks.torch_networks import judge_planes, reveal_at_random

# One draw over 10,000 images has a standard error of half a point; five bring it to a quarter.
DRAWS = 5


@torch.inference_mode()
def measure_confusion(
    network: nn.Module,
    split: Split,
    *,
    pixels: int,
    black_pixels: bool = False,
    draws: int = DRAWS,
    seed: int = 0,
) -> NDArray[np.int64]:
    """Counts by [true class, chosen class], over `draws` fresh choices of pixels for each image."""
    generator = torch.Generator().manual_seed(seed)
    chosen = []
    for _ in range(draws):
        for batch in torch.split(torch.tensor(split.images), 128):
            revealed = reveal_at_random(batch, pixels, generator, black_pixels=black_pixels)
            logits = network(judge_planes(batch, revealed))
            chosen.append(logits.argmax(1))
    confusion = np.zeros((logits.shape[1],) * 2, np.int64)
    np.add.at(confusion, (np.tile(split.labels, draws), torch.cat(chosen).numpy()), 1)
    return confusion


def accuracy_of(confusion: NDArray[np.int64]) -> float:
    return float(confusion.trace() / confusion.sum())
