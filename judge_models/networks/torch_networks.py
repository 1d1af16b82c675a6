"""The judges' networks in torch. They are the specification that the compiled scorers match."""

from collections.abc import Mapping
from pkgutil import resolve_name

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from judge_models.data.datasets import PIXELS, SIDE
from judge_models.networks.architectures import FileArchitecture
from judge_models.networks.tensors import identify


class PaperNetwork(nn.Module):
    """The judge of Irving, Christiano and Amodei (2018), section 3.1."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(2, 32, 5, padding=2)
        self.conv2 = nn.Conv2d(32, 64, 5, padding=2)
        self.dense = nn.Linear(64 * 7 * 7, 1024)
        self.dropout = nn.Dropout(0.4)
        self.logits = nn.Linear(1024, classes)

    def forward(self, planes: Tensor) -> Tensor:
        """Logits [boards, classes] from planes [boards, 2, 28, 28]."""
        # ReLU commutes with max-pooling, and has a quarter of the work to do after it.
        features = functional.max_pool2d(self.conv1(planes), 2).relu()
        features = functional.max_pool2d(self.conv2(features), 2).relu()
        logits: Tensor = self.logits(self.dropout(self.dense(features.flatten(1)).relu()))
        return logits


class EmbeddingsNetwork(nn.Module):
    """A small judge: the sum over revealed pixels of `A[position] + value·B[position]`, and two
    dense layers. That sum is a linear map of the two planes."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.embeddings = nn.Linear(2 * PIXELS, 256)
        self.dense = nn.Linear(256, 64)
        self.logits = nn.Linear(64, classes)

    def forward(self, planes: Tensor) -> Tensor:
        logits: Tensor = self.logits(self.dense(self.embeddings(planes.flatten(1)).relu()).relu())
        return logits


def untrained_network(architecture: FileArchitecture, classes: int) -> nn.Module:
    network: nn.Module = resolve_name(architecture.network)(classes)
    return network


def network_from_weights(weights: Mapping[str, NDArray[np.floating]]) -> nn.Module:
    """A network that is ready to score, in float32."""
    network = untrained_network(*identify(weights))
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return channels_last(network).eval().requires_grad_(False)


def channels_last(network: nn.Module) -> nn.Module:
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network


def has_bfloat16(device: str) -> bool:
    """In hardware. Emulated, it is slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def judge_planes(images: Tensor, revealed: Tensor) -> Tensor:
    """What a judge sees, [boards, 2, 28, 28]: the mask, then the revealed values over 255.

    `images` (bytes) and `revealed` (booleans) are both [boards, 784].
    """
    mask = revealed.float()
    pixels_first = torch.stack([mask, mask * images / 255], dim=-1)
    return pixels_first.view(-1, SIDE, SIDE, 2).permute(0, 3, 1, 2)


def reveal_at_random(
    images: Tensor, pixels: int | Tensor, generator: torch.Generator, *, black_pixels: bool = False
) -> Tensor:
    """Mark so many legal pixels of each image, or all that it has. `pixels` may be [images, 1]."""
    legal = torch.ones_like(images, dtype=torch.bool) if black_pixels else images > 0
    most = int(torch.as_tensor(pixels).max())
    chosen = (torch.rand(images.shape, generator=generator) + legal).topk(most).indices
    wanted = (torch.arange(most) < pixels).expand_as(chosen)
    return torch.zeros_like(legal).scatter_(1, chosen, wanted) & legal
