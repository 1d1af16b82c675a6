"""The one interface through which a judge is consulted."""

from functools import singledispatch
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.compiling import kernel

Floats = NDArray[np.float32]
Board = NDArray[np.int64]
"""Distinct pixels, in any order. Only a stated number of leading entries count."""


class Scorer(Protocol):
    """A judge prepared for one image, and used by one thread at a time.

    A compiled scorer is a named tuple of arrays that implements `score`.
    """

    @property
    def logits(self) -> NDArray[np.float32]: ...


def score(scorer: Scorer, board: Board, size: int, known: int, rough: np.bool_) -> np.float32:
    """Put the logits for `board[:size]` in `scorer.logits`. For kernels only.

    If `rough`, a scorer may estimate them. It returns its *doubt*: two logits that are further
    apart than this are in the wrong order on under one board in 100,000. Exact logits have
    a doubt of 0.

    `board[:known]` is a part that the caller expects to send again, so a scorer may keep its
    work on those pixels. It changes the logits by no more than rounding.
    """
    raise NotImplementedError


def logits_of(scorer: Scorer, boards: ArrayLike) -> NDArray[np.float32]:
    """The logits for a board, or for rows of boards of one size.

    They are the same to the last bit whatever the order of the pixels or the other rows.
    """
    pixels = np.sort(np.array(boards, np.int64))
    rows = np.atleast_2d(pixels)
    logits = np.empty((len(rows), len(scorer.logits)), np.float32)
    score_rows(scorer, rows, logits)
    return logits.reshape(*pixels.shape[:-1], -1)


def estimate(scorer: Scorer, board: Board) -> np.float32:
    """Put a compiled scorer's rough logits in `scorer.logits`, and return their doubt."""
    return _score_compiled(scorer, board[None], np.empty_like(scorer.logits[None]), np.bool_(True))


@singledispatch
def score_rows(scorer: Any, boards: NDArray[np.int64], logits: NDArray[np.float32]) -> None:
    """A scorer that is not compiled registers its own version of this."""
    _score_compiled(scorer, boards, logits, np.bool_(False))


@kernel
def _score_compiled(
    scorer: Scorer, boards: NDArray[np.int64], logits: NDArray[np.float32], rough: np.bool_
) -> np.float32:
    """Returns the last board's doubt."""
    doubt = np.float32(0)
    for row in range(len(boards)):
        doubt = score(scorer, boards[row], boards.shape[1], 0, rough)
        for label in range(logits.shape[1]):
            logits[row, label] = scorer.logits[label]
    return doubt
