"""What all bisection debates share. A subclass gives the request's fields and the computation."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from worker.debaters.bisection import Truth, false_half, random_move, true_middle
from worker.games.bisection.rules import (
    CHALLENGER,
    CLAIMANT,
    SEATS,
    Bisection,
    BisectionTranscript,
    BisectionVerdict,
    BisectionView,
)
from worker.games.debate import Debate
from worker.playing import Match, PlayContext
from worker.transcripts import Transcript


@dataclass(frozen=True, kw_only=True)
class BisectionDebate(Debate):
    seats = SEATS
    strategies = ("exact", "random")
    transcript_type = BisectionTranscript

    # For people: a value at a point, and what one step of the computation is.
    statement: ClassVar[str]
    step_name: ClassVar[str]

    # A subclass describes it.
    claim: Any = None

    @abstractmethod
    def rules(self) -> Bisection: ...

    @abstractmethod
    def truth(self, check_cancelled: Callable[[], None]) -> Truth:
        """The debaters' work. It calls `check_cancelled` many times a second."""

    def defend(self, view: BisectionView, truth: Truth) -> Any:
        """The exact claimant's value for the middle."""
        return true_middle(view, truth)

    def play(self, context: PlayContext) -> Iterator[Transcript]:
        game, truth = self.rules(), self.truth(context.check_cancelled)
        claim = context.so_far.moves[0].move if context.so_far.moves else self.claim
        if claim is None:
            claim = truth(game.start().high)

        def exact(view: BisectionView) -> Any:
            return (self.defend if view.seat == CLAIMANT else false_half)(view, truth)

        def judge(view: BisectionView) -> BisectionVerdict:
            context.stats["judge_calls"] += 1
            winner = CLAIMANT if game.is_step(view.low, view.at_low, view.at_high) else CHALLENGER
            return BisectionVerdict(winner, claim, view.low, view.at_low, view.at_high)

        strategies = {"exact": exact, "random": lambda view: random_move(view, game)}
        return Match(context, game, strategies=strategies, judge=judge, opening=[claim]).play()
