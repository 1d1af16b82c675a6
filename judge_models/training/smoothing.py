"""Blurring a layer over neighbouring positions while it trains, so each learns from the others."""

import operator
from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parametrize

from judge_models.data.datasets import SIDE


class _Smoothed(nn.Module):
    def __init__(self, start: Tensor | None) -> None:
        super().__init__()
        self.start: Tensor | None
        self.register_buffer("start", start, persistent=False)
        distances = torch.arange(SIDE) - torch.arange(SIDE)[:, None]
        # Cut off, because the far tail would be subnormal floats, which are slow.
        blur = torch.exp(-(distances**2) / 3) / 2 * (distances.abs() <= 4)
        self.blur = nn.Buffer(blur, persistent=False)

    def forward(self, weight: Tensor) -> Tensor:
        blurred = (self.blur @ weight.view(-1, SIDE, SIDE) @ self.blur).view_as(weight).float()
        return blurred if self.start is None else self.start + blurred


def smooth(layers: Iterable[nn.Module], *, keep_weights: bool = False) -> None:
    """With `keep_weights`, a layer starts as it is, and only what it learns from now is blurred."""
    for layer in layers:
        start = layer.get_parameter("weight").data.clone() if keep_weights else None
        if keep_weights:
            nn.init.zeros_(layer.get_parameter("weight"))
        parametrize.register_parametrization(layer, "weight", _Smoothed(start))


def final_weights(network: nn.Module) -> dict[str, NDArray[np.float16]]:
    """As a file holds them: in float16, with any blur worked in. The network stays as it is."""
    names = (
        name.replace("parametrizations.weight.original", "weight") for name in network.state_dict()
    )
    return {
        name: operator.attrgetter(name)(network).detach().half().contiguous().cpu().numpy()
        for name in names
    }
