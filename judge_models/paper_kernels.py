"""The paper's network on a CPU, computing only what a board's few pixels change.

A pixel reaches 3x3 *cells* of the 14x14 grid after the first pool, and 7x7 after the second
convolution. Its effect there, alone, is tabulated once per image. A board adds up its pixels'
tables, corrects the cells that they share (the first pool is not linear), pools again, and
applies just the dense rows whose *features* changed.

A *rough* score does the corrections and the dense layer in fixed point.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.compiling import implements, inlined, kernel, signed, unsigned
from judge_models.datasets import SIDE
from judge_models.fixed_point import (
    Changes,
    Quantised,
    add_byte_rows,
    as_floats,
    byte_noise,
    scale_amounts,
    scaled,
    unbiased,
)
from judge_models.scoring import Board, score
from judge_models.vectors import (
    filled,
    load,
    lowest_bit,
    maximum,
    nonzero_lanes,
    relu,
    store,
    sum_lanes,
)

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

CELLS, POOLED = 14, 7
# With two cells of margin all round, a convolution needs no check for the edge.
PADDED = CELLS + 4
NARROW, WIDE, HIDDEN = 32, 64, 1024
FEATURES = POOLED * POOLED * WIDE
FOUR_WIDE = 4 * WIDE
# Dense rows are streamed this many at once: few enough for the prefetcher to follow them all.
ROWS_A_PASS = 8
# Corrections share 16 bits. More than these would leave too many boards in doubt.
MOST_ROUGH_CORRECTIONS = 400


class Activations(NamedTuple):
    conv2: Floats  # [CELLS, CELLS, WIDE], before pooling
    features: Floats  # [FEATURES], ordered by row, column, channel
    hidden: Floats  # [HIDDEN], before ReLU


class PaperWeights(NamedTuple):
    # A pixel's effect on the four positions of a cell, by its offset from the cell's corner + 2.
    conv1: Floats  # [plane, 6, 6, 4, NARROW]
    conv1_bias: Floats  # [NARROW]
    # A cell's effect on its neighbours, by their offset from it + 2.
    conv2: Floats  # [5, NARROW, 5, WIDE]
    rough_conv2: Quantised
    # One of these two is empty, so that the same machine code serves files of either precision.
    dense: Floats  # [FEATURES, HIDDEN]
    half_dense: NDArray[Any]
    rough_dense: Quantised
    conv2_gain: np.float32  # the noise of one rounding in a correction, for each of its units
    doubt: np.float32  # of a rough score, for each unit of its noise
    output: Floats  # [classes, HIDDEN]
    output_bias: Floats  # [classes]
    blank: Activations  # of the board with nothing revealed


class PaperScorer(NamedTuple):
    weights: PaperWeights
    values: Floats  # [PIXELS], over 255
    tabulated: NDArray[np.bool_]  # [PIXELS]
    pool1_alone: Floats  # [PIXELS, 3, 3, NARROW], a lone pixel's change to its cells
    conv2_alone: Floats  # [PIXELS, 7, 7, WIDE], and to the second convolution
    known_board: Integers  # [1 + PIXELS], its size and then its pixels
    known: Activations
    conv2_change: Floats  # [PADDED, PADDED, WIDE], zero between boards but for its margin
    rough_change: NDArray[np.int16]  # the same, for the corrections of a rough score
    lanes: Floats  # [WIDE], for picking single lanes out of a vector
    # One bit a cell, with a cell of margin all round. Zero between boards but for that margin.
    touched: Integers  # [CELLS + 2]
    shared: Integers  # [CELLS + 2]
    changes: Changes
    listed_cells: Integers  # [CELLS * CELLS + 1, 3]: where its changes start, its top, its left
    hidden: Floats  # [HIDDEN]
    logits: Floats  # [classes]


@implements(score, PaperScorer)
def _score(scorer: PaperScorer, board: Board, size: int, known: int, rough: np.bool_) -> np.float32:
    if not _is_known(scorer.known_board, board, known):
        _forget_known_board(scorer)
        _extend_known_board(scorer, board, signed(0), known, np.bool_(True), np.bool_(False))
    noise = _extend_known_board(scorer, board, known, size, np.bool_(False), rough)
    weights = scorer.weights
    for label in range(len(scorer.logits)):
        sums = filled(0, WIDE)
        for unit in range(0, HIDDEN, WIDE):
            active = relu(load(scorer.hidden, (unit,), WIDE))
            sums += active * load(weights.output, (label, unit), WIDE)
        scorer.logits[label] = sum_lanes(sums) + weights.output_bias[label]
    return noise * weights.doubt


@inlined
def _is_known(known_board: Integers, board: Board, known: int) -> bool:
    same = known_board[0] == known
    for turn in range(known):
        same &= known_board[1 + turn] == board[turn]
    return bool(same)


@inlined
def _forget_known_board(scorer: PaperScorer) -> None:
    blank, known = scorer.weights.blank, scorer.known
    for row in range(CELLS):
        for col in range(CELLS):
            store(known.conv2, (row, col, 0), load(blank.conv2, (row, col, 0), WIDE))
    _copy(blank.features, known.features)
    _copy(blank.hidden, known.hidden)


@inlined
def _copy(source: Floats, target: Floats) -> None:
    for start in range(0, len(source), WIDE):
        store(target, (start,), load(source, (start,), WIDE))


@kernel
def _extend_known_board(
    scorer: PaperScorer, board: Board, known: int, size: int, keep: np.bool_, rough: np.bool_
) -> np.float32:
    """Compute `scorer.hidden` for `board[:size]`, and if `keep`, make that the known board.

    Returns the *noise*, to which the error of a rough score is proportional.
    """
    reached = 0
    for turn in range(known, size):
        if not scorer.tabulated[board[turn]]:
            _tabulate(scorer, board[turn])
        reached |= _add_lone_pixel(scorer, board[turn])
    weights, changes = scorer.weights, scorer.changes
    cells, unit, noise = _list_corrections(scorer, board, known, size), np.float32(0), np.float32(0)
    if rough and scorer.listed_cells[cells, 0] <= MOST_ROUGH_CORRECTIONS:
        unit = scale_amounts(changes, scorer.listed_cells[cells, 0])
        taps = weights.rough_conv2.integers
        _convolve_cells(scorer, cells, taps, changes.integers, scorer.rough_change)
    else:
        _convolve_cells(scorer, cells, weights.conv2, changes.amounts, scorer.conv2_change)
    count = _pool_features(scorer, reached, unit, keep)
    _copy(scorer.known.hidden, scorer.hidden)
    if rough:
        # Each feature carries the rounding of about half of the corrections.
        passed_on = weights.conv2_gain * unit * math.sqrt(count * scorer.listed_cells[cells, 0] / 2)
        unit = scale_amounts(changes, count)
        add_byte_rows(weights.rough_dense, changes, count, unit, scorer.hidden)
        noise = np.float32(math.hypot(byte_noise(changes, count, unit), passed_on))
    elif len(weights.half_dense):
        _add_dense_rows(weights.half_dense, changes, count, scorer.hidden)
    else:
        _add_dense_rows(weights.dense, changes, count, scorer.hidden)
    if keep:
        _copy(scorer.hidden, scorer.known.hidden)
        scorer.known_board[0] = size
        for turn in range(size):
            scorer.known_board[1 + turn] = board[turn]
    return noise


@inlined
def _place_of(pixel: int) -> tuple[int, int]:
    row = signed(unsigned(pixel) // unsigned(SIDE))
    return row, pixel - row * SIDE


@inlined
def _cell_of(pixel: int) -> tuple[int, int]:
    row, col = _place_of(pixel)
    return row >> 1, col >> 1


@inlined
def _around(centre: int, reach: int) -> range:
    return range(max(centre - reach, 0), min(centre + reach + 1, CELLS))


@inlined
def _pool1(scorer: PaperScorer, board: Board, size: int, row: int, col: int) -> Any:
    """One cell's NARROW channels after the first pool, with `board[:size]` revealed."""
    conv1 = scorer.weights.conv1
    first = second = third = fourth = load(scorer.weights.conv1_bias, (0,), NARROW)
    for turn in range(size):
        y, x = _place_of(board[turn])
        y, x = y - 2 * row + 2, x - 2 * col + 2
        if 0 <= y < 6 and 0 <= x < 6:
            value = scorer.values[board[turn]]
            first += _conv1_effect(conv1, y, x, 0, value)
            second += _conv1_effect(conv1, y, x, 1, value)
            third += _conv1_effect(conv1, y, x, 2, value)
            fourth += _conv1_effect(conv1, y, x, 3, value)
    return relu(maximum(maximum(first, second), maximum(third, fourth)))


@inlined
def _conv1_effect(conv1: Floats, y: int, x: int, position: int, value: float) -> Any:
    revealed = load(conv1, (0, y, x, position, 0), NARROW)
    return revealed + value * load(conv1, (1, y, x, position, 0), NARROW)


@inlined
def _list_changes(scorer: PaperScorer, change: Any, first_index: int, count: int) -> int:
    """Append a vector's nonzero lanes to `scorer.changes`, and return their new count."""
    store(scorer.lanes, (0,), change)
    pending = nonzero_lanes(change)
    while pending:
        lane = lowest_bit(pending)
        pending &= pending - 1
        scorer.changes.indices[unsigned(count)] = first_index + lane
        scorer.changes.amounts[unsigned(count)] = scorer.lanes[unsigned(lane)]
        count += 1
    return count


@inlined
def _list_cell(scorer: PaperScorer, change: Any, top: int, left: int, cells: int) -> int:
    """Append a change to one cell, whose effect starts at (top, left). Returns the new count."""
    listed = scorer.listed_cells
    listed[cells + 1, 0] = _list_changes(scorer, change, 0, listed[cells, 0])
    listed[cells, 1], listed[cells, 2] = top, left
    return cells + 1


@inlined
def _convolve_cells(
    scorer: PaperScorer, cells: int, taps: NDArray[Any], amounts: NDArray[Any], target: NDArray[Any]
) -> None:
    """Add the listed cells' effects to `target`. The last three are all floats or all integers."""
    listed, channels = scorer.listed_cells, scorer.changes.indices
    # One row of taps fits the fastest cache, so it serves every cell before the next is read.
    for y in range(5):
        for cell in range(cells):
            row, col = listed[cell, 1] + y, listed[cell, 2]
            # Vectors are fast only at a power of two, so five cells are four and one.
            four, one = (
                load(target, (row, col, 0), FOUR_WIDE),
                load(target, (row, col + 4, 0), WIDE),
            )
            for i in range(unsigned(listed[cell, 0]), unsigned(listed[cell + 1, 0])):
                four += scaled(load(taps, (y, channels[i], 0, 0), FOUR_WIDE), amounts[i])
                one += scaled(load(taps, (y, channels[i], 4, 0), WIDE), amounts[i])
            # An odd one out carries over to the next cell, or its half would add up to a bias.
            count = listed[cell + 1, 0] - listed[cell, 0] + listed[cell, 0] % 2
            store(target, (row, col, 0), unbiased(four, count))
            store(target, (row, col + 4, 0), unbiased(one, count))


@kernel
def _tabulate(scorer: PaperScorer, pixel: int) -> None:
    centre_row, centre_col = _cell_of(pixel)
    table = scorer.conv2_alone[pixel]
    for y in range(7):
        for x in range(7):
            store(table, (y, x, 0), filled(0, WIDE))
    alone, cells = scorer.changes.indices[-1:], 0
    alone[0] = pixel
    for row in _around(centre_row, 1):
        for col in _around(centre_col, 1):
            change = _pool1(scorer, alone, 1, row, col) - _pool1(scorer, alone, 0, row, col)
            y, x = row - centre_row + 1, col - centre_col + 1
            store(scorer.pool1_alone, (pixel, y, x, 0), change)
            cells = _list_cell(scorer, change, y, x, cells)
    _convolve_cells(scorer, cells, scorer.weights.conv2, scorer.changes.amounts, table)
    scorer.tabulated[pixel] = True


@inlined
def _add_lone_pixel(scorer: PaperScorer, pixel: int) -> int:
    """Add a pixel's table to `conv2_change`. Returns a bit for each pooled cell it reaches."""
    centre_row, centre_col = _cell_of(pixel)
    reached = 0
    for row in _around(centre_row, 3):
        for col in _around(centre_col, 3):
            offset = (pixel, row - centre_row + 3, col - centre_col + 3, 0)
            sums = load(scorer.conv2_change, (row + 2, col + 2, 0), WIDE)
            sums += load(scorer.conv2_alone, offset, WIDE)
            store(scorer.conv2_change, (row + 2, col + 2, 0), sums)
            reached |= 1 << (row // 2 * POOLED + col // 2)
    return reached


@inlined
def _list_corrections(scorer: PaperScorer, board: Board, known: int, size: int) -> int:
    """Where a new pixel shares a cell with another, list what the tables' sum gets wrong."""
    touched, shared, cells = scorer.touched, scorer.shared, 0
    for turn in range(size):
        centre_row, centre_col = _cell_of(board[turn])
        for row in range(unsigned(centre_row), unsigned(centre_row + 3)):
            shared[row] |= (touched[row] & 0b111 << centre_col) * (turn >= known)
            touched[row] |= 0b111 << centre_col
    for row in range(CELLS):
        pending = shared[row + 1] >> 1 & (2**CELLS - 1)
        shared[row + 1] = touched[row + 1] = 0
        while pending:
            col = lowest_bit(pending)
            pending &= pending - 1
            assumed = before = _pool1(scorer, board, known, row, col)
            for turn in range(known, size):
                centre_row, centre_col = _cell_of(board[turn])
                y, x = row - centre_row + 1, col - centre_col + 1
                if 0 <= y < 3 and 0 <= x < 3:
                    assumed += load(scorer.pool1_alone, (board[turn], y, x, 0), NARROW)
            after = _pool1(scorer, board, size, row, col)
            # Many channels are off only by rounding, and need no correction.
            rounding = np.float32(3e-7) * (before + after)
            error = relu(after - assumed - rounding) - relu(assumed - after - rounding)
            cells = _list_cell(scorer, error, row, col, cells)
    return cells


@inlined
def _pool_features(scorer: PaperScorer, reached: int, unit: np.float32, keep: np.bool_) -> int:
    """Pool the reached cells, clearing their changes, and list the features that changed."""
    known, count = scorer.known, 0
    rough_scales = unit * load(scorer.weights.rough_conv2.scales, (0,), WIDE)
    while reached:
        cell = lowest_bit(reached)
        reached &= reached - 1
        features = filled(0, WIDE)
        for position in range(4):
            row, col = cell // POOLED * 2 + position // 2, cell % POOLED * 2 + position % 2
            at, padded_at = (row, col, 0), (row + 2, col + 2, 0)
            conv2 = load(known.conv2, at, WIDE) + load(scorer.conv2_change, padded_at, WIDE)
            conv2 += rough_scales * as_floats(load(scorer.rough_change, padded_at, WIDE))
            store(scorer.conv2_change, padded_at, filled(0, WIDE))
            store(scorer.rough_change, padded_at, filled(np.int16(0), WIDE))
            features = maximum(features, conv2)
            if keep:
                store(known.conv2, at, conv2)
        change = features - load(known.features, (cell * WIDE,), WIDE)
        count = _list_changes(scorer, change, cell * WIDE, count)
        if keep:
            store(known.features, (cell * WIDE,), features)
    return count


@inlined
def _add_dense_rows(dense: NDArray[Any], changes: Changes, count: int, hidden: Floats) -> None:
    rows, amounts, _ = changes
    for first in range(0, count, ROWS_A_PASS):
        last = min(first + ROWS_A_PASS, count)
        for unit in range(0, HIDDEN, WIDE):
            sums = load(hidden, (unit,), WIDE)
            for i in range(unsigned(first), unsigned(last)):
                sums += amounts[i] * load(dense, (rows[i], unit), WIDE)
            store(hidden, (unit,), sums)
