"""The one interface through which a judge is consulted, and the compiled path beneath it."""

from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.scoring.compiling import kernel

Floats = NDArray[np.float32]
Board = NDArray[np.int64]
"""Distinct revealed items, in any order. In kernels, only a stated number of them count."""


class Scorer(ABC):
    """A judge prepared for one instance, such as an image. One thread at a time may use it."""

    def logits(self, boards: ArrayLike) -> Floats:
        """Logits [boards, classes] for rows of boards of one size, or [classes] for one board.

        They are the same to the last bit whatever the order of the items or the other rows.
        """
        items = np.sort(np.array(boards, np.int64))
        return self._score_rows(np.atleast_2d(items)).reshape(*items.shape[:-1], -1)

    @abstractmethod
    def _score_rows(self, boards: NDArray[np.int64]) -> Floats:
        """Logits [boards, classes], for boards [boards, size] whose items are in order."""


class ScorerState(Protocol):
    """A named tuple with all the arrays of a compiled scorer. Its class implements `score`."""

    @property
    def logits(self) -> Floats: ...


def score(
    state: ScorerState, board: Board, size: int, known: int, approximate: np.bool_
) -> np.float32:
    """Put the logits for `board[:size]` in `state.logits`. For kernels only.

    If `approximate`, a scorer may estimate them. It returns an *error bound*: two logits that are
    further apart than this are in the wrong order on under one board in 100,000. Exact logits
    have a bound of 0.

    `board[:known]` is a part that the caller expects to send again, so a scorer may keep its
    work on those pixels. It changes the logits by no more than rounding.
    """
    raise NotImplementedError


class CompiledScorer(Scorer):
    """A search passes its `state` to `score`, and so never leaves compiled code."""

    def __init__(self, state: ScorerState) -> None:
        self.state = state

    def estimate(self, board: Board) -> tuple[Floats, np.float32]:
        """A board's approximate logits, and their error bound."""
        logits = np.empty_like(self.state.logits)
        return logits, _score_rows(self.state, board[None], logits[None], np.bool_(True))

    def _score_rows(self, boards: NDArray[np.int64]) -> Floats:
        logits = np.empty((len(boards), len(self.state.logits)), np.float32)
        _score_rows(self.state, boards, logits, np.bool_(False))
        return logits


@kernel
def _score_rows(
    state: ScorerState, boards: NDArray[np.int64], logits: Floats, approximate: np.bool_
) -> np.float32:
    """Returns the last board's error bound."""
    error_bound = np.float32(0)
    for row in range(len(boards)):
        error_bound = score(state, boards[row], boards.shape[1], 0, approximate)
        for label in range(logits.shape[1]):
            logits[row, label] = state.logits[label]
    return error_bound
