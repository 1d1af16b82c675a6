"""The one interface through which compiled code consults a judge."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from judge_models.compiling import kernel

Board = NDArray[np.int64]
"""Distinct pixels, in any order. Only a stated number of leading entries count."""


class Scorer(Protocol):
    """A judge prepared for one image: a named tuple of arrays, used by one thread at a time."""

    @property
    def logits(self) -> NDArray[np.float32]: ...


def score(scorer: Scorer, board: Board, size: int, known: int) -> None:
    """Put the logits for `board[:size]` in `scorer.logits`. For kernels only.

    `board[:known]` is a part that the caller expects to send again, so a scorer may keep its
    work on those pixels. It changes the logits by no more than rounding.
    """
    raise NotImplementedError


def logits_of(scorer: Scorer, pixels: Sequence[int] | Board) -> NDArray[np.float32]:
    """The logits for a board, to the last bit the same whatever the order of its pixels."""
    _score_afresh(scorer, np.sort(np.array(pixels, np.int64)))
    return scorer.logits.copy()


@kernel
def _score_afresh(scorer: Scorer, board: Board) -> None:
    score(scorer, board, len(board), 0)
