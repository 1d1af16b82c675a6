"""How the answer network learns: from which of two answers won, and from its own consistency.

Verdicts alone would teach it the judge's mistakes too. Those hang on where exactly the pixels lie,
so it sees each image distorted, and is pulled toward its own answer for the undistorted one.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from judge_models.data.datasets import SIDE

CONSISTENCY = 0.7
# It sets in over so many steps. At full weight from the start, it would fix the first guesses.
ONSET_STEPS = 1250
# The most that each entry of an image's affine map is changed: scale, shear and shift, by row.
_DISTORTION = torch.tensor([[0.15, 0.25, 0.15], [0.2, 0.15, 0.15]])
# Below 1, so that it grows surer of what it already believes.
_SHARPENING = 0.5


def distorted(images: Tensor) -> Tensor:
    """Grey values [images, 784], each image stretched, slanted and moved a little, at random."""
    maps = torch.eye(2, 3) + (2 * torch.rand(len(images), 2, 3) - 1) * _DISTORTION
    planes = images.float().view(-1, 1, SIDE, SIDE)
    with torch.autocast(images.device.type, enabled=False):
        grid = functional.affine_grid(maps.to(images.device), list(planes.shape), False)
        return functional.grid_sample(planes, grid, align_corners=False).flatten(1)


def pairwise_leads(logits: Tensor, claims: Tensor, first_won: Tensor) -> Tensor:
    """The log odds that the network gave each winning answer against its loser."""
    first, second = logits.gather(1, claims).T
    return torch.where(first_won, first - second, second - first)


def consistency_loss(network: nn.Module, images: Tensor, logits: Tensor, steps: int) -> Tensor:
    """`logits` are for the distorted images, and `steps` is how long the network has trained."""
    with torch.no_grad():
        own_answers = (network(images) / _SHARPENING).softmax(1)
    return min(1, steps / ONSET_STEPS) * functional.cross_entropy(logits, own_answers)
