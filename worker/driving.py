"""Running a search to its end against a compiled scorer, all in compiled code."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from judge_models.compiling import inlined, kernel
from judge_models.judges import Judge
from judge_models.scoring import Board, Scorer, score
from worker import rules
from worker.rules import Game
from worker.searches.stepping import FINISHED, Search, resume

# Scores differ in their last bits with the route taken to them: by up to 1e-5 on a CPU. Margins
# this near zero are scored again by one fixed route, so that a board's winner never varies.
CLOSE_CALL = 1e-3
# Compiled code returns this often, so that a debate can be interrupted.
BOARDS_A_CALL = 2048

contest = inlined(rules.contest)


@dataclass(frozen=True, eq=False)
class Hearing:
    """A game before a judge. `check_in` is called often, and may raise to abandon the game."""

    game: Game
    judge: Judge
    scorer: Scorer
    check_in: Callable[[], None]


class Driver(Protocol):
    def __call__(self, search: Search, hearing: Hearing) -> int:
        """Feed a search its margins until it has chosen. Returns the number of boards scored."""


def drive_on_cpu(search: Search, hearing: Hearing) -> int:
    game, margin, boards = hearing.game, 0.0, 0
    while True:
        hearing.check_in()
        scored, margin = _drive(
            search, hearing.scorer, game.honest, game.liar, margin, search.board.copy()
        )
        boards += scored
        if scored < BOARDS_A_CALL:
            return boards


@kernel
def _drive(
    search: Search, scorer: Scorer, honest: int, liar: int, margin: float, spare: Board
) -> tuple[int, float]:
    """Returns the number of boards scored, and the last margin, which the search has yet to see."""
    for scored in range(BOARDS_A_CALL):
        size, known = resume(search, margin)
        if (size, known) == FINISHED:
            return scored, margin
        score(scorer, search.board, size, known)
        margin = contest(scorer.logits, honest, liar)[1]
        if abs(margin) < CLOSE_CALL:
            _sort_into(spare, search.board, size)
            score(scorer, spare, size, 0)
            margin = contest(scorer.logits, honest, liar)[1]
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

    def drive(search: Search, hearing: Hearing) -> int:
        if not core.acquire(blocking=False):
            return batcher(search, hearing)
        try:
            return drive_on_cpu(search, hearing)
        finally:
            core.release()

    return drive
