"""A trained debater's two networks in torch. `scoring/policy.py` is compiled to match one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from judge_models.data.datasets import PIXELS, SIDE
from judge_models.networks.debater_shapes import WIDTH, count_roles


class AnswerNetwork(nn.Module):
    """What an image shows. The higher of two logits is the answer that it expects to win."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(1, 16, 5, stride=2, padding=2)
        self.conv2 = nn.Conv2d(16, 32, 3, stride=2, padding=1)
        self.dense = nn.Linear(32 * 7 * 7, 128)
        self.logits = nn.Linear(128, classes)

    def forward(self, images: Tensor) -> Tensor:
        """Logits [images, classes], from bytes [images, 784]."""
        planes = (images / 255).view(-1, SIDE, SIDE, 1).permute(0, 3, 1, 2)
        features = self.conv2(self.conv1(planes).relu()).relu()
        logits: Tensor = self.logits(self.dense(features.flatten(1)).relu())
        return logits.float()


class PolicyNetwork(nn.Module):
    """Which pixel to reveal, and the margin that the side to move can expect at the end.

    The position gives a *query*, and each pixel has a *key*, `A[position] + value·B[position]`.
    A pixel's logit is their product. The claims also scale the query, since a feature of the board
    that helps one claim harms another.
    """

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.board = nn.Linear(2 * PIXELS, WIDTH, bias=False)
        self.image = nn.Linear(PIXELS, WIDTH, bias=False)
        self.roles = nn.Linear(count_roles(classes), 2 * WIDTH, bias=False)
        self.dense = nn.Linear(WIDTH, WIDTH)
        self.keys = nn.Linear(2 * PIXELS, WIDTH, bias=False)
        self.value = nn.Linear(WIDTH, 1)

    def forward(self, images: Tensor, revealed: Tensor, roles: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [games, positions, 784] and values [games, positions].

        `images` are bytes [games, 784], `revealed` booleans [games, positions, 784], and `roles`
        [games, positions, 5] is from `roles_of`.
        """
        greys = (images / 255)[:, None]
        seen = self.image(greys / 4)
        greys = greys.to(seen.dtype)
        mask = revealed.to(seen.dtype)
        chosen = torch.zeros(*roles.shape[:-1], self.roles.in_features, device=roles.device)
        offsets, scales = self.roles(chosen.scatter_(-1, roles, 1)).chunk(2, dim=-1)
        hidden = (self.board(torch.cat([mask, mask * greys], -1)) + seen + offsets).relu()
        query = self.dense(hidden).relu() * (1 + scales)
        by_place, by_grey = functional.linear(query, self.keys.weight.T).chunk(2, dim=-1)
        return (by_place + greys * by_grey).float(), self.value(query)[..., 0].float()


class DebaterNetwork(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.answer, self.policy = AnswerNetwork(classes), PolicyNetwork(classes)
