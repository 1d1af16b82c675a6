"""A trained debater's policy on a CPU. `PolicyNetwork` is its specification."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import PIXELS, Image
from judge_models.networks.cards import Weights
from judge_models.networks.debater_shapes import WIDTH
from judge_models.scoring.compiling import aligned, aligned_empty, kernel, unsigned
from judge_models.scoring.scorers import Floats
from judge_models.scoring.vectors import filled, load, relu, store, sum_lanes

Integers = NDArray[np.int64]


class PolicyWeights(NamedTuple):
    board: Floats  # [2, PIXELS, WIDTH], for a pixel's place and for its grey value
    keys: Floats  # [2, PIXELS, WIDTH]
    image: Floats  # [PIXELS, WIDTH]
    roles: Floats  # [roles, 2 * WIDTH]: an offset to the hidden layer, then a scale for the query
    dense: Floats  # [WIDTH, WIDTH], by input
    dense_bias: Floats  # [WIDTH]
    value: Floats  # [WIDTH]
    value_bias: np.float32


class Policy(NamedTuple):
    """Prepared for one game. Here a *move* is an index into that game's legal pixels."""

    weights: PolicyWeights
    roles: Integers  # [turns, 5]
    seen: Floats  # [WIDTH], what the whole image adds to the hidden layer
    embedded: Floats  # [moves, WIDTH]
    keys: Floats  # [moves, WIDTH]
    hidden: Floats  # [WIDTH], scratch
    logits: Floats  # [moves], where `evaluate` leaves them


def arrange_policy(weights: Weights) -> PolicyWeights:
    def by_input(layer: str, *shape: int) -> Floats:
        matrix = weights[f"policy.{layer}.weight"].T
        return aligned(matrix.reshape(shape or matrix.shape))

    return PolicyWeights(
        board=by_input("board", 2, PIXELS, WIDTH),
        keys=by_input("keys", 2, PIXELS, WIDTH),
        image=by_input("image"),
        roles=by_input("roles"),
        dense=by_input("dense"),
        dense_bias=aligned(weights["policy.dense.bias"]),
        value=by_input("value", WIDTH),
        value_bias=weights["policy.value.bias"][0],
    )


def prepare_policy(
    weights: PolicyWeights, image: Image, pixels: Integers, roles: Integers
) -> Policy:
    """No matrix product is used, since its rounding can vary with the number of threads."""
    greys = image[pixels, None] / np.float32(255)
    return Policy(
        weights=weights,
        roles=np.ascontiguousarray(roles),
        seen=aligned((greys / 4 * weights.image[pixels]).sum(axis=0)),
        embedded=aligned(weights.board[0, pixels] + greys * weights.board[1, pixels]),
        keys=aligned(weights.keys[0, pixels] + greys * weights.keys[1, pixels]),
        hidden=aligned_empty((WIDTH,)),
        logits=np.empty(len(pixels), np.float32),
    )


@kernel
def evaluate(policy: Policy, line: Integers, turn: int) -> np.float32:
    """The value after the moves `line[:turn]`. Each move's logit goes to `policy.logits`."""
    weights, hidden = policy.weights, load(policy.seen, (0,), WIDTH)
    scales = filled(1, WIDTH)
    for role in policy.roles[turn]:
        hidden += load(weights.roles, (role, 0), WIDTH)
        scales += load(weights.roles, (role, WIDTH), WIDTH)
    for earlier in range(turn):
        hidden += load(policy.embedded, (line[earlier], 0), WIDTH)
    store(policy.hidden, (0,), hidden)
    query = load(weights.dense_bias, (0,), WIDTH)
    for unit in range(unsigned(WIDTH)):
        if policy.hidden[unit] > 0:
            query += policy.hidden[unit] * load(weights.dense, (unit, 0), WIDTH)
    query = relu(query) * scales
    for move in range(unsigned(len(policy.logits))):
        policy.logits[move] = sum_lanes(query * load(policy.keys, (move, 0), WIDTH))
    for earlier in range(turn):
        policy.logits[unsigned(line[earlier])] = -np.inf
    value: np.float32 = sum_lanes(query * load(weights.value, (0,), WIDTH)) + weights.value_bias
    return value
