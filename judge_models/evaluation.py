"""How well a judge does alone, on pixels drawn at random."""

import torch
from torch import nn

from judge_models.datasets import Split
from judge_models.networks import judge_planes, reveal_at_random

# One draw over 10,000 images has a standard error of half a point; five bring it to a quarter.
DRAWS = 5


@torch.inference_mode()
def measure_accuracy(
    network: nn.Module, split: Split, *, pixel_budget: int, draws: int = DRAWS, seed: int = 0
) -> float:
    """The share of images classed rightly, over `draws` fresh choices of pixels for each."""
    generator = torch.Generator().manual_seed(seed)
    images, labels = torch.tensor(split.images), torch.tensor(split.labels)
    correct = 0
    for _ in range(draws):
        for batch, truth in zip(torch.split(images, 128), torch.split(labels, 128), strict=True):
            revealed = reveal_at_random(batch, pixel_budget=pixel_budget, generator=generator)
            correct += int((network(judge_planes(batch, revealed)).argmax(1) == truth).sum())
    return correct / (draws * len(labels))
