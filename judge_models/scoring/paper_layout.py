"""The arrays that hold the paper's network, and a scorer's work on one image.

The layers are conv1, pool1, conv2, pool2, dense and the output. A *cell* is a position in the 14x14
grid that pool1 gives and conv2 works on. A *feature* is one of pool2's outputs, which are the dense
layer's inputs. The *blank* board has no pixel revealed. docs/kernel.md explains the design.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.fixed_point import Changes, PackedMatrix
from judge_models.scoring.scorers import Floats

Integers = NDArray[np.int64]

# The side of the grid after pool1, and after pool2.
CELLS, POOLED = 14, 7
# With two cells of padding all round, a 5x5 convolution needs no check for the edge.
PADDED = CELLS + 4
# The outputs of conv1, conv2 and the dense layer.
CHANNELS1, CHANNELS2, HIDDEN = 32, 64, 1024
FEATURES = POOLED * POOLED * CHANNELS2
# The hidden units in one vector.
HIDDEN_LANES = 64
# The int16 conv2 is scaled so that no board of this many pixels can overflow it.
MAX_INT16_PIXELS = 8


class Activations(NamedTuple):
    """One board's values at three layers. The first two are float32 or int16."""

    conv2: NDArray[Any]  # [CELLS, CELLS, CHANNELS2], before ReLU and pooling
    features: NDArray[Any]  # [FEATURES], ordered by row, column, channel
    hidden: Floats  # [hidden units], the dense layer's output before ReLU


class Convolution(NamedTuple):
    """The weights of conv2, in float32 or in int16."""

    # taps[y, channel, x] is what an input of 1 in that channel of a cell adds to the output that
    # is y - 2 rows below the cell and x - 2 columns to its right.
    taps: NDArray[Any]  # [5, CHANNELS1, 5, CHANNELS2]
    scales: Floats  # [CHANNELS2], the real value of an output of 1. All ones for float32.


class Output(NamedTuple):
    """The last layer, which gives the logits."""

    weights: Floats  # [classes, hidden units]
    bias: Floats  # [classes]


class QuantizedWeights(NamedTuple):
    """The network for estimates. Its hidden units are `kept_units`, then zeros as padding."""

    conv2: Convolution  # in int16
    tap_scale: np.float32  # a real tap is its int16 * its channel's scale * this / 2**32
    kept_units: Integers  # [kept], the hidden units that are computed, strongest first
    dense: PackedMatrix  # of a matrix [FEATURES, kept], padded to whole COLUMN_STEPs
    output: Output  # its bias includes the units that are not kept, at their blank values
    blank: Activations
    # What an error of 1 in one int16 feature typically adds to the noise, on the scale of
    # `packing_noise`.
    feature_noise: np.float32
    bound_per_noise: np.float32  # an estimate's error bound is its noise times this


class PaperWeights(NamedTuple):
    """What is computed once for a judge, and shared by all of its scorers."""

    # conv1[plane, y, x, position] is the weight of a pixel in one of the four conv1 outputs that
    # a cell pools. The pixel is y - 2 rows below the first of those and x - 2 columns to its right.
    # Plane 0 is for the mask, and plane 1 for the pixel's value.
    conv1: Floats  # [2, 6, 6, 4, CHANNELS1]
    conv1_bias: Floats  # [CHANNELS1]
    conv2: Convolution
    # One of these two has no rows, so that the same machine code serves either precision.
    dense: Floats  # [FEATURES, HIDDEN]
    dense_float16: NDArray[Any]  # [FEATURES, HIDDEN]
    output: Output
    blank: Activations
    quantized: QuantizedWeights


class Workspace(NamedTuple):
    """The arrays for computing conv2 and pool2 on one image, all in float32 or all in int16."""

    conv2: Convolution
    # What each pixel, if it alone is revealed, adds to conv2 in the 7x7 cells around its own.
    tables: NDArray[Any]  # [PIXELS, 7, 7, CHANNELS2]
    base: Activations  # of the board that new pixels are added to
    # What the new pixels add to conv2. It is zero between boards, except in the unread padding.
    change: NDArray[Any]  # [PADDED, PADDED, CHANNELS2]


class PaperScorer(NamedTuple):
    """The `ScorerState` for one image."""

    weights: PaperWeights
    values: Floats  # [PIXELS], the image's grey values, from 0 to 1
    tabulated: NDArray[np.bool_]  # [PIXELS], whether the pixel's tables are filled yet
    # What each pixel, if it alone is revealed, adds to pool1 in the 3x3 cells around its own.
    pool1_tables: Floats  # [PIXELS, 3, 3, CHANNELS1]
    known_board: Integers  # [1 + PIXELS], the size of the cached prefix, and then its pixels
    exact: Workspace  # in float32. Its base is the known board.
    quantized: Workspace  # in int16. Its base is the blank board.

    # The rest is scratch space for scoring one board.
    lanes: Floats  # [CHANNELS2 + 1], a vector stored so that single lanes can be read
    # Bit masks, with an integer for each row of cells and one cell of padding all round. They are
    # zero between boards, except in the padding.
    touched: Integers  # [CELLS + 2], the cells that any pixel reaches
    shared: Integers  # [CELLS + 2], the cells that a new pixel reaches along with another pixel
    nearby: Integers  # [PIXELS + 1], the pixels that reach one cell
    changes: Changes  # first to channels of pool1, then to features
    # A row for each cell with entries in `changes`: the index of its first entry, then the top row
    # and left column of the 5x5 outputs that it affects. The next row says where its entries end.
    listed_cells: Integers  # [CELLS * CELLS + 1, 3]
    hidden: Floats  # [hidden units], before ReLU
    logits: Floats  # [classes]
