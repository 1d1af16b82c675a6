"""Quantizing the paper's network, for estimates. docs/kernel.md explains the design."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from judge_models.scoring.compiling import aligned
from judge_models.scoring.fixed_point import COLUMN_STEP, pack
from judge_models.scoring.int16_vectors import INT16_MAX
from judge_models.scoring.paper_layout import (
    CHANNELS1,
    HIDDEN_LANES,
    MAX_INT16_PIXELS,
    POOLED,
    Activations,
    Convolution,
    Integers,
    Output,
    QuantizedWeights,
)
from judge_models.scoring.scorers import Floats

# Training leaves some hidden units near their small initial weights. An estimate does not compute
# the weakest units, and uses their values on the blank board. Together they may have up to this
# share of the norm of any class's weights. For comparison, packing changes weights by about 0.09.
NEGLIGIBLE = 0.06


def quantize(
    conv1: Floats, taps: Floats, dense: Floats, output: Output, blank: Activations
) -> QuantizedWeights:
    """The int16 conv2 and the packed dense layer. The caller must calibrate `bound_per_noise`.

    The arguments are in float32, laid out as in `PaperWeights`: `conv1` [2, 6, 6, 4, CHANNELS1],
    conv2's `taps` [5, CHANNELS1, 5, CHANNELS2] and `dense` [FEATURES, HIDDEN].
    """
    # Each channel's largest value becomes 30,000. The rest of an int16 is room for rounding errors.
    scales = np.maximum(_conv2_ranges(conv1, taps, blank), 1e-20) / 30_000
    step = max(abs(taps / scales).max(), 1e-20) / INT16_MAX
    feature_scales = np.tile(scales, POOLED**2)

    order, needed = _rank_hidden_units(dense, output)
    width = needed + -needed % COLUMN_STEP
    kept, dropped = order[:width], order[width:]
    # The output layer reads whole vectors.
    output_width = width + -width % HIDDEN_LANES

    def kept_columns(columns: Floats, size: int) -> Floats:
        padding = [(0, 0)] * (columns.ndim - 1) + [(0, size - len(kept))]
        return np.pad(columns.take(kept, axis=-1), padding)

    packed = pack(columns := kept_columns(dense, width))
    # [FEATURES]: the squared norm of each row, with every column on its own scale.
    squares = np.einsum("fh,fh,h->f", columns, columns, packed.scales.astype(np.float64) ** -2)
    constant = output.weights[:, dropped] @ blank.hidden[dropped].clip(0)
    return QuantizedWeights(
        conv2=Convolution(aligned(np.rint(taps / scales / step), np.int16), aligned(scales)),
        tap_scale=np.float32(step * 2**32),
        kept_units=kept,
        dense=packed,
        output=Output(
            aligned(kept_columns(output.weights, output_width)), aligned(output.bias + constant)
        ),
        blank=Activations(
            aligned(np.rint(blank.conv2 / scales), np.int16),
            aligned(np.rint(blank.features / feature_scales), np.int16),
            aligned(kept_columns(blank.hidden, output_width)),
        ),
        feature_noise=np.float32(np.sqrt(np.mean(squares * feature_scales**2) / width)),
        bound_per_noise=np.float32(1),
    )


def _conv2_ranges(conv1: Floats, taps: Floats, blank: Activations) -> Floats:
    """[CHANNELS2]: a bound on conv2's magnitude, for any board of up to MAX_INT16_PIXELS.

    Max-pooling and ReLU never enlarge a change, so several pixels change a cell by no more than the
    sum of their largest effects on conv1. The bound is therefore the blank board's magnitude, plus
    MAX_INT16_PIXELS times the most that one pixel could add through the magnitudes of the taps.
    """
    # [6, 6, CHANNELS1]. A pixel's effect is linear in its value, so it is largest at 0 or at 1.
    effects = np.maximum(abs(conv1[0]), abs(conv1[0] + conv1[1])).max(axis=2)
    # Split each offset into which of the 3x3 cells is meant, and where the pixel is in its own.
    effects = effects.reshape(3, 2, 3, 2, CHANNELS1)
    magnitudes = np.pad(abs(taps).transpose(3, 1, 0, 2), [(0,), (0,), (2,), (2,)])
    windows = sliding_window_view(magnitudes, (3, 3), axis=(2, 3))
    one_pixel = np.einsum("ocyxij,ipjqc->oyxpq", windows, effects, optimize=True).max(
        axis=(1, 2, 3, 4)
    )
    ranges: Floats = abs(blank.conv2).max(axis=(0, 1)) + MAX_INT16_PIXELS * one_pixel
    return ranges


def _rank_hidden_units(dense: Floats, output: Output) -> tuple[Integers, int]:
    """The hidden units [HIDDEN] from the strongest to the weakest, and how many are needed.

    A unit's strength for a class is its squared input weights times its squared output weight.
    Only differences between logits matter, so the output weights are first centred over classes.
    """
    centred = output.weights - output.weights.mean(axis=0, dtype=np.float64)
    strengths = centred**2 * np.einsum("fh,fh->h", dense, dense)
    # [classes, HIDDEN]. Each class counts separately, since a unit may matter to only one of many.
    shares = strengths / np.maximum(strengths.sum(axis=1, keepdims=True), 1e-300)
    order = np.argsort(-shares.max(axis=0), kind="stable")
    negligible = shares[:, order[::-1]].cumsum(axis=1).max(axis=0) < NEGLIGIBLE**2
    return order, max(1, int(np.count_nonzero(~negligible)))
