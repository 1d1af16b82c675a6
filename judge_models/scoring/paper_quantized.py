"""The paper's network in small integers, for estimates."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from judge_models.scoring.compiling import aligned
from judge_models.scoring.fixed_point import COLUMN_STEP, pack
from judge_models.scoring.int16_vectors import LARGEST_WORD
from judge_models.scoring.paper_layout import (
    MOST_ROUGH_PIXELS,
    NARROW,
    POOLED,
    WIDE,
    Activations,
    Convolution,
    Integers,
    Output,
    RoughWeights,
)
from judge_models.scoring.scorers import Floats

# Training leaves some hidden units near their first small weights. An estimate holds the weakest
# at their blank values, while they amount to less than this share of each class's weights.
# Packing the others changes them by about 0.09.
NEGLIGIBLE = 0.06


def roughen(
    conv1: Floats, taps: Floats, dense: Floats, output: Output, blank: Activations
) -> RoughWeights:
    """The doubt is left at 1, to be calibrated."""
    # The spare thousands hold the roundings.
    units = np.maximum(_conv2_ranges(conv1, taps, blank), 1e-20) / 30_000
    step = max(abs(taps / units).max(), 1e-20) / LARGEST_WORD
    feature_units = np.tile(units, POOLED**2)

    order, needed = _rank_hidden_units(dense, output)
    width = needed + -needed % COLUMN_STEP
    kept, dropped = order[:width], order[width:]
    # The output layer reads whole vectors.
    output_width = width + -width % WIDE

    def narrowed(columns: Floats, size: int) -> Floats:
        padding = [(0, 0)] * (columns.ndim - 1) + [(0, size - len(kept))]
        return np.pad(columns.take(kept, axis=-1), padding)

    packed = pack(columns := narrowed(dense, width))
    squares = np.einsum("fh,fh,h->f", columns, columns, packed.scales.astype(np.float64) ** -2)
    constant = output.weights[:, dropped] @ blank.hidden[dropped].clip(0)
    return RoughWeights(
        conv2=Convolution(aligned(np.rint(taps / units / step), np.int16), aligned(units)),
        tap_unit=np.float32(step * 2**32),
        units=kept,
        dense=packed,
        output=Output(
            aligned(narrowed(output.weights, output_width)), aligned(output.bias + constant)
        ),
        blank=Activations(
            aligned(np.rint(blank.conv2 / units), np.int16),
            aligned(np.rint(blank.features / feature_units), np.int16),
            aligned(narrowed(blank.hidden, output_width)),
        ),
        conv2_gain=np.float32(np.sqrt(np.mean(squares * feature_units**2) / width)),
        doubt=np.float32(1),
    )


def _conv2_ranges(conv1: Floats, taps: Floats, blank: Activations) -> Floats:
    """For each channel, a size that no board of MOST_ROUGH_PIXELS can exceed."""
    # Pooling and ReLU never enlarge a change, so this bounds what one pixel does to a cell.
    effects = np.maximum(abs(conv1[0]), abs(conv1[0] + conv1[1])).max(axis=2)
    # By each of the pixel's 3x3 cells, and by its place in the middle one.
    effects = effects.reshape(3, 2, 3, 2, NARROW)
    sizes = np.pad(abs(taps).transpose(3, 1, 0, 2), [(0,), (0,), (2,), (2,)])
    windows = sliding_window_view(sizes, (3, 3), axis=(2, 3))
    alone = np.einsum("ocyxij,ipjqc->oyxpq", windows, effects, optimize=True).max(axis=(1, 2, 3, 4))
    ranges: Floats = abs(blank.conv2).max(axis=(0, 1)) + MOST_ROUGH_PIXELS * alone
    return ranges


def _rank_hidden_units(dense: Floats, output: Output) -> tuple[Integers, int]:
    """The units from the strongest to the weakest, and how many are not negligible."""
    centred = output.weights - output.weights.mean(axis=0, dtype=np.float64)
    strengths = centred**2 * np.einsum("fh,fh->h", dense, dense)
    # By class, since a unit may serve only one of many.
    shares = strengths / np.maximum(strengths.sum(axis=1, keepdims=True), 1e-300)
    order = np.argsort(-shares.max(axis=0), kind="stable")
    negligible = shares[:, order[::-1]].cumsum(axis=1).max(axis=0) < NEGLIGIBLE**2
    return order, max(1, int(np.count_nonzero(~negligible)))
