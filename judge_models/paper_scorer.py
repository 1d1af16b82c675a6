"""The paper's network on a CPU, computing only what a board's few pixels change.

A pixel reaches 3x3 *cells* of the 14x14 grid after the first pool, and 7x7 after the second
convolution. Its effect there, alone, is tabulated once per image. A board adds up its pixels'
tables, corrects the cells that they share (the first pool is not linear), pools again, and
applies just the dense rows whose *features* changed.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from judge_models.cards import Weights
from judge_models.compiling import aligned, aligned_empty, implements, inlined, kernel, unsigned
from judge_models.datasets import PIXELS, SIDE, Image
from judge_models.scoring import Board, score
from judge_models.vectors import (
    compact,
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
NARROW, WIDE, HIDDEN = 32, 64, 1024
FEATURES = POOLED * POOLED * WIDE
# Dense rows are streamed this many at once: few enough for the prefetcher to follow them all.
ROWS_A_PASS = 8


class Activations(NamedTuple):
    conv2: Floats  # [CELLS, CELLS, WIDE], before pooling
    features: Floats  # [FEATURES], ordered by row, column, channel
    hidden: Floats  # [HIDDEN], before ReLU


class PaperWeights(NamedTuple):
    # A pixel's effect on the four positions of a cell, by its offset from the cell's corner + 2.
    conv1: Floats  # [plane, 6, 6, 4, NARROW]
    conv1_bias: Floats  # [NARROW]
    # A cell's effect on its neighbours, by their offset from it + 2.
    conv2: NDArray[Any]  # [NARROW, 5, 5, WIDE]
    dense: NDArray[Any]  # [FEATURES, HIDDEN]
    output: Floats  # [classes, HIDDEN]
    output_bias: Floats  # [classes]
    blank: Activations  # of the board with nothing revealed


class Changes(NamedTuple):
    """The nonzero entries of a change to one layer's input."""

    indices: Integers  # [FEATURES]
    amounts: Floats  # [FEATURES]


class PaperScorer(NamedTuple):
    weights: PaperWeights
    values: Floats  # [PIXELS], over 255
    tabulated: NDArray[np.bool_]  # [PIXELS]
    pool1_alone: Floats  # [PIXELS, 3, 3, NARROW], a lone pixel's change to its cells
    conv2_alone: Floats  # [PIXELS, 7, 7, WIDE], and to the second convolution
    known_board: Integers  # [1 + PIXELS], its size and then its pixels
    known: Activations
    conv2_change: Floats  # [CELLS, CELLS, WIDE], zero between boards
    lanes: Floats  # [WIDE], for picking single lanes out of a vector
    changes: Changes
    hidden: Floats  # [HIDDEN]
    logits: Floats  # [classes]


def arrange_weights(weights: Weights) -> PaperWeights:
    """Lay out PyTorch's tensors in the order that the kernels read them."""
    conv1 = np.zeros((2, 6, 6, 4, NARROW), np.float32)
    for position, (down, across) in enumerate(np.ndindex(2, 2)):
        taps = weights["conv1.weight"].transpose(1, 2, 3, 0)
        conv1[:, down : down + 5, across : across + 5, position] = taps
    dense = weights["dense.weight"].reshape(HIDDEN, WIDE, -1).T.reshape(FEATURES, HIDDEN)

    pool1 = np.pad(np.ones((CELLS, CELLS)), 2)
    taps = np.einsum("ocyx,c->oyx", weights["conv2.weight"], weights["conv1.bias"].clip(0))
    conv2 = np.einsum("rcyx,oyx->rco", sliding_window_view(pool1, (5, 5)), taps)
    conv2 = (conv2 + weights["conv2.bias"]).astype(np.float32)
    features = conv2.reshape(POOLED, 2, POOLED, 2, WIDE).max(axis=(1, 3)).clip(0).ravel()
    hidden = np.einsum("f,fh->h", features, dense, dtype=np.float64) + weights["dense.bias"]
    conv2_taps, dense = compact(
        weights["conv2.weight"][..., ::-1, ::-1].transpose(1, 2, 3, 0), dense
    )
    return PaperWeights(
        conv1=aligned(conv1),
        conv1_bias=aligned(weights["conv1.bias"]),
        conv2=conv2_taps,
        dense=dense,
        output=aligned(weights["logits.weight"]),
        output_bias=aligned(weights["logits.bias"]),
        blank=Activations(aligned(conv2), aligned(features), aligned(hidden)),
    )


def prepare_scorer(weights: PaperWeights, image: Image) -> PaperScorer:
    return PaperScorer(
        weights=weights,
        values=image.astype(np.float32) / np.float32(255),
        tabulated=np.zeros(PIXELS, np.bool_),
        pool1_alone=aligned_empty((PIXELS, 3, 3, NARROW)),
        conv2_alone=aligned_empty((PIXELS, 7, 7, WIDE)),
        known_board=np.zeros(1 + PIXELS, np.int64),
        known=Activations(*map(aligned, weights.blank)),
        conv2_change=aligned(np.zeros((CELLS, CELLS, WIDE))),
        lanes=aligned_empty((WIDE,)),
        changes=Changes(np.empty(FEATURES, np.int64), np.empty(FEATURES, np.float32)),
        hidden=aligned_empty((HIDDEN,)),
        logits=np.empty(len(weights.output), np.float32),
    )


@implements(score, PaperScorer)
def _score(scorer: PaperScorer, board: Board, size: int, known: int) -> None:
    if not _is_known(scorer.known_board, board, known):
        _forget_known_board(scorer)
        _extend_known_board(scorer, board, 0, known, np.bool_(True))
    _extend_known_board(scorer, board, known, size, np.bool_(False))
    weights = scorer.weights
    for label in range(len(scorer.logits)):
        sums = filled(0, WIDE)
        for unit in range(0, HIDDEN, WIDE):
            active = relu(load(scorer.hidden, (unit,), WIDE))
            sums += active * load(weights.output, (label, unit), WIDE)
        scorer.logits[label] = sum_lanes(sums) + weights.output_bias[label]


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
    scorer: PaperScorer, board: Board, known: int, size: int, keep: np.bool_
) -> None:
    """Compute `scorer.hidden` for `board[:size]`, and if `keep`, make that the known board."""
    reached = 0
    for turn in range(known, size):
        if not scorer.tabulated[board[turn]]:
            _tabulate(scorer, board[turn])
        reached |= _add_lone_pixel(scorer, board[turn])
    _correct_shared_cells(scorer, board, known, size)
    count = _pool_features(scorer, reached, keep)
    _copy(scorer.known.hidden, scorer.hidden)
    _add_dense_rows(scorer.weights.dense, scorer.changes, count, scorer.hidden)
    if keep:
        _copy(scorer.hidden, scorer.known.hidden)
        scorer.known_board[0] = size
        for turn in range(size):
            scorer.known_board[1 + turn] = board[turn]


@inlined
def _cell_of(pixel: int) -> tuple[int, int]:
    return pixel // SIDE // 2, pixel % SIDE // 2


@inlined
def _around(centre: int, reach: int) -> range:
    return range(max(centre - reach, 0), min(centre + reach + 1, CELLS))


@inlined
def _pool1(scorer: PaperScorer, board: Board, size: int, row: int, col: int) -> Any:
    """One cell's NARROW channels after the first pool, with `board[:size]` revealed."""
    conv1 = scorer.weights.conv1
    first = second = third = fourth = load(scorer.weights.conv1_bias, (0,), NARROW)
    for turn in range(size):
        y, x = board[turn] // SIDE - 2 * row + 2, board[turn] % SIDE - 2 * col + 2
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
def _convolve_cell(
    scorer: PaperScorer, change: Any, row: int, col: int, target: Floats, top: int, left: int
) -> None:
    """Add the effect of a change to one cell to `target`, whose corner is cell (top, left)."""
    count = _list_changes(scorer, change, 0, 0)
    channels, amounts = scorer.changes
    for y in _around(row, 2):
        for x in _around(col, 2):
            sums = load(target, (y - top, x - left, 0), WIDE)
            for i in range(count):
                tap = load(scorer.weights.conv2, (channels[i], y - row + 2, x - col + 2, 0), WIDE)
                sums += amounts[i] * tap
            store(target, (y - top, x - left, 0), sums)


@kernel
def _tabulate(scorer: PaperScorer, pixel: int) -> None:
    centre_row, centre_col = _cell_of(pixel)
    table = scorer.conv2_alone[pixel]
    for y in range(7):
        for x in range(7):
            store(table, (y, x, 0), filled(0, WIDE))
    alone = scorer.changes.indices[-1:]
    alone[0] = pixel
    for row in _around(centre_row, 1):
        for col in _around(centre_col, 1):
            change = _pool1(scorer, alone, 1, row, col) - _pool1(scorer, alone, 0, row, col)
            offset = (pixel, row - centre_row + 1, col - centre_col + 1, 0)
            store(scorer.pool1_alone, offset, change)
            _convolve_cell(scorer, change, row, col, table, centre_row - 3, centre_col - 3)
    scorer.tabulated[pixel] = True


@inlined
def _add_lone_pixel(scorer: PaperScorer, pixel: int) -> int:
    """Add a pixel's table to `conv2_change`. Returns a bit for each pooled cell it reaches."""
    centre_row, centre_col = _cell_of(pixel)
    reached = 0
    for row in _around(centre_row, 3):
        for col in _around(centre_col, 3):
            offset = (pixel, row - centre_row + 3, col - centre_col + 3, 0)
            sums = load(scorer.conv2_change, (row, col, 0), WIDE)
            store(scorer.conv2_change, (row, col, 0), sums + load(scorer.conv2_alone, offset, WIDE))
            reached |= 1 << (row // 2 * POOLED + col // 2)
    return reached


@inlined
def _correct_shared_cells(scorer: PaperScorer, board: Board, known: int, size: int) -> None:
    """Where a new pixel shares a cell with another, add what the tables' sum got wrong."""
    for row in range(CELLS):
        # One bit a column, shifted by one so that column -1 has a bit too.
        touched = shared = added = 0
        for turn in range(size):
            centre_row, centre_col = _cell_of(board[turn])
            columns = (0b111 << centre_col) * (abs(centre_row - row) <= 1)
            shared |= touched & columns
            touched |= columns
            added |= columns * (turn >= known)
        pending = (shared & added) >> 1 & (2**CELLS - 1)
        while pending:
            col = lowest_bit(pending)
            pending &= pending - 1
            assumed = _pool1(scorer, board, known, row, col)
            for turn in range(known, size):
                centre_row, centre_col = _cell_of(board[turn])
                y, x = row - centre_row + 1, col - centre_col + 1
                if 0 <= y < 3 and 0 <= x < 3:
                    assumed += load(scorer.pool1_alone, (board[turn], y, x, 0), NARROW)
            error = _pool1(scorer, board, size, row, col) - assumed
            _convolve_cell(scorer, error, row, col, scorer.conv2_change, 0, 0)


@inlined
def _pool_features(scorer: PaperScorer, reached: int, keep: np.bool_) -> int:
    """Pool the reached cells, clearing `conv2_change`, and list the features that changed."""
    known, count = scorer.known, 0
    while reached:
        cell = lowest_bit(reached)
        reached &= reached - 1
        features = filled(0, WIDE)
        for position in range(4):
            at = (cell // POOLED * 2 + position // 2, cell % POOLED * 2 + position % 2, 0)
            conv2 = load(known.conv2, at, WIDE) + load(scorer.conv2_change, at, WIDE)
            store(scorer.conv2_change, at, filled(0, WIDE))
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
    rows, amounts = changes
    for first in range(0, count, ROWS_A_PASS):
        last = min(first + ROWS_A_PASS, count)
        for unit in range(0, HIDDEN, WIDE):
            sums = load(hidden, (unit,), WIDE)
            for i in range(unsigned(first), unsigned(last)):
                sums += amounts[i] * load(dense, (rows[i], unit), WIDE)
            store(hidden, (unit,), sums)
