"""Scoring many boards at once with torch, on any of its devices."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from judge_models.networks.torch_networks import judge_planes


@torch.inference_mode()
def score_boards(
    network: Callable[[Tensor], Tensor],
    images: NDArray[np.uint8],
    revealed: NDArray[np.bool_],
    *,
    device: str,
) -> NDArray[np.float32]:
    """Logits [boards, classes], from images and revealed pixels that are both [boards, 784]."""
    planes = judge_planes(
        torch.tensor(images, device=device), torch.tensor(revealed, device=device)
    )
    # CUDA convolves in TF32 by default, whose ten bits would flip the winner of close boards.
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        logits: NDArray[np.float32] = network(planes).float().cpu().numpy()
    return logits
