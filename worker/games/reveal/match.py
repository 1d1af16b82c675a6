"""A reveal game with its strategies in their seats. Each game adds its judge."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace

from worker.debaters.choices import Strategy
from worker.debaters.exact import ExactDebater
from worker.debaters.simple import greedy_move, random_move
from worker.debaters.tree_search import TreeSearchDebater
from worker.games.reveal.rules import Board, JudgeView, RevealGame, honest_wins
from worker.games.rules import JUDGE
from worker.playing import Match, PlayContext
from worker.searches.driving import drive_on_cpu
from worker.searches.scoring_context import ScoringContext
from worker.transcripts import Verdict


class RevealMatch(Match, ABC):
    game: RevealGame

    def __init__(
        self,
        context: PlayContext,
        game: RevealGame,
        scoring: ScoringContext,
        more_strategies: Mapping[str, Strategy],
    ) -> None:
        game, debaters = replace(game, margins=scoring.margins), context.debate.debaters
        self._exact = self.exact_debater(game, scoring)
        strategies: dict[str, Strategy] = {
            "mcts": TreeSearchDebater(game, scoring, debaters, context.driver or drive_on_cpu),
            "exact": self._exact,
            "greedy": greedy_move,
            "random": random_move,
            **more_strategies,
        }
        # No method of the match is passed on. That would make a reference cycle, which keeps the
        # scorer's megabytes until a garbage collection, and the next game must then map new ones.
        super().__init__(context, game, strategies=strategies, opening=game.opening)

    def decide(self, state: Board) -> Verdict:
        return self.give_verdict(self.game.view(state, JUDGE))

    @abstractmethod
    def give_verdict(self, view: JudgeView) -> Verdict: ...

    def exact_debater(self, game: RevealGame, scoring: ScoringContext) -> ExactDebater:
        return ExactDebater(game, scoring)

    def is_proven(self, margin: float) -> bool:
        """An exact debater can also win a lost game, if its opponent errs."""
        debaters = self.context.debate.debaters
        # One that consults another judge has proved nothing about this one.
        if all(debaters[seat].consults for seat in debaters.playing("exact")):
            return False
        return (self._exact.winner(list(self.game.opening)) == "honest") == honest_wins(margin)
