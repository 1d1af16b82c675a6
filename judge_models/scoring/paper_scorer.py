"""Preparing the paper's network for `paper_kernels`: once for a judge, then once for an image."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from judge_models.data.datasets import PIXELS, Image, load_test_split
from judge_models.networks.cards import Weights
from judge_models.scoring import paper_kernels  # noqa: F401 - it implements `score` for these scorers
from judge_models.scoring.compiling import aligned, aligned_empty
from judge_models.scoring.fixed_point import empty_changes
from judge_models.scoring.paper_layout import (
    CELLS,
    CHANNELS1,
    CHANNELS2,
    FEATURES,
    HIDDEN,
    PADDED,
    POOLED,
    Activations,
    Convolution,
    Output,
    PaperScorer,
    PaperWeights,
    Workspace,
)
from judge_models.scoring.paper_quantized import quantize
from judge_models.scoring.scorers import CompiledScorer
from judge_models.scoring.vectors import as_float16

# An estimate's error is a sum of thousands of rounding errors, so it is close to normal. The error
# bound is this many standard deviations, for the worst pair of classes. A search trusts the sign of
# an estimated margin only beyond the bound. That sign is wrong only if the error exceeds the bound
# plus the whole true margin, which is far rarer than exceeding the bound.
DEVIATIONS = 4


def arrange_weights(weights: Weights) -> PaperWeights:
    """Lay out PyTorch's tensors in the order that the kernels read them."""
    conv1 = np.zeros((2, 6, 6, 4, CHANNELS1), np.float32)
    for position, (down, across) in enumerate(np.ndindex(2, 2)):
        taps = weights["conv1.weight"].transpose(1, 2, 3, 0)
        conv1[:, down : down + 5, across : across + 5, position] = taps
    dense = weights["dense.weight"].reshape(HIDDEN, CHANNELS2, -1).T.reshape(FEATURES, HIDDEN)

    # The blank board's activations. Its input is all zeros, so conv1 gives just its bias.
    pool1 = np.pad(np.ones((CELLS, CELLS)), 2)
    taps = np.einsum("ocyx,c->oyx", weights["conv2.weight"], weights["conv1.bias"].clip(0))
    conv2 = np.einsum("rcyx,oyx->rco", sliding_window_view(pool1, (5, 5)), taps)
    conv2 = (conv2 + weights["conv2.bias"]).astype(np.float32)
    features = conv2.reshape(POOLED, 2, POOLED, 2, CHANNELS2).max(axis=(1, 3)).clip(0).ravel()
    hidden = np.einsum("f,fh->h", features, dense, dtype=np.float64) + weights["dense.bias"]

    # Flipped, because the kernels spread an input over its outputs, where PyTorch gathers inputs.
    taps = weights["conv2.weight"][..., ::-1, ::-1].transpose(2, 1, 3, 0)
    dense_float16 = as_float16(dense)
    output = Output(aligned(weights["logits.weight"]), aligned(weights["logits.bias"]))
    blank = Activations(aligned(conv2), aligned(features), aligned(hidden))
    arranged = PaperWeights(
        conv1=aligned(conv1),
        conv1_bias=aligned(weights["conv1.bias"]),
        conv2=Convolution(aligned(taps), aligned(np.ones(CHANNELS2))),
        dense=aligned(dense[len(dense_float16) :]),
        dense_float16=dense_float16,
        output=output,
        blank=blank,
        quantized=quantize(conv1, taps, dense, output, blank),
    )
    return arranged._replace(
        quantized=arranged.quantized._replace(bound_per_noise=_calibrate(arranged))
    )


def prepare_scorer(weights: PaperWeights, image: Image) -> PaperScorer:
    """Allocate the arrays for one image. A pixel's tables are filled when it is first scored."""
    quantized = weights.quantized

    def workspace(conv2: Convolution, base: Activations) -> Workspace:
        tables = aligned_empty((PIXELS, 7, 7, CHANNELS2), conv2.taps.dtype)
        change = aligned(np.zeros((PADDED, PADDED, CHANNELS2)), conv2.taps.dtype)
        return Workspace(conv2, tables, base, change)

    return PaperScorer(
        weights=weights,
        values=image.astype(np.float32) / np.float32(255),
        tabulated=np.zeros(PIXELS, np.bool_),
        pool1_tables=aligned_empty((PIXELS, 3, 3, CHANNELS1)),
        known_board=np.zeros(1 + PIXELS, np.int64),
        exact=workspace(weights.conv2, Activations(*map(aligned, weights.blank))),
        quantized=workspace(quantized.conv2, quantized.blank),
        lanes=aligned(np.zeros(CHANNELS2 + 1)),
        touched=np.zeros(CELLS + 2, np.int64),
        shared=np.zeros(CELLS + 2, np.int64),
        nearby=np.zeros(PIXELS + 1, np.int64),
        changes=empty_changes(CELLS * CELLS * CHANNELS1),
        listed_cells=np.zeros((CELLS * CELLS + 1, 3), np.int64),
        hidden=aligned(np.zeros(max(HIDDEN, len(quantized.blank.hidden)))),
        logits=np.empty(len(weights.output.bias), np.float32),
    )


def _calibrate(weights: PaperWeights) -> np.float32:
    """Measure `bound_per_noise`, by comparing estimates with exact logits on 400 sample boards.

    It is still 1 in `weights`, so the error bound that an estimate returns here is its noise.
    """
    random, errors = np.random.default_rng(0), []
    for image in load_test_split("mnist").images[:10]:
        scorer, pixels = CompiledScorer(prepare_scorer(weights, image)), np.flatnonzero(image)[::3]
        for size in (2, 4, 6, 8) * 10:
            board = random.choice(pixels, size, replace=False)
            exact, (estimated, noise) = scorer.logits(board), scorer.estimate(board)
            errors.append((estimated - exact) / max(float(noise), 1e-20))
    # [classes, classes]: the mean square of the error in the difference between two logits.
    products = np.einsum("ba,bc->ac", errors, errors, dtype=np.float64) / len(errors)
    variances = products.diagonal() + products.diagonal()[:, None] - 2 * products
    return np.float32(DEVIATIONS * np.sqrt(variances.max()))
