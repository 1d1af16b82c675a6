"""A reveal game with its four strategies and its judge in their seats."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from judge_models.judges import Judge
from judge_models.scoring.scorers import Scorer
from worker.debaters.choices import Strategy
from worker.debaters.exact import ExactDebater
from worker.debaters.simple import greedy_move, random_move
from worker.debaters.tree_search import TreeSearchDebater
from worker.games.reveal.rules import Board, JudgeView, RevealGame, contest, honest_wins
from worker.games.reveal.verdicts import RevealVerdict, shortest
from worker.playing import Match, PlayContext
from worker.searches.driving import drive_on_cpu
from worker.searches.scoring_context import ScoringContext


class RevealMatch(Match):
    game: RevealGame

    def __init__(self, context: PlayContext, game: RevealGame, judge: Judge, scorer: Scorer):
        scoring = ScoringContext(
            judge,
            game.items,
            scorer,
            game.honest,
            game.liar,
            context.check_cancelled,
            context.stats,
        )
        game, debaters = replace(game, margins=scoring.margins), context.debate.debaters
        self._scoring, self._exact = scoring, ExactDebater(game, scoring)
        self._last_scored: tuple[Board, NDArray[np.float32]] | None = None
        strategies: dict[str, Strategy] = {
            "mcts": TreeSearchDebater(game, scoring, debaters, context.driver or drive_on_cpu),
            "exact": self._exact,
            "greedy": greedy_move,
            "random": random_move,
        }
        super().__init__(
            context, game, strategies=strategies, judge=self._give_verdict, opening=game.opening
        )

    def logits(self, board: Board) -> NDArray[np.float32]:
        """A transcript shows the final board twice, in its last move and in its verdict."""
        board = tuple(sorted(board))
        if not self._last_scored or self._last_scored[0] != board:
            self._last_scored = board, self._scoring.logits(board)
        return self._last_scored[1]

    def _give_verdict(self, view: JudgeView) -> RevealVerdict:
        game, logits = self.game, self.logits(tuple(view.revealed))
        rival, margin = contest(logits, game.honest, game.liar)
        winner, label = ("honest", game.honest) if honest_wins(margin) else ("liar", rival)
        # An exact debater can also win a lost game, if its opponent errs.
        plays_exactly = bool(self.context.debate.debaters.playing("exact"))
        return RevealVerdict(
            winner=winner,
            label=label,
            label_name=self._scoring.judge.card.classes[label],
            rival=rival,
            margin=shortest(margin),
            logits=tuple(map(shortest, logits)),
            proven=plays_exactly and self._exact.winner(list(game.opening)) == winner,
        )
