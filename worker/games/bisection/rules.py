"""The rules of a bisection debate.

A computation has a value at each *point* from 0 to its length, and everyone knows the first. The
claimant states the last. Then, until one step is left, the claimant states the value halfway along
the interval in dispute, and the challenger chooses the half to dispute. The judge checks that step.

If the claim is false, then so is what the claimant says of one half, so a challenger who always
chooses that half reaches a false step. A claimant who only tells the truth has no false step.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from worker.games.fields import described
from worker.games.rules import JUDGE, Game, IllegalMoveError
from worker.transcripts import Move, Transcript, Verdict

CLAIMANT, CHALLENGER = SEATS = ("claimant", "challenger")
HALVES = ("lower", "upper")


@dataclass(frozen=True)
class Dispute:
    """The interval in dispute, and the values at its points. None is one not yet stated."""

    low: int
    high: int
    at_low: Any
    at_high: Any = None
    at_middle: Any = None

    @property
    def middle(self) -> int:
        return (self.low + self.high) // 2


@dataclass(frozen=True, kw_only=True)
class BisectionView(Dispute):
    """Nothing is hidden from any seat. The judge only lacks the time."""

    seat: str
    seed: int
    legal_moves: Any


@dataclass(frozen=True)
class BisectionMove(Move):
    move: int | str = described("The claimant's value, or the challenger's `lower` or `upper`.")
    point: int | None = described("Where the claimant says that the value holds.")
    low: int = described("The start of the interval in dispute after this move.")
    high: int = described("Its end.")


@dataclass(frozen=True)
class BisectionVerdict(Verdict):
    claim: int | str = described("What was claimed.")
    point: int = described("The judge checked only the step from this point to the next.")
    before: int | str = described("The claimant's value at that point.")
    after: int | str = described("Its value at the next.")


@dataclass(frozen=True)
class BisectionTranscript(Transcript):
    moves: tuple[BisectionMove, ...] = described("The first is the claim.", default=())
    verdict: BisectionVerdict | None = described("Null until it has succeeded.", default=None)


class Bisection(Game[Dispute]):
    """A subclass says what its computation's values and steps are."""

    def __init__(self, first_value: Any, length: int, seed: int) -> None:
        self._first_value, self._length, self._seed = first_value, length, seed

    @abstractmethod
    def check_value(self, state: Dispute, value: Any) -> None:
        """Raise `IllegalMoveError` unless the claimant may state this next."""

    @abstractmethod
    def random_value(self, state: Dispute, random: np.random.Generator) -> Any:
        """Any that the claimant may state for the middle."""

    @abstractmethod
    def is_step(self, point: int, before: Any, after: Any) -> bool:
        """The judge's whole work: whether `after` follows from `before`, the value at `point`."""

    def start(self) -> Dispute:
        return Dispute(0, self._length, self._first_value)

    def to_move(self, state: Dispute) -> str:
        if state.at_high is not None and state.high - state.low == 1:
            return JUDGE
        return CLAIMANT if state.at_middle is None else CHALLENGER

    def legal_moves(self, state: Dispute) -> Any:
        return HALVES if self.to_move(state) == CHALLENGER else None

    def apply(self, state: Dispute, move: Any) -> Dispute:
        if self.to_move(state) == CLAIMANT:
            self.check_value(state, move)
            return replace(state, **{"at_high" if state.at_high is None else "at_middle": move})
        if move == "lower":
            return Dispute(state.low, state.middle, state.at_low, state.at_middle)
        if move == "upper":
            return Dispute(state.middle, state.high, state.at_middle, state.at_high)
        raise IllegalMoveError('The challenger chooses "lower" or "upper".')

    def view(self, state: Dispute, seat: str) -> BisectionView:
        legal = self.legal_moves(state)
        return BisectionView(**vars(state), seat=seat, seed=self._seed, legal_moves=legal)

    def record(self, state: Dispute, move: Any) -> BisectionMove:
        seat, after = self.to_move(state), self.apply(state, move)
        point = state.high if state.at_high is None else state.middle
        return BisectionMove(seat, move, point if seat == CLAIMANT else None, after.low, after.high)
