"""The rows of an elementary cellular automaton, for the run of questions that a bisection asks.

A row is packed 64 cells to a word, with cell i at bit i % 64 of word i // 64, so that a few
bitwise operations step a whole word. A narrow row gains little from that, but has so few states
that it soon repeats, and then the rest of the run is known.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import inlined, kernel, unsigned

Row = NDArray[np.uint64]

WORD_BITS = 64
# Words times steps in one slice of work. A cycle is found only if it fits in a slice, as every
# cycle of a row of up to 22 cells does.
SLICE_WORD_STEPS = 2**22


class AutomatonRun:
    """A run of `steps` steps from the row `start`, worked out only as far as it is asked for.

    `rule` is Wolfram's number: its bit left·4 + self·2 + right is a cell's next value. A row is a
    string of "0" and "1" that wraps round, and a cell's left is the character before it.

    `check_cancelled` is called between short slices of work. If it raises, the question is
    abandoned and the run can still be used.
    """

    def __init__(
        self, rule: int, start: str, steps: int, check_cancelled: Callable[[], None] = lambda: None
    ) -> None:
        if not 0 <= rule <= 255:
            raise ValueError(f"rule must be from 0 to 255, not {rule}")
        if not start or set(start) - {"0", "1"}:
            raise ValueError("start must be one or more cells, each 0 or 1")
        self._rule = rule
        self._width = len(start)
        self._steps = steps
        self._check_cancelled = check_cancelled
        # The row at the end of each slice, by step. Every answer ends a slice, so a bisection
        # never restarts from further back than the low end of its interval.
        self._checkpoints = {0: _pack(start)}
        # A step whose row comes round again, and the number of steps that takes.
        self._cycle: tuple[int, int] | None = None

    def row_at(self, step: int) -> str:
        """The row after `step` steps."""
        if not 0 <= step <= self._steps:
            raise ValueError(f"step must be from 0 to {self._steps}, not {step}")
        while (step := self._skip_cycles(step)) not in self._checkpoints:
            self._check_cancelled()
            self._run_slice_towards(step)
        return _unpack(self._checkpoints[step], self._width)

    def _skip_cycles(self, step: int) -> int:
        """A step with the same row, before the known cycle first comes round."""
        if self._cycle is None:
            return step
        first, period = self._cycle
        return step if step < first else first + (step - first) % period

    def _run_slice_towards(self, step: int) -> None:
        latest = max(known for known in self._checkpoints if known < step)
        start = self._checkpoints[latest]
        row = start.copy()
        most_steps = min(step - latest, SLICE_WORD_STEPS // len(row))
        taken = _advance(self._rule, self._width, start, row, most_steps)
        self._checkpoints[latest + taken] = row
        if np.array_equal(row, start):
            self._cycle = latest, taken


def _pack(cells: str) -> Row:
    words = -(-len(cells) // WORD_BITS)
    return np.frombuffer(int(cells[::-1], 2).to_bytes(8 * words, "little"), "<u8").astype(np.uint64)


def _unpack(row: Row, width: int) -> str:
    return f"{int.from_bytes(row.astype('<u8').tobytes(), 'little'):0{width}b}"[::-1]


@kernel
def _advance(rule: int, width: int, start: Row, row: Row, most_steps: int) -> int:
    """Step `row` in place, stopping early if it returns to `start`. Returns the steps taken."""
    one, top_bit = unsigned(1), unsigned(WORD_BITS - 1)
    last_word, last_bit = unsigned(len(row) - 1), unsigned((width - 1) % WORD_BITS)
    last_word_cells = ~unsigned(0) >> (top_bit - last_bit)
    for step in range(most_steps):
        first_cell, cell_before = row[0] & one, row[last_word] >> last_bit
        differences = unsigned(0)
        for word in range(last_word):
            cells = row[word]
            left, right = cells << one | cell_before, cells >> one | row[word + one] << top_bit
            row[word] = _next_cells(rule, left, cells, right)
            differences |= row[word] ^ start[word]
            cell_before = cells >> top_bit
        # The last word may be only partly filled, and its last cell's right is the row's first.
        cells = row[last_word]
        left, right = cells << one | cell_before, cells >> one | first_cell << last_bit
        row[last_word] = _next_cells(rule, left, cells, right) & last_word_cells
        if not differences and row[last_word] == start[last_word]:
            return step + 1
    return most_steps


@inlined
def _next_cells(rule: int, left: int, cells: int, right: int) -> int:
    """Look up 64 neighbourhoods at once: each neighbour chooses between halves of the rule."""
    return _choose(
        left,
        _next_cells_given_left(rule >> 4, cells, right),
        _next_cells_given_left(rule, cells, right),
    )


@inlined
def _next_cells_given_left(half_rule: int, cells: int, right: int) -> int:
    return _choose(
        right,
        _choose(cells, _spread(half_rule, 0b11), _spread(half_rule, 0b01)),
        _choose(cells, _spread(half_rule, 0b10), _spread(half_rule, 0b00)),
    )


@inlined
def _choose(condition: int, if_set: int, if_clear: int) -> int:
    """Each bit from `if_set` or `if_clear`, as that bit of `condition` says."""
    return if_clear ^ (condition & (if_set ^ if_clear))


@inlined
def _spread(number: int, bit: int) -> int:
    """A word filled with one bit of `number`."""
    return unsigned(-(number >> bit & 1))
