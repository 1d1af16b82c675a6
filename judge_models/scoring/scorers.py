"""The one interface through which a judge is consulted, and the compiled path beneath it."""

from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.scoring.compiling import kernel

Floats = NDArray[np.float32]
Board = NDArray[np.int64]
"""The indices of the revealed items, such as pixels: distinct, and in any order.

A kernel gets a board as a buffer and a `size`, and reads only `board[:size]`.
"""


class Scorer(ABC):
    """A judge prepared for one instance, such as an image. One thread at a time may use it."""

    def logits(self, boards: ArrayLike) -> Floats:
        """Logits [boards, classes] for rows of boards of one size, or [classes] for one board.

        They are the same to the last bit whatever the order of the items or the other rows.
        """
        items = np.sort(np.array(boards, np.int64))
        return self._score_rows(np.atleast_2d(items)).reshape(*items.shape[:-1], -1)

    def logits_with(self, boards: NDArray[np.int64], additions: NDArray[np.int64]) -> Floats:
        """Logits [boards, additions, classes], for each board with each of its own `additions`.

        They may differ from those of `logits` by rounding.
        """
        repeated = np.repeat(boards, additions.shape[1], axis=0)
        whole = np.hstack([repeated, additions.reshape(-1, 1)])
        return self.logits(whole).reshape(*additions.shape, -1)

    @abstractmethod
    def _score_rows(self, boards: NDArray[np.int64]) -> Floats:
        """Logits [boards, classes], for boards [boards, size] whose items are in order."""


class ScorerState(Protocol):
    """A named tuple with all the arrays of a compiled scorer. Its class implements `score`.

    `logits` [classes] is where `score` leaves its result.
    """

    @property
    def logits(self) -> Floats: ...


def score(
    state: ScorerState, board: Board, size: int, known: int, approximate: np.bool_
) -> np.float32:
    """Put the logits for `board[:size]` in `state.logits`. For kernels only.

    If `approximate`, a scorer may estimate them. It returns an *error bound*: two logits that are
    further apart than this are in the wrong order on under one board in 100,000. Exact logits
    have a bound of 0.

    `board[:known]` is a prefix that the caller expects to send again, such as the moves played so
    far, so a scorer may cache its work on it. `known` changes exact logits only by rounding.
    """
    raise NotImplementedError


class CompiledScorer(Scorer):
    """A scorer that kernels can use too.

    A search passes `state` to `score` itself, and so never has to leave compiled code.
    """

    def __init__(self, state: ScorerState) -> None:
        self.state = state

    def estimate(self, board: Board) -> tuple[Floats, np.float32]:
        """A board's approximate logits [classes], and their error bound. See `score`."""
        logits = np.empty_like(self.state.logits)
        return logits, _score_rows(self.state, board[None], logits[None], np.bool_(True))

    def logits_with(self, boards: NDArray[np.int64], additions: NDArray[np.int64]) -> Floats:
        logits = np.empty((*additions.shape, len(self.state.logits)), np.float32)
        spaced = np.ascontiguousarray(np.hstack([boards, additions[:, :1]]))
        _score_additions(self.state, spaced, np.ascontiguousarray(additions), logits)
        return logits

    def _score_rows(self, boards: NDArray[np.int64]) -> Floats:
        logits = np.empty((len(boards), len(self.state.logits)), np.float32)
        _score_rows(self.state, boards, logits, np.bool_(False))
        return logits


@kernel
def _score_rows(
    state: ScorerState, boards: NDArray[np.int64], logits: Floats, approximate: np.bool_
) -> np.float32:
    """Fill `logits` [boards, classes] for `boards` [boards, size]. Return the last error bound."""
    error_bound = np.float32(0)
    for row in range(len(boards)):
        error_bound = score(state, boards[row], boards.shape[1], 0, approximate)
        for label in range(logits.shape[1]):
            logits[row, label] = state.logits[label]
    return error_bound


@kernel
def _score_additions(
    state: ScorerState, boards: NDArray[np.int64], additions: NDArray[np.int64], logits: Floats
) -> None:
    """Each row of `boards` has a spare last place, which takes each of its additions in turn."""
    known = boards.shape[1] - 1
    for row in range(len(boards)):
        for column in range(additions.shape[1]):
            boards[row, known] = additions[row, column]
            score(state, boards[row], known + 1, known, np.bool_(False))
            for label in range(logits.shape[2]):
                logits[row, column, label] = state.logits[label]
