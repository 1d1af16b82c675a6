"""The paper's debater, which runs a Monte Carlo tree search for each move."""

from functools import cached_property

from worker.debaters.choices import Debaters
from worker.games.reveal.rules import RevealGame, RevealView
from worker.searches.driving import Driver
from worker.searches.mcts import start_tree_search
from worker.searches.scoring_context import ScoringContext
from worker.searches.transpositions import TranspositionTable, empty_table


class TreeSearchDebater:
    """Serves both sides of one game, each at its own strength."""

    def __init__(
        self, game: RevealGame, scoring: ScoringContext, debaters: Debaters, driver: Driver
    ) -> None:
        self._game, self._scoring, self._debaters, self._driver = game, scoring, debaters, driver

    def __call__(self, view: RevealView) -> int:
        board = list(view.board)
        search = start_tree_search(self._game, board, self._debaters[view.seat], self._table)
        self._driver(search, self._scoring)
        return int(search.board[len(board)])

    @cached_property
    def _table(self) -> TranspositionTable:
        """What the searches have seen. It holds estimates, so proofs keep their own."""
        return empty_table(sum(self._debaters[seat].rollouts for seat in self._game.turns))
