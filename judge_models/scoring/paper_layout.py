"""The arrays that hold the paper's network, and a scorer's work on one image."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.fixed_point import Changes, Packed
from judge_models.scoring.scorers import Floats

Integers = NDArray[np.int64]

CELLS, POOLED = 14, 7
# With two cells of margin all round, a convolution needs no check for the edge.
PADDED = CELLS + 4
NARROW, WIDE, HIDDEN = 32, 64, 1024
FEATURES = POOLED * POOLED * WIDE
# The second convolution's whole range, for this many pixels, has to fit 16 bits.
MOST_ROUGH_PIXELS = 8


class Activations(NamedTuple):
    conv2: NDArray[Any]  # [CELLS, CELLS, WIDE], before pooling
    features: NDArray[Any]  # [FEATURES], ordered by row, column, channel
    hidden: Floats  # [units], before ReLU


class Convolution(NamedTuple):
    """The second one, in floats or in 16-bit integers."""

    # A cell's effect on its neighbours, by their offset from it + 2.
    taps: NDArray[Any]  # [5, NARROW, 5, WIDE]
    output_units: Floats  # [WIDE], what 1 stands for in each channel


class Output(NamedTuple):
    weights: Floats  # [classes, units]
    bias: Floats  # [classes]


class RoughWeights(NamedTuple):
    conv2: Convolution
    tap_unit: np.float32  # in output units: a tap is its integer * this / 2**32
    units: Integers  # the hidden units that matter, in the order that the rest uses
    dense: Packed
    output: Output
    blank: Activations
    conv2_gain: np.float32  # the noise of one rounding in a feature
    doubt: np.float32  # for each unit of a score's noise


class PaperWeights(NamedTuple):
    # A pixel's effect on the four positions of a cell, by its offset from the cell's corner + 2.
    conv1: Floats  # [plane, 6, 6, 4, NARROW]
    conv1_bias: Floats  # [NARROW]
    conv2: Convolution
    # One of these two is empty, so that the same machine code serves files of either precision.
    dense: Floats  # [FEATURES, HIDDEN]
    half_dense: NDArray[Any]
    output: Output
    blank: Activations  # of the board with nothing revealed
    rough: RoughWeights


class Workspace(NamedTuple):
    """For a convolution of one kind of number."""

    conv2: Convolution
    alone: NDArray[Any]  # [PIXELS, 7, 7, WIDE], a lone pixel's change to it
    before: Activations  # of the board that pixels are added to
    change: NDArray[Any]  # [PADDED, PADDED, WIDE], zero between boards but for its margin


class PaperScorer(NamedTuple):
    weights: PaperWeights
    values: Floats  # [PIXELS], over 255
    tabulated: NDArray[np.bool_]  # [PIXELS]
    pool1_alone: Floats  # [PIXELS, 3, 3, NARROW], a lone pixel's change to its cells
    known_board: Integers  # [1 + PIXELS], its size and then its pixels
    exact: Workspace  # adds to the known board
    rough: Workspace  # adds to the blank one
    lanes: Floats  # [WIDE + 1], for picking single lanes out of a vector
    # One bit a cell, with a cell of margin all round. Zero between boards but for that margin.
    touched: Integers  # [CELLS + 2]
    shared: Integers  # [CELLS + 2]
    nearby: Integers  # [PIXELS + 1], the pixels that reach one cell
    changes: Changes
    listed_cells: Integers  # [CELLS * CELLS + 1, 3]: where its changes start, its top, its left
    hidden: Floats  # [units]
    logits: Floats  # [classes]
