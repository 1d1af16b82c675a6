"""Running a search to its end on one core. With a compiled scorer, it is all compiled code."""

import threading
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from judge_models.networks.architectures import ARCHITECTURES
from judge_models.scoring.compiling import inlined, kernel
from judge_models.scoring.scorers import Board, CompiledScorer, ScorerState, score
from worker.searches.scoring_context import Hearing, contest
from worker.searches.stepping import FINISHED, Search, resume

# Logits differ in their last bits with the route taken to them: by up to 1e-5 on a CPU. This
# allows for that as a share of the largest, since an added judge's may be of any size.
ROUNDING = 1e-3
# Compiled code returns this often, so that a debate can be interrupted.
BOARDS_A_CALL = 4096

_ESTIMATE, _EXACT, _CANONICAL = range(3)


class Driver(Protocol):
    def __call__(self, search: Search, hearing: Hearing) -> None:
        """Feed a search its margins until it has finished, and count the boards scored."""


def drive_on_cpu(search: Search, hearing: Hearing, *, rough: bool = True) -> None:
    """If `rough`, margins are estimates wherever their sign is not in doubt."""
    if not isinstance(hearing.scorer, CompiledScorer):
        return _drive_from_python(search, hearing)
    game, margin, scored = hearing.game, 0.0, BOARDS_A_CALL
    while scored == BOARDS_A_CALL:
        hearing.check_in()
        scored, margin = _drive(
            search, hearing.scorer.state, game.honest, game.liar, rough, margin, search.board.copy()
        )
        hearing.judge_calls += scored


def _drive_from_python(search: Search, hearing: Hearing) -> None:
    margin = 0.0
    while (asked := _resume(search, margin)) != FINISHED:
        margin = float(hearing.margins([search.board[: asked[0]]])[0])


@kernel
def _resume(search: Search, margin: float) -> tuple[int, int]:
    return resume(search, margin)


@kernel
def _drive(
    search: Search,
    scorer: ScorerState,
    honest: int,
    liar: int,
    rough: bool,
    margin: float,
    spare: Board,
) -> tuple[int, float]:
    """Returns the number of boards scored, and the last margin, which the search has yet to see."""
    for scored in range(BOARDS_A_CALL):
        size, known = resume(search, margin)
        if (size, known) == FINISHED:
            return scored, margin
        for care in range(_ESTIMATE if rough else _EXACT, _CANONICAL + 1):
            board = search.board
            if care == _CANONICAL:
                _sort_into(spare, board, size)
                board, known = spare, 0
            doubt = score(scorer, board, size, known, np.bool_(care == _ESTIMATE))
            margin = contest(scorer.logits, honest, liar)[1]
            if abs(margin) > doubt + close_call(scorer.logits):
                break
    return BOARDS_A_CALL, margin


@inlined
def close_call(logits: NDArray[np.float32]) -> np.float32:
    """A margin this near zero is scored again by one fixed route, so its sign never varies."""
    largest = np.float32(1)
    for label in range(len(logits)):
        largest = max(largest, abs(logits[label]))
    return np.float32(ROUNDING) * largest


@inlined
def _sort_into(target: Board, board: Board, size: int) -> None:
    for turn in range(size):
        rank = 0
        for other in range(size):
            rank += board[other] < board[turn]
        target[rank] = board[turn]


def core_first(batcher: Driver) -> Driver:
    """Drive one search at a time on the CPU, and any others with `batcher`.

    A search has one board in flight, so alone it is faster on a core than on a GPU. An
    embeddings judge scores a board in less time than it takes to put it in a batch.
    """
    core = threading.Lock()

    def drive(search: Search, hearing: Hearing) -> None:
        if not ARCHITECTURES[hearing.judge.card.architecture].gains_from_batches:
            return drive_on_cpu(search, hearing)
        if not core.acquire(blocking=False):
            return batcher(search, hearing)
        try:
            return drive_on_cpu(search, hearing)
        finally:
            core.release()

    return drive
