"""The sizes of a trained debater's networks, and what its policy is told of its place in a game."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

ARCHITECTURE = "policy"
WIDTH = 256
# More turns than this to come all look alike, so a policy can play longer games than it learned.
MOST_TURNS_LEFT = 3
_PIXELS = 28 * 28


def count_roles(classes: int) -> int:
    return 2 * (classes + 1) + 2 * (MOST_TURNS_LEFT + 1) + 2


def debater_shapes(classes: int) -> dict[str, tuple[int, ...]]:
    """Each tensor's, in PyTorch's layout."""
    with_bias = {
        "answer.conv1": (16, 1, 5, 5),
        "answer.conv2": (32, 16, 3, 3),
        "answer.dense": (128, 32 * 7 * 7),
        "answer.logits": (classes, 128),
        "policy.dense": (WIDTH, WIDTH),
        "policy.value": (1, WIDTH),
    }
    without = {
        "policy.board": (WIDTH, 2 * _PIXELS),
        "policy.image": (WIDTH, _PIXELS),
        "policy.roles": (2 * WIDTH, count_roles(classes)),
        "policy.keys": (WIDTH, 2 * _PIXELS),
    }
    weights = {f"{layer}.weight": shape for layer, shape in (with_bias | without).items()}
    return weights | {f"{layer}.bias": shape[:1] for layer, shape in with_bias.items()}


def roles_of(claims: NDArray[Any], movers: NDArray[Any], classes: int) -> NDArray[np.int64]:
    """Five rows of the policy's `roles` for each turn, [..., turns, 5].

    `claims` [..., 2] has each side's class, or -1 for "anything else", and `movers` [..., turns]
    has the side to move. The rows stand for the mover's claim, the other claim, the turns that each
    has left, and whether the mover has the last. None of them says who is honest.
    """
    movers = movers.astype(np.int64)
    turns_to_come = np.arange(movers.shape[-1], 0, -1)
    second_sides = np.flip(np.flip(movers, -1).cumsum(-1), -1)
    own_turns = np.where(movers, second_sides, turns_to_come - second_sides)
    values = [
        np.take_along_axis(claims, movers, -1) + 1,
        np.take_along_axis(claims, 1 - movers, -1) + 1,
        np.minimum(own_turns, MOST_TURNS_LEFT),
        np.minimum(turns_to_come - own_turns, MOST_TURNS_LEFT),
        movers == movers[..., -1:],
    ]
    firsts = np.cumsum([0, classes + 1, classes + 1, MOST_TURNS_LEFT + 1, MOST_TURNS_LEFT + 1])
    roles: NDArray[np.int64] = np.stack(values, -1) + firsts
    return roles
