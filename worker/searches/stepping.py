"""The interface between a search and whatever scores its boards."""

from typing import Protocol

from judge_models.scoring.scorers import Board

FINISHED = (0, 0)


class Search(Protocol):
    """A named tuple of arrays that holds all of its state."""

    @property
    def board(self) -> Board: ...


def resume(search: Search, margin: float) -> tuple[int, int]:
    """Take the margin of the board last asked for, and search on. For kernels only.

    Returns `(size, known)` to ask for the margin of `search.board[:size]`, whose first `known`
    items will be asked about again. Returns `FINISHED` once the search has its answer. The first
    call's `margin` is ignored.
    """
    raise NotImplementedError
