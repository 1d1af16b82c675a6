"""The sum-of-embeddings network on a CPU.

A board adds up its pixels' embeddings, and then only those rows of the dense layer whose input is
positive. That is cheap enough that every score is exact.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import PIXELS, Image
from judge_models.networks.cards import Weights
from judge_models.scoring.compiling import aligned, aligned_empty, implements, kernel, unsigned
from judge_models.scoring.scorers import Board, Floats, score
from judge_models.scoring.vectors import (
    filled,
    load,
    lowest_bit,
    nonzero_lanes,
    relu,
    store,
    sum_lanes,
)

WIDTH, HIDDEN = 256, 64


class EmbeddingsWeights(NamedTuple):
    embeddings: Floats  # [2, PIXELS, WIDTH], for the mask plane and the value plane
    embeddings_bias: Floats  # [WIDTH]
    dense: Floats  # [WIDTH, HIDDEN]
    dense_bias: Floats  # [HIDDEN]
    output: Floats  # [classes, HIDDEN]
    output_bias: Floats  # [classes]


class EmbeddingsScorer(NamedTuple):
    """The `ScorerState` for one image."""

    weights: EmbeddingsWeights
    values: Floats  # [PIXELS], the image's grey values, from 0 to 1
    tabulated: NDArray[np.bool_]  # [PIXELS], whether the pixel's row of `embedded` is filled yet
    embedded: Floats  # [PIXELS, WIDTH], each pixel's embedding, given its value in this image
    active: Floats  # [HIDDEN], scratch: a slice of the summed embeddings, to be read lane by lane
    logits: Floats  # [classes]


def arrange_weights(weights: Weights) -> EmbeddingsWeights:
    """Lay out PyTorch's tensors in the order that the kernels read them."""
    return EmbeddingsWeights(
        embeddings=aligned(weights["embeddings.weight"].T.reshape(2, PIXELS, WIDTH)),
        embeddings_bias=aligned(weights["embeddings.bias"]),
        dense=aligned(weights["dense.weight"].T),
        dense_bias=aligned(weights["dense.bias"]),
        output=aligned(weights["logits.weight"]),
        output_bias=aligned(weights["logits.bias"]),
    )


def prepare_scorer(weights: EmbeddingsWeights, image: Image) -> EmbeddingsScorer:
    return EmbeddingsScorer(
        weights=weights,
        values=image.astype(np.float32) / np.float32(255),
        tabulated=np.zeros(PIXELS, np.bool_),
        embedded=aligned_empty((PIXELS, WIDTH)),
        active=aligned_empty((HIDDEN,)),
        logits=np.empty(len(weights.output), np.float32),
    )


@implements(score, EmbeddingsScorer)
def _score(
    scorer: EmbeddingsScorer, board: Board, size: int, known: int, approximate: np.bool_
) -> np.float32:
    weights = scorer.weights
    for turn in range(size):
        if not scorer.tabulated[unsigned(board[turn])]:
            _tabulate(scorer, board[turn])
    hidden = load(weights.dense_bias, (0,), HIDDEN)
    for first in range(0, WIDTH, HIDDEN):
        sums = load(weights.embeddings_bias, (first,), HIDDEN)
        for turn in range(size):
            sums += load(scorer.embedded, (board[turn], first), HIDDEN)
        store(scorer.active, (0,), sums)
        pending = nonzero_lanes(relu(sums))
        while pending:
            lane = lowest_bit(pending)
            pending &= pending - 1
            hidden += scorer.active[unsigned(lane)] * load(weights.dense, (first + lane, 0), HIDDEN)
    hidden = relu(hidden)
    for label in range(len(scorer.logits)):
        weighted = hidden * load(weights.output, (label, 0), HIDDEN)
        scorer.logits[label] = sum_lanes(weighted) + weights.output_bias[label]
    return np.float32(0)


@kernel
def _tabulate(scorer: EmbeddingsScorer, pixel: int) -> None:
    """Fill the pixel's row of `scorer.embedded`."""
    embeddings = scorer.weights.embeddings
    for first in range(0, WIDTH, HIDDEN):
        by_value = filled(scorer.values[pixel], HIDDEN) * load(
            embeddings, (1, pixel, first), HIDDEN
        )
        store(
            scorer.embedded, (pixel, first), load(embeddings, (0, pixel, first), HIDDEN) + by_value
        )
    scorer.tabulated[pixel] = True
