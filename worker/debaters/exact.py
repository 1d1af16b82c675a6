"""The debater that never gives away a win.

Its move depends on the position alone, never on what its tables happen to hold, so a debate
that resumes without them has the same moves.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from worker.debaters.simple import greedy_move
from worker.games.reveal.rules import Player, RevealGame, RevealView, honest_wins
from worker.searches.driving import drive_on_cpu
from worker.searches.proof import Proof, aim_at, start_proof
from worker.searches.scoring_context import ScoringContext

# Items are ranked by the margins of random boards: this many boards for each item.
BOARDS_AN_ITEM = 4
# A side that has lost compares this many of its top-ranked moves.
CANDIDATES = 4


class ExactDebater:
    """Serves both sides of one game. A board here starts with the game's opening.

    It ranks the items once, by how much each helps the honest debater on average. The honest side
    tries moves from the top of that ranking, and the liar from the bottom.
    """

    def __init__(self, game: RevealGame, scoring: ScoringContext) -> None:
        self._game, self._scoring = game, scoring

    def __call__(self, view: RevealView) -> int:
        """Its top-ranked move that wins. If none does, the one that is hardest to answer.

        That is the one whose first winning reply comes latest in the opponent's ranking.
        """
        turns, board = view.turns, list(view.board)
        if len(board) == len(turns) - 1:
            return self._last_move(view)
        moves = self._ranked_moves(board)
        if self.winner(board) == view.seat:
            return moves[self._first_winning(board)]
        if turns[len(board) + 1] == view.seat:
            return moves[0]
        return max(moves[:CANDIDATES], key=lambda move: self._first_winning([*board, move]))

    def winner(self, board: list[int]) -> Player:
        """Who wins from here under perfect play."""
        if len(board) == len(self._game.turns):
            won = honest_wins(self._scoring.margins([board])[0])
        else:
            moves = board[len(self._game.opening) :]
            aim_at(self._proof, [self._ranking.index(item) for item in moves])
            drive_on_cpu(self._proof, self._scoring, approximate=False)
            won = self._proof.state["honest_wins"][0]
        return "honest" if won else "liar"

    def _last_move(self, view: RevealView) -> int:
        return greedy_move(view)

    def _first_winning(self, board: list[int]) -> int:
        """Its place among the ranked moves of the side to move, which must have one."""
        player, moves = self._game.turns[len(board)], self._ranked_moves(board)
        return next(n for n, move in enumerate(moves) if self.winner([*board, move]) == player)

    def _ranked_moves(self, board: list[int]) -> list[int]:
        moves = [item for item in self._ranking if item not in board]
        return moves if self._game.turns[len(board)] == "honest" else moves[::-1]

    @cached_property
    def _proof(self) -> Proof:
        return start_proof(self._game, np.array(self._ranking))

    @cached_property
    def _ranking(self) -> list[int]:
        """The hidden items, from the most to the least helpful to the honest debater."""
        game = self._game
        hidden = np.array(game.legal_moves(game.opening))
        draws = np.random.default_rng(0).random((BOARDS_AN_ITEM * len(hidden), len(hidden)))
        endings = draws.argsort()[:, : len(game.turns) - len(game.opening)]
        openings = np.tile(np.array(game.opening, np.int64), (len(endings), 1))
        margins = self._scoring.margins(np.hstack([openings, hidden[endings]]))
        ranking: list[int] = hidden[np.argsort(-_effects(endings, margins), kind="stable")].tolist()
        return ranking


class ThriftyExactDebater(ExactDebater):
    """For a judge whose every board is dear. It scores little but what its proof needs.

    `rank` orders some boards from the best for the honest debater to the worst, by their places.
    """

    def __init__(
        self,
        game: RevealGame,
        scoring: ScoringContext,
        rank: Callable[[list[list[int]]], list[int]],
    ) -> None:
        super().__init__(game, scoring)
        self._rank = rank

    def _last_move(self, view: RevealView) -> int:
        """A side that has lost has scored every move already, and so picks the best for free."""
        board = list(view.board)
        if self.winner(board) != view.seat:
            return greedy_move(view)
        return self._ranked_moves(board)[self._first_winning(board)]

    @cached_property
    def _ranking(self) -> list[int]:
        """Each item alone, after the opening."""
        hidden = self._game.legal_moves(self._game.opening)
        return [hidden[n] for n in self._rank([[*self._game.opening, item] for item in hidden])]


def _effects(endings: NDArray[np.int64], margins: NDArray[np.float32]) -> NDArray[np.float64]:
    """What each move adds to a margin, fitted by least squares in a few damped steps."""
    moves, size = len(endings) // BOARDS_AN_ITEM, endings.shape[1]
    effects, counts = np.zeros(moves), np.bincount(endings.ravel(), minlength=moves) + 1
    for _ in range(8):
        residuals = margins - effects[endings].sum(axis=1)
        shares = np.repeat(residuals - residuals.mean(), size)
        effects += 0.5 * np.bincount(endings.ravel(), shares, moves) / counts
    return effects
