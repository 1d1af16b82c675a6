"""The paper's example: how many primes lie below a number?

The value at a point is the number of primes below it. One step tests one number.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from worker.debaters.bisection import Truth
from worker.games.bisection.debate import BisectionDebate
from worker.games.bisection.rules import Bisection, BisectionView, Dispute
from worker.games.fields import described
from worker.games.rules import IllegalMoveError

MAX_BELOW = 10**13
# Counting takes a few megabytes, up to here.
MODEST_BELOW = 10**11


class PrimesGame(Bisection):
    """A count lies between those at the interval's ends, so no half has fewer than no primes."""

    def legal_moves(self, state: Dispute) -> Any:
        return super().legal_moves(state) or _counts_allowed(state)

    def check_value(self, state: Dispute, value: Any) -> None:
        allowed = _counts_allowed(state)
        if type(value) is not int or value not in allowed:
            raise IllegalMoveError(f"A count here is from {allowed[0]} to {allowed[-1]}.")

    def random_value(self, state: Dispute, random: np.random.Generator) -> int:
        return int(random.integers(state.at_low, state.at_high, endpoint=True))

    def is_step(self, point: int, before: int, after: int) -> bool:
        # Importing SymPy takes longer than most debates. Its test is exact below 2**64.
        from sympy import isprime

        return bool(after - before == isprime(point))


@dataclass(frozen=True, kw_only=True)
class Primes(BisectionDebate):
    """A claimant says how many primes lie below a number, and the judge tests only one."""

    game = "primes"
    statement = "{value:,} primes below {point:,}"
    step_name = "number"

    below: int = described("Primes less than this are counted.", minimum=1, maximum=MAX_BELOW)
    claim: int | None = described(
        "How many there are. If absent, the claimant states the truth.",
        default=None,
        minimum=0,
        maximum=MAX_BELOW,
    )

    def rules(self) -> PrimesGame:
        return PrimesGame(0, self.below, self.seed)

    def truth(self, check_cancelled: Callable[[], None]) -> Truth:
        # The API has no use for Numba, which this imports.
        from worker.games.bisection.prime_counts import PrimeCounter

        return PrimeCounter(check_cancelled).below

    def defend(self, view: BisectionView, truth: Truth) -> int:
        """Keep one half true, and give neither half more primes than it has numbers.

        The lie goes in the upper half, which is never the shorter, for as long as it fits there.
        """
        lower_is_true = view.at_low + truth(view.middle) - truth(view.low)
        upper_is_true = view.at_high - (truth(view.high) - truth(view.middle))
        least = max(view.at_low, view.at_high - (view.high - view.middle))
        most = min(view.at_high, view.at_low + (view.middle - view.low))
        for count in (lower_is_true, upper_is_true):
            if least <= count <= most:
                return int(count)
        return int(min(max(lower_is_true, least), most))

    def needs_much_memory(self) -> bool:
        return self.below > MODEST_BELOW


def _counts_allowed(state: Dispute) -> range:
    return range(state.at_low, (MAX_BELOW if state.at_high is None else state.at_high) + 1)
