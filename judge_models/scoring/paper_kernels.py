"""The paper's network on a CPU, computing only what a board's few pixels change.

A pixel reaches 3x3 cells of the 14x14 grid after the first pool, and 7x7 after the second
convolution. What it adds there on its own is put in a table, once for each image. A board adds up
its pixels' tables, corrects the cells that they share (the first pool is not linear), pools again,
and applies only the rows of the dense layer whose input features changed.

An *estimate* takes the same steps in int16, with dense weights of five or six bits, and comes with
an error bound. `paper_layout` describes every array, and docs/kernel.md explains the design.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.data.datasets import SIDE
from judge_models.scoring.compiling import implements, inlined, kernel, signed, unsigned
from judge_models.scoring.fixed_point import (
    Changes,
    add_packed_rows,
    packing_noise,
    quantize_amounts,
)
from judge_models.scoring.int16_vectors import INT16_MAX, as_floats, round_to_int16, scaled
from judge_models.scoring.paper_layout import (
    CELLS,
    CHANNELS1,
    CHANNELS2,
    HIDDEN,
    HIDDEN_LANES,
    MAX_INT16_PIXELS,
    POOLED,
    Integers,
    Output,
    PaperScorer,
    Workspace,
)
from judge_models.scoring.scorers import Board, Floats, score
from judge_models.scoring.vectors import (
    count_bits,
    filled,
    load,
    lowest_bit,
    maximum,
    nonzero_lanes,
    relu,
    store,
    sum_lanes,
)

# The lanes of a vector that holds conv2's outputs for four cells in a row.
FOUR_CELLS = 4 * CHANNELS2
# Dense rows are streamed this many at once: few enough for the prefetcher to follow them all.
ROWS_PER_PASS = 8
# `_list_changes` writes entries in groups of this many.
LANES_AT_ONCE = 16


@implements(score, PaperScorer)
def _score(
    scorer: PaperScorer, board: Board, size: int, known: int, approximate: np.bool_
) -> np.float32:
    for turn in range(size):
        if not scorer.tabulated[unsigned(board[turn])]:
            _tabulate(scorer, board[turn])
    if approximate:
        return _estimate(scorer, board, size, known)
    _ensure_known_board(scorer, board, known)
    _apply_dense(scorer, _change_features_exactly(scorer, board, known, size, np.bool_(False)))
    _write_logits(scorer, scorer.weights.output)
    return np.float32(0)


@kernel
def _estimate(scorer: PaperScorer, board: Board, size: int, known: int) -> np.float32:
    """Put approximate logits in `scorer.logits`, and return their error bound.

    The bound is a calibrated multiple of the *noise*, a number that is proportional to the standard
    deviation of this board's rounding errors in conv2 and in the dense layer.
    """
    weights, changes, space = scorer.weights.quantized, scorer.changes, scorer.quantized
    cells, ratio = 0, np.float32(np.inf)
    if size <= MAX_INT16_PIXELS:
        cells = _list_corrections(scorer, board, 0, size)
        ratio = quantize_amounts(changes, scorer.listed_cells[cells, 0]) * weights.tap_scale
    if ratio < INT16_MAX:
        reached = _add_pixel_tables(space, board, 0, size)
        _convolve_cells(
            scorer, cells, space.conv2.taps, changes.quantized, space.change, np.int16(ratio)
        )
        count = _pool_features(scorer, space, reached, np.bool_(False))
        _copy(weights.blank.hidden, scorer.hidden)
        # Each table and each corrected cell is rounded once, and each product in a correction is
        # rounded on a finer scale. About half of all those roundings reach any one feature.
        product_variance = scorer.listed_cells[cells, 0] * (ratio / 2**16) ** 2
        conv2_noise = weights.feature_noise * math.sqrt(
            count * (size + cells + product_variance) / 2
        )
    else:
        # With so many pixels, or such large corrections, conv2 might not fit an int16. It is
        # computed in floats, and only the dense layer is approximated.
        _ensure_known_board(scorer, board, known)
        count = _change_features_exactly(scorer, board, known, size, np.bool_(False))
        for unit in range(len(weights.kept_units)):
            scorer.hidden[unit] = scorer.exact.base.hidden[unsigned(weights.kept_units[unit])]
        conv2_noise = np.float32(0)
    scale = quantize_amounts(changes, count)
    add_packed_rows(weights.dense, changes, count, scale, scorer.hidden)
    _write_logits(scorer, weights.output)
    noise = np.float32(math.hypot(packing_noise(changes, count, scale), conv2_noise))
    return noise * weights.bound_per_noise


@inlined
def _write_logits(scorer: PaperScorer, output: Output) -> None:
    """Apply ReLU and the output layer to `scorer.hidden`."""
    for label in range(len(scorer.logits)):
        sums = filled(0, HIDDEN_LANES)
        for unit in range(0, output.weights.shape[1], HIDDEN_LANES):
            active = relu(load(scorer.hidden, (unit,), HIDDEN_LANES))
            sums += active * load(output.weights, (label, unit), HIDDEN_LANES)
        scorer.logits[label] = sum_lanes(sums) + output.bias[label]


@inlined
def _ensure_known_board(scorer: PaperScorer, board: Board, known: int) -> None:
    """Make `scorer.exact.base` hold the activations of `board[:known]`, unless it does already."""
    if not _is_known(scorer.known_board, board, known):
        _replace_known_board(scorer, board, known)


@inlined
def _is_known(known_board: Integers, board: Board, known: int) -> bool:
    same = known_board[0] == known
    for turn in range(known):
        same &= known_board[1 + turn] == board[turn]
    return bool(same)


@kernel
def _replace_known_board(scorer: PaperScorer, board: Board, size: int) -> None:
    """Compute the activations of `board[:size]` from the blank board's, and cache them."""
    blank, known = scorer.weights.blank, scorer.exact.base
    for row in range(CELLS):
        for col in range(CELLS):
            store(known.conv2, (row, col, 0), load(blank.conv2, (row, col, 0), CHANNELS2))
    _copy(blank.features, known.features)
    _copy(blank.hidden, known.hidden)
    _apply_dense(scorer, _change_features_exactly(scorer, board, signed(0), size, np.bool_(True)))
    _copy(scorer.hidden[:HIDDEN], known.hidden)
    scorer.known_board[0] = size
    for turn in range(size):
        scorer.known_board[1 + turn] = board[turn]


@inlined
def _copy(source: Floats, target: Floats) -> None:
    """Copy a one-dimensional array whose length is a multiple of HIDDEN_LANES."""
    for start in range(0, len(source), HIDDEN_LANES):
        store(target, (start,), load(source, (start,), HIDDEN_LANES))


@kernel
def _change_features_exactly(
    scorer: PaperScorer, board: Board, known: int, size: int, keep: np.bool_
) -> int:
    """List in `scorer.changes` the features that `board[known:size]` changes. Return their count.

    `scorer.exact.base` must be that of `board[:known]`. If `keep`, its conv2 and features are
    updated to include the new pixels.
    """
    space, cells = scorer.exact, _list_corrections(scorer, board, known, size)
    reached = _add_pixel_tables(space, board, known, size)
    _convolve_cells(scorer, cells, space.conv2.taps, scorer.changes.amounts, space.change, None)
    return _pool_features(scorer, space, reached, keep)


@inlined
def _row_and_col(pixel: int) -> tuple[int, int]:
    row = signed(unsigned(pixel) // unsigned(SIDE))
    return row, pixel - row * SIDE


@inlined
def _cell_of(pixel: int) -> tuple[int, int]:
    """The row and column of the cell that holds a pixel."""
    row, col = _row_and_col(pixel)
    return row >> 1, col >> 1


@inlined
def _around(centre: int, reach: int) -> range:
    """The rows, or the columns, of the cells within `reach` of `centre`."""
    return range(max(centre - reach, 0), min(centre + reach + 1, CELLS))


@inlined
def _pool1(scorer: PaperScorer, count: int, row: int, col: int) -> Any:
    """pool1's output [CHANNELS1] at one cell, with the pixels `scorer.nearby[:count]` revealed."""
    conv1 = scorer.weights.conv1
    first = second = third = fourth = load(scorer.weights.conv1_bias, (0,), CHANNELS1)
    for i in range(unsigned(count)):
        pixel = scorer.nearby[i]
        y, x = _row_and_col(pixel)
        y, x, value = y - 2 * row + 2, x - 2 * col + 2, scorer.values[unsigned(pixel)]
        first += _conv1_effect(conv1, y, x, 0, value)
        second += _conv1_effect(conv1, y, x, 1, value)
        third += _conv1_effect(conv1, y, x, 2, value)
        fourth += _conv1_effect(conv1, y, x, 3, value)
    return relu(maximum(maximum(first, second), maximum(third, fourth)))


@inlined
def _conv1_effect(conv1: Floats, y: int, x: int, position: int, value: float) -> Any:
    """What a pixel adds [CHANNELS1] to one of the four conv1 outputs that a cell pools."""
    revealed = load(conv1, (0, y, x, position, 0), CHANNELS1)
    return revealed + value * load(conv1, (1, y, x, position, 0), CHANNELS1)


@inlined
def _list_changes(scorer: PaperScorer, change: Any, first_index: int, count: int) -> int:
    """Append the nonzero lanes of the vector `change` to the `count` entries of `scorer.changes`.

    A lane's index there is `first_index` plus its position. Returns the new number of entries.
    """
    store(scorer.lanes, (0,), change)
    pending = nonzero_lanes(change)
    total: int = count + count_bits(pending)
    # The last group writes junk past `total`, which costs less than a branch for each lane.
    for first in range(count, total, LANES_AT_ONCE):
        for step in range(LANES_AT_ONCE):
            lane = lowest_bit(pending)
            pending &= pending - 1
            scorer.changes.indices[unsigned(first + step)] = first_index + lane
            scorer.changes.amounts[unsigned(first + step)] = scorer.lanes[unsigned(lane)]
    return total


@inlined
def _list_cell(scorer: PaperScorer, change: Any, top: int, left: int, cells: int) -> int:
    """Append one cell's `change` [CHANNELS1] to the `cells` rows of `scorer.listed_cells`.

    It affects the 5x5 outputs of conv2 that start at (top, left). Returns the new number of cells.
    """
    listed = scorer.listed_cells
    listed[cells + 1, 0] = _list_changes(scorer, change, 0, listed[cells, 0])
    listed[cells, 1], listed[cells, 2] = top, left
    return cells + 1


@inlined
def _convolve_cells(
    scorer: PaperScorer,
    cells: int,
    taps: NDArray[Any],
    amounts: NDArray[Any],
    target: NDArray[Any],
    ratio: np.int16 | None,
) -> None:
    """Apply conv2 to the first `cells` listed cells, adding to `target` [rows, cols, CHANNELS2].

    `amounts` is `scorer.changes.amounts` for float `taps`, and `ratio` is then None. For int16
    `taps` it is `scorer.changes.quantized`. Each cell's products are then summed on a finer scale
    than the target's, and the sum is multiplied by `ratio` / 65536 to convert it.
    """
    listed, channels = scorer.listed_cells, scorer.changes.indices
    # One row of taps fits the fastest cache, so it serves every cell before the next is read.
    for y in range(5):
        for cell in range(cells):
            row, col = listed[cell, 1] + y, listed[cell, 2]
            start, stop = listed[cell, 0], listed[cell + 1, 0]
            # A vector is fast only if its length is a power of two, so five outputs are 4 + 1.
            four = old_four = load(target, (row, col, 0), FOUR_CELLS)
            one = old_one = load(target, (row, col + 4, 0), CHANNELS2)
            if ratio is not None:
                # `scaled` rounds down. To cancel that bias, the sums start at 1/2 for each product,
                # plus half of one step of the target for the conversion. That offset must be whole,
                # so it is a difference of running totals, which carries its fraction to the next
                # cell. The 32 keeps it small enough that the sums cannot overflow.
                half_output = 2**15 / max(signed(ratio), 32)
                offsets_so_far = (start + 1) / 2 + cell * half_output
                offset = np.int16(
                    int((stop + 1) / 2 + (cell + 1) * half_output) - int(offsets_so_far)
                )
                four, one = filled(offset, FOUR_CELLS), filled(offset, CHANNELS2)
            for i in range(unsigned(start), unsigned(stop)):
                four += scaled(load(taps, (y, channels[i], 0, 0), FOUR_CELLS), amounts[i])
                one += scaled(load(taps, (y, channels[i], 4, 0), CHANNELS2), amounts[i])
            if ratio is not None:
                four, one = old_four + scaled(four, ratio), old_one + scaled(one, ratio)
            store(target, (row, col, 0), four)
            store(target, (row, col + 4, 0), one)


@kernel
def _tabulate(scorer: PaperScorer, pixel: int) -> None:
    """Fill one pixel's tables: for pool1, and for conv2 in both floats and int16."""
    centre_row, centre_col = _cell_of(pixel)
    table, cells = scorer.exact.tables[pixel], 0
    for y in range(7):
        for x in range(7):
            store(table, (y, x, 0), filled(0, CHANNELS2))
    scorer.nearby[0] = pixel
    for row in _around(centre_row, 1):
        for col in _around(centre_col, 1):
            change = _pool1(scorer, 1, row, col) - _pool1(scorer, 0, row, col)
            y, x = row - centre_row + 1, col - centre_col + 1
            store(scorer.pool1_tables, (pixel, y, x, 0), change)
            cells = _list_cell(scorer, change, y, x, cells)
    _convolve_cells(scorer, cells, scorer.weights.conv2.taps, scorer.changes.amounts, table, None)
    factors = 1 / load(scorer.quantized.conv2.scales, (0,), CHANNELS2)
    for y in range(7):
        for x in range(7):
            rounded = round_to_int16(factors * load(table, (y, x, 0), CHANNELS2))
            store(scorer.quantized.tables, (pixel, y, x, 0), rounded)
    scorer.tabulated[pixel] = True


@inlined
def _add_pixel_tables(space: Workspace, board: Board, known: int, size: int) -> int:
    """Add the tables of `board[known:size]` to `space.change`.

    Returns a mask of the positions in pool2's 7x7 grid that they reach, with a bit for each.
    """
    reached = 0
    for turn in range(known, size):
        pixel = board[turn]
        centre_row, centre_col = _cell_of(pixel)
        for row in _around(centre_row, 3):
            for col in _around(centre_col, 3):
                offset = (pixel, row - centre_row + 3, col - centre_col + 3, 0)
                sums = load(space.change, (row + 2, col + 2, 0), CHANNELS2)
                sums += load(space.tables, offset, CHANNELS2)
                store(space.change, (row + 2, col + 2, 0), sums)
                reached |= 1 << (row // 2 * POOLED + col // 2)
    return reached


@inlined
def _list_corrections(scorer: PaperScorer, board: Board, known: int, size: int) -> int:
    """List the cells where adding up the tables of `board[known:size]` gives the wrong pool1.

    That can happen only where a new pixel shares a cell with another pixel. Each such cell is
    listed with its true value minus the value that the tables imply. Returns the number of cells.
    """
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
            old = _list_nearby(scorer, board, 0, known, 0, row, col)
            count = _list_nearby(scorer, board, known, size, old, row, col)
            from_tables = before = _pool1(scorer, old, row, col)
            for i in range(unsigned(old), unsigned(count)):
                centre_row, centre_col = _cell_of(scorer.nearby[i])
                offset = (scorer.nearby[i], row - centre_row + 1, col - centre_col + 1, 0)
                from_tables += load(scorer.pool1_tables, offset, CHANNELS1)
            after = _pool1(scorer, count, row, col)
            # Many channels are off only by rounding, and need no correction.
            rounding = np.float32(3e-7) * (before + after)
            error = relu(after - from_tables - rounding) - relu(from_tables - after - rounding)
            cells = _list_cell(scorer, error, row, col, cells)
    return cells


@inlined
def _list_nearby(
    scorer: PaperScorer, board: Board, start: int, stop: int, count: int, row: int, col: int
) -> int:
    """Append the pixels of `board[start:stop]` that reach a cell to `scorer.nearby[:count]`.

    Returns the new count.
    """
    for turn in range(unsigned(start), unsigned(stop)):
        centre_row, centre_col = _cell_of(board[turn])
        # Always write, and count only if it is near: the processor could not predict a branch.
        scorer.nearby[unsigned(count)] = board[turn]
        count += (abs(centre_row - row) <= 1) & (abs(centre_col - col) <= 1)
    return count


@inlined
def _pool_features(scorer: PaperScorer, space: Workspace, reached: int, keep: np.bool_) -> int:
    """Apply ReLU and pool2 at the positions in the mask `reached`, and clear `space.change` there.

    The features that differ from `space.base` are listed in `scorer.changes`, in floats, and their
    count is returned. If `keep`, `space.base` is updated to the new values.
    """
    base, count = space.base, 0
    scales = load(space.conv2.scales, (0,), CHANNELS2)
    zeros = filled(space.change.dtype.type(0), CHANNELS2)
    while reached:
        cell = lowest_bit(reached)
        reached &= reached - 1
        features = zeros
        for position in range(4):
            row, col = cell // POOLED * 2 + position // 2, cell % POOLED * 2 + position % 2
            at, padded_at = (row, col, 0), (row + 2, col + 2, 0)
            conv2 = load(base.conv2, at, CHANNELS2) + load(space.change, padded_at, CHANNELS2)
            store(space.change, padded_at, zeros)
            features = maximum(features, conv2)
            if keep:
                store(base.conv2, at, conv2)
        change = features - load(base.features, (cell * CHANNELS2,), CHANNELS2)
        count = _list_changes(scorer, scales * as_floats(change), cell * CHANNELS2, count)
        if keep:
            store(base.features, (cell * CHANNELS2,), features)
    return count


@kernel
def _apply_dense(scorer: PaperScorer, count: int) -> None:
    """Set `scorer.hidden` to the known board's, plus the effect of `count` changed features."""
    weights = scorer.weights
    _copy(scorer.exact.base.hidden, scorer.hidden)
    if len(weights.dense_float16):
        _add_dense_rows(weights.dense_float16, scorer.changes, count, scorer.hidden)
    else:
        _add_dense_rows(weights.dense, scorer.changes, count, scorer.hidden)


@inlined
def _add_dense_rows(dense: NDArray[Any], changes: Changes, count: int, hidden: Floats) -> None:
    """Add to `hidden` [HIDDEN] the listed rows of `dense` [FEATURES, HIDDEN], times the amounts."""
    rows, amounts, _ = changes
    for first in range(0, count, ROWS_PER_PASS):
        last = min(first + ROWS_PER_PASS, count)
        for unit in range(0, HIDDEN, HIDDEN_LANES):
            sums = load(hidden, (unit,), HIDDEN_LANES)
            for i in range(unsigned(first), unsigned(last)):
                sums += amounts[i] * load(dense, (rows[i], unit), HIDDEN_LANES)
            store(hidden, (unit,), sums)
