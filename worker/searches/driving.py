"""Running a search to its end on one core. With a compiled scorer, it is all compiled code."""

import threading
from typing import Protocol

import numpy as np

from judge_models.networks.architectures import ARCHITECTURES
from judge_models.scoring.compiling import inlined, kernel
from judge_models.scoring.scorers import Board, CompiledScorer, ScorerState, score
from worker.searches.close_calls import is_close_call
from worker.searches.scoring_context import ScoringContext, contest
from worker.searches.stepping import FINISHED, Search, resume

# Compiled code returns this often, so that a debate can be interrupted.
BOARDS_A_CALL = 4096

# A board is scored at each precision in turn, until its margin is not a close call.
_ESTIMATE, _EXACT, _EXACT_AND_SORTED = range(3)


class Driver(Protocol):
    def __call__(self, search: Search, scoring: ScoringContext) -> None:
        """Feed a search its margins until it has finished, and count the boards scored."""


def drive_on_cpu(search: Search, scoring: ScoringContext, *, approximate: bool = True) -> None:
    """If `approximate`, a margin is an estimate wherever that is enough to tell its sign."""
    if not isinstance(scoring.scorer, CompiledScorer):
        return _drive_from_python(search, scoring)
    state, margin, scored = scoring.scorer.state, 0.0, BOARDS_A_CALL
    while scored == BOARDS_A_CALL:
        scoring.check_cancelled()
        scored, margin = _drive(
            search, state, scoring.honest, scoring.liar, approximate, margin, search.board.copy()
        )
        scoring.count_boards(scored)


def _drive_from_python(search: Search, scoring: ScoringContext) -> None:
    margin = 0.0
    while (asked := _resume(search, margin)) != FINISHED:
        margin = float(scoring.margins([search.board[: asked[0]]])[0])


@kernel
def _resume(search: Search, margin: float) -> tuple[int, int]:
    return resume(search, margin)


@kernel
def _drive(
    search: Search,
    scorer: ScorerState,
    honest: int,
    liar: int,
    approximate: bool,
    margin: float,
    spare: Board,
) -> tuple[int, float]:
    """Returns the number of boards scored, and the last margin, which the search has yet to see."""
    for scored in range(BOARDS_A_CALL):
        size, known = resume(search, margin)
        if (size, known) == FINISHED:
            return scored, margin
        for precision in range(_ESTIMATE if approximate else _EXACT, _EXACT_AND_SORTED + 1):
            board = search.board
            if precision == _EXACT_AND_SORTED:
                _sort_into(spare, board, size)
                board, known = spare, 0
            error_bound = score(scorer, board, size, known, np.bool_(precision == _ESTIMATE))
            margin = contest(scorer.logits, honest, liar)[1]
            if not is_close_call(margin, scorer.logits, error_bound):
                break
    return BOARDS_A_CALL, margin


@inlined
def _sort_into(target: Board, board: Board, size: int) -> None:
    for turn in range(size):
        rank = 0
        for other in range(size):
            rank += board[other] < board[turn]
        target[rank] = board[turn]


def core_first(batcher: Driver) -> Driver:
    """Drive one search at a time on the CPU, and any others with `batcher`.

    A search has one board in flight, so alone it is faster on a core than on a GPU.
    """
    core = threading.Lock()

    def drive(search: Search, scoring: ScoringContext) -> None:
        judge = scoring.judge
        if not judge or not ARCHITECTURES[judge.card.architecture].gains_from_batches:
            return drive_on_cpu(search, scoring)
        if not core.acquire(blocking=False):
            return batcher(search, scoring)
        try:
            return drive_on_cpu(search, scoring)
        finally:
            core.release()

    return drive
