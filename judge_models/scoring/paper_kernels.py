"""The paper's network on a CPU, computing only what a board's few pixels change.

A pixel reaches 3x3 *cells* of the 14x14 grid after the first pool, and 7x7 after the second
convolution. Its effect there, alone, is tabulated once per image. A board adds up its pixels'
tables, corrects the cells that they share (the first pool is not linear), pools again, and
applies just the dense rows whose *features* changed.

An *estimate* does all of that in 16-bit integers, with dense weights of five or six bits.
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
    scale_amounts,
)
from judge_models.scoring.int16_vectors import LARGEST_WORD, as_floats, nearest_words, scaled
from judge_models.scoring.paper_layout import (
    CELLS,
    HIDDEN,
    MOST_ROUGH_PIXELS,
    NARROW,
    POOLED,
    WIDE,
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

FOUR_WIDE = 4 * WIDE
# Dense rows are streamed this many at once: few enough for the prefetcher to follow them all.
ROWS_A_PASS = 8
LANES_AT_ONCE = 16


@implements(score, PaperScorer)
def _score(scorer: PaperScorer, board: Board, size: int, known: int, rough: np.bool_) -> np.float32:
    for turn in range(size):
        if not scorer.tabulated[unsigned(board[turn])]:
            _tabulate(scorer, board[turn])
    if rough:
        return _estimate(scorer, board, size, known)
    _know(scorer, board, known)
    _apply_dense(scorer, _change_features_exactly(scorer, board, known, size, np.bool_(False)))
    _write_logits(scorer, scorer.weights.output)
    return np.float32(0)


@kernel
def _estimate(scorer: PaperScorer, board: Board, size: int, known: int) -> np.float32:
    """Returns the doubt."""
    weights, changes, space = scorer.weights.rough, scorer.changes, scorer.rough
    cells, ratio = 0, np.float32(np.inf)
    if size <= MOST_ROUGH_PIXELS:
        cells = _list_corrections(scorer, board, 0, size)
        ratio = scale_amounts(changes, scorer.listed_cells[cells, 0]) * weights.tap_unit
    if ratio < LARGEST_WORD:
        reached = _add_lone_pixels(space, board, 0, size)
        _convolve_cells(
            scorer, cells, space.conv2.taps, changes.integers, space.change, np.int16(ratio)
        )
        count = _pool_features(scorer, space, reached, np.bool_(False))
        _copy(weights.blank.hidden, scorer.hidden)
        # Each feature carries the rounding of about half of the tables, cells and corrections.
        fine = scorer.listed_cells[cells, 0] * (ratio / 2**16) ** 2
        passed_on = weights.conv2_gain * math.sqrt(count * (size + cells + fine) / 2)
    else:
        # The convolution of so crowded a board does not fit 16 bits.
        _know(scorer, board, known)
        count = _change_features_exactly(scorer, board, known, size, np.bool_(False))
        for place in range(len(weights.units)):
            scorer.hidden[place] = scorer.exact.before.hidden[unsigned(weights.units[place])]
        passed_on = np.float32(0)
    unit = scale_amounts(changes, count)
    add_packed_rows(weights.dense, changes, count, unit, scorer.hidden)
    _write_logits(scorer, weights.output)
    return np.float32(math.hypot(packing_noise(changes, count, unit), passed_on)) * weights.doubt


@inlined
def _write_logits(scorer: PaperScorer, output: Output) -> None:
    for label in range(len(scorer.logits)):
        sums = filled(0, WIDE)
        for unit in range(0, output.weights.shape[1], WIDE):
            active = relu(load(scorer.hidden, (unit,), WIDE))
            sums += active * load(output.weights, (label, unit), WIDE)
        scorer.logits[label] = sum_lanes(sums) + output.bias[label]


@inlined
def _know(scorer: PaperScorer, board: Board, known: int) -> None:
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
    blank, known = scorer.weights.blank, scorer.exact.before
    for row in range(CELLS):
        for col in range(CELLS):
            store(known.conv2, (row, col, 0), load(blank.conv2, (row, col, 0), WIDE))
    _copy(blank.features, known.features)
    _copy(blank.hidden, known.hidden)
    _apply_dense(scorer, _change_features_exactly(scorer, board, signed(0), size, np.bool_(True)))
    _copy(scorer.hidden[:HIDDEN], known.hidden)
    scorer.known_board[0] = size
    for turn in range(size):
        scorer.known_board[1 + turn] = board[turn]


@inlined
def _copy(source: Floats, target: Floats) -> None:
    for start in range(0, len(source), WIDE):
        store(target, (start,), load(source, (start,), WIDE))


@kernel
def _change_features_exactly(
    scorer: PaperScorer, board: Board, known: int, size: int, keep: np.bool_
) -> int:
    """List the features that `board[known:size]` changes, and count them.

    If `keep`, later boards add to this one.
    """
    space, cells = scorer.exact, _list_corrections(scorer, board, known, size)
    reached = _add_lone_pixels(space, board, known, size)
    _convolve_cells(scorer, cells, space.conv2.taps, scorer.changes.amounts, space.change, None)
    return _pool_features(scorer, space, reached, keep)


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
def _pool1(scorer: PaperScorer, count: int, row: int, col: int) -> Any:
    """One cell's NARROW channels after the first pool, with `count` nearby pixels revealed."""
    conv1 = scorer.weights.conv1
    first = second = third = fourth = load(scorer.weights.conv1_bias, (0,), NARROW)
    for i in range(unsigned(count)):
        pixel = scorer.nearby[i]
        y, x = _place_of(pixel)
        y, x, value = y - 2 * row + 2, x - 2 * col + 2, scorer.values[unsigned(pixel)]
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
    total: int = count + count_bits(pending)
    # Overrunning the end costs less than a branch for each lane.
    for first in range(count, total, LANES_AT_ONCE):
        for step in range(LANES_AT_ONCE):
            lane = lowest_bit(pending)
            pending &= pending - 1
            scorer.changes.indices[unsigned(first + step)] = first_index + lane
            scorer.changes.amounts[unsigned(first + step)] = scorer.lanes[unsigned(lane)]
    return total


@inlined
def _list_cell(scorer: PaperScorer, change: Any, top: int, left: int, cells: int) -> int:
    """Append a change to one cell, whose effect starts at (top, left). Returns the new count."""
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
    """Add the listed cells' effects to `target`, in floats or, given a `ratio`, in integers.

    Those are summed in a finer unit than the target's: `ratio` / 65536 of it.
    """
    listed, channels = scorer.listed_cells, scorer.changes.indices
    # One row of taps fits the fastest cache, so it serves every cell before the next is read.
    for y in range(5):
        for cell in range(cells):
            row, col = listed[cell, 1] + y, listed[cell, 2]
            start, stop = listed[cell, 0], listed[cell + 1, 0]
            # Vectors are fast only at a power of two, so five cells are four and one.
            four = old_four = load(target, (row, col, 0), FOUR_WIDE)
            one = old_one = load(target, (row, col + 4, 0), WIDE)
            if ratio is not None:
                # Integer products round down, so start half a unit up for each, and half of the
                # target's. What is left over carries to the next cell, or it would be a bias.
                half = 2**15 / max(signed(ratio), 32)
                owed = (start + 1) / 2 + cell * half
                halves = np.int16(int((stop + 1) / 2 + (cell + 1) * half) - int(owed))
                four, one = filled(halves, FOUR_WIDE), filled(halves, WIDE)
            for i in range(unsigned(start), unsigned(stop)):
                four += scaled(load(taps, (y, channels[i], 0, 0), FOUR_WIDE), amounts[i])
                one += scaled(load(taps, (y, channels[i], 4, 0), WIDE), amounts[i])
            if ratio is not None:
                four, one = old_four + scaled(four, ratio), old_one + scaled(one, ratio)
            store(target, (row, col, 0), four)
            store(target, (row, col + 4, 0), one)


@kernel
def _tabulate(scorer: PaperScorer, pixel: int) -> None:
    centre_row, centre_col = _cell_of(pixel)
    table, cells = scorer.exact.alone[pixel], 0
    for y in range(7):
        for x in range(7):
            store(table, (y, x, 0), filled(0, WIDE))
    scorer.nearby[0] = pixel
    for row in _around(centre_row, 1):
        for col in _around(centre_col, 1):
            change = _pool1(scorer, 1, row, col) - _pool1(scorer, 0, row, col)
            y, x = row - centre_row + 1, col - centre_col + 1
            store(scorer.pool1_alone, (pixel, y, x, 0), change)
            cells = _list_cell(scorer, change, y, x, cells)
    _convolve_cells(scorer, cells, scorer.weights.conv2.taps, scorer.changes.amounts, table, None)
    factors = 1 / load(scorer.rough.conv2.output_units, (0,), WIDE)
    for y in range(7):
        for x in range(7):
            words = nearest_words(factors * load(table, (y, x, 0), WIDE))
            store(scorer.rough.alone, (pixel, y, x, 0), words)
    scorer.tabulated[pixel] = True


@inlined
def _add_lone_pixels(space: Workspace, board: Board, known: int, size: int) -> int:
    """Add the new pixels' tables to the change. Returns a bit for each pooled cell they reach."""
    reached = 0
    for turn in range(known, size):
        pixel = board[turn]
        centre_row, centre_col = _cell_of(pixel)
        for row in _around(centre_row, 3):
            for col in _around(centre_col, 3):
                offset = (pixel, row - centre_row + 3, col - centre_col + 3, 0)
                sums = load(space.change, (row + 2, col + 2, 0), WIDE)
                sums += load(space.alone, offset, WIDE)
                store(space.change, (row + 2, col + 2, 0), sums)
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
            old = _list_nearby(scorer, board, 0, known, 0, row, col)
            count = _list_nearby(scorer, board, known, size, old, row, col)
            assumed = before = _pool1(scorer, old, row, col)
            for i in range(unsigned(old), unsigned(count)):
                centre_row, centre_col = _cell_of(scorer.nearby[i])
                offset = (scorer.nearby[i], row - centre_row + 1, col - centre_col + 1, 0)
                assumed += load(scorer.pool1_alone, offset, NARROW)
            after = _pool1(scorer, count, row, col)
            # Many channels are off only by rounding, and need no correction.
            rounding = np.float32(3e-7) * (before + after)
            error = relu(after - assumed - rounding) - relu(assumed - after - rounding)
            cells = _list_cell(scorer, error, row, col, cells)
    return cells


@inlined
def _list_nearby(
    scorer: PaperScorer, board: Board, start: int, stop: int, count: int, row: int, col: int
) -> int:
    """Append the pixels of `board[start:stop]` that reach a cell, and return their new count."""
    for turn in range(unsigned(start), unsigned(stop)):
        centre_row, centre_col = _cell_of(board[turn])
        # Without a branch, which the processor could not predict.
        scorer.nearby[unsigned(count)] = board[turn]
        count += (abs(centre_row - row) <= 1) & (abs(centre_col - col) <= 1)
    return count


@inlined
def _pool_features(scorer: PaperScorer, space: Workspace, reached: int, keep: np.bool_) -> int:
    """Pool the reached cells, clearing their changes, and list the features that changed."""
    before, count = space.before, 0
    units = load(space.conv2.output_units, (0,), WIDE)
    zeros = filled(space.change.dtype.type(0), WIDE)
    while reached:
        cell = lowest_bit(reached)
        reached &= reached - 1
        features = zeros
        for position in range(4):
            row, col = cell // POOLED * 2 + position // 2, cell % POOLED * 2 + position % 2
            at, padded_at = (row, col, 0), (row + 2, col + 2, 0)
            conv2 = load(before.conv2, at, WIDE) + load(space.change, padded_at, WIDE)
            store(space.change, padded_at, zeros)
            features = maximum(features, conv2)
            if keep:
                store(before.conv2, at, conv2)
        change = features - load(before.features, (cell * WIDE,), WIDE)
        count = _list_changes(scorer, units * as_floats(change), cell * WIDE, count)
        if keep:
            store(before.features, (cell * WIDE,), features)
    return count


@kernel
def _apply_dense(scorer: PaperScorer, count: int) -> None:
    weights = scorer.weights
    _copy(scorer.exact.before.hidden, scorer.hidden)
    if len(weights.half_dense):
        _add_dense_rows(weights.half_dense, scorer.changes, count, scorer.hidden)
    else:
        _add_dense_rows(weights.dense, scorer.changes, count, scorer.hidden)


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
