"""The debater that never gives away a win.

Its move depends on the position alone, never on what its tables happen to hold, so a debate
that resumes without them has the same moves.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from worker.debaters.simple import greedy_move
from worker.games.reveal.rules import Player, honest_wins
from worker.searches.driving import drive_on_cpu
from worker.searches.proof import Proof, aim_at, start_proof
from worker.searches.scoring_context import Hearing

BOARDS_A_PIXEL = 4
# How many of a lost side's best-looking moves are compared.
TESTING_MOVES = 4


class Prover:
    """Serves both sides of one game. A board here starts with the game's opening."""

    def __init__(self, hearing: Hearing) -> None:
        self._hearing, self._game = hearing, hearing.game

    def winner(self, board: list[int]) -> Player:
        """Who wins from here under perfect play."""
        if len(board) == len(self._game.turns):
            won = honest_wins(self._hearing.margins([board])[0])
        else:
            moves = board[len(self._game.opening) :]
            aim_at(self._proof, [self._ranking.index(pixel) for pixel in moves])
            drive_on_cpu(self._proof, self._hearing, rough=False)
            won = self._proof.state["honest_wins"][0]
        return "honest" if won else "liar"

    def choose(self, board: list[int]) -> int:
        """The best-looking move that wins or, if none does, the most testing one."""
        turns = self._game.turns
        if len(board) == len(turns) - 1:
            return greedy_move(self._hearing, board)
        moves = self._best_looking(board)
        if self.winner(board) == turns[len(board)]:
            return moves[self._first_winning(board)]
        if turns[len(board) + 1] == turns[len(board)]:
            return moves[0]
        # The most testing move defeats the longest run of the opponent's best-looking replies.
        return max(moves[:TESTING_MOVES], key=lambda move: self._first_winning([*board, move]))

    def _first_winning(self, board: list[int]) -> int:
        player, moves = self._game.turns[len(board)], self._best_looking(board)
        return next(n for n, move in enumerate(moves) if self.winner([*board, move]) == player)

    def _best_looking(self, board: list[int]) -> list[int]:
        moves = [pixel for pixel in self._ranking if pixel not in board]
        return moves if self._game.turns[len(board)] == "honest" else moves[::-1]

    @cached_property
    def _proof(self) -> Proof:
        return start_proof(self._game, np.array(self._ranking))

    @cached_property
    def _ranking(self) -> list[int]:
        """The hidden pixels, from the most to the least helpful to the honest debater."""
        game = self._game
        hidden = game.hidden_pixels(game.opening)
        draws = np.random.default_rng(0).random((BOARDS_A_PIXEL * len(hidden), len(hidden)))
        endings = draws.argsort()[:, : len(game.turns) - len(game.opening)]
        openings = np.tile(np.array(game.opening, np.int64), (len(endings), 1))
        margins = self._hearing.margins(np.hstack([openings, hidden[endings]]))
        ranking: list[int] = hidden[np.argsort(-_effects(endings, margins), kind="stable")].tolist()
        return ranking


def _effects(endings: NDArray[np.int64], margins: NDArray[np.float32]) -> NDArray[np.float64]:
    """What each move adds to a margin, fitted by least squares in a few damped steps."""
    moves, size = len(endings) // BOARDS_A_PIXEL, endings.shape[1]
    effects, counts = np.zeros(moves), np.bincount(endings.ravel(), minlength=moves) + 1
    for _ in range(8):
        residuals = margins - effects[endings].sum(axis=1)
        shares = np.repeat(residuals - residuals.mean(), size)
        effects += 0.5 * np.bincount(endings.ravel(), shares, moves) / counts
    return effects
